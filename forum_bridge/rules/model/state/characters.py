"""Characters, and what they carry: sheets, NPCs, gear and effects."""

from dataclasses import field
from typing import Literal

from forum_bridge.rules.model.moves import Lasts, Move
from forum_bridge.rules.model.stored import stored

SIZES = ("one person", "small", "medium", "large")
ARMOR = "armor"  # the label of a blow's armor term. It is stored in logs, so it must never be reworded
XP = "xp"
LOWEST, HIGHEST = -3, 3  # the limits of a stat, and of Hx
EffectKind = Literal[
    "roll", "picks", "inflict", "suffer", "armor", "worn armor", "hold", "fire", "warn", "stunned", "suspended"
]  # fmt: skip
Status = Literal["active", "untenable", "dead", "retired", "out"]


def stat_after(start: int, amount: int, most: int | None = None) -> int:
    """A stat after a change, stopping at its limits. A move may set its own upper limit, as in "+1hard (max +2)".

    A stat that is above that limit already stays where it is, so a raise never lowers it.
    """
    highest = max(start, HIGHEST if most is None else most)
    return max(LOWEST, min(highest, start + amount))


@stored("Weapon")
class Weapon:
    name: str
    harm: int
    ap: bool = False
    stun: bool = False
    tags: tuple[str, ...] = ()  # such as "close". They are displayed, and change no sum


@stored("Gear")
class Gear:
    """An item other than a weapon. Leathers have `armor=1`; a shield, which adds to other armor, has `plus=1`."""

    name: str
    armor: int | None = None
    plus: int = 0
    tags: tuple[str, ...] = ()


@stored("StandingBonus")
class StandingBonus:
    reason: str
    on: Literal["harm", "armor"]
    amount: int


@stored("Condition")
class Condition:
    """What a marked condition adds to rolls of these moves, and of these stats. With neither, it is on every roll."""

    amount: int = 0
    moves: tuple[str, ...] = ()
    stats: tuple[str, ...] = ()


UNARMED = Weapon("unarmed", 1)


@stored("Sheet")
class Sheet:
    name: str
    account: str
    stats: dict[str, int]
    harm_left: int
    harm_max: int
    armor: int = 0
    weapons: tuple[Weapon, ...] = ()
    size: int = 0
    hx: dict[str, int] = field(default_factory=dict)
    playbook: str = ""
    highlights: tuple[str, ...] = ()
    swaps: dict[str, str] = field(default_factory=dict)  # a move's name, mapped to the stat that is rolled for it
    counters: dict[str, int] = field(default_factory=dict)
    status: Status = "active"
    gear: tuple[Gear, ...] = ()  # any armor that this gear gives is already included in `armor`
    bonuses: tuple[StandingBonus, ...] = ()
    notes: dict[str, str] = field(default_factory=dict)  # the sheet's free text, keyed by its label, such as "Look"
    improvements: tuple[str, ...] = ()
    highlighted_by: dict[str, str] = field(default_factory=dict)  # like {"player": "hard", "mc": "cool"}
    conditions: tuple[str, ...] = ()  # the names of the conditions that are marked

    @property
    def in_play(self) -> bool:
        return self.status in ("active", "untenable")

    @property
    def gang(self) -> str:
        return f"{self.name}'s gang"


@stored("Known")
class Known:
    """The numbers of an NPC that the thread has seen."""

    weapon: Weapon | None = None
    armor: int | None = None
    size: int = 0


@stored("Npc")
class Npc:
    name: str
    weapon: Weapon
    armor: int = 0
    size: int = 0
    harm_taken: int = 0
    picks: str | None = None  # the option that this NPC always picks when its enemy misses
    ending: str | None = None  # its preset answer after single combat: "end" or "fight on"
    leader: str | None = None  # the PC whose gang this is
    known: Known | None = None  # None until the NPC has appeared in a result
    status: Status = "active"
    met: bool = False  # whether the thread has seen its name, even if none of its numbers


@stored("Effect")
class Effect:
    """Anything that a character carries into later moves. Each point of hold is a separate effect.

    "+1 forward" is `on="roll", amount=1, lasts="once"`. Overwatch for Bish is `on="fire", ally="Bish"`. `reason` labels
    the effect in a sum. For hold it is the move's name, and for a suspended highlight it is the stat.
    """

    id: int
    entry: int
    holder: str
    on: EffectKind
    amount: int
    reason: str
    lasts: Lasts = "once"
    against: str | None = None
    ally: str | None = None  # whom a watch protects
    moves: tuple[str, ...] = ()
    orders: bool = False  # whether it counts only on a move made "following orders"
    move: Move | None = None  # hold keeps a copy of its move, so it can be spent even if the rulebook changes
    weapon: str | None = None  # what a watch fires with
    aside: int | None = None  # the unfinished entry that has reserved this effect
    by: str | None = None  # the PC whose move created the effect
    replaces: tuple[int, ...] = ()  # late help lists here the ids of the weaker help that it replaces
    named: bool = False  # whether it counts only when a command names its `reason` in brackets
    stats: tuple[str, ...] = ()  # if any are given, it counts only on rolls of these stats
