"""Emits the events that apply the ledger's recalculated values to the game, after an undo, an adjustment or a redo."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from forum_bridge.rules.model import cells, names
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.cells import Cell
from forum_bridge.rules.model.state import Game, Sheet
from forum_bridge.rules.turn import Turn

_NUMBERS = (("counters",), ("harm_left",), ("harm_taken",), ("hx",))  # each of these cells has its own kind of event


def differences(turn: Turn) -> dict[Cell, Any]:
    """The recalculated values that the game does not have yet."""
    return {cell: value for cell, value in turn.ledger.new_values.items() if _differs(turn.game, cell, value)}


def apply(turn: Turn, audience: e.Audience = e.PUBLIC) -> list[str]:
    """Set each cell to the ledger's recalculated value. Returns the characters who had a cell recalculated."""
    game, new_values = turn.game, turn.ledger.new_values
    turn.ledger.new_values = {}
    sheets = dict(game.sheets)
    for cell, value in new_values.items():
        if cell[2:3] not in _NUMBERS and _differs(game, cell, value):
            _restore(turn, cell, value, audience)
    for name, sheet in game.sheets.items():
        if sheet is not sheets[name] and reads_differently(sheets[name], sheet):
            turn.emit(r.SheetChanged(sheets[name], sheet), audience)
        harm = ("sheets", name, "harm_left")
        if new_values.get(harm, sheet.harm_left) > sheet.harm_max:  # the undo has lowered the maximum
            new_values[harm] = sheet.harm_max
    for cell in sorted(new_values, key=lambda cell: cell[2:3] == ("counters",)):  # report Hx before its xp
        if cell[2:3] in _NUMBERS and _differs(game, cell, new_values[cell]):
            turn.emit(_recounted(game, cell, new_values[cell]), audience)
    return list(dict.fromkeys(filter(None, map(cells.character, new_values))))


def tell_of_dependents(turn: Turn, undone: e.Handle, users: Iterable[int] = ()) -> None:
    """Tell the MC what depended on an undone entry or change. `users` are the entries that used its effects."""
    later = [each for each in dict.fromkeys((*users, *turn.ledger.dependents)) if each != undone]
    entries = sorted(each for each in later if isinstance(each, int))
    changes = [each.number for each in later if isinstance(each, e.Change)]
    if later:
        turn.confide((turn.author,), r.Dependents(tuple(entries[:10]), tuple(changes[:10])))


def reads_differently(old: Sheet, new: Sheet) -> bool:
    """Whether a sheet change is worth reporting. Harm has its own event, and reordering is ignored."""
    if set(old.weapons) != set(new.weapons) or set(old.highlights) != set(new.highlights):
        return True
    ignored = ("harm_left", "harm_max", "weapons", "highlights", "highlighted_by", "status", "account")
    return replace(new, **{part: getattr(old, part) for part in ignored}) != old


def _differs(game: Game, cell: Cell, value: Any) -> bool:
    """Whether the cell needs setting to `value`. A cell of a character whose join was undone never does."""
    return (len(cell) < 3 or cells.read(game, cell[:2]) is not None) and cells.read(game, cell) != value


def _recounted(game: Game, cell: Cell, now: int) -> e.Fact:
    """The event that sets one of `_NUMBERS` to its recalculated value."""
    name, was = cell[1], cells.read(game, cell)
    match cell[2]:
        case "harm_taken":
            return e.Harmed(name, change=now - was, now=now, most=None, cause="undo")
        case "harm_left":
            return e.Harmed(name, change=was - now, now=now, most=game.sheets[name].harm_max, cause="undo")
        case "hx":
            return e.HxShifted(name, cell[3], was=was, now=now, cause="undo", amount=0)
        case _:
            counter = names.exact(cell[3], game.sheets[name].counters) or cell[3]
            return e.Marked(name, counter, change=now - was, now=now, amount=0)


def _restore(turn: Turn, cell: Cell, value: Any, audience: e.Audience) -> None:
    """Set a cell that is not one of `_NUMBERS` to its recalculated value, and report that where people would care."""
    game, part = turn.game, cell[0]
    if part == "page":  # an address that was turned off or replaced never works again
        turn.confide((turn.author,), e.PageSet(value and turn.context.world.new_token()))
        return
    was = cells.read(game, cell)
    if cell[2:] == ("status",) and value == "untenable":
        value = "active"  # `untenable.settle` changes this again if their Harm is still 0
    value = None if value == () and len(cell) == 2 and isinstance(getattr(game, part), dict) else value
    whole = getattr(cells.with_value(game, cell, value), part)
    key = cell[1] if isinstance(whole, dict) else None
    kept: Any = whole if key is None else {key: whole[key]} if key in whole else {}
    # Settings are restored with `SettingsChanged`, the event that the web page's log reads past settings from.
    turn.record(e.SettingsChanged(whole) if part == "settings" else e.Restored(part, key, Game(**{part: kept})))
    if cell[2:] == ("status",):
        turn.emit(e.StatusSet(cell[1], was, value), audience)
    elif part == "pools" and value is not None:
        turn.emit(e.PoolSet(cell[1], value, was), audience)
    elif part == "clocks" and value is not None:
        turn.emit(e.ClockSet(value, was), audience if value.shown else e.Audience("secret", (turn.author,)))
