"""Checks that a move's keys agree. An unplayable move is a fault, and a key that does nothing gets a warning."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from forum_bridge.rules.model.moves import (
    AT_ONCE,
    BATTLE_MOVES,
    CARRIED,
    HOLD,
    STANDING,
    Band,
    Grant,
    Move,
    Option,
    kinds_for,
)
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.rulebook.book import COMMAND_WORDS
from forum_bridge.rules.rulebook.schema import Fault

_Part = TypeVar("_Part", Move, Band, Option)
_NO_EXCHANGE = "the move has no `exchange`. To harm the roller, use `hurt`"
_NO_BLOW = "the move deals no harm for it to add to"


def faults(move: Move, moves: Mapping[str, Move], stats: tuple[str, ...]) -> Iterator[Fault]:
    """Everything that makes the move unplayable. `moves` has all the moves of its rulebook."""
    yield from _name_faults(move, moves)
    yield from _roll_faults(move, stats)
    for key, options in (("options", move.options), ("questions", move.questions), ("answers", move.answers)):
        names = [option.name for option in options]
        for name in names:
            if names.count(name) > 1 or name.isdigit():
                yield Fault(f"{key}.name", f"“{name}” must be unique, and not a number.")
    if move.flow and not move.exchange:
        yield Fault("flow", "needs `exchange = true`.")
    if move.questions and (move.options or move.gives_hold):
        yield Fault("questions", "a move has these, or options and hold, not both.")
    for needed in {answer.needs for answer in move.answers} - {None, *(option.name for option in move.options)}:
        yield Fault("answers.needs", f"the move has no option “{needed}”.")
    for label, band in move.bands.items():
        yield from _band_faults(move, label, band)
        if band.npc:
            yield from _band_faults(move, f"{label}.npc", band.npc)
    for grant in move.grants:
        yield from _effect_faults(grant, "effects", (*CARRIED, *AT_ONCE), moves, stats)
        if grant.against in ("pc", "npc") or grant.instead_of or grant.on_hit:
            yield Fault("effects", "only a standing effect has `instead_of` or `on_hit`, or is against pc or npc.")
        if grant.on not in kinds_for(grant.to):
            yield Fault("effects.to", f"{grant.to} can get only {listed(kinds_for(grant.to), 'or')}.")
        if grant.on == "condition" and not grant.name:
            yield Fault("effects.name", "is missing.")
    for grant in move.standing:
        yield from _effect_faults(grant, "standing", STANDING, moves, stats)
        is_owners = grant.to in ("self", "gang") and grant.on in kinds_for(grant.to)
        if not is_owners or grant.against == "enemy" or grant.orders:
            yield Fault("standing", "is for its owner or their gang's blows, not against the enemy, and not on orders.")
        if grant.on in AT_ONCE and grant.name == HOLD:
            yield Fault("standing.name", "can't be hold.")
        if grant.on_hit and grant.on not in ("picks", "result"):
            yield Fault("standing.on_hit", "is only for picks and result.")


def _effect_faults(
    grant: Grant, where: str, kinds: tuple[str, ...], moves: Mapping[str, Move], stats: tuple[str, ...]
) -> Iterator[Fault]:
    if grant.on not in kinds:
        yield Fault(f"{where}.on", f"must be {listed(kinds, 'or')}, not {grant.on!r}.")
    for name in set(grant.moves) - moves.keys() - {BATTLE_MOVES}:
        yield Fault(f"{where}.moves", f"there is no move “{name}”.")
    for stat in {*grant.stats, *([grant.name] if grant.on in ("swap", "stat", "shift") else [])} - {*stats, "hx"}:
        yield Fault(where, f"the game has no stat “{stat}”.")


def _name_faults(move: Move, moves: Mapping[str, Move]) -> Iterator[Fault]:
    others = (other for other in moves.values() if other.name != move.name)
    taken = {word: other.name for other in others for word in (other.name, *other.aliases)}
    for word in (move.name, *move.aliases):
        where = "" if word == move.name else "aliases"
        if word in taken:
            yield Fault(where, f"“{word}” already names the move “{taken[word]}”.")
        if word in COMMAND_WORDS or word.startswith(("pick ", "say ", "roll +")) or not word[0].isalpha():
            yield Fault(where, f"“{word}” would be read as a command.")


def _roll_faults(move: Move, stats: tuple[str, ...]) -> Iterator[Fault]:
    for stat in set(move.stats) - set(stats):
        yield Fault("stats", f"each must be {listed(stats, 'or')}, not {stat!r}.")
    if move.stat not in (*stats, "hx", "none"):
        yield Fault("stat", f"must be {listed((*stats, 'hx', 'none'), 'or')}, not {move.stat!r}.")
    if move.stats and move.stat not in move.stats:
        yield Fault("stats", "a move has this or `stat`, not both.")
    if move.counter and move.stat != "none":
        yield Fault("counter", "a move rolls this or a stat, not both.")
    if move.adds and (move.stat != "none" or bool(move.counter) != (move.adds == "spent")):
        yield Fault("adds", 'a move has this or a stat, and "spent" alone needs a `counter`.')
    if move.stat == "hx" and move.ally != "needed":
        yield Fault("stat", 'rolling hx needs `ally = "needed"`.')
    rolled = move.great or {move.strong, move.weak, move.miss} != {Band()}
    if move.no_roll and (rolled or move.stat != "none" or move.counter or move.adds or move.flow):
        yield Fault("no_roll", "a move with this has no stat, counter, flow or other band.")


def _band_faults(move: Move, label: str, band: Band) -> Iterator[Fault]:
    names = [option.name for option in move.options]
    if max(band.picks + band.mc_picks, band.enemy_picks) > len(names):
        yield Fault(f"{label}.picks", f"is more than the move's {len(names)} options.")
    if move.gives_hold and (band.picks or band.mc_picks or band.enemy_picks):
        yield Fault(f"{label}.picks", "a move's options are either picked or bought with hold, not both.")
    if band.mc_picks and band.enemy_picks:
        yield Fault(f"{label}.mc_picks", "a band has this or `enemy_picks`, not both.")
    if (band.mc_picks or band.enemy_picks) and any(option.needs_ally for option in move.options):
        yield Fault(f"{label}.mc_picks", "only the roller can pick an option that is for an ally.")
    if move.flow and any((band.mc_picks, band.say, band.watch, band.hold, band.asks, band.offer, band.npc)):
        yield Fault(label, "a move with a `flow` has no mc_picks, say, watch, hold, asks, offer or npc.")
    if sum(map(bool, (band.say, band.asks, band.offer))) > 1:
        yield Fault(label, "a band has at most one of say, asks and offer.")
    if band.asks and not move.questions:
        yield Fault(f"{label}.asks", "needs the move to have `questions`.")
    for name in set(band.takes) - set(names):
        yield Fault(f"{label}.takes", f"the move has no option “{name}”.")
    for name in set(band.offer) - {answer.name for answer in move.answers}:
        yield Fault(f"{label}.offer", f"the move has no answer “{name}”.")
    if move.ally != "needed" and (band.watch or any(grant.needs_ally for grant in band.effects)):
        yield Fault(label, 'a watch, or an effect for the ally, needs `ally = "needed"`.')


def without_idle_keys(move: Move) -> tuple[Move, list[str]]:
    """The move without its ineffective keys, so that `help` doesn't describe them, and a warning for each."""
    warnings: list[str] = []

    def cleared(part: _Part, where: str, idle: Mapping[str, str]) -> _Part:
        """`idle` maps each key that would do nothing in this part to the reason why."""
        defaults: dict[str, Any] = {key: part.__dataclass_fields__[key].default for key in idle}
        found = {key: default for key, default in defaults.items() if getattr(part, key) != default}
        warnings.extend(f"key `{where}{key}`: does nothing, because {idle[key]}." for key in found)
        return replace(part, **found)

    def band(old: Band, where: str) -> Band:
        new = cleared(old, where, _idle_in_band(move, old))
        return replace(new, npc=band(old.npc, f"{where}npc.")) if old.npc else new

    parts: dict[str, Any] = {label: band(old, f"{label}.") for label, old in move.bands.items()}
    parts["options"] = tuple(
        cleared(option, f"options[{number}].", _idle_in_option(move, option))
        for number, option in enumerate(move.options, 1)
    )
    if any(grant.on == "stat" for grant in move.standing):
        warnings.append("key `standing`: raises no stat, because a move in a file belongs to no one character.")
        parts["standing"] = tuple(grant for grant in move.standing if grant.on != "stat")
    return cleared(replace(move, **parts), "", _idle_in_move(move)), warnings


def _idle_in_move(move: Move) -> dict[str, str]:
    idle, bands = {}, move.every_band
    if not move.gives_hold:
        idle["on_spend"] = "no band gives hold"
    if move.ally == "none" and not any(option.needs_ally for option in move.options):
        idle["hostile"] = "the move has no `ally`"
    if not any(band.asks for band in bands):
        idle["questions"] = "no band has `asks`"
    if not any(band.offer for band in bands):
        idle["answers"] = "no band has an `offer`"
    return idle


def _idle_in_band(move: Move, band: Band) -> dict[str, str]:
    idle = {} if band.hurt else {"ap": "it is only for `hurt`"}
    if not move.exchange:
        idle["suffer"] = _NO_EXCHANGE
        shoots = (band.takes or not move.gives_hold) and any(option.harm is not None for option in move.options)
        if not (shoots or band.harm is not None or band.watch):
            idle["inflict"] = _NO_BLOW
    return idle


def _idle_in_option(move: Move, option: Option) -> dict[str, str]:
    bands = move.every_band
    idle = {} if option.hurt else {"ap": "it is only for `hurt`"}
    taken = any(option.name in band.takes for band in bands)
    if move.gives_hold:
        keys = ("otherwise", "otherwise_effects", *(() if taken else ("inflict", "suffer", "claims", "objective")))
        return idle | dict.fromkeys(keys, "hold buys this option. For a later blow, use `effects`")
    # On a battle move, a +1choice can give the roller a pick that the band does not.
    if not (taken or any(band.picks or band.mc_picks or (move.battle and band.choice) for band in bands)):
        idle |= dict.fromkeys(("harm", "effects", "hurt", "heal", "mark"), "no band gives the roller this option")
    if not move.exchange:
        idle["suffer"] = _NO_EXCHANGE
        shoots = any(band.harm is not None or band.watch for band in bands)
        if not (shoots or any(each.harm is not None for each in move.options)):
            idle["inflict"] = _NO_BLOW
    if not move.flow:
        idle |= dict.fromkeys(("claims", "objective"), "the move has no `flow`")
    elif not option.objective:
        idle["claims"] = "it needs `objective = true`"
    return idle
