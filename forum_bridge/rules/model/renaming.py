"""A PC's new name, carried through the state, and through old events when they are read again.

The log keeps the names of its day. A former name stays its owner's, so it can only ever mean them.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Move, Option
from forum_bridge.rules.model.state import Clock, Game, Gear, Weapon

# In a stored record, fields of these names hold a character's name, or are keyed by one.
_NAMES = {
    *("name", "character", "who", "enemy", "ally", "other", "holder", "against", "by", "source", "target"),
    *("leader", "owner"),
}
_KEYED_BY_NAME = {"sheets", "npcs", "hx", "endings", "parties", "notes", "moves"}
_THINGS = (Move, Option, Weapon, Gear, Clock)  # whose `name` is their own

_Record = TypeVar("_Record")


def rename(game: Game, old: str, new: str) -> None:
    changed = {old: new, game.sheets[old].gang: replace(game.sheets[old], name=new).gang}
    by_key = _by_key(changed)
    for part in fields(game):
        if part.name != "name":
            setattr(game, part.name, _renamed(getattr(game, part.name), by_key, part.name))
    former = {was: changed.get(now, now) for was, now in game.former_names.items()} | changed
    game.former_names = {was: now for was, now in former.items() if was != now}


def today(game: Game, name: str) -> str:
    """What the bearer of this name is called now."""
    return game.former_names.get(names.exact(name, game.former_names) or "", name) if game.former_names else name


def as_of_today(game: Game, record: _Record) -> _Record:
    return _renamed(record, _by_key(game.former_names)) if game.former_names else record


def _by_key(changed: Mapping[str, str]) -> dict[str, str]:
    return {names.key(old): new for old, new in changed.items()}


def _rekeyed(items: dict[str, Any], new: Mapping[str, str]) -> dict[str, Any]:
    """Hx and notes can be about a stranger. If a PC takes that name, the notes join up, and the PC's Hx counts."""
    found: dict[str, Any] = {}
    for key, item in items.items():
        now = new.get(names.key(key), key)
        if now in found and isinstance(item, tuple):
            found[now] += item
        elif now not in found or now != key:
            found[now] = item
    return found


def _renamed(value: Any, new: Mapping[str, str], field: str = "") -> Any:
    if isinstance(value, str):
        return new.get(names.key(value), value) if field in _NAMES else value
    if isinstance(value, tuple):
        return tuple(_renamed(item, new, field) for item in value)
    if isinstance(value, dict):
        items = {key: _renamed(item, new) for key, item in value.items()}
        return _rekeyed(items, new) if field in _KEYED_BY_NAME else items
    if is_dataclass(value) and not isinstance(value, (type, *_THINGS)):
        return replace(value, **{p.name: _renamed(getattr(value, p.name), new, p.name) for p in fields(value)})
    return value
