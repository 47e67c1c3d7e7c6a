"""What an MC is shown of an unfinished move: its rolls and picks, and what approving it would do."""

from collections.abc import Iterable, Iterator

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.state import Blow, Entry, Game, Sheet
from forum_bridge.rules.play import bookkeeping, outcome, prize

_Changes = list[tuple[int, int]]  # (entry, amount) pairs for one character. Harm is positive, and healing negative


def for_judge(game: Game, judge: str, entries: Iterable[Entry]) -> dict[int, tuple[e.Fact, ...]]:
    """The facts to show the MC `judge`, by entry. Harm totals include the other results that this MC can approve."""
    waiting: dict[str, _Changes] = {}
    for number, entry in sorted(game.entries.items()):
        if entry.outcome and not entry.landed and judge in game.judges(entry):
            for name, amount in _changes(game, entry):
                waiting.setdefault(name, []).append((number, amount))
    return {entry.number: tuple(_facts(game, entry, waiting)) for entry in entries}


def _facts(game: Game, entry: Entry, waiting: dict[str, _Changes]) -> list[e.Fact]:
    first = entry.sides[0]
    facts: list[e.Fact] = []
    if first.roll and not entry.is_conflict:
        facts.append(e.Rolled(first.character, first.roll, fresh=False))
    facts += outcome.rolls_and_picks(game, entry)
    if entry.outcome:
        facts += map(e.Proposed, entry.outcome.blows)
        facts += _harm_left(game, entry, waiting)
        facts += prize.verdicts(game, entry) if entry.is_conflict else []
    return facts


def suffered(blows: Iterable[Blow]) -> dict[str, int]:
    totals: dict[str, int] = {}
    for blow in blows:
        totals[blow.target] = totals.get(blow.target, 0) + blow.amount
    return totals


def _changes(game: Game, entry: Entry) -> list[tuple[str, int]]:
    """The harm and healing in a result that awaits approval, as (name, amount), in the order they would be applied."""
    assert entry.outcome is not None
    changes = [(blow.target, blow.amount) for blow in entry.outcome.blows]
    for side in entry.sides:
        if healing := bookkeeping.own_healing(game, side):
            changes.append((side.character, -healing))
        if side.ally and side.heals:
            changes.append((side.ally, -side.heals))
    return changes


def _harm_after(sheet: Sheet, amounts: Iterable[int]) -> int:
    left = sheet.harm_left
    for amount in amounts:
        left = max(0, min(sheet.harm_max, left - amount))
    return left


def _harm_left(game: Game, entry: Entry, waiting: dict[str, _Changes]) -> Iterator[r.WouldLeave]:
    concerned = [name for name, _ in _changes(game, entry)]
    if concerned and entry.is_conflict:
        concerned += [side.character for side in entry.sides]
    for name in dict.fromkeys(concerned):
        if (sheet := game.sheets.get(name)) and sheet.in_play:
            changes = waiting.get(name, [])
            others = dict.fromkeys(number for number, amount in changes if amount and number != entry.number)
            yield r.WouldLeave(
                name,
                left=_harm_after(sheet, (amount for number, amount in changes if number == entry.number)),
                most=sheet.harm_max,
                left_after_all=_harm_after(sheet, (amount for _, amount in changes)),
                others=tuple(others),
            )
