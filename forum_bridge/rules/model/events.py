"""The facts that a game's log records. To add one, list it in `Fact`, handle it in `fold.apply`, and pin its format."""

from dataclasses import dataclass
from typing import Literal

from forum_bridge.rules.model.moves import Move, Unapplied
from forum_bridge.rules.model.remarks import Remark
from forum_bridge.rules.model.state import (
    Blow,
    Clock,
    Effect,
    Entry,
    Game,
    GameThread,
    Npc,
    Offer,
    Pick,
    PutToMc,
    Question,
    Roll,
    Session,
    Settings,
    Sheet,
    Status,
    Title,
)
from forum_bridge.rules.model.state import SecretNameTaken as SecretNameTaken
from forum_bridge.rules.model.stored import stored


@stored("Audience")
class Audience:
    """Who is told of an event.

    A "private" event may be answered in the conversation where the command was sent. A "secret" one goes only to a
    conversation that the referee began, since others may be able to read any other.
    """

    kind: Literal["public", "nobody", "private", "secret"]
    accounts: tuple[str, ...] = ()


PUBLIC = Audience("public")
NOBODY = Audience("nobody")
BY_MC = "the MC"  # marks the MC's picks in stored events, and is never shown. No PC may have this name.


@stored("GameStarted")
class GameStarted:
    name: str


@stored("AccountNamed")
class AccountNamed:
    account: str
    name: str


@stored("McAdded")
class McAdded:
    account: str


@stored("McRemoved")
class McRemoved:
    account: str


@stored("Nudged")
class Nudged:
    """Someone asked for this account to be reminded. It does not say whether anything was waiting."""

    account: str
    at: float


@stored("ThreadSet")
class ThreadSet:
    """A thread joined the game, or its seed changed."""

    thread: GameThread
    joined: bool = False


@stored("RevealedSeed")
class RevealedSeed:
    hash: str
    seed: str
    digest: str
    rolls: int


@stored("ThreadRemoved")
class ThreadRemoved:
    thread: str
    revealed: tuple[RevealedSeed, ...] = ()  # its seeds, if the thread was archived


@stored("Renumbered")
class Renumbered:
    """A backup was restored. Entry numbers up to `last_entry` may have been used since, so they are skipped."""

    last_entry: int


@stored("PageSet")
class PageSet:
    token: str | None


@stored("SettingsChanged")
class SettingsChanged:
    settings: Settings


@stored("SheetWritten")
class SheetWritten:
    sheet: Sheet
    joined: bool = False


@stored("NpcWritten")
class NpcWritten:
    npc: Npc


@stored("NpcMet")
class NpcMet:
    """The thread has seen this NPC's name. If `name` is its secret full name, the NPC is called that from now on."""

    name: str


@stored("StrangerNamed")
class StrangerNamed:
    """The thread has seen a name that belongs to no PC and no NPC in play."""

    name: str


@stored("NpcShortened")
class NpcShortened:
    """An unmet NPC comes into play, and is called `short` from now on, as "Rolf the Traitor" becomes "Rolf"."""

    whole: str
    short: str


@stored("Harmed")
class Harmed:
    """`change` is the harm that took effect, and is negative for healing. `now` is Harm left, or an NPC's harm taken.

    A blow of 3 to a PC with 2 Harm left is `change=2, now=0`. Healing an NPC from 4 to 3 is `change=-1, now=3`.
    """

    name: str
    change: int
    now: int
    most: int | None  # the PC's maximum Harm, or None for an NPC
    cause: Literal["blow", "heal", "adjust", "undo", "comeback", "sheet"]
    blow: Blow | None = None
    was: int = 0  # the amount that an adjustment replaces
    secret: bool = False  # whether the harm was kept from the thread
    amount: int | None = None  # `change` before it was clamped. None if there is a `blow`, which has the amount
    most_was: int | None = None  # the previous maximum, if a sheet edit has changed it


@stored("Marked")
class Marked:
    name: str
    counter: str
    change: int
    now: int
    amount: int | None = None  # what the ledger records, if that is not `change`. An undo's correction has 0


@stored("PoolSet")
class PoolSet:
    pool: str
    count: int | None  # None if the pool is dropped
    was: int | None = None


@stored("PoolMarked")
class PoolMarked:
    pool: str
    change: int
    now: int
    by: str  # a character's name, or the account's name if the command named no character


@stored("StatShifted")
class StatShifted:
    name: str
    stat: str
    change: int
    now: int


HxCause = Literal["harm", "healing", "hand", "session", "adjust", "undo"]


@stored("HxShifted")
class HxShifted:
    """The Hx that `name` has with `other` changed. `xp` is 1 if it rolled over, and in old logs -1 undoes that."""

    name: str
    other: str
    was: int
    now: int
    cause: HxCause
    xp: int = 0
    amount: int | None = None  # the size of the shift, before any roll-over. Old logs lack it
    outright: bool = False  # whether it was set to a value, and not moved by an amount


@stored("Renamed")
class Renamed:
    old: str
    new: str
    first_use: bool = False  # whether the character has never had the new name before


@stored("NamesFreed")
class NamesFreed:
    """These former names no longer refer to anyone, so another character may take them."""

    names: tuple[str, ...]


@stored("SessionSet")
class SessionSet:
    session: Session
    was: Session


@stored("Standing")
class Standing:
    """What the start of a session shows of one character."""

    name: str
    highlights: tuple[str, ...]
    counters: dict[str, int]


@stored("SessionOpened")
class SessionOpened:
    number: int
    characters: tuple[Standing, ...]


@stored("StatusSet")
class StatusSet:
    name: str
    was: Status
    now: Status


@stored("EffectGiven")
class EffectGiven:
    effect: Effect
    held: int = 0  # for hold, how much the holder already had from that move


@stored("EffectRemoved")
class EffectRemoved:
    effect: Effect
    used: bool


@stored("EffectSetAside")
class EffectSetAside:
    """A one-use effect is reserved for the unfinished entry `aside`, or released if that is None."""

    effect: int
    aside: int | None


@stored("Asked")
class Asked:
    question: Question


@stored("Closed")
class Closed:
    question: Question


@stored("Reminded")
class Reminded:
    question: Question


@stored("Offered")
class Offered:
    """An offer is made, or has fewer questions left."""

    offer: Offer


@stored("OfferClosed")
class OfferClosed:
    offer: Offer


@stored("PutToMcSet")
class PutToMcSet:
    """All the questions that are now listed for the MC to answer in the story."""

    questions: tuple[PutToMc, ...]


@stored("ClockSet")
class ClockSet:
    clock: Clock
    old: Clock | None = None
    ticks: int = 0  # how many segments `tick` or `untick` asked for, or 0 if the clock was set


@stored("ClockDropped")
class ClockDropped:
    clock: Clock


@stored("NoteAdded")
class NoteAdded:
    name: str
    text: str


@stored("NoteDropped")
class NoteDropped:
    name: str
    index: int
    text: str


@stored("Titled")
class Titled:
    """Comes before each run of an entry's events, so that a reply can head them "#7 Keeler · seize by force"."""

    number: int
    title: Title


@stored("EntrySaved")
class EntrySaved:
    entry: Entry


@stored("EntryClosed")
class EntryClosed:
    number: int


@stored("Landed")
class Landed:
    """A move's result has been applied. The whole move is kept here, so that `redo` can work it again."""

    entry: Entry


@stored("Undone")
class Undone:
    """The earlier events of this entry or change no longer count, after an undo, a redo or a rejection."""

    rejected: bool = False


@stored("Changed")
class Changed:
    """The first event of a change. `what` is its command as text, cut short if it is long."""

    number: int
    by: str  # an account
    what: str
    by_mc: bool = False


@stored("TakenBack")
class TakenBack:
    """A change is undone. `author` is the name of the member who made it."""

    what: str
    author: str
    by_mc: bool


@stored("Restored")
class Restored:
    """An undo has put back an old value: `state` is an empty game, except for that value in its field `part`.

    If that field is a dict, only `key` is restored, and it is deleted if `state` does not have it.
    """

    part: str
    key: str | None
    state: Game


@stored("Listing")
class Listing:
    """One line of the answer to `history`."""

    handle: str
    who: str
    what: str
    undone: bool = False
    secret: bool = False


@stored("Listed")
class Listed:
    """The answer to `history`."""

    listings: tuple[Listing, ...]


@stored("Drawn")
class Drawn:
    """Dice were drawn, recorded for the audit. `place=2, values=(4, 5)` are the entry's third and fourth dice."""

    seed_hash: str
    place: int
    sides: int
    values: tuple[int, ...]


@stored("Rolled")
class Rolled:
    character: str
    roll: Roll
    move: str = ""  # the move's name in a conflict, where each side may make a different one
    fresh: bool = True  # False when dice drawn earlier are shown
    extra: int = 0  # how many further picks +1choice has added


@stored("Picked")
class Picked:
    character: str
    picks: tuple[Pick, ...]
    by: str = ""  # who picked, if not the character's player: the enemy's name, or BY_MC
    roll: Roll | None = None


@stored("MoveAdded")
class MoveAdded:
    move: Move
    owner: str  # a character, or EVERYONE
    from_mc: bool = False
    replaces: bool = False
    left: tuple[str, ...] = ()  # the sentences of the pasted text, or pieces of them, that are left to the table


@stored("LeftToTable")
class LeftToTable:
    """A number in a move's text was not applied. `other` is the move's ally or enemy."""

    what: Unapplied
    move: str
    who: str
    other: str | None = None


@stored("MoveDropped")
class MoveDropped:
    move: str
    owner: str


@stored("Proposed")
class Proposed:
    """A blow that waits for the MC."""

    blow: Blow


@stored("RedoOffered")
class RedoOffered:
    """Tells the MC that a bonus for `name`'s next roll could go on their roll in `entry` instead, with `redo`."""

    entry: int
    name: str
    meant: bool = True  # whether the helper asked for it to go on that earlier roll


@stored("SlipSuspected")
class SlipSuspected:
    """Tells the MC that a new name in a move may be a typo for an NPC whom the thread has not met."""

    entry: int
    typed: str
    meant: str
    is_enemy: bool


@stored("Watched")
class Watched:
    """Someone on overwatch may respond, because `enemy` has gone for their ally."""

    watch: Effect
    enemy: str | None


@stored("Noted")
class Noted:
    """A finished sentence. Only logs from the first release hold these: the rules emit a `Remark`."""

    text: str


@stored("Shown")
class Shown:
    """Someone asked to see something, such as `status`. The reply is built from their view of the game."""

    what: str
    topic: str | None = None


Pasted = MoveAdded | MoveDropped | LeftToTable
Table = GameStarted | AccountNamed | McAdded | ThreadSet | ThreadRemoved | SettingsChanged | Renumbered | PageSet
Figures = SheetWritten | NpcWritten | Pasted | Harmed | Marked | StatShifted | StatusSet
Bookkeeping = EffectGiven | EffectRemoved | EffectSetAside | Asked | Closed | Reminded | EntrySaved | EntryClosed
Story = Titled | Landed | Undone | Drawn | Rolled | Picked | Proposed | RedoOffered | Watched | Noted | Shown
NotebookFact = ClockSet | ClockDropped | NoteAdded | NoteDropped
Campaign = PoolSet | PoolMarked | HxShifted | Renamed | SessionSet | SessionOpened
Unmet = NpcMet | StrangerNamed | NpcShortened | SecretNameTaken | SlipSuspected
People = McRemoved | Nudged
Undoing = Changed | TakenBack | Restored | NamesFreed | Listed
Play = Bookkeeping | Offered | OfferClosed | PutToMcSet | Story
Fact = Table | People | Unmet | NotebookFact | Figures | Campaign | Play | Undoing | Remark


@dataclass(frozen=True, slots=True)
class Change:
    """The number of a change, like c12. A change is what a command did outside any entry, such as a sheet edit."""

    number: int


Handle = int | Change  # an entry's number, or a change's


def shown(handle: Handle) -> str:
    return f"c{handle.number}" if isinstance(handle, Change) else f"#{handle}"


@dataclass(frozen=True, slots=True)
class Event:
    entry: int | None
    audience: Audience
    fact: Fact
    change: int | None = None

    @property
    def handle(self) -> Handle | None:
        return Change(self.change) if self.change else self.entry
