"""Predicting a command's result for the web page, by running the real rules on the public view with chosen dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Blow, Edge, Game, Known, Title, counted
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.turn import Context, Person, ThreadFacts, World
from forum_bridge.rules.view import WITHHELD, View

Throw = tuple[int, ...]
THROWS: tuple[Throw, ...] = tuple(product(range(1, 7), range(1, 7)))


@dataclass(frozen=True, slots=True)
class Result:
    game: Game  # the game after the command
    events: tuple[Event, ...]  # only the events of the command's own entry, though it may unblock others

    @property
    def rolled(self) -> e.Rolled | None:
        return next((event.fact for event in self.events if isinstance(event.fact, e.Rolled)), None)

    @property
    def entry(self) -> int | None:
        return self.events[0].entry if self.events else None

    @property
    def is_conflict(self) -> bool:
        entry = self.game.entries.get(self.entry or 0)
        return entry is not None and entry.is_conflict


@dataclass(frozen=True, slots=True)
class StandIn:
    """A `World` for trying a command, with fixed dice and no new seeds. It reads the log and the forum from `real`."""

    real: World | None = None
    throw: Throw = THROWS[0]
    tried: list[Event] = field(default_factory=list)  # events of earlier tried commands, which are in no log

    def die(self, seed_hash: str, entry: int, place: int, sides: int) -> int:
        return min(sides, self.throw[place % len(self.throw)])

    def history(self, entry: int) -> Sequence[Event]:
        if self.real is None:
            return [Event(entry, e.NOBODY, e.Titled(entry, Title("", "", "")))]
        return [*self.real.history(entry), *(event for event in self.tried if event.entry == entry)]

    def seen(self) -> int:
        return self.real.seen() if self.real else 0

    def person(self, name: str) -> Person | None:
        return self.real.person(name) if self.real else None

    def thread(self, url: str | None) -> ThreadFacts:
        if self.real is None:
            raise Refusal("That needs the forum.")
        return self.real.thread(url)

    def new_seed(self, thread: str) -> str:
        return ""

    def new_token(self) -> str:
        return ""


def narrowed(public: View, account: str) -> View:
    """The public view, simplified for forecasting one account's commands.

    Other people's open moves are frozen, to save time. Approval is turned off, so that a move runs to its end.
    """
    own = {sheet.name for sheet in public.characters_of(account)}
    numbers = {question.entry for question in public.questions.values() if question.character in own}
    numbers |= {number for number, entry in public.entries.items() if any(entry.side(name) for name in own)}
    entries = {
        number: entry if number in numbers else replace(entry, outcome=WITHHELD)
        for number, entry in public.entries.items()
        if number in numbers or not entry.landed
    }
    questions = {key: q for key, q in public.questions.items() if q.entry in numbers or q.kind == "session"}
    return replace(public, entries=entries, questions=questions, settings=replace(public.settings, approval="off"))


def rehearse(game: Game, rulebook: Rulebook, author: Person, command: Command, throw: Throw = THROWS[0]) -> Result:
    """Run the command as if it were posted in the thread and rolled `throw`. Raises Refusal."""
    context = Context(
        author, "thread", game.current_thread, url="", at=0, rulebook=rulebook, world=StandIn(throw=throw)
    )
    after, events = decide(game, replace(context, confirmed=True, describe=lambda _: ""), command)
    return Result(after, tuple(event for event in events if event.entry == events[0].entry))


def throws_by_band(move: Move, bonus: int, edge: Edge | None = None) -> dict[str, list[Throw]]:
    """Every band of a move, best first, with the throws that reach it."""
    throws = product(range(1, 7), repeat=3) if edge else THROWS
    reached = {throw: move.band_for(sum(counted(throw, edge)) + bonus) for throw in throws}
    return {band: [throw for throw in reached if reached[throw] == band] for band in move.bands}


def unshown(game: Game, blow: Blow) -> list[str]:
    """The numbers in a rehearsed blow that the thread has not seen, like "Rook's armor", in the game before it."""
    source, target = _known(game, blow.source), _known(game, blow.target)
    missing = []
    if source and source.weapon is None:
        missing.append(f"{blow.source}'s weapon")
    if blow.weapon.stun:
        return missing
    if target and target.armor is None and not blow.weapon.ap:
        missing.append(f"{blow.target}'s armor")
    # An NPC's size is revealed only by a blow's arithmetic, so it is unknown until the NPC has been in a blow.
    sides = ((blow.source, source), (blow.target, target))
    return missing + [f"{name}'s size" for name, known in sides if known == Known()]


def _known(game: Game, name: str | None) -> Known | None:
    """What the thread knows of an NPC's numbers. None for a PC, whose numbers are all public."""
    if name is None or name in game.sheets:
        return None
    return game.npcs[name].known if name in game.npcs else Known()
