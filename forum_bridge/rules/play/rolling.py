"""Working out a side's roll from its dice: the stat, the modifiers, the effects and +1choice."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.rules.characters import counters
from forum_bridge.rules.harm import effects, standing
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Grant, band_of
from forum_bridge.rules.model.state import Edge, Effect, Game, Roll, Sheet, Side, Term, counted
from forum_bridge.rules.play import picks

# A typed bonus with one of these reasons is assumed to be the +1 for acting on a "read a sitch" answer.
_READ_BONUS_REASONS = frozenset(("", "modifier", "bonus", "sitch", "situation", "read", "answer", "answers"))


def _standing(game: Game, side: Side, on: str) -> standing.Found:
    return standing.applying(game, side.character, on, side.enemy, side, side.named)


def edge_of(named: tuple[Edge, ...]) -> Edge | None:
    """Advantage and disadvantage together cancel."""
    return named[0] if len(set(named)) == 1 else None


def edges_from_moves(game: Game, side: Side) -> list[Edge]:
    found = _standing(game, side, "advantage")
    return ["advantage" if grant.amount > 0 else "disadvantage" for _, grant in found]


def with_edge(game: Game, side: Side, typed: tuple[Edge, ...]) -> Side:
    """The side with any advantage or disadvantage, from its command or from its character's moves."""
    edges = (*typed, *edges_from_moves(game, side))
    return replace(side, edge=edge_of(edges)) if edges and not side.move.no_roll else side


def dice_for(side: Side) -> int:
    return 3 if side.edge else 2


def stat_term(game: Game, side: Side) -> Term | None:
    """What the side adds for its stat, after any swap."""
    swap = _swap(game, side)
    return _stat_term(game.sheets[side.character], side, side.stat or (swap[0] if swap else side.move.stat))


def _swap(game: Game, side: Side) -> tuple[str, str] | None:
    """The stat that the roller's sheet or moves substitute for the usual one, and the name of the move that does so."""
    for reason, swap in _standing(game, side, "swap"):
        if not swap.stats or side.move.stat in swap.stats:
            return swap.name, reason
    return None


def _stat_term(sheet: Sheet, side: Side, stat: str) -> Term | None:
    if stat == "hx":
        return Term("Hx", sheet.hx.get(names.exact(side.ally or side.enemy or "", sheet.hx) or "", 0))
    if stat != "none":
        return Term(stat, sheet.stats.get(stat, 0))
    if side.adds or not (counter := side.move.counter):
        return side.adds
    return Term(counter, counters.count(sheet, counter))


def _bonuses(game: Game, side: Side, stat: str, carried: Sequence[Effect]) -> list[Term]:
    """Typed modifiers, standing effects and carried effects. A bonus that appears as two of these counts once."""
    typed, lasting = list(side.modifiers), []
    for reason, grant in _standing(game, side, "roll"):
        if grant.stats and stat not in grant.stats:
            continue
        smaller = [term for term in typed if term.amount == grant.instead_of and _may_be_replaced(term, reason)]
        if smaller:
            typed.remove(smaller[0])
        if not names.exact(reason, [*(term.reason for term in typed), *(effect.reason for effect in carried)]):
            lasting.append(Term(reason, grant.amount))
    return [*typed, *lasting, *(Term(effect.reason, effect.amount) for effect in carried)]


def _may_be_replaced(typed: Term, move: str) -> bool:
    """Whether "take +2 instead of +1" replaces a typed +1: a bare one, or one for a read, but not "+1 (scope)"."""
    return names.same(typed.reason, move) or not _READ_BONUS_REASONS.isdisjoint(typed.reason.lower().split() or [""])


def with_target_kind(game: Game, side: Side) -> Side:
    """Note whether the target is a PC, for a move whose bands differ against a PC and an NPC."""
    on_pc = side.enemy in game.sheets and any(band.npc for band in side.move.bands.values())
    return side if on_pc == side.on_pc else replace(side, on_pc=on_pc)


def rolled(game: Game, number: int, side: Side, dice: tuple[int, ...]) -> Side:
    """The side with the roll that these dice make in entry `number`, and with the effects that it uses."""
    side = with_target_kind(game, side)
    if side.move.no_roll:
        return with_choices(game, number, side)
    sheet = game.sheets[side.character]
    swapped, swapped_by = _swap(game, side) or (side.move.stat, "")
    stat_name = side.stat or swapped
    stat = _stat_term(sheet, side, stat_name)
    carried = effects.applying(game, side.character, "roll", side.enemy, number, side, stat_name, side.named)
    terms = (*([stat] if stat else []), *_bonuses(game, side, stat_name, carried))
    total = sum(counted(dice, side.edge)) + sum(term.amount for term in terms)
    minimums = _standing(game, side, "result")  # as in "a miss counts as a 7-9"
    least = standing.best(_applying_at(total, minimums))
    if least.amount and least.amount > total:
        terms, total = (*terms, Term(least.reason, least.amount - total)), least.amount
    band = side.move.band_for(total)
    roll = Roll(dice, terms=terms, total=total, band=band, stat=stat.reason if stat else "none", edge=side.edge)
    if minimums:
        roll = replace(roll, may_be_lifted=True)
    # Note which stat was replaced, by the command or by one of the character's moves, so that the reply can say so.
    if side.stat and side.stat not in side.move.stats:
        usual = _stat_term(sheet, side, swapped)
        roll = replace(roll, usual=usual.reason) if usual and usual != stat else roll
    elif swapped_by and not side.stat and (usual := _stat_term(sheet, side, side.move.stat)):
        roll = replace(roll, usual=usual.reason, swapped_by=swapped_by)
    side = replace(side, roll=roll, used=tuple(effect.id for effect in carried), extra=0)
    for _, grant in _applying_at(total, _standing(game, side, "picks")):
        if _adds_choice(grant, side):
            side = replace(side, extra=side.extra + grant.amount)
    return with_choices(game, number, side)


def _applying_at(total: int, found: standing.Found) -> standing.Found:
    """The standing effects that apply at this total. Those that need a hit are left out on a miss."""
    return [(reason, grant) for reason, grant in found if not (grant.on_hit and band_of(total) == "miss")]


def _adds_choice(bonus: Grant | Effect, side: Side) -> bool:
    """A +1choice is for battle moves, unless it says which moves it is for, or the command names it."""
    return side.band.choice and bool(side.move.battle or bonus.moves or bonus.named)


def with_choices(game: Game, number: int, side: Side) -> Side:
    """Use each +1choice that gives the side another pick, hold or question. One that would add nothing is kept."""
    for effect in effects.applying(game, side.character, "picks", side.enemy, number, side, named=side.named):
        if effect.id not in side.used and _adds_choice(effect, side):
            more = replace(side, extra=side.extra + effect.amount, used=(*side.used, effect.id))
            if side.move.gives_hold or side.move.questions or picks.allowed(game, more) != picks.allowed(game, side):
                side = more
    return side


def with_late_choices(game: Game, number: int, side: Side) -> Side:
    """A +1choice given after the roll counts only while the picks are incomplete."""
    return with_choices(game, number, side) if game.effects and picks.missing(game, side) else side
