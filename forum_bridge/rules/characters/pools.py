"""Pools: counters that the whole table shares."""

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, counters
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Mark, SetPool
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Turn


def set_pool(turn: Turn, command: SetPool) -> None:
    pools = turn.game.pools
    name = names.exact(command.name, pools)
    if name is None and command.count is None:
        raise Refusal(f"{turn.game.name} has no pool called “{command.name}”.")
    if name is None:
        name = counters.free_name(turn, command.name, "a pool")
        limits.check_shared("pools", len(pools) + 1)
    turn.publish(e.PoolSet(name, command.count, was=pools.get(name)))


def mark(turn: Turn, pool: str, command: Mark) -> None:
    """Add to a pool or spend from it. The MC and anyone who has a character may do so, without typing "as"."""
    by = None
    if command.who or not (turn.by_mc or turn.game.characters_of(turn.author)[1:]):
        by = cast.speaker(turn, command.who, command, mc_may=True).name
    have = turn.game.pools[pool]
    if have + command.amount < 0:
        raise Refusal(f"The {pool} pool has only {have}." if have else f"The {pool} pool is empty.")
    turn.publish(
        e.PoolMarked(pool, change=command.amount, now=have + command.amount, by=by or turn.context.author.name)
    )
