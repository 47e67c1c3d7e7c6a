"""The `Rulebook` class, and making a copy of one with a game's own settings and moves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeVar

from forum_bridge.rules.model.commands import corrected
from forum_bridge.rules.model.moves import Band, Grant, Move, Option
from forum_bridge.rules.model.names import same
from forum_bridge.rules.model.state import XP

# First words of commands, which no move may be named. Don't add any: existing rulebook files must still load.
COMMAND_WORDS = (
    *("add", "adjust", "approve", "archive", "as", "clear", "contest", "end battle", "enemy", "fire overwatch", "give"),
    *("hand", "harm", "heal", "in", "join", "mark", "moves", "npc", "out", "pick", "queue", "redo", "reject", "remove"),
    *("retire", "roll", "say", "set", "sheet", "spend", "start", "status", "unarchive", "undo", "yield"),
)
DIE = Option("die", "then join with someone new", ("death", "dies"))
Experience = Literal["highlights", "miss", "none"]
_OF_HARM = ("inflict", "suffer", "armor", "worn armor", "size", "harm", "heal")
_Part = TypeVar("_Part", Band, Option)


class RulebookError(Exception):
    """A mistake in a rulebook file. The message names the file, the move and the key."""


@dataclass(frozen=True, slots=True)
class WayBack:
    """What the player of an untenable PC can pick in place of death."""

    name: str
    text: str = ""
    aliases: tuple[str, ...] = ()
    stat: str | None = None
    shift: int = 0
    says: str = ""


@dataclass(frozen=True, slots=True)
class GameRules:
    """A file's `[game]` table."""

    stats: tuple[str, ...] = ()
    harm: bool = True
    harm_up: bool = False  # Harm is shown and typed as taken, and not as left
    xp_name: str = XP  # what replies and commands call experience
    experience: Experience = "highlights"
    improve_at: int = 5  # the xp that an improvement costs
    contest: str | None = None  # the move with which a conflict's target answers, unless they name another
    hold: str | None = None  # the move whose hold the MC gives
    ways_back: tuple[WayBack, ...] = ()
    with_prize: dict[str, str] = field(default_factory=dict)  # by move: its heading when it names a prize
    with_ally: dict[str, str] = field(default_factory=dict)
    with_enemy: dict[str, str] = field(default_factory=dict)
    wordings: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by move: other ways to say it
    hints: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by move: everyday verbs that may mean it
    option_words: dict[str, str] = field(default_factory=dict)  # by option: the words of its printed description

    def called(self, counter: str) -> str:
        """What replies call a counter. Only experience can have another name."""
        return self.xp_name if counter == XP else counter

    def worded(self, move: Move) -> Move:
        """The move with the game's word for experience in its effects. Use the result only for display."""
        return move if self.xp_name == XP else corrected(move, XP, self.xp_name)

    def stored(self, counter: str) -> str:
        """The name under which a typed counter is stored. Experience is "xp", whatever the game calls it."""
        return XP if same(counter, self.xp_name) else counter


@dataclass(frozen=True, eq=False)
class Rulebook:
    """Compared and hashed by identity, so it is a cheap key for caches."""

    game: GameRules = field(default_factory=GameRules)
    written: dict[str, Move] = field(default_factory=dict)  # every move, even one whose stat this game lacks
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)  # each move's TOML table, for `like` to copy
    warnings: tuple[str, ...] = ()

    @property
    def stats(self) -> tuple[str, ...]:
        return self.game.stats

    @cached_property
    def moves(self) -> dict[str, Move]:
        """The moves whose stats the game has. In a game with no harm, they deal none."""
        known = {*self.stats, "hx", "none"}
        kept = (move for move in self.written.values() if known.issuperset((move.stat, *move.stats)))
        return {move.name: move if self.game.harm else _harmless(move) for move in kept}

    @cached_property
    def rolls_hx(self) -> bool:
        return any(move.stat == "hx" for move in self.moves.values())

    @cached_property
    def plain_rolls(self) -> dict[str, Move]:
        return {f"roll +{stat}": Move(f"roll +{stat}", stat) for stat in self.stats}

    @cached_property
    def untenable(self) -> tuple[Option, ...]:
        """The options that a player picks from when their character's life becomes untenable."""
        ways = (way for way in self.game.ways_back if way.stat in (None, *self.stats))
        return (DIE, *(Option(way.name, way.text, way.aliases) for way in ways))

    def get(self, name: str | None) -> Move | None:
        return self.moves.get(name or "") or self.plain_rolls.get(name or "")

    def as_shown(self, move: Move) -> Move:
        """A pasted move as this game plays it: without harm if that is off, and with the game's word for experience."""
        return self.game.worded(move if self.game.harm else _harmless(move))

    def overlaid(
        self,
        moves: Iterable[Move] = (),
        *,
        only: bool = False,
        stats: tuple[str, ...] | None = None,
        harm: bool | None = None,
        experience: Experience | None = None,
        improve_at: int | None = None,
        harm_up: bool | None = None,
        xp_name: str | None = None,
    ) -> "Rulebook":
        """This rulebook with more moves, or `only` those, and with the settings that are given.

        The result is cached: the same Move objects and settings give the same Rulebook object.
        """
        given: dict[str, object] = {"stats": stats, "harm": harm, "experience": experience, "improve_at": improve_at}
        given |= {"harm_up": harm_up, "xp_name": xp_name}
        settings = tuple((key, value) for key, value in given.items() if value is not None)
        own = tuple(moves)
        if not (own or only or settings):
            return self
        return _overlaid(self, _MovesById(tuple(map(id, own)), own), only, settings)


@dataclass(frozen=True, slots=True)
class _MovesById:
    """A cache key that compares moves by identity. Hashing 200 by value would cost more than refereeing a post."""

    ids: tuple[int, ...]
    moves: tuple[Move, ...] = field(compare=False)  # kept alive, so that no id is used again


@lru_cache(maxsize=256)
def _overlaid(base: Rulebook, own: _MovesById, only: bool, settings: tuple[tuple[str, Any], ...]) -> Rulebook:
    taken = {word for move in own.moves for word in (move.name, *move.aliases)}
    written = {} if only else without_aliases(base.written, taken)
    written.update((move.name, move) for move in own.moves)
    return replace(base, game=replace(base.game, **dict(settings)), written=written)


def without_aliases(moves: Mapping[str, Move], taken: set[str]) -> dict[str, Move]:
    """The moves without any alias that is `taken`. A new move called "hunt" takes that alias from "hunt prey"."""
    return {
        name: replace(move, aliases=tuple(alias for alias in move.aliases if alias not in taken))
        for name, move in moves.items()
    }


def _harmless(move: Move) -> Move:
    """The move without anything that deals, heals or changes harm."""

    def grants(effects: tuple[Grant, ...]) -> tuple[Grant, ...]:
        return tuple(grant for grant in effects if grant.on not in _OF_HARM)

    def part(old: _Part) -> _Part:
        return replace(old, inflict=0, suffer=0, harm=None, hurt=0, heal=0, effects=grants(old.effects))

    def band(old: Band) -> Band:
        return replace(part(old), watch=None, npc=old.npc and band(old.npc))

    def option(old: Option) -> Option:
        return replace(part(old), otherwise_effects=grants(old.otherwise_effects))

    return replace(move.with_parts(band, option), exchange=False, flow=None, standing=grants(move.standing))
