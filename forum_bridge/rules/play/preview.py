"""What an MC is shown of a move that has not landed: its rolls and picks, and what approving it would do."""

from collections.abc import Iterable

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.state import Blow, Entry, Game, Sheet
from forum_bridge.rules.play import outcome, picks, prize


def of(game: Game, entry: Entry, judge: str) -> list[e.Fact]:
    first = entry.sides[0]
    facts: list[e.Fact] = []
    if first.roll and not entry.is_conflict:
        facts.append(e.Rolled(first.character, first.roll, fresh=False))
    facts += outcome.told(game, entry)
    if entry.outcome:
        facts += map(e.Proposed, entry.outcome.blows)
        facts += _harm_left(game, entry, judge)
        facts += prize.verdicts(game, entry) if entry.is_conflict else []
    return facts


def suffered(blows: Iterable[Blow]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for blow in blows:
        totals[blow.target] = totals.get(blow.target, 0) + blow.amount
    return totals


def _changes(game: Game, entry: Entry) -> list[tuple[str, int]]:
    """What a held result does to Harm, in the order in which it would land. Harm is positive, and healing negative."""
    assert entry.outcome is not None
    changes = [(blow.target, blow.amount) for blow in entry.outcome.blows]
    for side in entry.sides:
        own_healing = side.band.heal + sum(option.heal for option, _ in picks.chosen(game, side))
        changes += [(side.character, -own_healing)] if own_healing else []
        changes += [(side.ally, -side.heals)] if side.ally and side.heals else []
    return changes


def _after(sheet: Sheet, changes: list[tuple[str, int]]) -> int:
    left = sheet.harm_left
    for name, amount in changes:
        if name == sheet.name:
            left = max(0, min(sheet.harm_max, left - amount))
    return left


def _harm_left(game: Game, entry: Entry, judge: str) -> list[r.WouldLeave]:
    """The other results that count are those that this MC may see: not a conflict that their own character is in."""
    waiting = {
        number: _changes(game, each)
        for number, each in sorted(game.entries.items())
        if each.outcome and not each.landed and judge in game.judges(each)
    }
    own, every = waiting[entry.number], [change for changes in waiting.values() for change in changes]
    concerned = [name for name, _ in own]
    if own and entry.is_conflict:
        concerned += [side.character for side in entry.sides]
    found = []
    for name in dict.fromkeys(concerned):
        if (sheet := game.sheets.get(name)) and sheet.in_play:
            touching = (n for n, changes in waiting.items() if any(who == name and amount for who, amount in changes))
            others = tuple(number for number in touching if number != entry.number)
            found.append(r.WouldLeave(name, _after(sheet, own), sheet.harm_max, _after(sheet, every), others))
    return found
