"""The values in a game that can be undone one by one. A cell is a path, like ("sheets", "Keeler", "stats", "cool").

Changed cells are found by comparing two states, so a new field of `Game`, `Sheet`, `Npc` or `Settings` can be undone
with no extra code.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model.state import Game, Npc, OwnMoves, SecretNameTaken, Settings, Sheet

Cell = tuple[str, ...]

_NEVER_UNDONE = {"name", "accounts", "threads", "skipped", "former_names", "secret_names", "taken_names"}
# These fields belong to entries, and have no cells. `mc/undo.py` reverses them from the entry's events.
_OF_ENTRIES = {"entries", "questions", "effects", "offers", "session", "put_to_mc"}
_UNDOABLE_FIELDS = [
    part.name
    for part in fields(Game)
    if part.name not in _NEVER_UNDONE | _OF_ENTRIES and not part.name.startswith("last_")
]
_CELL_PER_FIELD = (Sheet, Npc, Settings)  # any other record is one cell
_ZERO_IF_ABSENT = (("counters",), ("hx",))
_BY_CHARACTER = ("sheets", "npcs", "notes", "moves")


def changed(old: Game, new: Game) -> Iterator[Cell]:
    for part in _UNDOABLE_FIELDS:
        yield from _changed((part,), getattr(old, part), getattr(new, part))


def _changed(cell: Cell, old: Any, new: Any) -> Iterator[Cell]:
    if old is new or old == new:
        return
    if isinstance(old, dict):
        for key in {**old, **new}:
            yield from _changed((*cell, key), old.get(key), new.get(key))
    elif isinstance(old, _CELL_PER_FIELD) and new is not None and len(cell) <= 2 and cell[1:] != ("default_npc",):
        for part in fields(old):
            yield from _changed((*cell, part.name), getattr(old, part.name), getattr(new, part.name))
    else:
        yield cell


def read(game: Game, cell: Cell) -> Any:
    """The cell's value, or None if the game has no such cell. A missing counter or Hx reads as 0."""
    value: Any = game
    for key in cell:
        if isinstance(value, dict):
            value = value[key] if key in value else value.get(names.exact(key, value))
        else:
            value = getattr(value, key, None)
    return 0 if value is None and cell[2:3] in _ZERO_IF_ABSENT else value


def with_value(holder: Any, path: Cell, value: Any) -> Any:
    """A copy of `holder`, a game or part of one, with `value` at `path`. A value of None removes a dict's key."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if not isinstance(holder, dict):
        return replace(holder, **{key: with_value(getattr(holder, key), rest, value)})
    items = {**holder, key: with_value(holder.get(key), rest, value)}
    return {each: item for each, item in items.items() if item is not None}


def character(cell: Cell) -> str | None:
    return cell[1] if cell[0] in _BY_CHARACTER else None


def renamed(game: Game, fact: object, cell: Cell) -> Cell:
    """The cell's new path, after `fact` has changed a character's name."""
    if isinstance(fact, SecretNameTaken) and cell[0] in ("npcs", "notes") and names.same(cell[1], fact.name):
        return cell[0], fact.npc, *cell[2:]
    named = (1, 3) if cell[2:3] == ("hx",) else (1,) if character(cell) else ()
    return tuple(renaming.today(game, key) if at in named else key for at, key in enumerate(cell))


def type_of(cell: Cell) -> Any:
    kind: Any = Game
    for key in cell:
        kind = get_args(kind)[1] if get_origin(kind) is dict else _hints(kind)[key]
    return kind


_hints = cache(get_type_hints)


def merged(value: Any, was: Any, now: Any) -> Any:
    """Apply the change from `was` to `now` to a different starting point, `value`.

    Say "add axe" changed (knife,) to (knife, axe). If adding the knife is then undone, it changes () to (axe,).
    """
    if value == was:
        return now
    if was == now:
        return value
    if isinstance(was or now, OwnMoves):
        value, was, now = (each or OwnMoves() for each in (value, was, now))
    if isinstance(was or now, tuple):
        return _merged_items(value or (), was or (), now or ())
    if is_dataclass(was) and now is not None:
        parts = [part.name for part in fields(was)]
        return value and replace(
            value, **{part: merged(getattr(value, part), getattr(was, part), getattr(now, part)) for part in parts}
        )
    return now


def merged_highlights(value: tuple[str, ...], was: tuple[str, ...], now: tuple[str, ...]) -> tuple[str, ...]:
    """`merged`, for a sheet's highlights. A stat that the undone change had replaced returns only if there is room."""
    returning = [stat for stat in value if stat not in (*was, *now)]
    staying = [stat for stat in now if stat in value or stat not in was]
    return (*returning[: len(now) - len(staying)], *staying)


def _merged_items(value: tuple[Any, ...], was: tuple[Any, ...], now: tuple[Any, ...]) -> tuple[Any, ...]:
    """`merged`, for tuples. An added item that has a name, such as a weapon, replaces any item of the same name."""
    dropped, added = list(was), []
    for item in now:
        if item in dropped:
            dropped.remove(item)
        else:
            added.append(item)
    result = list(value)
    for item in added:
        namesakes = [at for at, each in enumerate(result) if hasattr(each, "name") and each.name == item.name]
        if namesakes:
            result[namesakes[0]] = item
        elif result.count(item) < now.count(item):  # after "add mc ana" twice, she is still listed once
            result.append(item)
    for item in dropped:
        if item in result:
            result.remove(item)
    return tuple(result)
