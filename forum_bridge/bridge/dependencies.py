"""What is passed to every part of the bridge: the store, the forum, the settings, rulebooks, a clock and dice."""

import hashlib
import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from forum_bridge.built_in import built_in
from forum_bridge.forums import Forum
from forum_bridge.rules import dice
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.rulebook import Rulebook, own
from forum_bridge.rules.rulebook.loading import extended
from forum_bridge.store import Store

MovesFile = tuple[str, str]  # its name and its text


def _extended(rulebook: Rulebook, sources: Iterable[MovesFile]) -> Rulebook:
    for name, text in sources:
        rulebook = extended(rulebook, text, name)
    return rulebook


class Rulebooks:
    def __init__(
        self, for_all: Iterable[MovesFile] = (), by_game: Mapping[str, Iterable[MovesFile]] | None = None
    ) -> None:
        """Raises RulebookError."""
        self.common = _extended(built_in(), for_all)
        self._own = {names.key(game): _extended(self.common, sources) for game, sources in (by_game or {}).items()}

    @property
    def warnings(self) -> list[str]:
        """Warnings about anything in the moves files that won't work as its author probably expects."""
        return list(dict.fromkeys(each for book in (self.common, *self._own.values()) for each in book.warnings))

    def of(self, game: Game) -> Rulebook:
        """A game's rulebook: the moves files, plus the stats and moves that were added in that game."""
        return own.of_game(self._own.get(names.key(game.name), self.common), game)


@dataclass(frozen=True)
class AlertAddress:
    game: str  # the game's name or number
    url: str = field(repr=False)  # an Apprise URL, which often holds a password
    for_mc: bool = False

    @property
    def id(self) -> str:
        """Identifies the address in the database, without storing its URL."""
        return f"{'mc' if self.for_mc else 'table'}-{hashlib.sha256(self.url.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Config:
    tag: str = "move"
    poll_seconds: float = 60
    forums: tuple[str, ...] = ()
    moderators: tuple[str, ...] = ()
    public_url: str | None = None
    archives: Path | None = None  # the folder for archives, or None to keep no files
    longest_reply: int | None = None  # in characters; None for the forum's usual limit
    calls_at_once: int = 4
    alerts: tuple[AlertAddress, ...] = ()


@dataclass
class Skew:
    ahead: float = 0  # the forum's clock less the machine's, in seconds, as the last poll found it


@dataclass(frozen=True)
class Dependencies:
    store: Store
    forum: Forum
    config: Config = Config()
    rulebooks: Rulebooks = field(default_factory=Rulebooks)
    clock: Callable[[], float] = time.time
    # Returns 32 random bytes. A scene replaces it with a function of the label, so that every run is the same.
    entropy: Callable[[str], bytes] = lambda label: secrets.token_bytes(32)
    die: Callable[[bytes, int, int, int], int] = dice.die
    skew: Skew = field(default_factory=Skew)

    @property
    def hosted(self) -> bool:
        """Whether games are played on the service's own pages, where each game has its own accounts."""
        return not self.forum.dialect.tags

    def whole_url(self, url: str) -> str:
        """The absolute form of a URL. A hosted thread's is stored as a path, and gets PUBLIC_URL in front."""
        return (self.config.public_url or "") + url if url.startswith("/") else url

    def forum_time(self, moment: float | None = None) -> float:
        """Converts a time from `clock`, by default now, to the forum's. Compare a post's time only with this."""
        return (self.clock() if moment is None else moment) + self.skew.ahead
