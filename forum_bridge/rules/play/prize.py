"""The prize of a fight, as in "seize the truck by force": who gets it, or whether it stays contested."""

import re
from dataclasses import replace

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.state import Entry, Game, Side
from forum_bridge.rules.play import picks
from forum_bridge.rules.turn import Turn


def _key(prize: str) -> str:
    """A prize without its article or owner, for comparing: both "the case" and "Rook's case" give "case"."""
    return re.sub(r"^(the|an?|my|our|his|her|their|that|those|this|these|.*'s) ", "", names.key(prize))


def same(one: str | None, other: str | None) -> bool:
    return bool(one and other and _key(one) == _key(other))


def _rivals(game: Game, entry: Entry) -> list[Entry]:
    """Other open conflicts over this prize or, if either names no prize, with a fighter in common."""

    def same_prize(other: Entry) -> bool:
        if entry.title.prize and other.title.prize:
            return same(entry.title.prize, other.title.prize)
        if "single combat" in (entry.opened_as, other.opened_as):
            return False
        return entry.is_conflict and any(other.side(side.character) for side in entry.sides)

    conflicts = (other for other in game.entries.values() if other.is_conflict and not other.landed)
    return [other for other in conflicts if other.number != entry.number and same_prize(other)]


def is_rivalled(game: Game, entry: Entry) -> bool:
    return entry.rivalled or bool(_rivals(game, entry))


def verdicts(game: Game, entry: Entry) -> list[r.Verdict]:
    """Who gets the prize. A pick may claim it, or have another aim, such as to get away.

    With two sides, any other aim leaves the whole verdict to the MC. With more, the claims still settle the prize.
    """
    if not any(option.objective for side in entry.sides for option in side.move.options):
        return []
    prize, several = entry.title.prize, len(entry.sides) > 2
    chosen = [(side, option) for side in entry.sides for option in picks.chosen(game, side) if option.objective]
    claims = [(side, option) for side, option in chosen if option.claims]
    other_aims = [(side, option) for side, option in chosen if not option.claims]
    contested = len({side.character for side, _ in claims}) > 1
    if not chosen:
        return [r.Verdict("unclaimed", prize, among_several=several)]
    if (other_aims and not several) or not (contested or any(option.wins for _, option in claims)):
        return [r.Verdict("left to mc", prize, _aims(chosen))]
    if contested:
        settled = r.Verdict("contested", prize, _aims(claims), among_several=several)
    elif is_rivalled(game, entry):
        winner = claims[0][0]
        beaten = names.listed(entry.others(winner)) or winner.enemy or "the enemy"
        settled = r.Verdict("beat", prize, _aims(claims), beaten=beaten)
    else:
        settled = r.Verdict("won", prize, _aims(claims))
    return [settled, r.Verdict("left to mc", prize, _aims(other_aims))] if other_aims else [settled]


def _aims(chosen: list[tuple[Side, Option]]) -> tuple[tuple[str, str], ...]:
    return tuple((side.character, option.name) for side, option in chosen)


def settle(turn: Turn, entry: Entry) -> None:
    """Post who gets the prize, when a move's result is applied."""
    claimed = entry.title.prize and any(option.claims for option in picks.chosen(turn.game, entry.sides[0]))
    if (entry.is_conflict or claimed) and (decided := verdicts(turn.game, entry)):
        for verdict in decided:
            turn.publish(verdict)
        mark_rivals(turn, entry)


def mark_rivals(turn: Turn, entry: Entry) -> None:
    """Mark the other open conflicts over this prize, so that their winners are not also told that they have it."""
    for rival in _rivals(turn.game, entry):
        turn.enter(rival.number, rival.title)
        turn.record(e.EntrySaved(replace(rival, rivalled=True)))
        turn.enter(entry.number, entry.title)
