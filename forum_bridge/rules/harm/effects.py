"""Carried effects, such as +1 forward: finding those that apply, and giving, reserving and using them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.moves import BATTLE_MOVES, CARRIED, Grant, Move
from forum_bridge.rules.model.names import same
from forum_bridge.rules.model.state import Effect, EffectKind, Entry, Game, Named, Side
from forum_bridge.rules.turn import Turn

WATCHES = ("fire", "warn")
new = partial(Effect, 0, 0)  # an effect with no id or entry yet: `give` fills those in


def applying(
    game: Game,
    holder: str,
    on: str,
    against: str | None,
    entry: int | None,
    side: Side | None = None,
    stat: str | None = None,
    named: Sequence[Named] = (),
) -> list[Effect]:
    """The holder's effects of kind `on` that apply. One-use effects stack, but repeats of a battle effect don't."""
    found: dict[object, Effect] = {}
    for effect in game.effects.values():
        if (
            effect.on == on
            and effect.aside in (None, entry)
            and same(effect.holder, holder)
            and (effect.against is None or same(effect.against, against))
            and (not effect.moves or (side is not None and is_among(side.move, effect.moves)))
            and (not effect.stats or stat in effect.stats)
            and (not effect.named or any(same(effect.reason, each.reason) for each in named))
            and (not effect.orders or (side is not None and side.orders))
        ):
            counts_once = effect.lasts == "battle" or (effect.named and effect.lasts == "ongoing")
            found.setdefault((effect.reason, effect.amount) if counts_once else effect.id, effect)
    return list(found.values())


def is_among(move: Move, moves: Sequence[str]) -> bool:
    return move.name in moves or (move.battle and BATTLE_MOVES in moves)


def give(turn: Turn, effect: Effect, count: int = 1) -> None:
    """Give `count` copies of an effect made with `new`, in the current entry. A new watch replaces the old one."""
    assert turn.number is not None
    game, holder = turn.game, effect.holder
    if effect.on in WATCHES:
        remove(turn, [old for old in game.effects.values() if old.on in WATCHES and old.holder == holder])
    earlier = [each for each in game.hold(holder) if each.reason == effect.reason and each.entry != turn.number]
    for _ in range(count):
        given = replace(effect, id=turn.new_id(), entry=turn.number)
        turn.publish(e.EffectGiven(given, held=len(earlier) if effect.on == "hold" else 0))


def grant(
    turn: Turn, grants: Iterable[Grant], reason: str, who: str, ally: str | None, enemy: str | None, move: str = ""
) -> None:
    """Give the carried effects among `grants`. Each is labelled `reason`, or `move` if a command must name it."""
    if not (carried := [each for each in grants if each.on in CARRIED]):
        return
    others = [sheet.name for sheet in turn.game.sheets.values() if sheet.in_play and sheet.name != who]
    gang = turn.game.npcs.get(turn.game.sheets[who].gang)
    holders: dict[str, Sequence[str | None]]
    holders = {"self": [who], "ally": [ally], "enemy": [enemy], "gang": [gang.name] if gang else [], "others": others}
    for each in carried:
        # If the move named no enemy, "+1 forward against them" counts only when a later command names it.
        unaimed = each.on == "roll" and each.against == "enemy" and not (enemy or each.moves)
        for holder in filter(None, holders[each.to]):
            source = reason if holder == who or each.lasts == "battle" else f"{who}'s {reason}"
            effect = new(
                holder,
                cast(EffectKind, each.on),
                amount=each.amount,
                reason=(move or reason) if each.named or unaimed else source,
                lasts=each.lasts,
                against=enemy if each.against == "enemy" else None,
                moves=each.moves,
                orders=each.orders,
                by=who,
                stats=each.stats,
                named=each.named or unaimed,
            )
            give(turn, effect)


def remove(turn: Turn, effects: Iterable[Effect], used: bool = False) -> None:
    for effect in effects:
        turn.record(e.EffectRemoved(replace(effect, aside=None), used))


def claimed(entry: Entry) -> set[int]:
    """The ids of the effects that an entry's rolls, picks and blows use."""
    blows = entry.outcome.blows if entry.outcome else ()
    return {used for side in entry.sides for used in side.used} | {used for blow in blows for used in blow.used}


def set_aside(turn: Turn, number: int, wanted: Iterable[int]) -> None:
    """Reserve exactly these one-use effects for an open entry, and free any others that it had reserved.

    #7 used Keeler's +1 forward and waits for the MC, so #8 can't use it. If #7 is rejected, it is free again.
    """
    wanted = set(wanted)
    for effect in list(turn.game.effects.values()):
        if effect.aside == number and effect.id not in wanted:
            turn.record(e.EffectSetAside(effect.id, None))
        elif effect.aside is None and effect.id in wanted and effect.lasts == "once":
            turn.record(e.EffectSetAside(effect.id, number))


def use_up(turn: Turn, ids: Iterable[int]) -> None:
    held = [turn.game.effects[each] for each in sorted(set(ids)) if each in turn.game.effects]
    remove(turn, [effect for effect in held if effect.lasts == "once"], used=True)


def alert_watchers(turn: Turn, ally: str | None, enemy: str | None, but: str | None = None) -> None:
    """Tell the thread who is on overwatch for this ally, at most once for each command. `but` is left out."""
    told = {event.fact.watch.id for event in turn.events if isinstance(event.fact, e.Watched)}
    for effect in turn.game.effects.values():
        watching = effect.on in WATCHES and same(effect.ally, ally) and effect.holder not in (enemy, but)
        if watching and effect.id not in told and turn.game.sheets[effect.holder].status == "active":
            turn.publish(e.Watched(effect, enemy))
