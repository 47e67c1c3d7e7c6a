"""Sorting events by audience into one reply for each place, and queueing those replies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.markup import Document
from forum_bridge.replies import reference
from forum_bridge.replies.compose import compose
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.view import view
from forum_bridge.store import Tx, outbox

NO_GAME_TITLE = "Your moves"


@dataclass(frozen=True, slots=True)
class Address:
    """Where a reply goes. For a person, the sender finds or starts their own conversation for that game."""

    kind: Literal["thread", "conversation", "person"]
    target: str
    game_id: int = 0

    @property
    def key(self) -> str:
        return f"{self.kind} {self.game_id} {self.target}"

    @staticmethod
    def of(key: str) -> "Address":
        kind, game_id, target = key.split(" ", 2)
        return Address(kind, target, int(game_id))  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Author:
    """The person being answered."""

    id: str
    name: str
    thread: str | None  # where they posted
    lane: Address | None  # where they wrote in private
    url: str


@dataclass
class _Run:
    game_id: int
    events: list[Event] = field(default_factory=list)


class ReplyBatch:
    def __init__(self, deps: Dependencies, label: str, sender: Author | None = None) -> None:
        """`label` is different for each bag, and the same if that bag is made again."""
        self.deps, self.label, self.sender = deps, label, sender
        self.games: dict[int, Game] = {}
        self.several_games = False  # the sender's, so that lines to copy name theirs
        self._lanes: dict[Address, list[_Run | Document]] = {}
        self._urls: dict[Address, str] = {}

    def lane_to(self, account: str, game_id: int, secret: bool = True) -> Address:
        if not secret and self.sender and self.sender.id == account and self.sender.lane:
            return self.sender.lane
        return Address("person", account, game_id)

    def add(self, lane: Address, document: Document) -> None:
        self._lanes.setdefault(lane, []).append(document)

    def sort(self, game_id: int, game: Game, events: Sequence[Event]) -> list[Address]:
        """Put each event in the lanes of its audience. Returns the lanes that got any."""
        self.games[game_id] = game
        reached: dict[Address, None] = {}
        titled: Event | None = None
        for event in events:
            if isinstance(event.fact, e.Titled):
                titled = event
                continue
            about = titled if titled and titled.entry == event.entry else None
            for lane in self._audience(game_id, game, event, about):
                pieces = self._lanes.setdefault(lane, [])
                if not (pieces and isinstance(run := pieces[-1], _Run) and run.game_id == game_id):
                    pieces.append(run := _Run(game_id))
                run.events += [about, event] if about else [event]
                if about and isinstance(about.fact, e.Titled):
                    self._urls.setdefault(lane, about.fact.title.url)
                reached[lane] = None
        return list(reached)

    def _audience(self, game_id: int, game: Game, event: Event, about: Event | None) -> list[Address]:
        audience, fact = event.audience, event.fact
        if audience.kind != "public":
            return [self.lane_to(account, game_id, audience.kind == "secret") for account in audience.accounts]
        lanes = [Address("thread", self._thread(game, fact, about))]
        if isinstance(fact, e.Asked) and not self.deps.forum.dialect.mentions_notify:
            author = self.sender.id if self.sender else None
            lanes += [Address("person", each, game_id) for each in game.addressees(fact.question) if each != author]
        return lanes

    def _thread(self, game: Game, fact: e.Fact, about: Event | None) -> str:
        here = self.sender.thread if self.sender else None
        if isinstance(fact, e.ThreadSet):
            return fact.thread.id
        if isinstance(fact, e.ThreadRemoved):
            return fact.thread
        if isinstance(fact, e.Shown) and here:
            return here
        begun = about.fact.title.thread if about and isinstance(about.fact, e.Titled) else None
        return next((t for t in (game.settings.replies, here, begun) if t and t in game.threads), game.current_thread)

    def names_game(self, lane: Address, game_id: int) -> bool:
        """Whether a line sent back from there needs `in GAME:` to reach the right game."""
        return lane.game_id != game_id if lane.kind == "person" else lane.kind == "conversation" and self.several_games

    def _document(self, lane: Address) -> Document:
        document: Document = []
        for piece in self._lanes[lane]:
            if isinstance(piece, _Run):
                game = self.games[piece.game_id]
                account = lane.target if lane.kind == "person" else None
                named = game.name if self.names_game(lane, piece.game_id) else None
                rulebook, site = self.deps.rulebooks.of(game.name), self.deps.config.public_url
                reader = Reader(partial(view, game, account), rulebook, account, named, site=site)
                piece = compose(piece.events, reader, self.sender.id if self.sender else None)
            document += [[]] * bool(document and piece) + piece
        return document

    def queue(self, tx: Tx, notice: bool = False) -> None:
        dialect, tag, replies = self.deps.forum.dialect, self.deps.config.tag, []
        for lane in self._lanes:
            if not (document := self._document(lane)):
                continue
            url = self.sender.url if self.sender and self.sender.thread else self._urls.get(lane, "")
            document = reference.linked(document, url)
            parts = [self._stamped(lane, document, 1)]
            if dialect.length(parts[0][1]) > dialect.limit:
                split = dialect.split(document, tag, reference.ROOM)
                parts = [self._stamped(lane, part, index) for index, part in enumerate(split, 1)]
            replies += [self._reply(lane, *part, part is parts[-1], notice) for part in parts]
        outbox.add(tx, replies)

    def _stamped(self, lane: Address, part: Document, index: int) -> tuple[str, str]:
        ref = reference.from_bytes(self.deps.entropy(f"ref {self.label} {lane.key} {index}"))
        return ref, self.deps.forum.dialect.render(reference.stamped(part, ref), self.deps.config.tag)

    def _reply(self, lane: Address, ref: str, text: str, last: bool, notice: bool) -> outbox.Reply:
        now = self.deps.clock()
        if lane.kind != "person":
            # The game whose MC hears of it if it can't be sent: one message can be for several.
            runs = (piece.game_id for piece in self._lanes[lane] if isinstance(piece, _Run))
            return outbox.Reply(next(runs, next(iter(self.games), 0)), lane.key, ref, text, now, notice=notice)
        game, sender = self.games.get(lane.game_id), self.sender
        name = sender.name if sender and sender.id == lane.target else game.accounts[lane.target] if game else ""
        fallback = (sender and sender.thread) or (game and game.current_thread) or None
        facts = [event.fact for run in self._lanes[lane] if isinstance(run, _Run) for event in run.events]
        shows = any(f == e.Shown("queue") or (isinstance(f, e.Asked) and f.question.kind == "approval") for f in facts)
        asks = game.last_id if game and shows and last else 0
        title = game.name if game else NO_GAME_TITLE
        return outbox.Reply(
            lane.game_id, lane.key, ref, text, now, name, title, fallback if last else None, asks, notice
        )
