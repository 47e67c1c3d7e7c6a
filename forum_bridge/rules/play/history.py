"""Reading finished entries from the log, since a game's state holds only the open ones."""

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.commands import Which
from forum_bridge.rules.model.events import Fact
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.remarks import Remark
from forum_bridge.rules.model.state import Entry, Title
from forum_bridge.rules.turn import Turn

LOOK_BACK = 1000  # how many entries are searched for `last`, or for a character's latest move
_CHANGE_NOTHING = e.Titled | e.Noted | e.Reminded | Remark


def facts(turn: Turn, number: int) -> list[Fact]:
    """An entry's facts, with every character under their current name. Only titles keep the original names."""
    found = [event.fact for event in (*turn.logged(number), *turn.events) if event.entry == number]
    if found and isinstance(found[0], e.Titled) and found[0].title.secret:
        found = [renaming.with_npcs_renamed(turn.game, number, fact) for fact in found]
    return [fact if isinstance(fact, e.Titled) else renaming.as_of_today(turn.game, fact) for fact in found]


def in_effect(turn: Turn, number: int) -> list[Fact]:
    """What an entry has done since it was last undone: after "undo 7" nothing, and after "redo 7" the new result."""
    all_facts = facts(turn, number)
    undone_at = [index for index, fact in enumerate(all_facts) if isinstance(fact, e.Undone)]
    rest = all_facts[undone_at[-1] + 1 :] if undone_at else all_facts
    nothing_since = all(isinstance(fact, _CHANGE_NOTHING) for fact in rest)
    return [] if undone_at and nothing_since else rest


def title(turn: Turn, number: int) -> Title:
    return next(fact.title for fact in reversed(facts(turn, number)) if isinstance(fact, e.Titled))


def move(turn: Turn, number: int) -> Entry | None:
    """The latest state of the entry's move, or None if the entry is not a move.

    Harm from answering an offer, as with "suck it up", is saved under the same number, and is skipped here.
    """
    if (entry := turn.game.entries.get(number)) and not entry.from_offer:
        return entry
    saved = (f.entry for f in reversed(facts(turn, number)) if isinstance(f, e.Landed | e.EntrySaved))
    return next((entry for entry in saved if not entry.from_offer), None)


def find(turn: Turn, which: Which) -> int:
    """The number of the entry that a command means by a number, `last` or a character's name. Raises Refusal."""
    last = turn.game.last_entry
    if isinstance(which, int):
        if not 0 < which <= last or not facts(turn, which):
            raise Refusal(f"There is no entry #{which}." + (f" The latest is #{last}." if last else ""))
        return which
    name = None if which in (None, "last") else cast.anyone(turn.game, which or "", turn.by_mc)
    if found := latest(turn, name):
        return found
    raise Refusal(f"I find no recent move by {name}." if name else "There is no entry yet.")


def latest(turn: Turn, name: str | None, look_back: int = LOOK_BACK) -> int | None:
    """The latest entry that is not undone or, with a name, that character's latest move."""
    last = turn.game.last_entry
    for number in range(last, max(0, last - look_back), -1):
        if not (live := in_effect(turn, number)):
            continue
        entry = move(turn, number)
        rolled = any(isinstance(fact, e.Rolled) and fact.character == name for fact in live)
        if name is None or rolled or (entry is not None and entry.side(name)):
            return number
    return None


def check_judge(turn: Turn, number: int) -> None:
    if turn.author not in turn.game.judges(move(turn, number)):
        raise Refusal(f"Your own character is in #{number}, so you are only a player in it.")
