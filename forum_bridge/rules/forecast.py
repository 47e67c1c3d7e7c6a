"""What a move would bring, worked out by the rules from what the thread has seen and nothing else."""

from dataclasses import dataclass, replace
from itertools import combinations, islice, product

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.state import Blow, Entry, Game, Known, Npc, Pick, Side, Term, Title, Weapon
from forum_bridge.rules.play import outcome, picks, rolling
from forum_bridge.rules.view import SeenNpc, View

THROWS = tuple(product(range(1, 7), repeat=2))
MOST_CASES = 6
_ENTRY = 0  # no real entry has this number


@dataclass(frozen=True, slots=True)
class Hit:
    """Harm one way. With anything `unknown` there is no amount, and the terms are only those that are known."""

    source: str
    target: str
    amount: int | None
    terms: tuple[Term, ...]
    unknown: tuple[str, ...]
    stun: bool


@dataclass(frozen=True, slots=True)
class Case:
    given: tuple[str, ...]  # what the enemy or the MC picks
    hits: tuple[Hit, ...]


@dataclass(frozen=True, slots=True)
class Prospect:
    band: str  # its key in the move
    throws: int  # of the 36
    picks: tuple[str, ...] = ()
    missing: int = 0  # picks that the ranking leaves open; the harm is without them
    hold: int = 0
    asks: int = 0
    offer: tuple[str, ...] = ()
    text: r.Narrated | None = None
    picker: str = ""  # who else picks
    cases: tuple[Case, ...] = ()  # none if there are too many to list


@dataclass(frozen=True, slots=True)
class Forecast:
    terms: tuple[Term, ...]  # added to the dice
    prospects: tuple[Prospect, ...]


def public_game(table: View) -> Game:
    """An NPC's numbers that have not been shown stand at 0 here, and `known` says which they are."""
    return Game(
        table.name,
        sheets={sheet.name: sheet for sheet in table.sheets},
        npcs={npc.name: _npc(npc) for npc in table.npcs},
        effects={effect.id: effect for effect in table.effects},
    )


def _npc(seen: SeenNpc) -> Npc:
    known = seen.known
    npc = Npc(
        seen.name,
        weapon=known.weapon or Weapon("", 0),
        armor=known.armor or 0,
        size=known.size,
        harm_taken=seen.harm_taken,
    )
    return replace(npc, leader=seen.leader, known=known, status=seen.status)


def is_conflict(game: Game, side: Side) -> bool:
    return side.move.flow is not None and side.enemy in game.sheets


def forecast(table: View, side: Side) -> Forecast:
    """Of a conflict it gives only the odds: the rest hangs on the other side's sealed answer."""
    game = public_game(table)
    rolls = [rolling.rolled(game, _ENTRY, side, dice) for dice in THROWS]
    if side.move.no_roll:
        return Forecast((), (_worked(game, rolls[0], Prospect("no_roll", len(THROWS))),))
    prospects = []
    for band in side.move.bands:
        fitting = [each for each in rolls if each.roll and each.roll.band == band]
        bare = Prospect(band, len(fitting))
        prospects.append(_worked(game, fitting[0], bare) if fitting and not is_conflict(game, side) else bare)
    assert rolls[0].roll is not None
    return Forecast(rolls[0].roll.terms, tuple(prospects))


def _worked(game: Game, side: Side, bare: Prospect) -> Prospect:
    band = side.band
    own = (*(pick.option for pick in picks.taken(game, side)), *band.takes)
    left = [option.name for option in side.move.options if band.enemy_picks or option.name not in own]
    count = min(len(left), band.enemy_picks + band.mc_picks)
    ways = list(islice(combinations(left, count), MOST_CASES + 1))
    cases = [Case(way, _hits(game, replace(side, given=tuple(map(Pick, way))))) for way in ways]
    return replace(
        bare,
        picks=own,
        missing=picks.missing(game, side),
        hold=band.hold + side.extra if side.move.gives_hold else 0,
        asks=band.asks,
        offer=band.offer,
        text=outcome.narrated(band.text, side) if band.text else None,
        picker=(side.enemy or "the enemy") if band.enemy_picks else "the MC" if band.mc_picks else "",
        cases=tuple(cases) if len(cases) <= MOST_CASES else (),
    )


def _hits(game: Game, side: Side) -> tuple[Hit, ...]:
    game, enemy = game.copy(), side.enemy or cast.unused_name(game, "the enemy")
    for name in (enemy, *(pick.enemy for pick in side.ranking)):
        if name and game.figure(name) is None:
            game.npcs[name] = Npc(name, Weapon("", 0), known=Known())
    entry = Entry(_ENTRY, Title(side.character, side.move.name, ""), (replace(side, enemy=enemy),))
    return tuple(_hit(game, blow) for blow in outcome.work_out(game, entry).blows)


def _hit(game: Game, blow: Blow) -> Hit:
    source, target = (npc.known if (npc := game.npcs.get(name or "")) else None for name in (blow.source, blow.target))
    unknown, terms = [], blow.terms
    if source and source.weapon is None:
        unknown.append(f"{blow.source}'s weapon")
        # It may be ap or s-harm, so not even the armor is sure to count.
        terms = ()
    if target and target.armor is None and not (blow.weapon.ap or blow.weapon.stun):
        unknown.append(f"{blow.target}'s armor")
    if not blow.weapon.stun:
        # A blow's sum shows a gang's size, so an NPC that has been in none may be any size.
        sides = ((blow.source, source), (blow.target, target))
        unknown += [f"{name}'s size" for name, known in sides if known == Known()]
    amount = None if unknown else blow.amount
    return Hit(
        blow.source or "", blow.target, amount=amount, terms=terms, unknown=tuple(unknown), stun=blow.weapon.stun
    )
