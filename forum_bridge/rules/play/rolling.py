"""Rolling for a side: the stat, the modifiers, the effects and +1choice."""

from dataclasses import replace

from forum_bridge.rules.harm import effects
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Move, band_of
from forum_bridge.rules.model.state import Game, Roll, Sheet, Side, Term
from forum_bridge.rules.play import picks

BATTLE_MOVES = "battle moves"


def stat_term(sheet: Sheet, move: Move, ally: str | None) -> Term | None:
    stat = sheet.swaps.get(move.name) or (sheet.swaps.get(BATTLE_MOVES) if move.battle else None) or move.stat
    if stat == "none":
        return None
    if stat == "hx":
        return Term("Hx", sheet.hx.get(names.exact(ally or "", sheet.hx) or "", 0))
    return Term(stat, sheet.stats.get(stat, 0))


def rolled(game: Game, number: int, side: Side, dice: tuple[int, ...]) -> Side:
    stat = stat_term(game.sheets[side.character], side.move, side.ally)
    carried = effects.applying(game, side.character, "roll", side.enemy, number, side)
    terms = (
        *([stat] if stat else []),
        *side.modifiers,
        *(Term(effect.reason, effect.amount) for effect in carried),
    )
    total = sum(dice) + sum(term.amount for term in terms)
    roll = Roll(dice, terms=terms, total=total, band=band_of(total), stat=stat.reason if stat else "none")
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
