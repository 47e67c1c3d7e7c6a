"""The latest entries and changes in one list, for `history` and for working out what an `undo` means."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Turn

LOOK_BACK = 200  # the most happenings to read, not counting undone ones, so that a long game is no slower
LISTED = 20


@dataclass(frozen=True, slots=True)
class Happening:
    """Consecutive events of one entry or change. An entry that took several posts may make several happenings."""

    handle: e.Handle
    label: e.Titled | e.Changed
    facts: tuple[e.Fact, ...]  # without sealed rolls and picks
    stands: bool  # False once it is undone
    secret: bool

    def names(self, game: Game) -> set[str]:
        """The current names of all the characters whom it mentions."""
        facts = renaming.with_npcs_renamed(game, self.handle, self.facts) if self.secret else self.facts
        renamed = [fact.new for fact in facts if isinstance(fact, e.Renamed)]
        return {renaming.today(game, name) for name in (*renaming.names_in(facts), *renamed)}

    def movers(self, game: Game) -> set[str]:
        """The characters who made the move, rolled in it, or answered its offer."""
        rollers = [fact.character for fact in self.facts if isinstance(fact, e.Rolled)]
        answered = [fact.name for fact in self.facts if isinstance(fact, r.Chose)]
        maker = [self.label.title.who] if isinstance(self.label, e.Titled) else []
        return {renaming.today(game, name) for name in (*maker, *rollers, *answered)}

    def listing(self, game: Game) -> e.Listing:
        if isinstance(self.label, e.Titled):
            who, what = self.label.title.who, self.label.title.what
        else:
            who, what = game.accounts.get(self.label.by, ""), self.label.what
        return e.Listing(e.shown(self.handle), who, what, undone=not self.stands, secret=self.secret)


def newest_first(events: Iterable[e.Event]) -> Iterator[Happening]:
    """Group `events`, which are newest first, into happenings.

    An entry's private events are left out, since listing a sealed answer would show that it had been sent.
    """
    undone: set[e.Handle] = set()
    not_undone = 0
    for handle, backwards in groupby(events, lambda event: event.handle):
        run = list(backwards)[::-1]
        undone_at = [at for at, event in enumerate(run) if isinstance(event.fact, e.Undone)]
        label = next((event.fact for event in run if isinstance(event.fact, e.Titled | e.Changed)), None)
        rest = run[undone_at[-1] + 1 :] if undone_at else run
        if any(isinstance(event.fact, e.EntrySaved) for event in rest):
            rest = run  # a redone conflict's only public event may be the notice, which is before `Undone`
        if handle and label and (found := _happening(handle, label, rest, undone)):
            yield found
            if (not_undone := not_undone + found.stands) == LOOK_BACK:
                return
        if handle and undone_at:
            undone.add(handle)


def _happening(
    handle: e.Handle, label: e.Titled | e.Changed, run: Sequence[e.Event], undone: set[e.Handle]
) -> Happening | None:
    public = [event.fact for event in run if event.audience == e.PUBLIC]
    if isinstance(label, e.Changed) or label.title.secret:
        facts = [event.fact for event in run]
    elif all(_only_says_untenable(fact) for fact in public):
        return None
    else:
        facts = [label, *public]
    return Happening(handle, label, tuple(facts), stands=handle not in undone, secret=not public) if facts else None


def _only_says_untenable(fact: e.Fact) -> bool:
    """An entry with only such facts is not listed, since the change that caused it ("sheet: harm 0") is."""
    is_question = isinstance(fact, e.Asked) and fact.question.kind == "untenable"
    return is_question or (isinstance(fact, e.StatusSet) and fact.now == "untenable")


def _all_so_far(turn: Turn) -> Iterator[Happening]:
    """What has happened in the game, newest first, counting what the current command has done so far."""
    return newest_first(chain(turn.events[::-1], turn.context.past.newest_first()))


def about(turn: Turn, typed: str | None) -> Iterator[Happening]:
    """What has happened to the character `typed`, or to anyone if that is None, newest first."""
    name = typed and cast.anyone(turn.game, typed, by_mc=True)
    return (each for each in _all_so_far(turn) if not name or name in each.names(turn.game))


def since(turn: Turn, change: e.Change) -> Iterator[Happening]:
    """What has happened after a change and has not been undone, newest first."""
    for each in _all_so_far(turn):
        if each.handle == change:
            return
        if each.stands:
            yield each


def latest_own_change(turn: Turn) -> Happening | None:
    """The latest public change that the author made as a player, and that has not been undone."""
    for each in _all_so_far(turn):
        is_own = isinstance(each.label, e.Changed) and each.label.by == turn.author and not each.label.by_mc
        if is_own and each.stands and not each.secret:
            return each
    return None


def show_history(turn: Turn, typed: str | None) -> None:
    listed: dict[e.Handle, e.Listing] = {}
    for each in about(turn, typed):
        listed.setdefault(each.handle, each.listing(turn.game))
        if len(listed) == LISTED:
            break
    turn.confide((turn.author,), e.Listed(tuple(listed.values())))
