"""Commands that were not understood for sure, each with the readings that wait for its writer's "yes"."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Executable, bindparam, delete, func, insert, select, update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import inbox, unconfirmed

MOST = 50  # for one account in one game. Past that, the oldest lapse


@dataclass(frozen=True, slots=True)
class Shown:
    """A reading, as the plain commands that are shown and that "yes" runs."""

    lines: list[str]
    left_out: str = ""


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    item_id: int  # of the post or message that it came from
    account_id: str
    account_name: str
    game_id: int
    in_thread: bool
    tag: str  # the tag's key in that post's `Memory`
    cause: str
    readings: list[Shown]
    asked_after: int = 0  # the newest item when its writer was asked. Earlier items can't be the answer
    remind_at: float | None = None
    id: int = 0


# Newest question first. Questions from the same post are in the order of its tags.
_ALL = select(*(unconfirmed.c[name] for name in Unconfirmed.__slots__)).order_by(
    unconfirmed.c.asked_after.desc(), unconfirmed.c.item_id.desc(), unconfirmed.c.id
)
_DUE = _ALL.where(unconfirmed.c.remind_at <= bindparam("now"))


def _found(tx: Tx, query: Executable, **values: float) -> list[Unconfirmed]:
    found = []
    for row in tx.execute(query, values):
        stored = Unconfirmed(*row)
        found.append(replace(stored, readings=[Shown(**each) for each in json.loads(row.readings)]))
    return found


def add(tx: Tx, question: Unconfirmed) -> None:
    row = asdict(question) | {"asked_after": _newest_item(tx)}
    del row["id"]
    tx.execute(insert(unconfirmed), row | {"readings": json.dumps(row["readings"])})
    remove(tx, [each.id for each in of_account(tx, question.account_id, question.game_id)[MOST:]])


def _newest_item(tx: Tx) -> int:
    return tx.scalar(select(func.max(inbox.c.id))) or 0


def of_account(tx: Tx, account_id: str, game_id: int | None = None) -> list[Unconfirmed]:
    in_game = [unconfirmed.c.game_id == game_id] if game_id else []
    return _found(tx, _ALL.where(unconfirmed.c.account_id == account_id, *in_game))


def in_threads(tx: Tx, game_id: int) -> list[Unconfirmed]:
    return _found(tx, _ALL.where(unconfirmed.c.game_id == game_id, unconfirmed.c.in_thread))


def due(tx: Tx, now: float) -> list[Unconfirmed]:
    return _found(tx, _DUE, now=now)


def asked_again(tx: Tx, question: Unconfirmed, remind_at: float | None) -> None:
    values = {"asked_after": _newest_item(tx), "remind_at": remind_at}
    tx.execute(update(unconfirmed).where(unconfirmed.c.id == question.id).values(values))


def remove(tx: Tx, ids: Collection[int]) -> None:
    if ids:
        tx.execute(delete(unconfirmed).where(unconfirmed.c.id.in_(ids)))


def remove_all(tx: Tx) -> None:
    tx.execute(delete(unconfirmed))
