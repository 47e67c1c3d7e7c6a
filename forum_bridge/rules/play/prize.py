"""What becomes of the thing that a fight is over."""

import re
from dataclasses import replace

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.state import Entry, Game
from forum_bridge.rules.play import picks
from forum_bridge.rules.turn import Turn


def _thing(prize: str) -> str:
    return re.sub(r"^(the|an?|my|our|his|her|their|that|those|this|these|.*'s) ", "", names.key(prize))


def _rivals(game: Game, entry: Entry) -> list[Entry]:
    """Other open conflicts over this prize or, where one names none, with a fighter in common. Picks don't count."""

    def same_prize(other: Entry) -> bool:
        if entry.title.prize and other.title.prize:
            return _thing(entry.title.prize) == _thing(other.title.prize)
        return entry.is_conflict and any(other.side(side.character) for side in entry.sides)

    conflicts = (other for other in game.entries.values() if other.is_conflict and not other.landed)
    return [other for other in conflicts if other.number != entry.number and same_prize(other)]


def is_rivalled(game: Game, entry: Entry) -> bool:
    return entry.rivalled or bool(_rivals(game, entry))


def verdict(game: Game, entry: Entry) -> r.Verdict | None:
    if not any(option.objective for side in entry.sides for option in side.move.options):
        return None
    chosen = [(side, option) for side in entry.sides for option, _ in picks.chosen(game, side) if option.objective]
    aims = tuple((side.character, option.name) for side, option in chosen)
    prize = entry.title.prize
    if not aims:
        return r.Verdict("unclaimed", prize)
    if not all(option.claims for _, option in chosen):
        return r.Verdict("left to mc", prize, aims)
    if len({name for name, _ in aims}) == 2:
        return r.Verdict("contested", prize)
    if is_rivalled(game, entry):
        return r.Verdict("beat", prize, aims, beaten=chosen[0][0].enemy or "the enemy")
    return r.Verdict("won", prize, aims)


def settle(turn: Turn, entry: Entry) -> None:
    claimed = entry.title.prize and any(option.claims for option, _ in picks.chosen(turn.game, entry.sides[0]))
    if (entry.is_conflict or claimed) and (decided := verdict(turn.game, entry)):
        turn.publish(decided)
        mark_rivals(turn, entry)


def mark_rivals(turn: Turn, entry: Entry) -> None:
    """Keeler beats Bish for the peaches. If Marie then beats him too, she can't be told that she has them."""
    for rival in _rivals(turn.game, entry):
        turn.enter(rival.number, rival.title)
        turn.record(e.EntrySaved(replace(rival, rivalled=True)))
        turn.enter(entry.number, entry.title)
