"""Events and snapshots as JSON."""

from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter

from forum_bridge.rules.model.events import NOBODY, PUBLIC, Audience, Event, Fact
from forum_bridge.rules.model.state import Game
from forum_bridge.store.database import StoreError

VERSION = 1
_KINDS: dict[str, type] = {kind.__name__: kind for kind in get_args(Fact)}


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def dump(value: Fact | Game) -> str:
    kind: type = type(value)
    return _adapter(kind).serializer.to_json(value, exclude_defaults=True).decode()


def load_game(data: str) -> Game:
    return _adapter(Game).validate_json(data)  # type: ignore[no-any-return]


def dump_audience(audience: Audience) -> str:
    return " ".join((audience.kind, *audience.accounts))


def load_event(entry: int | None, audience: str, kind: str, version: int, data: str) -> Event:
    if version > VERSION or kind not in _KINDS:
        raise StoreError(f"The log holds a {kind} event of version {version}, from a newer release.")
    level, *accounts = audience.split(" ")
    whom = {"public": PUBLIC, "nobody": NOBODY}.get(level) or Audience(level, tuple(accounts))  # type: ignore[arg-type]
    return Event(entry, whom, _adapter(_KINDS[kind]).validate_json(data))
