"""Single values that the service keeps, such as its polling cursor."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import bindparam, delete, select, text

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import meta

_GET = select(meta.c.value).where(meta.c.key == bindparam("name"))
_GET_EACH = select(meta).where(meta.c.key.in_(bindparam("names", expanding=True)))
_STARTING = select(meta).where(meta.c.key.like(bindparam("pattern")))
# SQLite and PostgreSQL write an upsert alike, but SQLAlchemy has a separate construct for each.
_PUT = text("INSERT INTO meta (key, value) VALUES (:key, :value) ON CONFLICT (key) DO UPDATE SET value = :value")


def get(tx: Tx, key: str) -> str | None:
    return tx.scalars(_GET, {"name": key}).first()


def get_each(tx: Tx, keys: Collection[str]) -> dict[str, str]:
    """The values of those keys that have one."""
    return {row.key: row.value for row in tx.execute(_GET_EACH, {"names": list(keys)})}


def starting_with(tx: Tx, prefix: str) -> dict[str, str]:
    return {row.key: row.value for row in tx.execute(_STARTING, {"pattern": f"{prefix}%"})}


def remove(tx: Tx, key: str) -> None:
    tx.execute(delete(meta).where(meta.c.key == key))


def put(tx: Tx, key: str, value: str) -> None:
    put_each(tx, {key: value})


def put_each(tx: Tx, values: Mapping[str, str]) -> None:
    tx.execute(_PUT, [{"key": key, "value": value} for key, value in values.items()])


def get_json(tx: Tx, key: str, default: Any = None) -> Any:
    return default if (value := get(tx, key)) is None else json.loads(value)


def put_json(tx: Tx, key: str, value: object) -> None:
    put(tx, key, json.dumps(value))
