"""Reading a rulebook file, on top of the files before it."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from forum_bridge import lenient_toml
from forum_bridge.rules.model.moves import Move, filled
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.rulebook import checks
from forum_bridge.rules.rulebook.book import DIE, GameRules, Rulebook, RulebookError, without_aliases
from forum_bridge.rules.rulebook.schema import Fault, GameTable, MoveTable, checked, move_name, plain

Keys = dict[str, Any]
_BANDS = ("great", "strong", "weak", "miss", "no_roll")
_ROLLS = ("stat", "stats", "counter", "adds")


def extended(rulebook: Rulebook, text: str, file: str) -> Rulebook:
    """The rulebook with a file's moves added, or put in place of those with the same names. Raises RulebookError."""
    game_keys, written = _sections(text, file)
    with _faults_at(f"{file}: [game]"):
        settings = checked(GameTable, game_keys)
        earlier = {} if settings.pop("moves", None) == "own" else rulebook.written
        moves = without_aliases(earlier, set(map(move_name, written)))
        game = replace(rulebook.game, **_game_fields(rulebook.game, settings))
    tables, warnings = dict(rulebook.tables), list(rulebook.warnings)
    for typed, keys in written.items():
        where = f"{file}: move “{move_name(typed)}”"
        with _faults_at(where):
            table, found = _inherit(keys, tables)
            move = build(move_name(typed), table)
        tables[move.name], moves[move.name] = table, move
        warnings += [f"{where}, {warning}" for warning in found]
    for name in dict.fromkeys(map(move_name, written)):
        where = f"{file}: move “{name}”"
        with _faults_at(where):
            for fault in checks.faults(moves[name], moves, game.stats):
                raise fault
        moves[name], found = checks.without_idle_keys(_only_when_named(moves[name]))
        warnings += [f"{where}, {warning}" for warning in found]
    result = Rulebook(game, written=moves, tables=tables, warnings=tuple(warnings))
    with _faults_at(f"{file}: [game]"):
        _check_game(result, settings)
    return result


def _only_when_named(move: Move) -> Move:
    """Any PC may make a file's move, so its standing effects count only when a command names it."""
    return replace(move, standing=tuple(replace(grant, named=True) for grant in move.standing))


@contextmanager
def _faults_at(where: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise RulebookError(f"{where}, {fault}") from None


def _sections(text: str, file: str) -> tuple[Any, Keys]:
    try:
        content = lenient_toml.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise RulebookError(f"{file}: this is not TOML: {error}") from None
    written = content.pop("moves", {} if "game" in content else None)
    game = content.pop("game", {})
    if content or not isinstance(written, dict):
        stray = f"`{next(iter(content))}` is not known. " if content else ""
        raise RulebookError(f'{file}: {stray}Each move starts with a line like [moves."hold the line"].')
    return game, written


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


_BY_MOVE = ("with_prize", "with_ally", "with_enemy", "wordings", "hints")


def _game_fields(old: GameRules, settings: Keys) -> Keys:
    """Tables keyed by move or option are merged with those of earlier files. Any other key replaces the old value."""
    new = _adapter(GameRules).validate_python(settings)
    by_move = {key: getattr(old, key) | getattr(new, key) for key in (*_BY_MOVE, "option_words")}
    return {key: getattr(new, key) for key in settings} | by_move


def _check_game(rulebook: Rulebook, settings: Keys) -> None:
    """Checks only this file's keys. An earlier file may name a move that this one has removed, which is no fault."""
    game, moves = rulebook.game, rulebook.moves
    if len(set(game.stats)) < len(game.stats):
        raise Fault("stats", "names a stat twice.")
    if "contest" in settings and not ((move := moves.get(settings["contest"])) and move.flow == "conflict"):
        raise Fault("contest", 'must name a move with `flow = "conflict"`.')
    if "hold" in settings and not ((move := moves.get(settings["hold"])) and move.gives_hold):
        raise Fault("hold", "must name a move that gives hold.")
    for key in _BY_MOVE:
        for name in settings.get(key, {}).keys() - moves.keys():
            raise Fault(key, f"there is no move “{name}”.")
    ways = game.ways_back if "ways_back" in settings else ()
    for way in ways:
        if way.stat not in (None, *game.stats) or bool(way.stat) != bool(way.shift):
            raise Fault("ways_back", f"“{way.name}” must have both a `shift` and one of the game's stats, or neither.")
        if way.name == DIE.name or sum(other.name == way.name for other in ways) > 1:
            raise Fault("ways_back", f"there is a choice called “{way.name}” already.")


def build(name: str, table: Keys) -> Move:
    """Build a move, checking each key alone. `checks.faults` checks that the keys agree. Raises Fault."""
    table = {**table, "name": name}
    if isinstance(stats := table.get("stats"), list) and stats:
        table.setdefault("stat", stats[0])
    elif table.keys() & {"counter", "no_roll", "adds"}:
        table.setdefault("stat", "none")
    keys = checked(MoveTable, table)
    if "great" in keys:
        keys["great"] = keys.get("strong", {}) | keys["great"]
    move: Move = _adapter(Move).validate_python(keys)
    return replace(move, gist=filled(move.gist, {}))


def as_table(move: Move) -> Keys:
    """The keys that a file would have for a move. It is the reverse of `build`."""
    table: Keys = _adapter(Move).dump_python(move, mode="json", exclude_defaults=True)
    if move.great:  # 12+ inherits any key of 10+ that it lacks, so it must state an empty value for those
        emptied = {key: type(value)() for key, value in table.get("strong", {}).items() if key != "harm"}
        table["great"] = emptied | table["great"]
    return {key: value for key, value in table.items() if key != "name" and not (key == "stat" and move.stats)}


def _inherit(table: Any, tables: Mapping[str, Keys]) -> tuple[Keys, list[str]]:
    """A move's keys, added to those of the move that its `like` names. Also returns warnings about keys it loses."""
    if not isinstance(table, dict):
        raise Fault("", "must be a table of keys.")
    own = dict(table)
    warnings = ["key `name`: does nothing, because the heading names the move."] if "name" in own else []
    if "like" not in own:
        return own, warnings
    like = move_name(str(own.pop("like")))
    if like not in tables:
        raise Fault("like", f"no move “{like}” comes before this one.")
    extra = own.pop("options", [])
    if not isinstance(extra, list) or not all(isinstance(option, dict) for option in extra):
        raise Fault("options", "must be a list of tables.")
    dropped = ("aliases", *(_ROLLS if own.keys() & set(_ROLLS) else ()))
    base = {key: value for key, value in tables[like].items() if key not in dropped}
    new_list = any("instead_of" not in option for option in extra)
    if (new_list or "flow" in own) and (lists := sorted(base.keys() & {"answers", "questions"} - own.keys())):
        base = _without_lists(base)
        warnings.append(f"key `like`: with its own options or flow, it loses the {listed(lists)} of “{like}”.")
    for label in _BANDS:
        band = own.get(label)
        if isinstance(band, dict) and (lost := base.get(label, {}).keys() - band.keys() - {"text"}):
            keys = listed(f"`{key}`" for key in sorted(lost))
            warnings.append(f"key `{label}`: replaces that whole band of “{like}”, and so loses its {keys}.")
    return {**base, **own, "options": _merged(base.get("options", []), extra, like)}, warnings


def _without_lists(base: Keys) -> Keys:
    """Bands depend on their move's answers or questions, so a move with a new list inherits only their texts."""
    bands = {label: {"text": base[label].get("text", "")} for label in _BANDS if label in base}
    return {key: value for key, value in base.items() if key not in ("options", "answers", "questions")} | bands


def _merged(inherited: list[Keys], extra: list[Keys], like: str) -> list[Keys]:
    """Add each new option to the inherited ones, or put it in place of the one that its `instead_of` names."""
    options = list(inherited)
    for option in map(dict, extra):
        names = [plain(str(old.get("name", ""))) for old in options]
        if (gone := option.pop("instead_of", None)) is None:
            options.append(option)
        elif plain(str(gone)) in names:
            options[names.index(plain(str(gone)))] = option
        else:
            raise Fault("options.instead_of", f"“{like}” has no option “{gone}”.")
    return options
