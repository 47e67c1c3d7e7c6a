"""Questions that ask a writer what an unclear command meant. Each has the readings that a "yes" can run.

A writer's questions form a stack. The one that they were shown last has the highest id, and is the one that "yes"
answers.
"""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Executable, bindparam, delete, func, insert, select, update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import inbox, unconfirmed

MOST = 50  # questions for one account in one game. Past that, the oldest are dropped


@dataclass(frozen=True, slots=True)
class Shown:
    """A reading, as the plain commands that are shown and that "yes" runs."""

    lines: list[str]
    left_out: str = ""


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    item_id: int  # the inbox item of the post or message that held the command
    account_id: str
    account_name: str
    game_id: int
    in_thread: bool
    tag: str  # the tag's key in that post's `Memory`
    cause: str
    readings: list[Shown]
    asked_by: int  # the item whose reply asked this: `item_id`, or the answer to the question before this one
    asked_after: int = 0  # the inbox's newest item when the question was asked
    remind_at: float | None = None
    id: int = 0


_ALL = select(*(unconfirmed.c[name] for name in Unconfirmed.__slots__))
_NEWEST_FIRST = _ALL.order_by(unconfirmed.c.id.desc())
_DUE = _ALL.where(unconfirmed.c.remind_at <= bindparam("now")).order_by(unconfirmed.c.id)


def _found(tx: Tx, query: Executable, **values: float) -> list[Unconfirmed]:
    found = []
    for row in tx.execute(query, values):
        stored = Unconfirmed(*row)
        found.append(replace(stored, readings=[Shown(**each) for each in json.loads(row.readings)]))
    return found


def add(tx: Tx, question: Unconfirmed) -> None:
    """Puts the question on top of its writer's stack."""
    row = asdict(question) | {"asked_after": tx.scalar(select(func.max(inbox.c.id)))}
    del row["id"]
    tx.execute(insert(unconfirmed), row | {"readings": json.dumps(row["readings"])})
    remove(tx, of_account(tx, question.account_id, question.game_id)[MOST:])


def of_account(tx: Tx, account_id: str, game_id: int | None = None) -> list[Unconfirmed]:
    in_game = [unconfirmed.c.game_id == game_id] if game_id else []
    return _found(tx, _NEWEST_FIRST.where(unconfirmed.c.account_id == account_id, *in_game))


def in_threads(tx: Tx, game_id: int) -> list[Unconfirmed]:
    return _found(tx, _NEWEST_FIRST.where(unconfirmed.c.game_id == game_id, unconfirmed.c.in_thread))


def due(tx: Tx, now: float) -> list[Unconfirmed]:
    return _found(tx, _DUE, now=now)


def asked_again(tx: Tx, question: Unconfirmed) -> None:
    remove(tx, [question])
    add(tx, question)


def cancel_reminder(tx: Tx, question: Unconfirmed) -> None:
    tx.execute(update(unconfirmed).where(unconfirmed.c.id == question.id).values(remind_at=None))


def remove(tx: Tx, questions: Collection[Unconfirmed]) -> None:
    if questions:
        tx.execute(delete(unconfirmed).where(unconfirmed.c.id.in_([each.id for each in questions])))


def remove_all(tx: Tx) -> None:
    tx.execute(delete(unconfirmed))
