"""Counters, such as xp and barter, and pools, which are counters that the whole table shares."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Mark, Pay, SetPool
from forum_bridge.rules.model.moves import HOLD, Grant
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import XP, Game, Sheet
from forum_bridge.rules.turn import Turn

_COMMAND_WORDS = (XP, "experience", "harm", "armor", "armour", "hold", "hx", "forward", "ongoing", "gang", "all")


def stored_name(turn: Turn, typed: str) -> str:
    """The name under which a counter is stored. Experience is always stored as "xp", whatever the game calls it."""
    return turn.context.rulebook.game.stored(typed)


def free_name(turn: Turn, typed: str, what: str, on_sheets: bool = True) -> str:
    """Check that a new name for a condition, a pool or xp is unused, since "mark NAME" must have one meaning."""
    game, rulebook, name = turn.game, turn.context.rulebook, names.key(typed)
    uses = {
        "a word that commands use": (*_COMMAND_WORDS, rulebook.game.xp_name),
        "a stat": rulebook.stats,
        "a condition": game.settings.conditions,
        "a pool": game.pools,
        "a character": game.sheets,
        "a counter on a sheet": [counter for sheet in game.sheets.values() for counter in sheet.counters if on_sheets],
    }
    if use := next((use for use, taken in uses.items() if names.exact(name, taken)), None):
        raise Refusal(f"“{name}” is {use}, so it can't name {what}.")
    return name


def mark(turn: Turn, character: str, counters: Iterable[str]) -> None:
    """Add 1 to a counter for each time that it is listed."""
    for typed, change in Counter(counters).items():
        add(turn, character, typed, change)


def count(sheet: Sheet, counter: str) -> int:
    return sheet.counters.get(names.exact(counter, sheet.counters) or "", 0)


def spendable(game: Game, character: str, counter: str) -> int:
    """How much of a counter the character can spend: from the table's pool of that name, or else their own."""
    if counter == HOLD:
        return len(game.hold(character))
    pool = names.exact(counter, game.pools)
    return game.pools[pool] if pool else count(game.sheets[character], counter)


def name_for_effect(game: Game, character: str, grant: Grant, other: str | None) -> str:
    """The counter that an effect changes. If Rook has been renamed Crow, Crow's is still "strings on Rook"."""
    if grant.against == "enemy":
        for counter in game.sheets[character].counters:
            kind, _, person = counter.partition(" on ")
            if kind == grant.name and renaming.today(game, person) == other:
                return counter
    return grant.counter(other or "them")


def too_few(sheet: Sheet, counter: str, have: int) -> str:
    return f"{sheet.name} has {f'only {have}' if have else 'no'} {counter}."


def add(turn: Turn, character: str, typed: str, change: int) -> None:
    """Change the pool of this name if there is one, and otherwise the character's own counter."""
    if pool := names.exact(typed, turn.game.pools):
        change = max(change, -turn.game.pools[pool])
        turn.publish(e.PoolMarked(pool, change=change, now=turn.game.pools[pool] + change, by=character))
        return
    have = turn.game.sheets[character].counters
    counter = names.exact(typed, have) or stored_name(turn, typed)
    turn.publish(e.Marked(character, counter, change=change, now=have.get(counter, 0) + change))


def highlights(game: Game, character: str) -> list[str]:
    """The character's highlighted stats, leaving out any that are suspended. A suspension's `reason` is its stat."""
    suspended = [each.reason for each in game.effects.values() if each.on == "suspended" and each.holder == character]
    return [stat for stat in game.sheets[character].highlights if stat not in suspended]


def change(turn: Turn, command: Mark) -> None:
    """The command that marks or spends a counter, on a sheet or in a pool."""
    if pool := names.exact(command.counter, turn.game.pools):
        _change_pool(turn, pool, command)
        return
    sheet = cast.owner_of_counters(turn, command.who, command)
    counter = stored_name(turn, command.counter)
    have = count(sheet, counter)
    if have + command.amount < 0:
        line = replace(command, amount=-have) if have else None
        raise Refusal(too_few(sheet, turn.context.rulebook.game.called(counter), have), line, example=True)
    add(turn, sheet.name, counter, command.amount)
    limits.check_sheet(sheet, turn.game.sheets[sheet.name])


def pay(turn: Turn, command: Pay) -> None:
    payer = cast.owner_of_counters(turn, command.who, command)
    payee = cast.pc_other_than(turn.game, payer, command.other)
    if names.exact(command.counter, [*turn.game.pools, *turn.game.settings.conditions]):
        raise Refusal(f"Only a counter on a sheet can be paid, and {command.counter} is not one.")
    if (have := count(payer, stored_name(turn, command.counter))) < command.amount:
        line = replace(command, amount=have) if have else None
        raise Refusal(too_few(payer, command.counter, have), line, example=True)
    turn.publish(r.Paid(payer.name, payee.name, counter=command.counter, amount=command.amount))
    add(turn, payer.name, command.counter, -command.amount)
    add(turn, payee.name, command.counter, command.amount)
    limits.check_sheet(payee, turn.game.sheets[payee.name])


def _change_pool(turn: Turn, pool: str, command: Mark) -> None:
    """Mark or spend from a pool. The reply names the character, or else the MC or a player of several characters."""
    by = turn.context.author.name
    if command.who or not (turn.by_mc or len(turn.game.characters_of(turn.author)) > 1):
        by = cast.speaker(turn, command.who, command, mc_may=True).name
    have = turn.game.pools[pool]
    if have + command.amount < 0:
        raise Refusal(f"The {pool} pool has only {have}." if have else f"The {pool} pool is empty.")
    add(turn, by, pool, command.amount)


def set_pool(turn: Turn, command: SetPool) -> None:
    pools = turn.game.pools
    name = names.exact(command.name, pools)
    if name is None and command.count is None:
        raise Refusal(f"{turn.game.name} has no pool called “{command.name}”.")
    if name is None:
        name = free_name(turn, command.name, "a pool")
        limits.check_shared("pools", len(pools) + 1)
    turn.publish(e.PoolSet(name, command.count, was=pools.get(name)))
