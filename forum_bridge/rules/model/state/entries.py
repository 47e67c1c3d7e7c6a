"""An unfinished move: its sides, their rolls and picks, and the harm that results."""

from dataclasses import field
from typing import Literal

from forum_bridge.rules.model.moves import Band, BandName, Grant, Move
from forum_bridge.rules.model.state.characters import Status, Weapon
from forum_bridge.rules.model.stored import stored

_UNROLLED = Band()
Edge = Literal["advantage", "disadvantage"]  # one more die is rolled, and the worst or the best is left out


def counted(dice: tuple[int, ...], edge: Edge | None) -> tuple[int, ...]:
    """The dice that go into the sum, in the order in which they were rolled."""
    if edge is None:
        return dice
    left_out = dice.index(min(dice) if edge == "advantage" else max(dice))
    return dice[:left_out] + dice[left_out + 1 :]


@stored("Term")
class Term:
    """A number in a sum, with its reason."""

    reason: str
    amount: int


@stored("Roll")
class Roll:
    dice: tuple[int, ...]
    terms: tuple[Term, ...]
    total: int
    band: BandName | None
    stat: str = ""
    usual: str = ""  # the move's usual stat, if `stat` was rolled in its place
    swapped_by: str = ""  # the character's move that allows that swap
    edge: Edge | None = None
    may_be_lifted: bool = False  # whether a move guarantees a minimum result, so the terms don't give the odds


@stored("Pick")
class Pick:
    option: str
    ally: str | None = None
    enemy: str | None = None


@stored("Arms")
class Arms:
    """The weapon and harm bonuses that a command gave for one move, as in "with axe (3-harm), +1harm (rage)"."""

    weapon: Weapon | None = None
    terms: tuple[Term, ...] = ()


@stored("Named")
class Named:
    """A move or effect that a command named in brackets, as in "go aggro (low blow)", with the effects that adds."""

    reason: str
    effects: tuple[Grant, ...] = ()


@stored("Side")
class Side:
    """One character's part in a move."""

    character: str
    move: Move
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    modifiers: tuple[Term, ...] = ()
    orders: bool = False
    roll: Roll | None = None
    extra: int = 0  # how many further picks +1choice has added
    ranking: tuple[Pick, ...] = ()  # the player's picks, best first. The roll decides how many count
    given: tuple[Pick, ...] = ()  # the picks that this side's band leaves to the MC or the enemy
    used: tuple[int, ...] = ()  # the ids of the effects that its roll and picks use
    by_mc: bool = False  # whether the MC picked for the player
    shot: Term | None = None  # one-way harm that needs no roll, such as overwatch fire
    stat: str | None = None  # the stat that the command named, if it named one
    on_pc: bool = False  # whether the target is a PC. Set only if the move's bands differ for NPCs
    arms: Arms | None = None
    helps: int | None = field(default=None, metadata={"alias": "on"})  # the entry that late help is for
    heals: int = 0  # how much harm the ally heals
    named: tuple[Named, ...] = ()
    spent: Term | None = None  # a counter, and how much of it was spent to make the move
    adds: Term | None = None  # what is added to the dice in place of a stat
    edge: Edge | None = None
    final: bool = False  # whether this side's picks are locked, which happens once every side has picked
    joined_after: int = 0  # the game's latest entry number when this side joined an open conflict, or 0

    @property
    def band(self) -> Band:
        rolled = self.roll.band if self.roll else None
        band: Band = getattr(self.move, rolled) if rolled else self.move.no_roll or _UNROLLED
        return band.npc if band.npc and not self.on_pc else band


@stored("Blow")
class Blow:
    """Harm in one direction."""

    source: str | None
    target: str
    terms: tuple[Term, ...]
    amount: int
    weapon: Weapon
    used: tuple[int, ...] = ()
    adjusted: bool = False  # whether the MC has changed the amount
    own_weapon: bool = True  # False if the MC typed a rating in place of the source's weapon
    source_size: int = 0
    target_size: int = 0
    net: bool = False  # whether the amount was given directly, so that no armor or bonus applied
    among_several: bool = False  # True in a conflict of three or more, whose reply names each blow's source


@stored("Outcome")
class Outcome:
    """A move's calculated harm. While it waits for approval, `adjust` can edit it. Applying it is called landing."""

    blows: tuple[Blow, ...]
    parties: dict[str, Status]  # each character's status when the MC was asked to approve


@stored("Title")
class Title:
    """What an entry is called. It is public, unless the whole entry is the MC's secret."""

    who: str
    what: str
    thread: str
    enemy: str | None = None
    ally: str | None = None
    prize: str | None = None
    url: str = ""
    secret: bool = False
    purpose: str = ""  # what the roll is for. It is fixed before the dice, so nobody can choose afterwards


@stored("Entry")
class Entry:
    """An unfinished move. A conflict has two or more sides, whose rolls and picks are sealed until it lands."""

    number: int
    title: Title
    sides: tuple[Side, ...]
    outcome: Outcome | None = None
    landed: bool = False  # once True, the entry stays open only for a "say where" or single combat's endings
    endings: dict[str, str] = field(default_factory=dict)  # each fighter's "end" or "fight on" in single combat
    rivalled: bool = False  # whether another fight for the same prize ended while this one was open
    # Whether this entry only deals the harm that a target chose in answer to an offer.
    from_offer: bool = field(default=False, metadata={"alias": "chosen"})
    # A conflict stored by release 8fc6854 lacks the next two fields, so no third side can join it.
    opened_as: Literal["conflict", "single combat"] | None = None  # a sealed answer may change the move later
    entrants: tuple[str, ...] = ()  # the sides' names in order of arrival, including any who have left
    shown_to: tuple[str, ...] = ()  # the accounts of MCs who have seen something sealed

    @property
    def is_conflict(self) -> bool:
        return len(self.sides) > 1

    @property
    def is_crowded(self) -> bool:
        return len(self.entrants) > 2

    def is_drawn_in(self, side: Side) -> bool:
        """Whether this side is the one first attacked. Every other side entered the conflict by making a move."""
        return self.is_conflict and side.character == self.title.enemy

    def others(self, side: Side) -> list[str]:
        return [other.character for other in self.sides if other.character != side.character]

    def may_strike(self, side: Side) -> list[str]:
        """The characters whom this side may be striking, as far as the thread knows.

        An attacker named their enemy in the thread. The side first attacked can choose any other side in secret.
        """
        return [name for name in self.others(side) if name == side.enemy or self.is_drawn_in(side)]

    def side(self, character: str | None) -> Side | None:
        return next((side for side in self.sides if side.character == character), None)
