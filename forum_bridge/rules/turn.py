"""The state of one command while it runs: who sent it, and the events that it has caused so far."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.events import NOBODY, PUBLIC, Audience, Event, Fact
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.ledger import Ledger, Past
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Offer, PutToMc, Question, Title
from forum_bridge.rules.rulebook import Rulebook

_AFTER_THE_LOG = 10**12  # a turn's events have no log numbers yet, so they are numbered from here, after any real one
_NO_PAST = Past()


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str


@dataclass(frozen=True, slots=True)
class ThreadFacts:
    id: str
    url: str
    may_claim: bool  # whether the command's author started the thread, or is forum staff
    game: str | None  # the name of the game that it belongs to


class World(Protocol):
    """What the rules may ask of the store and the forum."""

    def die(self, seed_hash: str, entry: int, place: int, sides: int) -> int: ...

    def history(self, entry: int) -> Sequence[Event]: ...

    def seen(self) -> int:
        """The id of the last question that the author had been sent before writing."""

    def person(self, name: str) -> Person | None: ...

    def thread(self, url: str | None) -> ThreadFacts:
        """The thread at this address, or the one that the command was posted in. Raises Refusal."""

    def new_seed(self, thread: str) -> str:
        """The hash of a fresh seed."""

    def new_token(self) -> str:
        """A part of an address that can't be guessed."""


@dataclass(frozen=True, slots=True)
class Context:
    author: Person
    where: Literal["thread", "private", "group"]
    thread: str | None
    url: str
    at: float
    rulebook: Rulebook
    world: World
    hosted: bool = False  # True in a game with no forum. There, the MC's page always shows the queue
    confirmed: bool = False  # whether the author was asked about this command, and said yes
    past: Past = _NO_PAST
    describe: Callable[[Command], str] = repr  # turns a command back into text


class Turn:
    """Every rule takes a turn, and emits facts through it. Each is applied at once to the turn's copy of the game."""

    def __init__(self, game: Game, context: Context) -> None:
        self.game = game.copy()
        self.context = context
        self.author = context.author.id
        self.events: list[Event] = []
        self.number: int | None = None  # the entry that new events belong to
        self.change: int | None = None  # the number of the change that is being undone
        self.ledger = Ledger(context.past, game.last_entry)
        self._logged: dict[int, Sequence[Event]] = {}
        self._pending_title: e.Titled | None = None  # to be emitted before the entry's next event
        self._secret = False

    @property
    def by_mc(self) -> bool:
        return self.author in self.game.mcs

    @property
    def in_thread(self) -> bool:
        return self.context.where == "thread"

    def logged(self, entry: int) -> Sequence[Event]:
        """An entry's events from before this command. They are read from the store only once."""
        if entry not in self._logged:
            self._logged[entry] = self.context.world.history(entry)
        return self._logged[entry]

    def title(self, who: str, what: str, enemy: str | None = None, ally: str | None = None) -> Title:
        thread = self.context.thread or self.game.current_thread
        url = self.context.url if self.in_thread else ""
        return Title(who, what, thread=thread, enemy=enemy, ally=ally, url=url)

    def begin(self, title: Title) -> int:
        number = self.game.last_entry + 1
        self.enter(number, title)
        return number

    def enter(self, number: int, title: Title) -> None:
        """Make the next events, if any come, belong to this entry."""
        self.number, self._pending_title = number, e.Titled(number, title)
        self._secret = title.secret

    def leave(self) -> None:
        """Make the next events belong to no entry."""
        self.number, self._pending_title, self._secret = None, None, False

    def emit(self, fact: Fact, audience: Audience) -> None:
        if self._pending_title:
            titled, self._pending_title = self._pending_title, None
            self.emit(titled, NOBODY)
        if self._secret and audience == PUBLIC:  # this also covers a later undo or adjustment of the secret entry
            audience = Audience("secret", self.game.mcs)
            fact = replace(fact, secret=True) if isinstance(fact, e.Harmed) else fact
        event = Event(self.number, audience, fact, self.change)
        if hasattr(fact, "change") or isinstance(fact, e.HxShifted):
            event = self.ledger.corrected(self.game, event, _AFTER_THE_LOG + len(self.events))
        apply(self.game, event.fact)
        self.events.append(event)

    def publish(self, fact: Fact) -> None:
        self.emit(fact, PUBLIC)

    def record(self, fact: Fact) -> None:
        """Log a fact, and tell nobody."""
        self.emit(fact, NOBODY)

    def confide(self, accounts: Sequence[str], fact: Fact) -> None:
        """Tell each of these people a secret, in the conversation that the referee began with them."""
        self.emit(fact, Audience("secret", tuple(accounts)))

    def acknowledge(self, fact: Fact) -> None:
        """Tell the author something that is no secret, but that the thread need not see."""
        self.emit(fact, Audience("private", (self.author,)))

    def echo(self, fact: Fact) -> None:
        """Tell the author a secret: in the same conversation if they wrote in private, or else by `confide`."""
        if self.context.where == "private":
            self.acknowledge(fact)
        else:
            self.confide((self.author,), fact)

    def new_id(self) -> int:
        return self.game.last_id + 1

    def draw(self, thread: str, place: int, count: int, sides: int) -> tuple[int, ...]:
        """Roll `count` dice for the current entry. `place` is the position of the first among the entry's dice."""
        assert self.number is not None
        if (known := self.game.threads.get(thread)) is None:
            raise Refusal("That move's thread has left the game, so nothing more can be rolled for it.")
        values = tuple(self.context.world.die(known.seed_hash, self.number, place + i, sides) for i in range(count))
        self.record(e.Drawn(seed_hash=known.seed_hash, place=place, sides=sides, values=values))
        return values

    def close_questions(self, which: Callable[[Question], object]) -> None:
        for question in list(filter(which, self.game.questions.values())):
            self.record(e.Closed(question))

    def close_calls(self, character: str) -> None:
        """Close the MC's call for a move by this character. If the current entry is undone, the call reopens."""
        self.close_questions(lambda question: question.called and question.character == character)

    def close_offers(self, which: Callable[[Offer], bool]) -> None:
        for offer in list(filter(which, self.game.offers.values())):
            self.record(e.OfferClosed(offer))

    def close_put_to_mc(self, which: Callable[[PutToMc], bool]) -> None:
        kept = tuple(each for each in self.game.put_to_mc if not which(each))
        if kept != self.game.put_to_mc:
            self.record(e.PutToMcSet(kept))

    def questions(self, entry: int) -> list[Question]:
        return [question for question in self.game.questions.values() if question.entry == entry]

    def ask_only(self, entry: int, wanted: Sequence[Question]) -> None:
        """Make these the entry's open questions. One that is open already, unchanged, is not asked again.

        Say #7 waits for picks and Rook's numbers. When the numbers come, the question on picks keeps its id and date.
        """
        have = {(str(q.kind), q.character): q for q in self.questions(entry) if q.kind != "untenable"}
        first: dict[tuple[str, str | None], Question] = {}
        for question in wanted:  # if two sides need the same kind of answer from one person, the second waits
            first.setdefault((question.kind, question.character), question)
        for key, question in first.items():
            if old := have.pop(key, None):
                question = replace(question, id=old.id, asked_at=old.asked_at, reminded=old.reminded, unseen=old.unseen)
            if question != old:
                self.ask(question)
        for question in have.values():
            self.record(e.Closed(question))

    def ask(self, question: Question) -> None:
        """Open or update a question. Picks that were added in private are marked `unseen`, and are not posted."""
        again = question.id in self.game.questions
        if not question.id:
            question = replace(question, id=self.new_id(), asked_at=self.context.at)
        addressees = self.game.addressees(question)
        if question.sealed or question.kind in ("enemy", "approval"):
            self.confide(addressees, e.Asked(question))
        elif again and not self.in_thread and self.author in addressees:
            new = [name for name in question.have if name not in self.game.questions[question.id].have]
            self.acknowledge(e.Asked(replace(question, unseen=(*question.unseen, *new))))
        else:
            self.publish(e.Asked(replace(question, unseen=())))
