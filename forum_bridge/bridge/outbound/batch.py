"""Sorting events by audience into one reply for each place, and queueing those replies."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import NO_GAME_TITLE, Address, Author
from forum_bridge.markup import Dialect, Document
from forum_bridge.replies.compose import compose
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.service import notices, reference
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.view import view
from forum_bridge.store import Tx, Unreadable, log, outbox

MOST_PARTS = 3  # the most posts that one long reply is split into


@dataclass
class _EventGroup:
    """Events of one game that follow each other in a reply, and are worded together."""

    game_id: int | None
    events: list[Event] = field(default_factory=list)


@dataclass
class _Refused:
    """Why a command did not run."""

    notice: Document


_Piece = _EventGroup | _Refused | Document


class ReplyBatch:
    """The replies of one transaction. A roll and a sealed pick make two: one to the thread and one to the player."""

    def __init__(self, deps: Dependencies, tx: Tx, label: str, load: Callable[[int], Game] | None = None) -> None:
        """`label`, like "thread 41 0", is passed to `deps.entropy`, which in a scene derives references from it.

        So it must be unique, and stay the same if the batch is built again. `load` returns a game's current state,
        which by default is read from the log.
        """
        self.deps, self._tx, self.label = deps, tx, label
        self._load = load or cache(lambda game_id: log.load(tx, game_id).game)
        self.author: Author | None = None
        self.game_id: int | None = None  # the game of a reply whose address and events name none
        self.several_games = False  # whether the author is in several games, so that lines to copy must name one
        self._names: dict[Address, str] = {}
        self._pieces: dict[Address, list[_Piece]] = {}
        self._urls: dict[Address, str] = {}

    def _game(self, game_id: int | None) -> Game:
        return self._load(game_id) if game_id else Game(NO_GAME_TITLE)

    def address_of(self, account: str, game_id: int | None, secret: bool = True) -> Address:
        """The account's own conversation for the game. But the author is told anything not secret where they wrote."""
        if not secret and self.author and self.author.id == account and self.author.conversation:
            return self.author.conversation
        return Address("person", account, game_id)

    def add(self, address: Address, document: Document, name: str = "") -> None:
        """`name` is needed for a person who is neither the author nor sure to be in the game."""
        self._pieces.setdefault(address, []).append(document)
        if name:
            self._names[address] = name

    def add_for_mcs(self, game_id: int, notice: Document, but: str | None = None) -> None:
        for mc in self._game(game_id).mcs:
            if mc != but:
                self.add(Address("person", mc, game_id), notice)

    def add_refusal(self, address: Address, notice: Document) -> None:
        self._pieces.setdefault(address, []).append(_Refused(notice))

    def add_events(self, game_id: int | None, events: Sequence[Event]) -> list[Address]:
        """Give each event to the addresses of its audience. Returns the addresses that got an event."""
        game = self._game(game_id)
        reached: dict[Address, None] = {}
        titled: Event | None = None
        for event in events:
            if isinstance(event.fact, e.Titled):
                titled = event
                continue
            if event.audience.kind == "nobody":
                continue
            heading = titled if titled and titled.entry == event.entry else None
            for address in self._audience(game_id, game, event, heading):
                pieces = self._pieces.setdefault(address, [])
                if isinstance(event.fact, e.Shown):
                    _drop_repeated_view(pieces, game_id, event.fact)
                if not (pieces and isinstance(run := pieces[-1], _EventGroup) and run.game_id == game_id):
                    pieces.append(run := _EventGroup(game_id))
                run.events += [heading, event] if heading else [event]
                if heading and isinstance(heading.fact, e.Titled):
                    self._urls.setdefault(address, heading.fact.title.url)
                reached[address] = None
        return list(reached)

    def _audience(self, game_id: int | None, game: Game, event: Event, heading: Event | None) -> list[Address]:
        audience, fact = event.audience, event.fact
        if audience.kind != "public":
            return [self.address_of(account, game_id, audience.kind == "secret") for account in audience.accounts]
        addresses = [Address("thread", self._thread_for(game, fact, heading))]
        # Also send it in private, since no forum notifies people of the referee's mentions.
        if isinstance(fact, e.Asked):
            author_id = self.author.id if self.author else None
            others = [each for each in game.addressees(fact.question) if each != author_id]
            addresses += [Address("person", each, game_id) for each in others]
        return addresses

    def _thread_for(self, game: Game, fact: e.Fact, heading: Event | None) -> str:
        here = self.author.thread if self.author else None
        if isinstance(fact, e.ThreadSet):
            return fact.thread.id
        if isinstance(fact, e.ThreadRemoved):
            return fact.thread
        if isinstance(fact, e.Shown) and here:
            return here
        entry_thread = heading.fact.title.thread if heading and isinstance(heading.fact, e.Titled) else None
        for thread in (game.settings.replies, here, entry_thread):
            if thread and thread in game.threads:
                return thread
        return game.current_thread

    def names_game(self, address: Address, game_id: int | None) -> bool:
        """Whether a command sent from this address needs `in GAME:` to reach the right game."""
        return (
            address.game_id != game_id
            if address.kind == "person"
            else address.kind == "conversation" and self.several_games
        )

    def _document(self, address: Address, pieces: Sequence[_Piece]) -> Document:
        document: Document = []
        for piece in pieces:
            if isinstance(piece, _EventGroup):
                game = self._game(piece.game_id)
                account = address.target if address.kind == "person" else None
                named = game.name if self.names_game(address, piece.game_id) else None
                rulebook, site = self.deps.rulebooks.of(game), self.deps.config.public_url
                asker = self.author.id if self.author and address == self.author.conversation else None
                reader = Reader(partial(view, game, account, asker), rulebook, account, named, site=site, asker=asker)
                reader.with_forum = self.deps.forum.dialect.tags
                reader.author = self.author.id if self.author else ""
                piece = compose(piece.events, reader)
            elif isinstance(piece, _Refused):
                piece = piece.notice
            if document and piece:
                document.append([])  # a blank line
            document += piece
        url = self.author.url if self.author and self.author.thread else self._urls.get(address, "")
        return reference.linked(document, url) if document else document

    def _split(self, address: Address, document: Document, dialect: Dialect) -> tuple[list[Document], bool]:
        """The parts of a long reply, and whether they hold all of it."""
        tag = self.deps.config.tag
        parts = dialect.split(document, tag, reference.ROOM)
        if len(parts) <= MOST_PARTS:
            return parts, True
        results, refusals, views = _split_by_importance(self._pieces[address])
        ending = [[], *notices.cut_short(MOST_PARTS, len(refusals))]
        room = reference.ROOM + len(dialect.render(ending, tag)) + 1
        # Results are never cut, even where the longest reply is set so low that they need more parts.
        most = max(MOST_PARTS, len(dialect.split(self._document(address, results), tag, room)))
        parts = dialect.split(self._document(address, [*results, *refusals, *views]), tag, room)
        if len(parts) <= most:
            return parts, True
        return [*parts[: most - 1], parts[most - 1] + ending], False

    def queue(self, notice: bool = False) -> list[str]:
        """Puts the replies in the outbox, and returns their references. `notice` marks them as reports of a failure."""
        dialect, replies = self.deps.forum.dialect, []
        if longest := self.deps.config.longest_reply:
            dialect = replace(dialect, limit=longest)
        for address, pieces in self._pieces.items():
            if not (document := self._document(address, pieces)):
                continue
            parts, whole = [self._stamped(address, document, 1)], True
            if len(parts[0][1]) > dialect.limit:
                split, whole = self._split(address, document, dialect)
                parts = [self._stamped(address, part, index) for index, part in enumerate(split, 1)]
            made = [self._reply(address, *part, part is parts[-1], notice) for part in parts]
            # A reply that was cut short does not count as showing the queue, so "approve all" can't rely on it.
            replies += made if whole else [replace(reply, last_question=0) for reply in made]
        outbox.add(self._tx, replies)
        return [reply.ref for reply in replies]

    def _stamped(self, address: Address, part: Document, index: int) -> tuple[str, str]:
        ref = reference.from_bytes(self.deps.entropy(f"ref {self.label} {address.key} {index}"))
        text = self.deps.forum.dialect.render(reference.stamped(part, ref), self.deps.config.tag)
        return ref, reference.defused(text, ref)

    def _reply(self, address: Address, ref: str, text: str, last: bool, notice: bool) -> outbox.Reply:
        runs = [piece for piece in self._pieces[address] if isinstance(piece, _EventGroup)]
        reply = partial(
            outbox.Reply, address=address.key, ref=ref, text=text, queued_at=self.deps.clock(), notice=notice
        )
        if address.kind != "person":
            # A reply can be about several games. If it can't be sent, the first game's MC is told.
            return reply(game_id=runs[0].game_id if runs else self.game_id)
        game, author = self._game(address.game_id), self.author
        name = author.name if author and author.id == address.target else self._names.get(address)
        fallback = (author and author.thread) or game.current_thread or None
        shows_queue = any(_shows_queue(event.fact) for run in runs for event in run.events)
        return reply(
            game_id=address.game_id,
            name=name or game.accounts[address.target],
            title=game.name,
            fallback=fallback if last else None,
            last_question=game.last_id if shows_queue and last else 0,
        )


def tell_mcs(
    deps: Dependencies, tx: Tx, game_id: int | None, label: str, notice: Document, but: str | None = None
) -> list[str]:
    """Queues a notice of trouble with the forum, and returns its references. `but` is an MC who can't be reached."""
    replies = ReplyBatch(deps, tx, label)
    if game_id:
        with suppress(Unreadable):  # the game is from a newer release, so its MCs are unknown
            replies.add_for_mcs(game_id, notice, but)
    return replies.queue(notice=True)


def _drop_repeated_view(pieces: Sequence[_Piece], game_id: int | None, shown: e.Shown) -> None:
    """Removes earlier requests for the same view, such as `status`.

    They would be identical, since every view shows the game as it is after the whole post.
    """
    for run in pieces:
        if isinstance(run, _EventGroup) and run.game_id == game_id:
            run.events = [event for event in run.events if event.fact != shown]


def _split_by_importance(pieces: Sequence[_Piece]) -> tuple[list[_Piece], list[_Refused], list[_EventGroup]]:
    """Separates results from refusals and views, such as a sheet.

    Refusals and views may be cut from a long reply, since people can ask again.
    """
    results: list[_Piece] = []
    refusals, views = [], []
    for piece in pieces:
        if isinstance(piece, _Refused):
            refusals.append(piece)
            continue
        if isinstance(piece, _EventGroup):
            shown = [event for event in piece.events if isinstance(event.fact, e.Shown | e.SheetWritten)]
            views.append(_EventGroup(piece.game_id, [replace(event, entry=None) for event in shown]))
            piece = _EventGroup(piece.game_id, [event for event in piece.events if event not in shown])
        results.append(piece)
    return results, refusals, views


def _shows_queue(fact: e.Fact) -> bool:
    return fact == e.Shown("queue") or (isinstance(fact, e.Asked) and fact.question.kind == "approval")
