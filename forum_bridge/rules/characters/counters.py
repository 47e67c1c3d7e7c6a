"""What moves mark on a sheet, and the highlights that earn experience."""

from collections import Counter
from collections.abc import Iterable

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import HOLD
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import XP, Game, Sheet
from forum_bridge.rules.turn import Turn

_OWN_MEANING = (XP, "experience", "harm", "armor", "armour", "hold", "hx", "forward", "ongoing", "gang", "all")


def stored_name(turn: Turn, typed: str) -> str:
    return turn.context.rulebook.game.stored(typed)


def free_name(turn: Turn, typed: str, what: str, on_sheets: bool = True) -> str:
    """Check a new name for a condition, pool or experience. All are typed after "mark", so each must be unique."""
    game, rulebook, name = turn.game, turn.context.rulebook, names.key(typed)
    uses = {
        "a word that commands use": (*_OWN_MEANING, rulebook.game.xp_name),
        "a stat": rulebook.stats,
        "a condition": game.settings.conditions,
        "a pool": game.pools,
        "a character": game.sheets,
        "a counter on a sheet": [counter for sheet in game.sheets.values() for counter in sheet.counters if on_sheets],
    }
    if use := next((use for use, taken in uses.items() if names.exact(name, taken)), None):
        raise Refusal(f"“{name}” is {use}, so it can't name {what}.")
    return name


def mark(turn: Turn, character: str, counters: Iterable[str]) -> None:
    """Add 1 to a counter for each time that it is listed."""
    for typed, change in Counter(counters).items():
        add(turn, character, typed, change)


def count(sheet: Sheet, counter: str) -> int:
    return sheet.counters.get(names.exact(counter, sheet.counters) or "", 0)


def held(game: Game, character: str, counter: str) -> int:
    """How much of a counter the character can spend: from the table's pool of that name, or else their own."""
    if counter == HOLD:
        return len(game.hold(character))
    pool = names.exact(counter, game.pools)
    return game.pools[pool] if pool else count(game.sheets[character], counter)


def too_few(sheet: Sheet, counter: str, have: int) -> str:
    return f"{sheet.name} has {f'only {have}' if have else 'no'} {counter}."


def add(turn: Turn, character: str, typed: str, change: int) -> None:
    if pool := names.exact(typed, turn.game.pools):
        change = max(change, -turn.game.pools[pool])
        turn.publish(e.PoolMarked(pool, change=change, now=turn.game.pools[pool] + change, by=character))
        return
    have = turn.game.sheets[character].counters
    counter = names.exact(typed, have) or stored_name(turn, typed)
    turn.publish(e.Marked(character, counter, change=change, now=have.get(counter, 0) + change))


def highlights(game: Game, character: str) -> list[str]:
    """The character's highlighted stats, leaving out any that are suspended."""
    suspended = [each.reason for each in game.effects.values() if each.on == "suspended" and each.holder == character]
    return [stat for stat in game.sheets[character].highlights if stat not in suspended]
