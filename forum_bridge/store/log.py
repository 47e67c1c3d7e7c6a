"""Games: their events, their snapshots, and who and which threads belong to them."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Executable, bindparam, delete, exists, insert, select, update

from forum_bridge.rules.model.events import Event, Fact, Titled
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.state import Game
from forum_bridge.store import codec
from forum_bridge.store.database import Tx
from forum_bridge.store.schema import AFFECTS_WORDING, events, games, members, seeds, threads

SNAPSHOT_EVERY = 100  # events
LATER_PER_MOVE = 5  # extra events between snapshots for each pasted move, since those make a snapshot large
_ROWS_AT_A_TIME = 500


@dataclass(frozen=True, slots=True)
class Head:
    """A game's state after its event number `seq`."""

    id: int
    game: Game
    seq: int
    snapshot_seq: int


class Origin(NamedTuple):
    """When an event happened and, if its command was posted in a thread, where."""

    at: float
    thread_id: str | None = None
    post_id: str | None = None


class Logged(NamedTuple):
    seq: int
    event: Event
    origin: Origin


class GameThread(NamedTuple):
    game_id: int
    joined_at: float
    joined_by: int  # the id of the inbox item that added the thread to the game


_EVENT = (events.c.entry, events.c.audience, events.c.kind, events.c.version, events.c.data, events.c.change)
_OF_GAME = events.c.game_id == bindparam("game")
_APPEND = insert(events)
_LOGGED = select(events.c.seq, events.c.at, events.c.thread_id, events.c.post_id, *_EVENT).where(_OF_GAME)
_SINCE = _LOGGED.where(events.c.seq > bindparam("after")).order_by(events.c.seq)
_OF_ENTRY = _LOGGED.where(events.c.entry == bindparam("number")).order_by(events.c.seq)
_BEFORE = _LOGGED.where(events.c.seq < bindparam("before")).order_by(events.c.seq.desc()).limit(50)
_SNAPSHOT = select(games.c.snapshot, games.c.snapshot_seq).where(games.c.id == bindparam("game"))
_CHANGE = update(games).where(games.c.id == bindparam("game"))
_THREAD = select(threads.c.game_id, threads.c.joined_at, threads.c.joined_by).where(threads.c.id == bindparam("thread"))
_HAS_A_THREAD = exists().where(threads.c.game_id == games.c.id)
_MEMBER_OF = (
    select(games.c.id, games.c.name)
    .join(members, members.c.game_id == games.c.id)
    .where(members.c.account_id == bindparam("account"))
    .order_by(games.c.id)
)
_GAMES_OF = _MEMBER_OF.where(_HAS_A_THREAD)
_SEED = select(seeds.c.secret).where(seeds.c.hash == bindparam("wanted"), ~seeds.c.revealed)
_DUE = select(games.c.id).where(games.c.remind_at <= bindparam("now")).order_by(games.c.remind_at).limit(20)


def create(tx: Tx, name: str) -> Head:
    game_id = tx.execute(insert(games).values(name=name, snapshot_seq=0).returning(games.c.id)).scalar_one()
    return Head(game_id, Game(), 0, 0)


def game_names(tx: Tx, ended_too: bool = True) -> dict[int, str]:
    """The name of every game, by id, oldest first."""
    every = select(games.c.id, games.c.name).order_by(games.c.id)
    return {row.id: row.name for row in tx.execute(every if ended_too else every.where(_HAS_A_THREAD))}


def _read(tx: Tx, game_id: int, query: Executable, **values: int) -> Iterator[Logged]:
    for rows in tx.execute(query, {"game": game_id, **values}).partitions(_ROWS_AT_A_TIME):
        # A list, because decoding many rows in one go is quicker than decoding each between the caller's work.
        yield from [
            Logged(seq, codec.load_event(*event), Origin(at, thread_id, post_id))
            for seq, at, thread_id, post_id, *event in rows
        ]


def since(tx: Tx, game_id: int, after: int = 0, without: Sequence[type[Fact]] = ()) -> Iterator[Logged]:
    query = _SINCE.where(events.c.kind.not_in([*map(codec.kind_name, without)])) if without else _SINCE
    return _read(tx, game_id, query, after=after)


def of_kind(tx: Tx, game_id: int, kind: type[Fact]) -> Iterator[Event]:
    query = _SINCE.where(events.c.kind == codec.kind_name(kind))
    return (row.event for row in _read(tx, game_id, query, after=0))


def load(tx: Tx, game_id: int, from_snapshot: bool = True) -> Head:
    snapshot, snapshot_seq = tx.execute(_SNAPSHOT, {"game": game_id}).one()
    game, seq = (codec.load_game(snapshot), snapshot_seq) if snapshot and from_snapshot else (Game(), 0)
    for logged in since(tx, game_id, seq):
        apply(game, logged.event.fact)
        seq = logged.seq
    return Head(game_id, game, seq, snapshot_seq)


def append(tx: Tx, head: Head, game: Game, new: Sequence[Event], origin: Origin) -> Head:
    """`game` is the state after the new events. If `head` is out of date, the log's primary key refuses them."""
    rows = [
        {
            "game_id": head.id,
            "seq": seq,
            "entry": event.entry,
            "change": event.change,
            "kind": codec.kind_name(type(event.fact)),
            "version": codec.VERSION,
            "audience": codec.dump_audience(event.audience),
            "data": codec.dump(event.fact),
            "at": origin.at,
            "thread_id": origin.thread_id,
            "post_id": origin.post_id,
        }
        for seq, event in enumerate(new, head.seq + 1)
    ]
    if rows:
        tx.execute(_APPEND, rows)
    seq = head.seq + len(rows)
    if seq - head.snapshot_seq < SNAPSHOT_EVERY + LATER_PER_MOVE * sum(len(own.moves) for own in game.moves.values()):
        return Head(head.id, game, seq, head.snapshot_seq)
    tx.execute(_CHANGE, {"game": head.id, "snapshot": codec.dump(game), "snapshot_seq": seq})
    return Head(head.id, game, seq, seq)


def of_entry(tx: Tx, game_id: int, entry: int) -> list[Event]:
    return [row.event for row in _read(tx, game_id, _OF_ENTRY, number=entry)]


def of_change(tx: Tx, game_id: int, change: int) -> list[Event]:
    # Sorted in Python, because with ORDER BY, SQLite scans the whole log by its primary key.
    return [row.event for row in sorted(_read(tx, game_id, _LOGGED.where(events.c.change == change)))]


def newest_first(tx: Tx, game_id: int) -> Iterator[Event]:
    before = sys.maxsize
    while rows := list(_read(tx, game_id, _BEFORE, before=before)):
        yield from (row.event for row in rows)
        before = rows[-1].seq


def public_in_entries(tx: Tx, game_id: int, first: int, last: int, kind: type[Fact] | None = None) -> list[Logged]:
    """The public events of entries `first` to `last`, ordered by entry.

    With a `kind`, only events of that kind. Without one, all of them and also the entries' `Titled` events.
    """
    public = events.c.audience == "public"
    is_of_kind = events.c.kind == codec.kind_name(kind or Titled)
    wanted = public & is_of_kind if kind else public | is_of_kind
    query = _LOGGED.where(events.c.entry.between(first, last), wanted).order_by(events.c.entry, events.c.seq)
    return list(_read(tx, game_id, query))


def start_of_entry(tx: Tx, game_id: int, number: int) -> int:
    """The `seq` of the first event of this entry or, failing that, of the next entry. sys.maxsize if there is none."""
    query = select(events.c.seq).where(_OF_GAME, events.c.entry >= number).order_by(events.c.entry, events.c.seq)
    return tx.scalar(query.limit(1), {"game": game_id}) or sys.maxsize


def public_between(tx: Tx, game_id: int, start: int, end: int, most: int) -> list[Logged]:
    """The latest public events from `start` to just before `end`, oldest first."""
    query = _LOGGED.where(events.c.seq.between(start, end - 1), events.c.audience == "public")
    return sorted(_read(tx, game_id, query.order_by(events.c.seq.desc()).limit(most)))


def affecting_wording(tx: Tx, game_id: int) -> list[Logged]:
    """The events that changed a member's name or the game's settings, in order."""
    return sorted(_read(tx, game_id, _LOGGED.where(AFFECTS_WORDING)))


def public_since(tx: Tx, game_id: int, after: int, kind: type[Fact]) -> list[Logged]:
    """The public events of one kind, whether or not they belong to an entry."""
    query = _SINCE.where(events.c.audience == "public", events.c.kind == codec.kind_name(kind))
    return list(_read(tx, game_id, query, after=after))


def set_page(tx: Tx, game_id: int, token: str | None) -> None:
    tx.execute(_CHANGE, {"game": game_id, "page": token})


def set_reminder(tx: Tx, game_id: int, at: float | None) -> None:
    tx.execute(_CHANGE, {"game": game_id, "remind_at": at})


def due_reminders(tx: Tx, now: float) -> list[int]:
    return list(tx.scalars(_DUE, {"now": now}))


def set_members(tx: Tx, game_id: int, joined: set[str], left: set[str]) -> None:
    for account in sorted(joined):
        tx.execute(insert(members).values(account_id=account, game_id=game_id))
    if left:
        tx.execute(delete(members).where(members.c.game_id == game_id, members.c.account_id.in_(left)))


def games_of(tx: Tx, account: str) -> dict[int, str]:
    """The names of the games that this account plays in or runs, and that have a thread."""
    return {row.id: row.name for row in tx.execute(_GAMES_OF, {"account": account})}


def ended_games_of(tx: Tx, account: str) -> dict[int, str]:
    """Like `games_of`, but for games that have ended, and so have no thread."""
    return {row.id: row.name for row in tx.execute(_MEMBER_OF.where(~_HAS_A_THREAD), {"account": account})}


def ended_in(tx: Tx, thread_id: str) -> int | None:
    """The last game that was played in this thread, but only if that game has ended."""
    latest = select(seeds.c.game_id).where(seeds.c.thread_id == thread_id).order_by(seeds.c.made_at.desc()).limit(1)
    return tx.scalars(select(games.c.id).where(games.c.id == latest.scalar_subquery(), ~_HAS_A_THREAD)).first()


def thread(tx: Tx, thread_id: str) -> GameThread | None:
    row = tx.execute(_THREAD, {"thread": thread_id}).first()
    return GameThread(*row) if row else None


def add_thread(tx: Tx, thread_id: str, joined: GameThread) -> None:
    tx.execute(insert(threads).values(id=thread_id, **joined._asdict()))


def run_only_after(tx: Tx, game_id: int, at: float) -> None:
    """Makes posts up to this time count as older than the game, so that their tags never run, even after an edit."""
    earlier = (threads.c.game_id == game_id) & (threads.c.joined_at <= at)
    tx.execute(update(threads).where(earlier).values(joined_at=at + 0.001, joined_by=0))


def remove_thread(tx: Tx, thread_id: str) -> None:
    tx.execute(delete(threads).where(threads.c.id == thread_id))


def add_seed(tx: Tx, seed_hash: str, secret: bytes, game_id: int, thread_id: str, at: float) -> None:
    row = {"hash": seed_hash, "secret": secret, "game_id": game_id, "thread_id": thread_id, "made_at": at}
    tx.execute(insert(seeds).values(**row, revealed=False))


def seed(tx: Tx, seed_hash: str) -> bytes:
    """Raises if the seed has been revealed, since anyone could then predict its dice."""
    return bytes(tx.execute(_SEED, {"wanted": seed_hash}).scalar_one())
