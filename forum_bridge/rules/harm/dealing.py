"""Working out a blow, and applying blows and healing to the game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from forum_bridge.rules import limits, unmet
from forum_bridge.rules.harm import effects, hx, standing, untenable
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.moves import Grant
from forum_bridge.rules.model.names import exact
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import ARMOR, UNARMED, Blow, Effect, Game, Named, Npc, Sheet, Side, Term, Weapon
from forum_bridge.rules.turn import Turn

GANG = "gang"  # as a side's weapon, it means that the PC's gang fights for them
NO_HARM = "This game keeps no Harm."


def check_harm(turn: Turn) -> None:
    if not turn.context.rulebook.game.harm:
        raise Refusal(NO_HARM)


def fighter(game: Game, side: Side) -> Sheet | Npc:
    """Who gives and takes the blows: the PC, or their gang."""
    sheet = game.sheets[side.character]
    return game.npcs.get(sheet.gang, sheet) if side.weapon == GANG else sheet


def weapon_of(figure: Sheet | Npc, name: str | None = None) -> Weapon:
    """An NPC's weapon, or the PC's weapon with this name. A PC's default is the first on their sheet."""
    if isinstance(figure, Npc):
        return replace(figure.weapon, name=figure.name)
    default = UNARMED if name == UNARMED.name or not figure.weapons else figure.weapons[0]
    return next((weapon for weapon in figure.weapons if weapon.name == name), default)


@dataclass(frozen=True, slots=True)
class _Party:
    """The dealer or the target of a blow, with all that decides which of their effects apply to it."""

    game: Game
    entry: int | None
    name: str | None
    opponent: str | None
    side: Side | None
    named: Sequence[Named]

    def lasting(self, on: str) -> standing.Found:
        return standing.applying(self.game, self.name, on, self.opponent, self.side, self.named)

    def carried(self, on: str) -> list[Effect]:
        return effects.applying(self.game, self.name or "", on, self.opponent, self.entry, self.side, named=self.named)

    def size(self) -> Term:
        """Their size. Its `reason` is the move that makes them count as a gang, or is empty."""
        figure, counts_as = self.game.figure(self.name), standing.best(self.lasting("size"))
        own = figure.size if figure else 0
        return counts_as if counts_as.amount > own else Term("", own)


def blow(
    game: Game,
    source: str | None,
    weapon: Weapon,
    target: Sheet | Npc,
    terms: Sequence[Term] = (),
    entry: int | None = None,
    side: Side | None = None,
    other: Side | None = None,
    named: Mapping[str, Sequence[Named]] | None = None,
) -> Blow:
    """Work out harm in one direction, without applying it. `side` is the source's side, and `other` the target's.

    A blow from the MC's `harm` command has no sides, so `named` gives what it named in brackets, by character.
    """
    arms, named = side.arms if side else None, named or {}
    weapon = (arms and arms.weapon) or weapon
    if weapon.stun:
        return Blow(source, target.name, terms=(), amount=0, weapon=weapon)
    dealer = _Party(game, entry, source, target.name, side, side.named if side else named.get(source or "", ()))
    victim = _Party(game, entry, target.name, source, other, other.named if other else named.get(target.name, ()))
    dealt = dealer.lasting("inflict")
    if any(grant.ap for _, grant in dealt):
        weapon = replace(weapon, ap=True)
    size, target_size = dealer.size(), victim.size()
    why_size = size.reason or target_size.reason
    lasting = standing.terms([*dealt, *victim.lasting("suffer")])
    carried = [*dealer.carried("inflict"), *victim.carried("suffer")]
    carried_terms = [Term(effect.reason, effect.amount) for effect in carried]
    shields, worn = ([], []) if weapon.ap else (victim.carried("armor"), victim.carried("worn armor"))
    rest: tuple[Term, ...] = (
        *(() if weapon.ap else _armor(target, victim, worn)),
        Term(f"gang size ({why_size})" if why_size else "gang size", size.amount - target_size.amount),
        *(term for term in lasting if term not in carried_terms),
        *terms,
        *carried_terms,
        *(Term(effect.reason, -effect.amount) for effect in shields),
    )
    if arms:  # a bonus typed in the command may repeat one that is already counted
        rest += tuple(term for term in arms.terms if not exact(term.reason, (each.reason for each in rest)))
    whole = (Term(weapon.name, weapon.harm), *(term for term in rest if term.amount))
    amount = max(0, sum(term.amount for term in whole))
    used = tuple(effect.id for effect in (*carried, *shields, *worn))
    return Blow(
        source,
        target.name,
        terms=whole,
        amount=amount,
        weapon=weapon,
        used=used,
        source_size=size.amount,
        target_size=target_size.amount,
    )


def _armor(target: Sheet | Npc, victim: _Party, worn: list[Effect]) -> list[Term]:
    """A move's "2-armor" counts in place of what is worn, if it is better. Its "+1 armor" adds, as a shield does."""
    carried = [(effect.reason, Grant("worn armor", effect.amount)) for effect in worn]
    natural = standing.best([*victim.lasting("worn armor"), *carried])
    shields = sum(thing.plus for thing in target.gear) if isinstance(target, Sheet) else 0
    parts = [Term(ARMOR, target.armor)]
    if natural.amount and natural.amount + shields > target.armor:
        parts = [Term(ARMOR, shields), natural]
    for reason, grant in victim.lasting("armor"):
        room = grant.amount if grant.most is None else max(0, grant.most - sum(part.amount for part in parts))
        parts.append(Term(reason, min(grant.amount, room)))
    return [Term(part.reason, -part.amount) for part in parts]


def net_blow(source: str | None, target: Sheet | Npc, amount: int, reason: str) -> Blow:
    """A blow of exactly this amount, to which no armor or bonus applies."""
    return Blow(
        source, target.name, terms=(Term(reason, amount),), amount=amount, weapon=Weapon(reason, amount), net=True
    )


def spelling(game: Game, name: str) -> str | None:
    """The name of a PC or an NPC as the game spells it."""
    return exact(name, [*game.sheets, *game.npcs])


def numbers(turn: Turn, name: str | None) -> Sheet | Npc | None:
    """The sheet or NPC for a name, or None if the MC must be asked. An unknown name gets the default NPC, if set."""
    if name is None:
        return None
    game = turn.game
    if found := game.figure(name) or game.figure(spelling(game, name)) or unmet.shorten(turn, name):
        # An unmet NPC who is out counts as having no numbers, so the MC is asked. A refusal would reveal the NPC.
        return None if found.status == "out" and unmet.is_unmet(game, found.name) else found
    if unmet.slip_for(game, name):
        return None
    if game.settings.default_npc is None or limits.npcs_in_play(game) >= limits.DEFAULT_NPCS:
        return None
    turn.record(e.NpcWritten(replace(game.settings.default_npc, name=name)))
    return game.npcs[name]


def shift(
    turn: Turn,
    name: str,
    amount: int,
    cause: Literal["blow", "heal", "adjust"],
    struck: Blow | None = None,
    was: int = 0,
) -> None:
    """Change a PC's Harm left or an NPC's harm taken, within its limits. A positive amount hurts; a negative heals."""
    figure = turn.game.figure(name)
    if figure is None:
        return
    if isinstance(figure, Sheet):
        now, most = max(0, min(figure.harm_max, figure.harm_left - amount)), figure.harm_max
        change = figure.harm_left - now
    else:
        now, most = max(0, figure.harm_taken + amount), None
        change = now - figure.harm_taken
    turn.publish(e.Harmed(name, change, now, most, cause, blow=struck, was=was, amount=None if struck else amount))


def land(turn: Turn, blows: Sequence[Blow]) -> None:
    for each in blows:
        shift(turn, each.target, each.amount, "blow", each)
        if each.weapon.stun and not effects.applying(turn.game, each.target, "stunned", None, None):
            effects.give(turn, effects.new(each.target, "stunned", amount=0, reason="s-harm", lasts="battle"))
    hx.follow_harm(turn, blows)
    effects.use_up(turn, [used for each in blows for used in each.used])
    for each in blows:
        untenable.settle(turn, each.target)
    for each in blows:
        effects.alert_watchers(turn, each.target, each.source)


def heal(turn: Turn, healer: str | None, name: str, amount: int) -> None:
    patient = turn.game.figure(name)
    if patient and patient.status not in ("dead", "retired"):
        shift(turn, name, -amount, "heal")
        if healer and isinstance(patient, Sheet):
            hx.follow_healing(turn, healer, name, turn.game.sheets[name].harm_left - patient.harm_left)
        untenable.settle(turn, name)
