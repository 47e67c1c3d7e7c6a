"""Applying the effects of a band or an option that happen at once: harm, healing, counters, Hx and the like."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from forum_bridge.rules.characters import conditions, counters
from forum_bridge.rules.harm import dealing, effects, hx, untenable
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.moves import AT_ONCE, HOLD, MC_HOLD, Grant, Move, Unapplied, effects_of
from forum_bridge.rules.model.state import Blow, Game, Npc, Side, Weapon, stat_after
from forum_bridge.rules.play import picks
from forum_bridge.rules.play.picks import Part
from forum_bridge.rules.turn import Turn


def _of_kind(parts: Iterable[Part], kind: str) -> list[tuple[Part, Grant]]:
    return [(part, grant) for part in parts for grant in effects_of(part.does) if grant.on == kind]


def own_healing(game: Game, side: Side) -> int:
    return sum(grant.amount for _, grant in _of_kind(picks.parts(game, side), "heal") if grant.to == "self")


def victims(parts: Iterable[Part]) -> list[str | None]:
    """The characters whom the result harms, besides the roller. None stands for an enemy who has not been named."""
    return [part.target(grant) for part, grant in _of_kind(parts, "harm") if grant.to != "self"]


def blows(game: Game, number: int, side: Side, parts: Iterable[Part]) -> Iterator[Blow]:
    for part, grant in _of_kind(parts, "harm"):
        weapon = Weapon(part.name, grant.amount, grant.ap)
        if grant.to == "self":
            yield dealing.blow(game, None, weapon, dealing.fighter(game, side), entry=number, other=side)
        elif target := game.figure(part.target(grant)):
            yield dealing.blow(game, side.character, weapon, target, entry=number, side=side)


def is_treatment(move: Move) -> bool:
    """Whether the move heals an ally. Such a move may also be made for oneself."""
    return any(grant.on == "heal" and grant.to == "ally" for grant in move.grants)


def with_healing(game: Game, side: Side) -> Side:
    """A copy of the side with its patient and their healing filled in, for the MC to approve or adjust."""
    if not is_treatment(side.move):
        return side
    found = _of_kind(picks.parts(game, side), "heal")
    cures = [(part.ally, grant.amount) for part, grant in found if grant.to == "ally"]
    patient = side.ally or next((name for name, _ in cures), None)
    heals = sum(amount for name, amount in cures if name == patient) if _can_be_healed(game, patient) else 0
    return side if heals == side.heals else replace(side, ally=patient, heals=heals)


def _can_be_healed(game: Game, name: str | None) -> bool:
    figure = game.figure(name)
    return figure.known is not None if isinstance(figure, Npc) else figure is not None


def apply(turn: Turn, side: Side, parts: Iterable[Part]) -> None:
    """Apply every effect but blows and a patient's healing. Those are in the outcome, where the MC can adjust them."""
    for part in parts:
        # The options of a move with no roll have names like "if they do", which would explain nothing in a sum.
        reason = side.move.name if side.move.no_roll else part.name
        effects.grant(turn, part.does.effects, reason, part.who, part.ally, part.enemy, side.move.name)
        not_applied = [
            Unapplied("", grant)
            for grant in effects_of(part.does)
            if grant.on in AT_ONCE and not _apply(turn, side, part, grant)
        ]
        for what in (*not_applied, *part.does.unapplied):
            turn.publish(e.LeftToTable(what, side.move.name, part.who, part.ally or part.enemy))
    # A general sentence is not part of any result, so it is reported only if there is a command to suggest for it.
    for what in filter(lambda each: each.effect, side.move.unapplied):
        turn.publish(e.LeftToTable(what, side.move.name, side.character, side.ally or side.enemy))


def _apply(turn: Turn, side: Side, part: Part, grant: Grant) -> bool:
    """Returns False if it can't be applied, such as Hx with an NPC, or "spend 1 hold" with hold of two kinds."""
    game, name = turn.game, part.target(grant)
    if grant.on == "harm":
        return True  # `blows` deals it
    if grant.on == "heal" and grant.to != "self":
        return side.heals > 0 and name == side.ally  # `with_healing` has put it in the outcome
    if grant.on == "hold":
        _give_hold(turn, side.move, name, grant.amount, over=part.who)
        return True
    if (sheet := game.sheets.get(name or "")) is None:
        return False
    other = (part.ally or part.enemy) if grant.to == "self" else part.who
    match grant.on:
        case "heal":
            dealing.shift(turn, sheet.name, -grant.amount, "heal")
            untenable.settle(turn, sheet.name)
        case "hx" | "set hx":
            if other not in game.sheets or other == name:
                return False
            change = hx.shift if grant.on == "hx" else hx.set_to
            change(turn, sheet.name, other, grant.amount, "hand")
        case "condition":
            if grant.name not in game.settings.conditions or (grant.name in sheet.conditions) == (grant.amount > 0):
                return False
            conditions.set_marked(turn, sheet, grant.name, marked=grant.amount > 0)
        case "shift":
            was = sheet.stats.get(grant.name, 0)
            now = stat_after(was, grant.amount, grant.most)
            turn.publish(e.StatShifted(sheet.name, grant.name, change=now - was, now=now))
        case "spend" if grant.name == HOLD:
            hold = game.hold(sheet.name)
            if len({point.reason for point in hold}) != 1:
                return False
            effects.remove(turn, hold[: grant.amount], used=True)
            turn.publish(r.HoldLeft(sheet.name, len(game.hold(sheet.name))))
        case _:
            counter = counters.name_for_effect(game, sheet.name, grant, other)
            have = counters.spendable(game, sheet.name, counter)
            amount = max(-have, grant.change)
            amount = amount if grant.most is None else min(amount, max(0, grant.most - have))
            if not amount or counter == HOLD or (grant.against == "enemy" and other is None):
                return False
            counters.add(turn, sheet.name, counter, amount)
    return True


def _give_hold(turn: Turn, move: Move, holder: str | None, count: int, over: str) -> None:
    """Only a PC can carry hold. If the MC or an NPC holds 1 over Keeler, it becomes "mc hold" on Keeler's sheet."""
    if holder not in turn.game.sheets:
        counters.add(turn, over, MC_HOLD, count)
        return
    source = move if move.gives_hold else replace(move, options=())  # its options are picks, which hold can't buy
    point = effects.new(holder, "hold", amount=1, reason=move.name, lasts="ongoing", move=source, by=over)
    effects.give(turn, point, count)
