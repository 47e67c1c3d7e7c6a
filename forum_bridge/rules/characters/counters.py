"""What moves mark on a sheet, and the highlights that earn experience."""

from collections import Counter
from collections.abc import Iterable

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import Game, Sheet
from forum_bridge.rules.turn import Turn


def mark(turn: Turn, character: str, counters: Iterable[str]) -> None:
    """Add one to each, or more to one that is named again."""
    for typed, change in Counter(counters).items():
        add(turn, character, typed, change)


def count(sheet: Sheet, counter: str) -> int:
    return sheet.counters.get(names.exact(counter, sheet.counters) or "", 0)


def too_few(sheet: Sheet, counter: str) -> str:
    have = count(sheet, counter)
    return f"{sheet.name} has {f'only {have}' if have else 'no'} {counter}."


def add(turn: Turn, character: str, typed: str, change: int) -> None:
    have = turn.game.sheets[character].counters
    counter = names.exact(typed, have) or typed
    turn.publish(e.Marked(character, counter, change=change, now=have.get(counter, 0) + change))


def forgive_debts(turn: Turn) -> None:
    """No counter stays below 0."""
    for sheet in list(turn.game.sheets.values()):
        for counter, have in sheet.counters.items():
            if have < 0:
                add(turn, sheet.name, counter, -have)


def highlights(game: Game, character: str) -> list[str]:
    """Those that are not suspended."""
    suspended = [each.reason for each in game.effects.values() if each.on == "suspended" and each.holder == character]
    return [stat for stat in game.sheets[character].highlights if stat not in suspended]
