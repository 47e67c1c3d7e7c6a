"""A game as it stands now, without its history."""

from dataclasses import field, fields
from operator import attrgetter
from typing import Any, Literal

from forum_bridge.rules.model.moves import Band, BandName, Lasts, Move, Option
from forum_bridge.rules.model.stored import stored

SIZES = ("one person", "small", "medium", "large")
ARMOR = "armor"  # the reason that marks armor in a stored blow: logs hold it, so it must not be reworded
XP = "xp"
EffectKind = Literal["roll", "picks", "inflict", "suffer", "hold", "fire", "warn", "stunned", "suspended"]
Status = Literal["active", "untenable", "dead", "retired", "out"]


@stored("Term")
class Term:
    """A number in a sum, with its reason."""

    reason: str
    amount: int


@stored("Weapon")
class Weapon:
    name: str
    harm: int
    ap: bool = False
    stun: bool = False
    tags: tuple[str, ...] = ()  # only shown


@stored("Gear")
class Gear:
    """A thing that is no weapon. Leathers have `armor=1`, and a shield that adds to them `plus=1`."""

    name: str
    armor: int | None = None
    plus: int = 0
    tags: tuple[str, ...] = ()


@stored("StandingBonus")
class StandingBonus:
    reason: str
    on: Literal["harm", "armor"]
    amount: int


UNARMED = Weapon("unarmed", 1)
_UNROLLED = Band()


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
    swaps: dict[str, str] = field(default_factory=dict)
    counters: dict[str, int] = field(default_factory=dict)
    status: Status = "active"
    gear: tuple[Gear, ...] = ()  # `armor` already counts it
    bonuses: tuple[StandingBonus, ...] = ()
    notes: dict[str, str] = field(default_factory=dict)  # by label
    improvements: tuple[str, ...] = ()
    highlighted_by: dict[str, str] = field(default_factory=dict)  # the stat from the "player", and from the "mc"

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
    picks: str | None = None
    ending: str | None = None
    leader: str | None = None  # the PC whose gang this is
    known: Known | None = None  # None until it has appeared in a result
    status: Status = "active"


@stored("Effect")
class Effect:
    """Anything that a character carries into later moves. Each point of hold is one too.

    "+1 forward" is `on="roll", amount=1, lasts="once"`; overwatch for Bish is `on="fire", ally="Bish"`.
    The `reason` of hold is its move, and that of a suspended highlight is its stat.
    """

    id: int
    entry: int
    holder: str
    on: EffectKind
    amount: int
    reason: str
    lasts: Lasts = "once"
    against: str | None = None
    ally: str | None = None  # of a watch
    moves: tuple[str, ...] = ()
    orders: bool = False
    move: Move | None = None  # what hold buys, kept so that a changed rulebook can't strand it
    weapon: str | None = None  # of a watch
    aside: int | None = None  # the open entry that has a claim on it
    by: str | None = None  # the PC whose move left it
    replaces: tuple[int, ...] = ()  # of late help: the lesser help that the same roll had


@stored("Roll")
class Roll:
    dice: tuple[int, ...]
    terms: tuple[Term, ...]
    total: int
    band: BandName | None
    stat: str = ""
    usual: str = ""  # the stat that it stands in for, this once


@stored("Pick")
class Pick:
    option: str
    ally: str | None = None
    enemy: str | None = None


@stored("Arms")
class Arms:
    """What a move deals harm with, besides what the sheet says."""

    weapon: Weapon | None = None
    terms: tuple[Term, ...] = ()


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
    extra: int = 0  # from +1choice
    ranking: tuple[Pick, ...] = ()
    given: tuple[Pick, ...] = ()  # what the MC or the enemy picked after this side's roll
    used: tuple[int, ...] = ()  # effects
    by_mc: bool = False
    shot: Term | None = None  # harm one way that takes no roll
    stat: str | None = None  # the roller's choice among the move's, or another for this move only
    on_pc: bool = False  # noted only for a move that treats PCs and NPCs differently
    arms: Arms | None = None
    on: int | None = None  # the entry that late help is for
    heals: int = 0  # the ally's harm, with no roll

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
    adjusted: bool = False
    own_weapon: bool = True  # False where the MC gave a rating
    source_size: int = 0
    target_size: int = 0
    net: bool = False  # the amount was given, and no sum was made


@stored("Outcome")
class Outcome:
    """A worked result. Approval holds it, `adjust` edits it, and landing applies it."""

    blows: tuple[Blow, ...]
    parties: dict[str, Status]  # as they stood when the MC was asked


@stored("Title")
class Title:
    """What an entry is called. Always public."""

    who: str
    what: str
    thread: str
    enemy: str | None = None
    ally: str | None = None
    prize: str | None = None
    url: str = ""


@stored("Entry")
class Entry:
    """A move that is not finished. A conflict has two sides, and everything in them is sealed until it lands."""

    number: int
    title: Title
    sides: tuple[Side, ...]
    outcome: Outcome | None = None
    landed: bool = False
    endings: dict[str, str] = field(default_factory=dict)
    rivalled: bool = False  # another fight for the same prize ended while this one was open
    chosen: bool = False  # it is the harm that a target chose in answer to an offer

    @property
    def is_conflict(self) -> bool:
        return len(self.sides) == 2

    def side(self, character: str | None) -> Side | None:
        return next((side for side in self.sides if side.character == character), None)


QuestionKind = Literal[
    "picks", "invite", "given", "say", "enemy", "approval", "ending", "split", "untenable", "session", "call"
]


@stored("Called")
class Called:
    """The move that the MC has called for."""

    move: str
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    prize: str | None = None
    stat: str | None = None
    modifiers: tuple[Term, ...] = ()


@stored("Question")
class Question:
    """Something that the game waits for. It is put to the character's player or, if that is no PC, to the MC."""

    entry: int
    kind: QuestionKind
    character: str | None = None
    options: tuple[Option, ...] = ()
    count: int = 0
    have: tuple[str, ...] = ()
    sealed: bool = False
    id: int = 0
    asked_at: float = 0
    reminded: int = 0
    called: Called | None = None


@stored("Offer")
class Offer:
    """What a finished move leaves open: its target's answer, or its roller's questions. It holds nothing up."""

    entry: int
    title: Title
    kind: Literal["answer", "ask"]
    character: str | None  # who may take it up: their player or, if that is no PC, the MC
    options: tuple[Option, ...]
    left: int = 1
    weapon: str | None = None  # that the move named
    arms: Arms | None = None


@stored("Clock")
class Clock:
    """A countdown. Only the MC knows of it until it is shown."""

    name: str
    filled: int = 0
    segments: int = 6
    shown: bool = False


@stored("GameThread")
class GameThread:
    id: str
    url: str
    seed_hash: str


EVERYONE = ""  # as the owner of pasted moves


@stored("OwnMoves")
class OwnMoves:
    """The moves that were pasted for one character, or for everyone."""

    moves: tuple[Move, ...] = ()
    from_mc: tuple[str, ...] = ()  # the names of those that no player may change

    def get(self, name: str) -> Move | None:
        return next((move for move in self.moves if move.name == name), None)

    def without(self, name: str) -> "OwnMoves":
        moves = tuple(move for move in self.moves if move.name != name)
        return OwnMoves(moves, tuple(each for each in self.from_mc if each != name))


@stored("Settings")
class Settings:
    approval: str = "conflicts"
    remind_hours: int | None = 48
    start_harm: int = 6
    comeback_harm: int = 1
    # Where these are None, the rulebook's files decide.
    stats: tuple[str, ...] | None = None
    harm: bool | None = None
    experience: Literal["highlights", "miss", "none"] | None = None
    improve_at: int | None = None
    own_moves_only: bool = False
    default_npc: Npc | None = None
    replies: str | None = None  # a thread's id
    hx: Literal["auto", "manual"] = "manual"  # a new game sets it, and the first release's games go on by hand


@stored("KnownBetter")
class KnownBetter:
    """A player's answer at a session's end: `other` knows their character better, or with -1 less well."""

    character: str
    other: str | None
    amount: int = 1


@stored("Session")
class Session:
    """The latest session. It is "ending" while the players are asked who knows them better."""

    number: int = 0
    stage: Literal["running", "ending", "over"] = "over"
    entry: int = 0  # that started or ended it
    answers: tuple[KnownBetter, ...] = ()


@stored("Game", frozen=False)
class Game:
    """Only `fold.apply` changes a game, and only a copy that no one else holds."""

    name: str = ""
    settings: Settings = field(default_factory=Settings)
    mcs: tuple[str, ...] = ()
    accounts: dict[str, str] = field(default_factory=dict)
    threads: dict[str, GameThread] = field(default_factory=dict)
    sheets: dict[str, Sheet] = field(default_factory=dict)
    npcs: dict[str, Npc] = field(default_factory=dict)
    effects: dict[int, Effect] = field(default_factory=dict)
    entries: dict[int, Entry] = field(default_factory=dict)
    questions: dict[int, Question] = field(default_factory=dict)
    moves: dict[str, OwnMoves] = field(default_factory=dict)  # by character, or under EVERYONE
    last_entry: int = 0
    last_id: int = 0  # of effects and questions
    last_thread: str = ""
    page: str | None = None  # the secret part of its web page's address
    offers: dict[int, Offer] = field(default_factory=dict)  # by entry
    clocks: dict[str, Clock] = field(default_factory=dict)
    notes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the MC's, by whom they are about
    session: Session = field(default_factory=Session)
    former_names: dict[str, str] = field(default_factory=dict)  # of PCs and their gangs, each with today's

    def copy(self) -> "Game":
        """Every field is a dict of frozen values, or is frozen itself."""
        values: list[Any] = [value.copy() if type(value) is dict else value for value in _all_fields(self)]
        return Game(*values)

    def figure(self, name: str | None) -> Sheet | Npc | None:
        return self.sheets.get(name or "") or self.npcs.get(name or "")

    def characters_of(self, account: str) -> list[Sheet]:
        return [sheet for sheet in self.sheets.values() if sheet.account == account and sheet.in_play]

    def hold(self, character: str) -> list[Effect]:
        return [effect for effect in self.effects.values() if effect.on == "hold" and effect.holder == character]

    def judges(self, entry: Entry | None) -> tuple[str, ...]:
        """The MCs who may rule on an entry: one whose own character is in a conflict is only a player in it."""
        if entry is None or not entry.is_conflict:
            return self.mcs
        players = {self.sheets[side.character].account for side in entry.sides}
        return tuple(mc for mc in self.mcs if mc not in players)

    def addressees(self, question: Question) -> tuple[str, ...]:
        if question.kind != "enemy" and (sheet := self.sheets.get(question.character or "")):
            return (sheet.account,)
        return self.judges(self.entries.get(question.entry))

    def offered_to(self, offer: Offer) -> tuple[str, ...]:
        sheet = self.sheets.get(offer.character or "")
        return (sheet.account,) if sheet else self.mcs

    @property
    def current_thread(self) -> str:
        return self.last_thread if self.last_thread in self.threads else next(iter(self.threads), "")


_all_fields = attrgetter(*(each.name for each in fields(Game)))
