"""The commands that a person can send. Names are as typed, and one in double quotes is never completed or corrected."""

from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal

from forum_bridge.rules.model.events import Change, Handle
from forum_bridge.rules.model.state import Condition, Edge, Gear, StandingBonus, Term, Weapon

Which = int | str | None  # an entry's number, "last", a character's name, or None for the only entry that fits


@dataclass(frozen=True, slots=True)
class Choice:
    """One item in a typed list of picks. Which option its words name depends on the question being answered."""

    words: str
    ally: str | None = None
    enemy: str | None = None


@dataclass(frozen=True, slots=True)
class Act:
    """Make a move. In every command, `who` is the name typed after "as", and `entry` is a typed number such as #7."""

    move: str | None  # None is `contest`: answer a conflict with its default move
    who: str | None = None
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    prize: str | None = None
    modifiers: tuple[Term, ...] = ()
    orders: bool = False
    then: str | None = None
    choices: tuple[Choice, ...] = ()
    entry: int | None = None  # the conflict that it answers, or the roll that it helps
    last_roll: bool = False  # whether it helps the ally's latest roll
    stat: str | None = None  # a stat to roll in place of the move's own
    rating: Weapon | None = None  # the numbers of a weapon that is not on the sheet
    more_harm: tuple[Term, ...] = ()
    ap: bool = False  # whether the weapon ignores armor for this move
    named: tuple[str, ...] = ()  # moves or effects whose condition holds, as in "go aggro (low blow)"
    spend: tuple[str, int] | None = None  # a counter and how much of it, as in "bribe, spend 2 barter"
    edges: tuple[Edge, ...] = ()  # as typed. Advantage and disadvantage together cancel out later
    purpose: str = ""  # what the roll is for, in the writer's words


@dataclass(frozen=True, slots=True)
class RollDice:
    throws: tuple[tuple[int, int], ...]  # the count and sides of each kind of dice, as in 2d6+1d4
    modifiers: tuple[Term, ...] = ()
    who: str | None = None
    edges: tuple[Edge, ...] = ()
    purpose: str = ""

    @property
    def notation(self) -> str:
        return "+".join(f"{count}d{sides}" for count, sides in self.throws)


@dataclass(frozen=True, slots=True)
class Answer:
    choices: tuple[Choice, ...]
    entry: int | None = None
    who: str | None = None
    then: str | None = None


@dataclass(frozen=True, slots=True)
class Say:
    text: str
    entry: int | None = None
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Ask:
    text: str  # one of the move's questions, by number or words, or the asker's own
    entry: int | None = None
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Yield:
    entry: int | None = None
    who: str | None = None
    enemy: str | None = None


@dataclass(frozen=True, slots=True)
class SpendHold:
    choices: tuple[Choice, ...]
    who: str | None = None


@dataclass(frozen=True, slots=True)
class FireOverwatch:
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Numbers:
    """The numbers typed for an NPC or a gang. A field is None if it was not given."""

    weapon: Weapon | None = None
    armor: int | None = None
    size: int | None = None
    picks: str | None = None
    ending: str | None = None


@dataclass(frozen=True, slots=True)
class SheetLines:
    stats: dict[str, int] = field(default_factory=dict)
    armor: int | None = None
    weapons: tuple[Weapon, ...] = ()
    drops: tuple[str, ...] = ()
    harm_left: int | None = None
    harm_max: int | None = None
    hx: dict[str, int] = field(default_factory=dict)
    playbook: str | None = None
    highlights: tuple[str, ...] | None = None
    gang: Numbers | None = None
    size: int | None = None
    swaps: dict[str, str] = field(default_factory=dict)
    counters: dict[str, int] = field(default_factory=dict)
    gear: tuple[Gear, ...] = ()
    bonuses: tuple[StandingBonus, ...] = ()
    notes: dict[str, str] = field(default_factory=dict)
    harm_taken: int | None = None  # given in place of `harm_left`, by tables that count harm up


@dataclass(frozen=True, slots=True)
class Paste:
    """Extra details of a `join` whose sheet was pasted with free text, which the writer may have to confirm."""

    text: str  # as typed, since it can't be rebuilt from the parsed sheet
    question: str
    unsure: bool  # whether the writer must be asked `question` before the character joins
    moves: tuple[str, ...] = ()  # the labels whose text may be a move
    others: tuple["Join", ...] = ()  # other ways to read the sheet, which the writer can choose instead


@dataclass(frozen=True, slots=True)
class Join:
    name: str
    lines: SheetLines
    account: str | None = None
    paste: Paste | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class HandOver:
    thing: str
    other: str
    who: str | None = None


@dataclass(frozen=True, slots=True)
class ChangeSheet:
    lines: SheetLines
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Mark:
    counter: str
    amount: int = 1
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Pay:
    other: str
    counter: str
    amount: int
    who: str | None = None


@dataclass(frozen=True, slots=True)
class ShiftHx:
    other: str
    amount: int
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Highlight:
    stat: str
    name: str | None = None  # whose stat it is, if not the writer's own
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Improve:
    """Take an improvement, which raises `stat` by 1 or makes the changes in `lines`. Otherwise it is only listed."""

    text: str
    stat: str | None = None
    lines: SheetLines | None = None
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Rename:
    name: str
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Leave:
    who: str | None = None


@dataclass(frozen=True, slots=True)
class KnowsBetter:
    other: str | None  # the PC who now knows this character better, or None for nobody
    amount: int = 1
    who: str | None = None


@dataclass(frozen=True, slots=True)
class StartSession:
    number: int | None = None


@dataclass(frozen=True, slots=True)
class EndSession:
    pass


@dataclass(frozen=True, slots=True)
class Show:
    what: Literal["status", "moves", "help", "queue", "history", "clocks", "sheet"]
    topic: str | None = None


@dataclass(frozen=True, slots=True)
class StartGame:
    name: str
    url: str | None = None


@dataclass(frozen=True, slots=True)
class AddThread:
    url: str | None = None


@dataclass(frozen=True, slots=True)
class RemoveThread:
    url: str | None = None


@dataclass(frozen=True, slots=True)
class AddMc:
    account: str


@dataclass(frozen=True, slots=True)
class RemoveMc:
    account: str


@dataclass(frozen=True, slots=True)
class Nudge:
    name: str | None = None  # a PC, an account or "mc". None means everyone the game is waiting for


@dataclass(frozen=True, slots=True)
class Retire:
    name: str


@dataclass(frozen=True, slots=True)
class Hand:
    name: str  # a character, who is handed to another player
    account: str


@dataclass(frozen=True, slots=True)
class WriteNpc:
    name: str
    numbers: Numbers


@dataclass(frozen=True, slots=True)
class Out:
    name: str


@dataclass(frozen=True, slots=True)
class NameEnemy:
    which: Which
    name: str


@dataclass(frozen=True, slots=True)
class Approve:
    which: Which = None
    everything: bool = False


@dataclass(frozen=True, slots=True)
class Adjust:
    which: Which
    amounts: tuple[tuple[str, int], ...]
    changes: tuple[tuple[str, int], ...] = ()  # amounts to add to the calculated harm, as opposed to new totals


@dataclass(frozen=True, slots=True)
class Reject:
    which: Which = None
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Undo:
    which: Which | Change  # None means a player's latest change or, for the MC, the latest of anything
    together: tuple[Handle, ...] = ()  # later entries and changes that are undone first, latest first


@dataclass(frozen=True, slots=True)
class Redo:
    which: Which
    meant: Act | None = None  # the move that replaces the one that was made, as in "redo 7: act under fire"


@dataclass(frozen=True, slots=True)
class Harm:
    targets: tuple[str, ...]
    weapon: Weapon | None = None
    source: str | None = None
    ap: bool = False
    using: str | None = None  # the weapon's name
    net: bool = False  # whether the rating is the exact harm suffered, with no armor or bonus
    named: tuple[str, ...] = ()  # moves named in brackets, which may be the source's or a target's


@dataclass(frozen=True, slots=True)
class Heal:
    targets: tuple[str, ...]
    amount: int
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Take:
    what: Literal["harm", "forward"]
    amount: int
    reason: str = ""
    who: str | None = None


@dataclass(frozen=True, slots=True)
class Call:
    names: tuple[str, ...]
    act: Act


@dataclass(frozen=True, slots=True)
class Give:
    name: str
    what: Literal["forward", "ongoing", "choice", "hold", "harm"]
    amount: int
    reason: str = ""
    moves: tuple[str, ...] = ()  # if these or `stats` are given, the gift counts only on such rolls
    stats: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Clear:
    name: str
    what: str | None = None  # a condition, or another effect's reason


@dataclass(frozen=True, slots=True)
class SetClock:
    """A field that is None keeps the clock's current value."""

    name: str
    filled: int | None = None
    segments: int | None = None


@dataclass(frozen=True, slots=True)
class Tick:
    name: str | None  # None means the game's only clock
    amount: int = 1


@dataclass(frozen=True, slots=True)
class ChangeClock:
    how: Literal["show", "hide", "drop"]
    name: str | None


@dataclass(frozen=True, slots=True)
class Note:
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class DropNote:
    name: str
    number: int | None = None


@dataclass(frozen=True, slots=True)
class ShowNpcs:
    name: str | None = None


@dataclass(frozen=True, slots=True)
class EndBattle:
    pass


@dataclass(frozen=True, slots=True)
class Set:
    setting: Literal["approval", "remind", "start harm", "comeback harm", "default npc", "replies", "page", "hx"]
    value: str | int | Numbers | None  # None turns it off


@dataclass(frozen=True, slots=True)
class SetRule:
    rule: Literal["stats", "moves", "xp", "xp name", "improve at", "harm"]
    value: str  # as it is typed after the rule, like "on miss" or "nerve, wits"


@dataclass(frozen=True, slots=True)
class SetCondition:
    name: str
    condition: Condition | None  # None drops it


@dataclass(frozen=True, slots=True)
class MarkCondition:
    name: str
    marked: bool = True
    who: str | None = None


@dataclass(frozen=True, slots=True)
class SetPool:
    name: str
    count: int | None  # None drops it


@dataclass(frozen=True, slots=True)
class NewMove:
    name: str
    text: str
    owner: str | None = None


@dataclass(frozen=True, slots=True)
class DropMove:
    name: str
    owner: str | None = None


@dataclass(frozen=True, slots=True)
class Archive:
    """Archive or reopen a thread. The bridge runs this, and not the rules, since the thread may have no game."""

    url: str | None
    reopen: bool = False


@dataclass(frozen=True, slots=True)
class Confirm:
    """The answer to "did you mean…?". The bridge runs it, not the rules, since it is about an earlier post."""

    reading: int | None  # the number after "yes", or None for "no"
    who: str | None = None


_Play = Act | RollDice | Answer | Ask | Say | Yield | SpendHold | FireOverwatch | Take | Heal | KnowsBetter
_Sheets = Join | ChangeSheet | Mark | MarkCondition | Pay | HandOver | ShiftHx | Highlight | Improve | Rename | Leave
PlayerCommand = _Play | _Sheets | NewMove | DropMove | Undo | StartGame | RemoveThread | Show | Nudge
_Table = AddThread | AddMc | RemoveMc | Retire | Hand | WriteNpc | Set | SetRule | SetCondition | SetPool
_Rulings = NameEnemy | Approve | Adjust | Reject | Redo | Harm | Call | Give | Clear | Out | EndBattle
Notebook = SetClock | Tick | ChangeClock | Note | DropNote | ShowNpcs
Command = PlayerCommand | _Table | _Rulings | Notebook | StartSession | EndSession | Archive | Confirm


def corrected(value: Any, wrong: str, right: str) -> Any:
    """A copy of a command or other record, with every occurrence of the text `wrong` replaced by `right`."""
    if isinstance(value, tuple):
        return tuple(corrected(item, wrong, right) for item in value)
    if isinstance(value, dict):
        return {corrected(name, wrong, right): item for name, item in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{p.name: corrected(getattr(value, p.name), wrong, right) for p in fields(value)})
    return right if value == wrong else value
