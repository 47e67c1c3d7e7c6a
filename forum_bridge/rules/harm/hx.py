"""Hx: shifting it, its roll-over, and following harm and healing between PCs through `adjust` and `undo`."""

from collections.abc import Iterable, Sequence

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.names import exact
from forum_bridge.rules.model.state import XP, Blow, Game
from forum_bridge.rules.turn import Turn

_HIGHEST, _LOWEST = 3, -3


def of(game: Game, name: str, other: str) -> int:
    hx = game.sheets[name].hx
    return hx.get(exact(other, hx) or "", 0)


def _moved(start: int, amount: int) -> tuple[int, bool]:
    """Where a shift ends, and whether it rolled over. What is left over is lost: +3 and 2 more make +1."""
    if amount > 0 and start + amount > _HIGHEST:
        return 1, True
    if amount < 0 and start + amount <= _LOWEST:
        return 0, True
    return start + amount, False


def _set(turn: Turn, name: str, other: str, now: int, xp: int, cause: e.HxCause) -> None:
    turn.publish(e.HxShifted(name, other, was=of(turn.game, name, other), now=now, cause=cause, xp=xp))
    have = turn.game.sheets[name].counters.get(XP, 0)
    if change := max(xp, min(0, -have)):
        turn.publish(e.Marked(name, XP, change=change, now=have + change))


def shift(turn: Turn, name: str, other: str, amount: int, cause: e.HxCause) -> None:
    """Move the Hx that `name` has with `other`."""
    now, rolled_over = _moved(of(turn.game, name, other), amount)
    _set(turn, name, other, now, int(rolled_over), cause)


def set_to(turn: Turn, name: str, other: str, value: int, cause: e.HxCause) -> None:
    _set(turn, name, other, max(_LOWEST, min(_HIGHEST, value)), 0, cause)


def is_kept(turn: Turn) -> bool:
    """Another game of the family may have no Hx: no move rolls it, and no sheet has any."""
    return turn.context.rulebook.rolls_hx or any(sheet.hx for sheet in turn.game.sheets.values())


def _follows(turn: Turn, name: str | None, other: str | None) -> bool:
    game = turn.game
    between_pcs = name != other and name in game.sheets and other in game.sheets
    return between_pcs and game.settings.hx == "auto" and is_kept(turn)


def follow_harm(turn: Turn, blows: Iterable[Blow]) -> None:
    for blow in blows:
        if blow.amount and blow.source and _follows(turn, blow.source, blow.target):
            shift(turn, blow.target, blow.source, blow.amount, "harm")


def follow_healing(turn: Turn, healer: str, patient: str, healed: int) -> None:
    """`healed` is what really came back."""
    if healed and _follows(turn, healer, patient):
        shift(turn, healer, patient, healed, "healing")


def _shifts(done: Iterable[e.Fact]) -> dict[tuple[str, str], list[e.HxShifted]]:
    found: dict[tuple[str, str], list[e.HxShifted]] = {}
    for fact in done:
        if isinstance(fact, e.HxShifted):
            found.setdefault((fact.name, fact.other), []).append(fact)
    return found


def _without(game: Game, shifts: Sequence[e.HxShifted]) -> tuple[int, bool]:
    """Where this Hx would stand without these shifts, and whether later ones would have rolled it over instead.

    #7 took +3 to +1, and #9 took that to +2. Without #7, it is #9 that rolls it over.
    """
    have = of(game, shifts[0].name, shifts[0].other)
    own = sum(each.now - each.was for each in shifts)
    later = have - shifts[0].was - own
    if sum(each.xp for each in shifts):
        return _moved(shifts[0].was, later)
    return max(_LOWEST, min(_HIGHEST, have - own)), False


def take_back(turn: Turn, done: Sequence[e.Fact]) -> None:
    """The xp that these shifts marked is a fact of its own, which the caller reverses."""
    for (name, other), shifts in _shifts(done).items():
        now, rolled_over = _without(turn.game, shifts)
        if rolled_over or now != of(turn.game, name, other):
            _set(turn, name, other, now, int(rolled_over), "undo")


def follow_adjustment(turn: Turn, done: Sequence[e.Fact], victim: str, amount: int) -> None:
    """Work a victim's Hx again, for the harm that the MC says the entry did.

    An entry that harmed them and moved no Hx was played with Hx by hand, and stays so.
    """
    posted = [f.blow for f in done if isinstance(f, e.Harmed) and f.cause == "blow" and f.blow and f.name == victim]
    attacker = next((blow.source for blow in posted if blow.source in turn.game.sheets), None)
    if attacker is None:
        return
    suffered = max(0, amount - sum(blow.amount for blow in posted if blow.source != attacker))
    did_nothing = not any(blow.amount for blow in posted if blow.source == attacker)
    if shifts := _shifts(done).get((victim, attacker)):
        start, rolled_later = _without(turn.game, shifts)
        now, rolled_over = _moved(start, suffered)
        xp = int(rolled_over) + int(rolled_later) - sum(each.xp for each in shifts)
        if xp or now != of(turn.game, victim, attacker):
            _set(turn, victim, attacker, now, xp, "adjust")
    elif suffered and did_nothing and _follows(turn, victim, attacker):
        shift(turn, victim, attacker, suffered, "adjust")
