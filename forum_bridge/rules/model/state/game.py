"""The whole game's state, and its parts that belong to no character or move: threads, settings, clocks and sessions."""

from dataclasses import field, fields
from operator import attrgetter
from typing import Any, Literal

from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.state.characters import (
    Condition,
    Effect,
    Npc,
    Sheet,
)
from forum_bridge.rules.model.state.entries import Entry
from forum_bridge.rules.model.state.questions import Offer, PutToMc, Question
from forum_bridge.rules.model.stored import stored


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


EVERYONE = ""  # the key in `Game.moves` for moves that every character has


@stored("OwnMoves")
class OwnMoves:
    """The moves that were pasted for one character, or for everyone."""

    moves: tuple[Move, ...] = ()
    from_mc: tuple[str, ...] = ()  # the names of the moves that the MC pasted, which no player may change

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
    harm_up: bool | None = None
    xp_name: str | None = None
    own_moves_only: bool = False
    default_npc: Npc | None = None
    replies: str | None = None  # the id of the thread that gets the referee's replies, if the MC has chosen one
    hx: Literal["auto", "manual"] = "manual"  # new games set "auto". Older games keep this default
    conditions: dict[str, Condition] = field(default_factory=dict)


@stored("KnownBetter")
class KnownBetter:
    """A player's answer at a session's end: `other` knows `character` better now, or less well if `amount` is -1."""

    character: str
    other: str | None
    amount: int = 1


@stored("Session")
class Session:
    """The latest session. It is "ending" while the players are asked who knows them better."""

    number: int = 0
    stage: Literal["running", "ending", "over"] = "over"
    entry: int = 0  # the entry that started or ended the session
    answers: tuple[KnownBetter, ...] = ()


@stored("SecretNameTaken")
class SecretNameTaken:
    """A player has given their character an NPC's secret name, so that NPC is renamed to `npc`.

    In the MC's secret entries and changes up to `last_entry` and `last_change`, `name` still means the NPC.
    """

    name: str
    npc: str
    last_entry: int = 0
    last_change: int = 0


@stored("Game", frozen=False)
class Game:
    """Only `fold.apply` modifies a game, and it is always given a copy, so a game is safe to share."""

    name: str = ""
    settings: Settings = field(default_factory=Settings)
    mcs: tuple[str, ...] = ()
    accounts: dict[str, str] = field(default_factory=dict)  # each account's id, mapped to its name
    threads: dict[str, GameThread] = field(default_factory=dict)
    sheets: dict[str, Sheet] = field(default_factory=dict)
    npcs: dict[str, Npc] = field(default_factory=dict)
    effects: dict[int, Effect] = field(default_factory=dict)
    entries: dict[int, Entry] = field(default_factory=dict)
    questions: dict[int, Question] = field(default_factory=dict)
    moves: dict[str, OwnMoves] = field(default_factory=dict)  # by character, or under EVERYONE
    last_entry: int = 0
    last_id: int = 0  # the last id given out. Effects and questions share one sequence
    last_thread: str = ""
    page: str | None = None  # the secret part of its web page's address
    offers: dict[int, Offer] = field(default_factory=dict)  # by entry
    clocks: dict[str, Clock] = field(default_factory=dict)
    notes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the MC's notes, by whom they are about
    session: Session = field(default_factory=Session)
    former_names: dict[str, str] = field(default_factory=dict)  # a renamed PC's old name, to the current one
    secret_names: dict[str, str] = field(default_factory=dict)  # like {"Rolf the Traitor": "Rolf"}: see unmet.py
    last_nudged: dict[str, float] = field(default_factory=dict)  # when each account was last nudged
    skipped: tuple[tuple[int, int], ...] = ()  # the (first, last) entry numbers that each restored backup skipped
    pools: dict[str, int] = field(default_factory=dict)  # the counters that the table shares
    last_change: int = 0
    last_joined: tuple[int, ...] = ()  # the latest conflicts that a third side joined, for finding a PC's last roll
    last_named: tuple[str, ...] = ()  # names that the thread has seen and no NPC has, so each is called new only once
    put_to_mc: tuple[PutToMc, ...] = field(default=(), metadata={"alias": "last_asked"})
    taken_names: tuple[SecretNameTaken, ...] = ()

    def copy(self) -> "Game":
        """A shallow copy is enough: every field is frozen, or is a dict of frozen values."""
        values: list[Any] = [value.copy() if type(value) is dict else value for value in _all_fields(self)]
        return Game(*values)

    def figure(self, name: str | None) -> Sheet | Npc | None:
        """The PC or NPC with exactly this name."""
        return self.sheets.get(name or "") or self.npcs.get(name or "")

    def characters_of(self, account: str) -> list[Sheet]:
        return [sheet for sheet in self.sheets.values() if sheet.account == account and sheet.in_play]

    def hold(self, character: str) -> list[Effect]:
        return [effect for effect in self.effects.values() if effect.on == "hold" and effect.holder == character]

    def judges(self, entry: Entry | None) -> tuple[str, ...]:
        """The MCs who may rule on an entry. An MC whose own character is in a conflict is only a player in it."""
        if entry is None or not entry.is_conflict:
            return self.mcs
        # A side of an undone conflict has no sheet if their join was undone too.
        players = {sheet.account for side in entry.sides if (sheet := self.sheets.get(side.character))}
        return tuple(mc for mc in self.mcs if mc not in players)

    def addressees(self, asked: Question | Offer) -> tuple[str, ...]:
        """The accounts that a question or an offer is for: its character's player, or else the MCs."""
        if asked.kind != "enemy" and (sheet := self.sheets.get(asked.character or "")):
            return (sheet.account,)
        return self.judges(self.entries.get(asked.entry))

    @property
    def current_thread(self) -> str:
        return self.last_thread if self.last_thread in self.threads else next(iter(self.threads), "")


_all_fields = attrgetter(*(each.name for each in fields(Game)))
