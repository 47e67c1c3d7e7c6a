"""Working out a move's result once its picks are in, and applying it to the game."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from forum_bridge.rules.characters import counters
from forum_bridge.rules.harm import dealing, effects
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.moves import Lasts, Option
from forum_bridge.rules.model.state import XP, Blow, Entry, Game, Outcome, Side, Status, Term
from forum_bridge.rules.play import bookkeeping, extras, picks, prize
from forum_bridge.rules.play.picks import Part
from forum_bridge.rules.turn import Turn


def _terms(parts: Iterable[Part], way: str) -> list[Term]:
    """What a side's own picks and band add to harm. `way` is "inflict" or "suffer"."""
    return [Term(part.name, amount) for part in parts if (amount := getattr(part.does, way))]


def _enemy_pick_terms(side: Side, way: str) -> list[Term]:
    """The enemy's picks after this side's miss. They work for the enemy: "terrible harm" hurts the roller more."""
    if not side.band.enemy_picks:
        return []
    return [Term(pick.option, getattr(side.move.option(pick.option), way)) for pick in side.given]


def shots(side: Side, parts: Iterable[Part]) -> list[tuple[str | None, Term]]:
    """The harm that a side deals with none in return, as pairs of a target and the modifier to that harm."""
    aimed = [(part.enemy, Term(part.name, part.does.harm)) for part in parts if part.does.harm is not None]
    return aimed + ([(side.enemy, side.shot)] if side.shot else [])


def needs_enemy_name(side: Side, parts: list[Part]) -> bool:
    """Whether a move that names no enemy puts an effect on one, who must then be named."""
    grants = [grant for part in parts if not part.enemy for grant in part.does.effects]
    grants += [grant for option in _unpicked(side, parts) for grant in option.otherwise_effects]
    return any(grant.to == "enemy" for grant in grants)


def _unpicked(side: Side, parts: list[Part]) -> list[Option]:
    picked = {part.name for part in parts if isinstance(part.does, Option)}
    return [] if side.move.gives_hold else [option for option in side.move.options if option.name not in picked]


def _strike(game: Game, entry: Entry, side: Side | None, target: Side | None) -> Blow:
    """The blow that `side` deals to `target` in an exchange. In a fight with an NPC, the NPC's side is None."""
    terms: list[Term] = []
    if side:
        terms += _terms(picks.parts(game, side), "inflict") + _enemy_pick_terms(side, "suffer")
    if target:
        is_its_enemy = side is None or target.enemy == side.character
        terms += _enemy_pick_terms(target, "inflict") if is_its_enemy else []
        terms += _terms(picks.parts(game, target), "suffer")
    npc = game.figure(entry.sides[0].enemy)
    source, victim = (dealing.fighter(game, each) if each else npc for each in (side, target))
    assert source is not None and victim is not None
    weapon = dealing.weapon_of(source, side.weapon if side else None)
    blow = dealing.blow(game, source.name, weapon, victim, terms, entry.number, side, target)
    return replace(blow, among_several=True) if entry.is_crowded else blow


def _blows(game: Game, entry: Entry) -> Iterator[Blow]:
    if entry.is_conflict:
        # Blows are grouped by victim. A side that has left the conflict takes none.
        for victim in filter(None, map(entry.side, dict.fromkeys(side.enemy for side in entry.sides))):
            yield from (_strike(game, entry, side, victim) for side in entry.sides if side.enemy == victim.character)
    elif entry.sides[0].move.exchange:
        yield _strike(game, entry, entry.sides[0], None)
        yield _strike(game, entry, None, entry.sides[0])
    for side in entry.sides:
        parts, fighter = picks.parts(game, side), dealing.fighter(game, side)
        for name, term in shots(side, parts):
            has_left = name in entry.entrants and entry.side(name) is None
            if not has_left and (target := game.figure(name)):
                terms = [term, *([] if side.move.exchange else _terms(parts, "inflict"))]
                weapon = dealing.weapon_of(fighter, side.weapon)
                yield dealing.blow(game, fighter.name, weapon, target, terms, entry.number, side)
        yield from bookkeeping.blows(game, entry.number, side, parts)


def work_out(game: Game, entry: Entry) -> Outcome:
    """Calculate a move's blows, all from the state before any lands. A one-use effect counts in only one of them.

    Keeler, with +1harm on her next blow, hits two enemies in one move: only the first suffers the extra 1.
    """
    scratch, blows = game.copy() if game.effects else game, []
    for blow in _blows(scratch, entry):
        blows.append(blow)
        for used in blow.used:
            if scratch.effects[used].lasts == "once":
                del scratch.effects[used]
    return Outcome(tuple(blows), statuses(game, entry, tuple(blows)))


def statuses(game: Game, entry: Entry, blows: tuple[Blow, ...]) -> dict[str, Status]:
    parties = [side.character for side in entry.sides] + [blow.target for blow in blows]
    parties += [side.ally for side in entry.sides if side.heals and side.ally]
    return {name: figure.status if (figure := game.figure(name)) else "out" for name in parties}


def rolls_and_picks(game: Game, entry: Entry) -> Iterator[e.Fact]:
    """The facts that show each side's picks, and in a conflict its roll, for the reveal or for the MC's preview."""
    for side in entry.sides:
        if entry.is_conflict and side.roll:
            yield e.Rolled(side.character, side.roll, side.move.name, fresh=False, extra=side.extra)
        if own := picks.taken(game, side):
            yield e.Picked(side.character, own, by=e.BY_MC if side.by_mc else "", roll=side.roll)
        if side.given:
            picker = side.enemy if side.band.enemy_picks else None
            yield e.Picked(side.character, side.given, by=picker or e.BY_MC, roll=side.roll)


def land(turn: Turn, entry: Entry, outcome: Outcome) -> Entry:
    game = turn.game
    entry = replace(entry, outcome=outcome, landed=True, rivalled=prize.is_rivalled(game, entry))
    turn.record(e.Landed(entry))
    for fact in rolls_and_picks(game, entry):
        turn.publish(fact)
    effects.use_up(turn, [used for side in entry.sides for used in side.used])
    dealing.land(turn, outcome.blows)
    effects.set_aside(turn, entry.number, ())
    for side in entry.sides:
        _apply_band_and_picks(turn, side)
        if side.heals and side.ally:
            dealing.heal(turn, side.character, side.ally, side.heals)
        if entry.is_conflict:
            mark_experience(turn, side)
            extras.pay(turn, side)
    prize.settle(turn, entry)
    return entry


def mark_experience(turn: Turn, side: Side) -> None:
    if side.roll is None:
        return
    rule = turn.context.rulebook.game.experience
    highlighted = side.roll.stat in counters.highlights(turn.game, side.character)
    if (rule == "highlights" and highlighted) or (rule == "miss" and side.roll.band == "miss"):
        counters.mark(turn, side.character, [XP])


def narrated(text: str, side: Side) -> r.Narrated:
    """A move's text as a remark. It holds only the names that the text uses, since an ally's name may be sealed."""
    people = {"who": side.character, "enemy": side.enemy, "ally": side.ally}
    mentions = text.replace("{target}", "{enemy}")
    return r.Narrated(text, {role: name for role, name in people.items() if name and "{" + role + "}" in mentions})


def _apply_band_and_picks(turn: Turn, side: Side) -> None:
    band, who, game = side.band, side.character, turn.game
    parts = picks.parts(game, side)
    left = _unpicked(side, parts)
    if text := " ".join(filter(None, (band.text, *(option.otherwise for option in left)))):
        turn.publish(narrated(text, side))
    if not game.sheets[who].in_play:
        return
    bookkeeping.apply(turn, side, parts)
    for option in left:
        effects.grant(turn, option.otherwise_effects, side.move.name, who, side.ally, side.enemy)
    if side.move.gives_hold:
        lasts: Lasts = "battle" if side.move.battle else "ongoing"
        point = effects.new(who, "hold", amount=1, reason=side.move.name, lasts=lasts, move=side.move, by=who)
        effects.give(turn, point, count=band.hold + side.extra)
    if band.watch:
        bonus = sum(part.does.inflict for part in parts)
        reason = ", ".join(option.name for option in picks.chosen(game, side))
        watch = effects.new(who, band.watch, bonus, reason, lasts="battle", ally=side.ally, weapon=side.weapon)
        effects.give(turn, watch)
