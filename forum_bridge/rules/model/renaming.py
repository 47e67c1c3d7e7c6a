"""Applying a character's new name to the game's state, and to old events when they are read again.

Logged events keep the names used at the time. Nobody else can take a former name, so it is never ambiguous.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from forum_bridge.rules.model import names
from forum_bridge.rules.model.events import Change, Handle
from forum_bridge.rules.model.moves import Grant, Move, Option
from forum_bridge.rules.model.state import Clock, Game, Gear, SecretNameTaken, Weapon

# In a stored record, fields of these names hold a character's name, or are keyed by one.
_NAMES = {
    *("name", "character", "who", "enemy", "ally", "other", "holder", "against", "by", "source", "target"),
    *("leader", "owner", "entrants"),
}
_KEYED_BY_NAME = {"sheets", "npcs", "hx", "endings", "parties", "notes", "moves"}
_NEVER_RENAMED = (Move, Option, Grant, Weapon, Gear, Clock, SecretNameTaken)

_Record = TypeVar("_Record")


def rename(game: Game, old: str, new: str) -> None:
    changed = {old: new}
    if old in game.sheets:
        changed[game.sheets[old].gang] = replace(game.sheets[old], name=new).gang
    game.former_names = _rename_everywhere(game, changed, game.former_names)
    game.secret_names = {secret: changed.get(now, now) for secret, now in game.secret_names.items()}


def shorten(game: Game, whole: str, short: str) -> None:
    """Like `rename`, but for an NPC whose old, longer name must stay the MC's secret."""
    game.secret_names = _rename_everywhere(game, {whole: short}, game.secret_names)


def free_secret_name(game: Game, taken: SecretNameTaken) -> None:
    """Rename an NPC in the MC's records only, to free its secret name. A player's Hx under that name is left alone."""
    name, npc = taken.name, taken.npc
    game.taken_names += (taken,)
    game.secret_names = {secret: now for secret, now in game.secret_names.items() if secret != name}
    if name in game.npcs:
        for part in ("npcs", "notes", "effects"):
            setattr(game, part, _renamed(getattr(game, part), _by_key({name: npc}), part))
        game.secret_names = {secret: npc if now == name else now for secret, now in game.secret_names.items()}


def _rename_everywhere(game: Game, changed: dict[str, str], earlier: Mapping[str, str]) -> dict[str, str]:
    """Apply `changed`, which maps old names to new, to the whole state. Returns `earlier`, updated with them."""
    by_key = _by_key(changed)
    for part in fields(game):
        if part.name != "name":
            setattr(game, part.name, _renamed(getattr(game, part.name), by_key, part.name))
    every = {was: changed.get(now, now) for was, now in earlier.items()} | changed
    return {was: now for was, now in every.items() if was != now}


def today(game: Game, name: str) -> str:
    """The current name of the character who has, or once had, this name."""
    others = game.former_names | game.secret_names
    return others.get(names.exact(name, others) or "", name) if others else name


def as_of_today(game: Game, record: _Record) -> _Record:
    """A copy of a record from the log, with every character under their current name."""
    others = game.former_names | game.secret_names
    return _renamed(record, _by_key(others)) if others else record


def with_npcs_renamed(game: Game, handle: Handle, record: _Record) -> _Record:
    """Update a record of a secret entry or change, where it names an NPC whose name a player has since taken."""
    for taken in game.taken_names:
        is_earlier = handle.number <= taken.last_change if isinstance(handle, Change) else handle <= taken.last_entry
        if is_earlier:
            record = _renamed(record, _by_key({taken.name: taken.npc}))
    return record


def whole_name(game: Game, name: str) -> str:
    """The full name that the MC gave to an NPC, which may be longer than the one that the thread knows."""
    return next((secret for secret, now in game.secret_names.items() if now == name), name)


def names_in(value: Any, field: str = "") -> Iterator[str]:
    """The characters whom a record mentions, by the names that they had when it was written."""
    if isinstance(value, str) and field in _NAMES:
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from names_in(item, field)
    elif is_dataclass(value) and not isinstance(value, (type, *_NEVER_RENAMED)):
        for part in fields(value):
            yield from names_in(getattr(value, part.name), part.name)


def _by_key(changed: Mapping[str, str]) -> dict[str, str]:
    return {names.key(old): new for old, new in changed.items()}


def _rekeyed(items: dict[str, Any], new: Mapping[str, str]) -> dict[str, Any]:
    """Rename a dict's keys. If the new key exists already, notes are joined, and otherwise the renamed item wins."""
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
    if is_dataclass(value) and not isinstance(value, (type, *_NEVER_RENAMED)):
        return replace(value, **{p.name: _renamed(getattr(value, p.name), new, p.name) for p in fields(value)})
    return value
