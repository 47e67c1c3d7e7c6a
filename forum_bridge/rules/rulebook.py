"""The moves of a game, read from TOML text and checked."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from difflib import get_close_matches
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from forum_bridge import lenient_toml
from forum_bridge.rules.model.moves import STATS, Move
from forum_bridge.rules.model.names import listed

SEIZE = "seize by force"
KEEP_AN_EYE_OUT = "keep an eye out"
PLAIN_ROLLS = {f"roll +{stat}": Move(f"roll +{stat}", stat) for stat in STATS}  # type: ignore[arg-type]

# The first words of commands, and the words that start a clause. A move or an option so named could never be typed.
COMMAND_WORDS = (
    *("add", "adjust", "approve", "archive", "as", "clear", "contest", "end battle", "enemy", "fire overwatch", "give"),
    *("hand", "harm", "heal", "in", "join", "mark", "moves", "npc", "out", "pick", "queue", "redo", "reject", "remove"),
    *("retire", "roll", "say", "set", "sheet", "spend", "start", "status", "unarchive", "undo", "yield"),
)
_CLAUSE_WORDS = {"and", "vs", "against", "versus", "for", "with", "as", "then", "pick"}
_NAME = re.compile(r"[+-]?[^\W_][\w'-]*( [\w'-]+)*")
_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_RANGES = {"picks": 20, "mc_picks": 20, "enemy_picks": 20, "hold": 10}


class RulebookError(Exception):
    """Names the file, the move and the key at fault."""


class _Fault(Exception):
    def __init__(self, where: str, cause: str) -> None:
        super().__init__(f"key `{where}`: {cause}" if where else cause)


@dataclass(frozen=True, eq=False)
class Rulebook:
    moves: dict[str, Move] = field(default_factory=dict)
    tables: dict[str, dict[str, Any]] = field(default_factory=dict)  # as written, for `like`
    stats: tuple[str, ...] = STATS

    def get(self, name: str) -> Move | None:
        return self.moves.get(name) or PLAIN_ROLLS.get(name)

    def extended(self, text: str, file: str) -> "Rulebook":
        """This rulebook with a file's moves added, or put in place of those with the same names."""
        try:
            content = lenient_toml.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise RulebookError(f"{file}: this is not TOML: {error}") from None
        written = content.pop("moves", None)
        if content or not isinstance(written, dict):
            stray = f"`{next(iter(content))}` is not known. " if content else ""
            raise RulebookError(f'{file}: {stray}Each move starts with a line like [moves."hold the line"].')
        moves, tables, name = dict(self.moves), dict(self.tables), ""
        try:
            for typed, table in written.items():
                name = _plain(typed)
                tables[name] = _inherit(table, tables)
                moves[name] = _build(Move, {**tables[name], "name": name}, "")
            for name in map(_plain, written):
                for fault in _faults(moves[name], moves):
                    raise fault
        except _Fault as fault:
            raise RulebookError(f"{file}: move “{name}”, {fault}") from None
        return Rulebook(moves, tables, self.stats)


def _plain(name: str) -> str:
    return " ".join(name.replace("’", "'").lower().split())


def _inherit(table: Any, tables: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """Work out `like`: the other move's keys, with its options replaced where `instead_of` says."""
    if not isinstance(table, dict):
        raise _Fault("", "must be a table of keys.")
    if "like" not in table:
        return table
    own = dict(table)
    like = _plain(str(own.pop("like")))
    if like not in tables:
        raise _Fault("like", f"no move “{like}” stands before this one.")
    base = {name: value for name, value in tables[like].items() if name != "aliases"}
    options = list(base.get("options", []))
    extra = own.pop("options", [])
    if not isinstance(extra, list) or not all(isinstance(option, dict) for option in extra):
        raise _Fault("options", "must be a list of tables.")
    for option in map(dict, extra):
        names = [_plain(old.get("name", "")) for old in options]
        if (gone := option.pop("instead_of", None)) is None:
            options.append(option)
        elif _plain(str(gone)) in names:
            options[names.index(_plain(str(gone)))] = option
        else:
            raise _Fault("options.instead_of", f"“{like}” has no option “{gone}”.")
    return {**base, **own, "options": options}


def _build(kind: Any, value: Any, where: str) -> Any:
    """Check a TOML value against the type of a field in `moves`, and convert it."""
    if NoneType in get_args(kind):
        kind = get_args(kind)[0]
    if is_dataclass(kind):
        return _build_table(kind, value, where)
    if get_origin(kind) is tuple:
        if not isinstance(value, list):
            raise _Fault(where, "must be a list, in square brackets.")
        return tuple(_build(get_args(kind)[0], item, f"{where}[{i}]") for i, item in enumerate(value, 1))
    if get_origin(kind) is Literal:
        if not isinstance(value, str) or _plain(value) not in get_args(kind):
            raise _Fault(where, f"must be {listed(get_args(kind), 'or')}, not {value!r}.")
        return _plain(value)
    if type(value) is not kind:
        wanted = {int: "a whole number", bool: "true or false", str: "text in quotes"}[kind]
        raise _Fault(where, f"must be {wanted}, not {value!r}.")
    last = where.rpartition(".")[2].partition("[")[0]
    if kind is int:
        low, high = (0, _RANGES[last]) if last in _RANGES else (-10, 10)
        if not low <= value <= high:
            raise _Fault(where, f"must be from {low} to {high}, not {value}.")
    if last in ("name", "aliases", "takes", "moves"):
        if not _NAME.fullmatch(_plain(value)) or len(value) > 60:
            raise _Fault(where, f"“{value}” must be at most 60 letters, digits and spaces.")
        return _plain(value)
    if kind is str and (stray := set(_PLACEHOLDER.findall(value)) - {"who", "enemy", "ally"}):
        raise _Fault(where, f"{{{min(stray)}}} is not one of {{who}}, {{enemy}} and {{ally}}.")
    return value


def _build_table(kind: Any, value: Any, where: str) -> Any:
    if not isinstance(value, dict):
        raise _Fault(where, "must be a table of keys.")
    known = {part.name: part for part in fields(kind)}
    prefix = f"{where}." if where else ""
    for name in value.keys() - known.keys():
        guess = get_close_matches(name.lower(), known, 1)
        raise _Fault(prefix + name, f"is not known. {f'Did you mean `{guess[0]}`?' if guess else 'See the manual.'}")
    for name, part in known.items():
        if name not in value and part.default is MISSING:
            raise _Fault(prefix + name, "is missing.")
    return kind(**{name: _build(known[name].type, item, prefix + name) for name, item in value.items()})


def _faults(move: Move, moves: Mapping[str, Move]) -> Iterator[_Fault]:
    """What is wrong with a move whose keys each have the right type."""
    taken = {word: other.name for other in moves.values() if other is not move for word in (other.name, *other.aliases)}
    for word in (move.name, *move.aliases):
        where = "" if word == move.name else "aliases"
        if word in taken:
            yield _Fault(where, f"“{word}” already names the move “{taken[word]}”.")
        if word in COMMAND_WORDS or word.startswith(("as ", "in ", "pick ", "say ", "roll +")) or not word[0].isalpha():
            yield _Fault(where, f"“{word}” would be read as a command.")
    names = [option.name for option in move.options]
    for name in names:
        if names.count(name) > 1 or name.isdigit() or _CLAUSE_WORDS & set(name.split()):
            yield _Fault(
                "options.name", f"“{name}” must be unique, no number, and free of {listed(sorted(_CLAUSE_WORDS))}."
            )
    if move.flow and not move.exchange:
        yield _Fault("flow", "needs `exchange = true`.")
    if move.stat == "hx" and move.ally != "needed":
        yield _Fault("stat", 'rolling hx needs `ally = "needed"`.')
    grants = [grant for option in move.options for grant in (*option.effects, *option.otherwise_effects)]
    for label, band in move.bands.items():
        grants += band.effects
        if max(band.picks + band.mc_picks, band.enemy_picks) > len(names):
            yield _Fault(f"{label}.picks", f"is more than the move's {len(names)} options.")
        if band.hold and not names:
            yield _Fault(f"{label}.hold", "needs options to spend it on.")
        if move.gives_hold and (band.picks or band.mc_picks or band.enemy_picks):
            yield _Fault(f"{label}.picks", "a move's options are either picked or bought with hold, not both.")
        if band.mc_picks and band.enemy_picks:
            yield _Fault(f"{label}.mc_picks", "a band has this or `enemy_picks`, not both.")
        if (band.mc_picks or band.enemy_picks) and any(option.needs_ally for option in move.options):
            yield _Fault(f"{label}.mc_picks", "only the roller can pick an option that is for an ally.")
        if move.flow and (band.mc_picks or band.say or band.watch or band.hold):
            yield _Fault(label, "a move with a `flow` has no mc_picks, say, watch or hold.")
        for name in set(band.takes) - set(names):
            yield _Fault(f"{label}.takes", f"the move has no option “{name}”.")
        if move.ally != "needed" and (band.watch or any(grant.to == "ally" for grant in band.effects)):
            yield _Fault(label, 'a watch, or an effect for the ally, needs `ally = "needed"`.')
    for name in {name for grant in grants for name in grant.moves} - moves.keys():
        yield _Fault("effects.moves", f"there is no move “{name}”.")
