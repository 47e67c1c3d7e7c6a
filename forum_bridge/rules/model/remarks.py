"""Facts that change no state, and exist only to be put in a reply. `replies/remarks.py` has their words.

A remark must hold nothing that is secret from its audience. To add one, add a value to a `what`, or a class to
`Remark`. mypy or `tests/replies/test_remarks.py` then fails until it has a sentence.
"""

from typing import Literal

from forum_bridge.rules.model.state import Condition, KnownBetter, Npc, Sheet, Status
from forum_bridge.rules.model.stored import stored

GameNews = Literal[
    "conflict opened",
    "picks ignored",
    "seizing instead",
    "seizing instead, pick again",
    "part sealed",
    "picks sealed",
    "both sides in",
    "picks sealed, among several",
    "all sides in",
    "approval put off",
    "harm held",
    "healing held",
    "endings asked",
    "both end",
    "both fight on",
    "called by mc",
    "undone",
    "redone",
    "battle ended",
    "no roll",
    "session ended",
]
CharacterNews = Literal[
    "sheet unchanged",
    "cleared",
    "answered by mc",
    "yielded",
    "yielded by mc",
    "fights on after all",
    "enemy named",
    "enemy named, redone",
    "never untenable",
    "no session answer",
    "helped late",
    "helped better",
    "tried already",
    "late for the roll",
    "help applied",
    "nudged",
    "took a thread",
]
Leaving = Literal["yielded", "yielded by mc", "out of play"]


@stored("GameRemark")
class OfGame:
    what: GameNews


@stored("CharacterRemark")
class OfCharacter:
    what: CharacterNews
    name: str


@stored("SheetChanged")
class SheetChanged:
    old: Sheet
    new: Sheet
    by_mc: bool = False


@stored("Improved")
class Improved:
    name: str
    text: str
    noted: bool = False  # whether it was only listed, and changed no number on the sheet


@stored("Highlighted")
class Highlighted:
    name: str
    by: str | None  # a PC, or None for the MC
    stat: str
    was: str | None
    now: tuple[str, ...]


@stored("Paid")
class Paid:
    name: str
    other: str
    counter: str
    amount: int


@stored("SessionAnswer")
class SessionAnswer:
    answer: KnownBetter
    final: bool = True  # False in the receipt that its writer gets


@stored("NpcConfirmed")
class NpcConfirmed:
    what: Literal["new", "changed", "gang"]
    npc: Npc
    lookalike: str | None = None  # someone else, whose name is nearly the same


@stored("SettingConfirmed")
class SettingConfirmed:
    what: Literal["approval", "remind", "start harm", "comeback harm", "default npc", "replies", "hx"]
    value: str | int | Npc | None  # None is off


@stored("RoleGiven")
class RoleGiven:
    what: Literal["player", "mc", "former mc"]
    member: str
    of: str  # the name of the player's character, or of the MC's game


@stored("Chose")
class Chose:
    what: Literal["further pick", "sealed ending", "first ending", "split", "watch", "answer"]
    name: str
    options: tuple[str, ...]


@stored("RuleSet")
class RuleSet:
    rule: Literal["stats", "moves", "xp", "xp name", "improve at", "harm"]
    value: str
    gone: tuple[str, ...] = ()  # the moves that were removed because their stats no longer exist


@stored("ConditionDefined")
class ConditionDefined:
    name: str
    condition: Condition | None  # None if the condition is dropped


@stored("ConditionMarked")
class ConditionMarked:
    name: str
    what: str
    condition: Condition | None  # None if the condition is cleared


@stored("MoveTaken")
class MoveTaken:
    """The one line that the thread gets about a pasted move. Whoever pasted it is sent the details."""

    move: str
    owner: str  # a character, or EVERYONE
    replaces: bool = False


@stored("Cleared")
class Cleared:
    name: str
    what: str


@stored("EndingsDiffer")
class EndingsDiffer:
    ends: str
    fights_on: str


@stored("SaidWhere")
class SaidWhere:
    name: str | None  # None if the MC said it
    text: str


@stored("Verdict")
class Verdict:
    """What becomes of the thing that a fight is over."""

    what: Literal["contested", "unclaimed", "won", "left to mc", "beat"]
    prize: str | None
    aims: tuple[tuple[str, str], ...] = ()  # pairs of a character and the option that they picked
    beaten: str = ""
    among_several: bool = False


@stored("ConflictJoined")
class ConflictJoined:
    name: str
    move: str
    enemy: str
    sides: tuple[str, ...]


@stored("ConflictLeft")
class ConflictLeft:
    """One side has left a conflict, and the others carry on."""

    how: Leaving
    name: str
    sides: tuple[str, ...]  # those who remain in it


@stored("Aim")
class Aim:
    """Whom the side first attacked in a conflict is striking, and whom they can still choose `instead`."""

    entry: int
    name: str
    enemy: str | None
    instead: tuple[str, ...]


@stored("WouldLeave")
class WouldLeave:
    """A PC's Harm left if this result is approved, and if the other waiting results that affect them are too."""

    name: str
    left: int
    most: int
    left_after_all: int
    others: tuple[int, ...] = ()  # the numbers of those other results


@stored("Narrated")
class Narrated:
    """A move's own text, such as "{enemy} gets away.", with the names for its placeholders."""

    text: str
    people: dict[str, str]


@stored("NumbersAsked")
class NumbersAsked:
    enemies: tuple[str | None, ...]  # None stands for an enemy whom the move did not name


@stored("NewEnemy")
class NewEnemy:
    name: str


@stored("HoldLeft")
class HoldLeft:
    name: str
    hold: int
    move: str = ""  # given only if they also have hold from another move


@stored("HoldSpent")
class HoldSpent:
    name: str
    move: str
    text: str  # the move's `on_spend`


@stored("QuestionPut")
class QuestionPut:
    """A question that a move allows, such as one about a person who was read."""

    name: str
    text: str
    left: int
    to_answer: bool = False  # True in the private copy that goes to whoever must answer


@stored("Interrupted")
class Interrupted:
    """Someone in an unfinished move has become untenable or left the game since it was made."""

    what: Literal["closed", "asked again"]
    statuses: dict[str, Status]


@stored("Rejected")
class Rejected:
    reason: str
    result_stands: bool = False


@stored("LeanedOn")
class Dependents:
    """The later entries and changes that relied on the one that has just been undone."""

    entries: tuple[int, ...]
    changes: tuple[int, ...] = ()


_Table = RuleSet | Cleared | OfGame | OfCharacter | SheetChanged | NpcConfirmed | SettingConfirmed | RoleGiven
_Play = (
    Chose
    | EndingsDiffer
    | SaidWhere
    | Verdict
    | Narrated
    | NumbersAsked
    | NewEnemy
    | HoldLeft
    | HoldSpent
    | QuestionPut
)
_Campaign = ConditionDefined | ConditionMarked | Improved | Highlighted | Paid | SessionAnswer
_Conflict = ConflictJoined | ConflictLeft | Aim | WouldLeave
Remark = _Table | _Play | _Conflict | _Campaign | MoveTaken | Interrupted | Rejected | Dependents
