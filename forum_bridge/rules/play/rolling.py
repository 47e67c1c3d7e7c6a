"""Rolling for a side: the stat, the modifiers, the effects and +1choice."""

from dataclasses import replace

from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import Edge, Game, Roll, Sheet, Side, Term, counted
from forum_bridge.rules.play import picks

BATTLE_MOVES = "battle moves"


def edge_of(named: tuple[Edge, ...]) -> Edge | None:
    """Advantage and disadvantage together cancel."""
    return named[0] if len(set(named)) == 1 else None


def dice_for(side: Side) -> int:
    return 3 if side.edge else 2


def stat_term(sheet: Sheet, side: Side) -> Term | None:
    move = side.move
    swapped = sheet.swaps.get(move.name) or (sheet.swaps.get(BATTLE_MOVES) if move.battle else None)
    stat = side.stat or swapped or move.stat
    if stat == "hx":
        return Term("Hx", sheet.hx.get(names.exact(side.ally or "", sheet.hx) or "", 0))
    if stat != "none":
        return Term(stat, sheet.stats.get(stat, 0))
    if move.counter:
        return Term(move.counter, sheet.counters.get(names.exact(move.counter, sheet.counters) or "", 0))
    return None


def aimed(game: Game, side: Side) -> Side:
    """The side, with its band's version for this target: a PC's or an NPC's."""
    on_pc = side.enemy in game.sheets and any(band.npc for band in side.move.bands.values())
    return side if on_pc == side.on_pc else replace(side, on_pc=on_pc)


def rolled(game: Game, number: int, side: Side, dice: tuple[int, ...]) -> Side:
    side = aimed(game, side)
    if side.move.no_roll:
        return with_choices(game, number, side)
    stat = stat_term(game.sheets[side.character], side)
    carried = effects.applying(game, side.character, "roll", side.enemy, number, side)
    terms = (
        *([stat] if stat else []),
        *side.modifiers,
        *(Term(effect.reason, effect.amount) for effect in carried),
    )
    total = sum(counted(dice, side.edge)) + sum(term.amount for term in terms)
    band = side.move.band_for(total)
    roll = Roll(dice, terms=terms, total=total, band=band, stat=stat.reason if stat else "none", edge=side.edge)
    if side.stat and side.stat not in side.move.stats:
        usual = stat_term(game.sheets[side.character], replace(side, stat=None))
        roll = replace(roll, usual=usual.reason) if usual and usual != stat else roll
    return with_choices(game, number, replace(side, roll=roll, extra=0, used=tuple(effect.id for effect in carried)))


def with_choices(game: Game, number: int, side: Side) -> Side:
    """Take each +1choice that would add something. A side that may already pick every option keeps it for later."""
    if not (side.move.battle and side.band.choice):
        return side
    for effect in effects.applying(game, side.character, "picks", side.enemy, number, side):
        if effect.id not in side.used:
            more = replace(side, extra=side.extra + effect.amount, used=(*side.used, effect.id))
            if side.move.gives_hold or picks.allowed(game, more) != picks.allowed(game, side):
                side = more
    return side


def topped_up(game: Game, number: int, side: Side) -> Side:
    """A +1choice given after the roll counts only while the picks are incomplete."""
    return with_choices(game, number, side) if game.effects and picks.missing(game, side) else side
