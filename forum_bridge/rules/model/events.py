"""What can happen in a game. The log stores these, so their names, fields and defaults are a format."""

from dataclasses import dataclass
from typing import Literal

from forum_bridge.rules.model.state import (
    Blow,
    Effect,
    Entry,
    GameThread,
    Npc,
    Pick,
    Question,
    Roll,
    Settings,
    Sheet,
    Status,
    Title,
)


@dataclass(frozen=True, slots=True)
class Audience:
    """`private` may be answered where it was asked; `secret` goes only to the referee's own conversation."""

    kind: Literal["public", "nobody", "private", "secret"]
    accounts: tuple[str, ...] = ()


PUBLIC = Audience("public")
NOBODY = Audience("nobody")


@dataclass(frozen=True, slots=True)
class GameStarted:
    name: str


@dataclass(frozen=True, slots=True)
class AccountNamed:
    account: str
    name: str


@dataclass(frozen=True, slots=True)
class McAdded:
    account: str


@dataclass(frozen=True, slots=True)
class ThreadSet:
    """A thread joined the game, or its seed changed."""

    thread: GameThread
    joined: bool = False


@dataclass(frozen=True, slots=True)
class RevealedSeed:
    hash: str
    seed: str
    digest: str
    rolls: int


@dataclass(frozen=True, slots=True)
class ThreadRemoved:
    thread: str
    revealed: tuple[RevealedSeed, ...] = ()  # if it was archived


@dataclass(frozen=True, slots=True)
class Renumbered:
    """Entries up to this one were lost with part of the log, and their numbers are not used again."""

    last_entry: int


@dataclass(frozen=True, slots=True)
class PageSet:
    token: str | None


@dataclass(frozen=True, slots=True)
class SettingsChanged:
    settings: Settings


@dataclass(frozen=True, slots=True)
class SheetWritten:
    sheet: Sheet
    joined: bool = False


@dataclass(frozen=True, slots=True)
class NpcWritten:
    npc: Npc


@dataclass(frozen=True, slots=True)
class Harmed:
    """`change` is what really moved, and is positive for the worse. `now` is Harm left, or an NPC's tally."""

    name: str
    change: int
    now: int
    most: int | None  # None for an NPC
    cause: Literal["blow", "heal", "adjust", "undo", "comeback", "sheet"]
    blow: Blow | None = None
    was: int = 0  # the amount that an adjustment replaces


@dataclass(frozen=True, slots=True)
class Marked:
    name: str
    counter: str
    change: int
    now: int


@dataclass(frozen=True, slots=True)
class StatShifted:
    name: str
    stat: str
    change: int
    now: int


@dataclass(frozen=True, slots=True)
class StatusSet:
    name: str
    was: Status
    now: Status


@dataclass(frozen=True, slots=True)
class EffectGiven:
    effect: Effect


@dataclass(frozen=True, slots=True)
class EffectRemoved:
    effect: Effect
    used: bool


@dataclass(frozen=True, slots=True)
class EffectSetAside:
    effect: int
    aside: int | None


@dataclass(frozen=True, slots=True)
class Asked:
    question: Question


@dataclass(frozen=True, slots=True)
class Closed:
    question: Question


@dataclass(frozen=True, slots=True)
class Reminded:
    question: Question


@dataclass(frozen=True, slots=True)
class Titled:
    """Stands before each run of an entry's events."""

    number: int
    title: Title


@dataclass(frozen=True, slots=True)
class EntrySaved:
    entry: Entry


@dataclass(frozen=True, slots=True)
class EntryClosed:
    number: int


@dataclass(frozen=True, slots=True)
class Landed:
    """The whole move as it was worked, for `redo`."""

    entry: Entry


@dataclass(frozen=True, slots=True)
class Undone:
    """The entry's events up to here count no more. A rejected move can still be told from an undone one."""

    rejected: bool = False


@dataclass(frozen=True, slots=True)
class Drawn:
    """Dice, for the audit: `values[i]` is the die at place `place + i` of this event's entry."""

    seed_hash: str
    place: int
    sides: int
    values: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Rolled:
    character: str
    roll: Roll
    move: str = ""  # named where it is not the entry's title
    fresh: bool = True  # False when dice drawn earlier are shown
    extra: int = 0  # from +1choice


@dataclass(frozen=True, slots=True)
class Picked:
    character: str
    picks: tuple[Pick, ...]
    by: str = ""  # who picked, if not the character's player
    roll: Roll | None = None


@dataclass(frozen=True, slots=True)
class Proposed:
    """A blow that waits for the MC."""

    blow: Blow


@dataclass(frozen=True, slots=True)
class Watched:
    watch: Effect
    enemy: str | None


@dataclass(frozen=True, slots=True)
class Noted:
    text: str


@dataclass(frozen=True, slots=True)
class Shown:
    what: str
    topic: str | None = None


Table = GameStarted | AccountNamed | McAdded | ThreadSet | ThreadRemoved | SettingsChanged | Renumbered | PageSet
Figures = SheetWritten | NpcWritten | Harmed | Marked | StatShifted | StatusSet
Bookkeeping = EffectGiven | EffectRemoved | EffectSetAside | Asked | Closed | Reminded | EntrySaved | EntryClosed
Story = Titled | Landed | Undone | Drawn | Rolled | Picked | Proposed | Watched | Noted | Shown
Fact = Table | Figures | Bookkeeping | Story


@dataclass(frozen=True, slots=True)
class Event:
    entry: int | None
    audience: Audience
    fact: Fact
