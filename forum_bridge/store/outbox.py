"""Replies on their way to the forum."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, func, insert, or_, select, update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import outbox

PENDING = ("queued", "unsure")
UNSENT = (*PENDING, "parked")
ALERT = "alert"  # the state of a queued turn alert, which is sent by Apprise and not to the forum


@dataclass(frozen=True, slots=True)
class Reply:
    """A row of the `outbox` table, whose columns are explained in `schema.py`."""

    game_id: int | None
    address: str
    ref: str
    text: str | None
    queued_at: float
    name: str = ""
    title: str = ""
    fallback: str | None = None
    last_question: int = 0
    notice: bool = False
    state: str = "queued"
    place_id: str | None = None
    sent_at: float | None = None
    next_at: float = 0
    attempts: int = 0
    error: str | None = None
    id: int = 0

    @property
    def label(self) -> str:
        """For the log."""
        return f"game={self.game_id or 0} reply={self.ref}"


_COLUMNS = [name for name in Reply.__slots__ if name != "id"]
_ADD = insert(outbox)
_REPLY = select(*(outbox.c[name] for name in Reply.__slots__)).order_by(outbox.c.id)
_IS_PENDING = or_(*(outbox.c.state == state for state in PENDING))  # quicker than an IN, which is rebuilt per call
_FIRSTS = select(func.min(outbox.c.id)).where(_IS_PENDING).group_by(outbox.c.address)
_NEXT = _REPLY.where(outbox.c.id.in_(_FIRSTS), outbox.c.next_at <= bindparam("now"))
_BY_REF = _REPLY.where(outbox.c.ref.in_(bindparam("refs", expanding=True)))
_IN_STATES = _REPLY.where(outbox.c.state.in_(bindparam("states", expanding=True)))
_CHANGE = update(outbox).where(outbox.c.id == bindparam("reply"), outbox.c.state == bindparam("was"))
_SHOWN = select(func.max(outbox.c.last_question)).where(
    outbox.c.state == "sent", outbox.c.address == bindparam("to"), outbox.c.sent_at <= bindparam("at")
)


def add(tx: Tx, replies: Sequence[Reply]) -> None:
    if replies:
        tx.execute(_ADD, [{name: getattr(reply, name) for name in _COLUMNS} for reply in replies])


def next_for_each_address(tx: Tx, now: float) -> list[Reply]:
    """The oldest unsent reply for each address, unless its next try is after `now`."""
    return [Reply(*row) for row in tx.execute(_NEXT, {"now": now})]


def by_ref(tx: Tx, refs: Collection[str]) -> list[Reply]:
    return [Reply(*row) for row in tx.execute(_BY_REF, {"refs": list(refs)})]


def listed(tx: Tx, states: Collection[str]) -> list[Reply]:
    return [Reply(*row) for row in tx.execute(_IN_STATES, {"states": list(states)})]


def change(tx: Tx, reply: Reply, **values: Any) -> bool:
    """Updates a reply and returns True, unless someone else has changed its state since it was read."""
    return bool(tx.execute(_CHANGE, {"reply": reply.id, "was": reply.state, **values}).rowcount)


def retry(tx: Tx, reply: Reply) -> bool:
    """Requeues a reply. A parked one may have been posted, so it becomes "unsure" and is searched for first."""
    if reply.state == "parked":
        return change(tx, reply, state="unsure", next_at=0, attempts=0)
    if reply.state == "queued":
        return change(tx, reply, next_at=0)
    return reply.state == "unsure"  # keep its wait, which gives it time to appear on the forum


def drop(tx: Tx, reply: Reply) -> bool:
    """Gives up on a reply. Its row stays, so that its reference is known if the reply turns up on the forum."""
    return reply.state in UNSENT and change(tx, reply, state="dropped", text=None)


def drop_alerts(tx: Tx, address: str) -> bool:
    """Drops the alerts that are queued for this address. Returns whether there were any."""
    waiting = update(outbox).where(outbox.c.state == ALERT, outbox.c.address == address)
    return bool(tx.execute(waiting.values(state="dropped", text=None)).rowcount)


def last_shown(tx: Tx, address: str, at: float) -> int:
    """The id of the last question in any reply that was sent to this address by the time `at`, or 0.

    A reply whose delivery is in doubt does not count.
    """
    return tx.scalar(_SHOWN, {"to": address, "at": at}) or 0


def counts(tx: Tx, game_id: int | None = None) -> dict[str, int]:
    query = select(outbox.c.state, func.count()).where(outbox.c.state.in_(UNSENT)).group_by(outbox.c.state)
    found = tx.execute(query if game_id is None else query.where(outbox.c.game_id == game_id))
    return dict.fromkeys(UNSENT, 0) | {row[0]: row[1] for row in found}
