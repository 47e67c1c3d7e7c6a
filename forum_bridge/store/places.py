"""Threads and conversations on the forum: which have changed, how far each is read, and which the referee started."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, case, delete, insert, select, update

from forum_bridge.store import log
from forum_bridge.store.database import Tx
from forum_bridge.store.schema import conversations, hints, places, threads


class StoredHint(NamedTuple):
    kind: str
    place_id: str
    since: float  # how far back to read, in the forum's time, if the hint's post is not found sooner
    post_id: str | None = None
    tagged: bool = True  # whether the post may hold a move tag
    id: int = 0


class OwnConversation(NamedTuple):
    """A conversation that the referee started with one account, about one game or none."""

    account_id: str
    game_id: int | None
    current: bool  # whether the referee still writes to it


_ADD_HINT = insert(hints)
_HINTS = select(*(hints.c[name] for name in StoredHint._fields)).order_by(hints.c.id).limit(bindparam("most"))
_DROP_HINTS = delete(hints).where(hints.c.id.in_(bindparam("ids", expanding=True)))
_PLACE = (places.c.kind == bindparam("of_kind")) & (places.c.id == bindparam("place"))
_NEWEST = select(places.c.newest_at).where(_PLACE)
_NEXT = bindparam("next", type_=places.c.reread_at.type)
_MARK_READ = update(places).where(_PLACE).values(reread_at=_NEXT)
_KEEP_SOONER = _MARK_READ.values(reread_at=case((places.c.reread_at < _NEXT, places.c.reread_at), else_=_NEXT))
_REREADS = select(places.c.id).where(places.c.reread_at <= bindparam("now")).order_by(places.c.reread_at)
_FIRST_REREADS = _REREADS.limit(bindparam("most"))
_GAME_THREADS = select(threads.c.id)
_OWN = select(conversations.c.account_id, conversations.c.game_id, conversations.c.current).where(
    conversations.c.id == bindparam("conversation")
)
_PERSON = (conversations.c.account_id == bindparam("account")) & (conversations.c.game_id == bindparam("game"))
_CURRENT = select(conversations.c.id).where(_PERSON, conversations.c.current)
_RETIRE = update(conversations).where(_PERSON).values(current=False)


def add_hints(tx: Tx, new: Sequence[StoredHint]) -> None:
    if new:
        tx.execute(_ADD_HINT, [{name: value for name, value in hint._asdict().items() if name != "id"} for hint in new])


def pending_hints(tx: Tx, most: int) -> list[StoredHint]:
    return [StoredHint(*row) for row in tx.execute(_HINTS, {"most": most})]


def drop_hints(tx: Tx, ids: Sequence[int]) -> None:
    if ids:
        tx.execute(_DROP_HINTS, {"ids": list(ids)})


def newest(tx: Tx, kind: str, place_id: str) -> float | None:
    """The time of the newest post read there, or None for a place that is not followed."""
    return tx.scalars(_NEWEST, {"of_kind": kind, "place": place_id}).first()


def mark_read(tx: Tx, kind: str, place_id: str, newest_at: float, reread_at: float | None, keep_sooner: bool) -> None:
    """Records the newest post's time, and when to reread. With `keep_sooner`, an earlier planned reread is kept."""
    values = {"of_kind": kind, "place": place_id, "newest_at": newest_at, "next": reread_at}
    if not tx.execute(_KEEP_SOONER if keep_sooner and reread_at else _MARK_READ, values).rowcount:
        tx.execute(insert(places).values(kind=kind, id=place_id, newest_at=newest_at, reread_at=reread_at))


def due_rereads(tx: Tx, now: float, most: int) -> list[str]:
    return list(tx.scalars(_FIRST_REREADS, {"now": now, "most": most}))


def game_threads(tx: Tx) -> set[str]:
    return set(tx.scalars(_GAME_THREADS))


def own_conversation(tx: Tx, conversation_id: str) -> OwnConversation | None:
    row = tx.execute(_OWN, {"conversation": conversation_id}).first()
    return OwnConversation(*row) if row else None


def game_at(tx: Tx, kind: str, place_id: str) -> int | None:
    """The game that a thread is in, or that the referee started a conversation for."""
    found = log.thread(tx, place_id) if kind == "thread" else own_conversation(tx, place_id)
    return found.game_id if found else None


def conversation_with(tx: Tx, account_id: str, game_id: int | None) -> str | None:
    return tx.scalars(_CURRENT, {"account": account_id, "game": game_id}).first()


def retire_conversation(tx: Tx, account_id: str, game_id: int | None) -> None:
    """Stops using the referee's conversation with this account for this game. The next message starts a new one."""
    tx.execute(_RETIRE, {"account": account_id, "game": game_id})


def retire_conversations(tx: Tx, account_id: str) -> None:
    """Stops using the referee's conversations with this account, in every game."""
    tx.execute(update(conversations).where(conversations.c.account_id == account_id).values(current=False))


def keep_conversation(tx: Tx, conversation_id: str, account_id: str, game_id: int | None) -> None:
    """Makes this the conversation that the referee uses for this account and game."""
    known = own_conversation(tx, conversation_id)
    if known and known.current:
        return
    retire_conversation(tx, account_id, game_id)
    tx.execute(delete(conversations).where(conversations.c.id == conversation_id))
    row = {"id": conversation_id, "account_id": account_id, "game_id": game_id, "current": True}
    tx.execute(insert(conversations), row)
