"""Changing Hx, by command or because one PC harmed or healed another. The ledger marks the xp when Hx rolls over."""

from collections import Counter
from collections.abc import Iterable, Sequence

from forum_bridge.rules.harm import recalculation
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.ledger import hx_after
from forum_bridge.rules.model.names import exact
from forum_bridge.rules.model.state import HIGHEST, LOWEST, Blow, Game
from forum_bridge.rules.turn import Turn


def of(game: Game, name: str, other: str) -> int:
    hx = game.sheets[name].hx
    return hx.get(exact(other, hx) or "", 0)


def shift(turn: Turn, name: str, other: str, amount: int, cause: e.HxCause) -> None:
    """Move the Hx that `name` has with `other`."""
    was = of(turn.game, name, other)
    now, rolled_over = hx_after(was, amount)
    turn.publish(e.HxShifted(name, other, was=was, now=now, cause=cause, xp=int(rolled_over), amount=amount))
    recalculation.apply(turn)


def set_to(turn: Turn, name: str, other: str, value: int, cause: e.HxCause) -> None:
    now = max(LOWEST, min(HIGHEST, value))
    turn.publish(e.HxShifted(name, other, was=of(turn.game, name, other), now=now, cause=cause, outright=True))


def is_kept(turn: Turn) -> bool:
    """Whether this game uses Hx: some move rolls it, or some sheet has it."""
    return turn.context.rulebook.rolls_hx or any(sheet.hx for sheet in turn.game.sheets.values())


def _moves_hx(turn: Turn, name: str | None, other: str | None) -> bool:
    game = turn.game
    between_pcs = name != other and name in game.sheets and other in game.sheets
    return between_pcs and game.settings.hx == "auto" and is_kept(turn)


def follow_harm(turn: Turn, blows: Iterable[Blow]) -> None:
    for blow in blows:
        if blow.amount and blow.source and _moves_hx(turn, blow.source, blow.target):
            shift(turn, blow.target, blow.source, blow.amount, "harm")


def follow_healing(turn: Turn, healer: str, patient: str, healed: int) -> None:
    """`healed` is the Harm actually regained, which is less than the healing if the patient reached their maximum."""
    if healed and _moves_hx(turn, healer, patient):
        shift(turn, healer, patient, healed, "healing")


def follow_adjustment(turn: Turn, done: Sequence[e.Fact], victim: str, total: int) -> None:
    """Recalculate a victim's Hx after the MC adjusts their harm to `total`. The last attacker's share changes first.

    If the entry harmed them and moved no Hx, Hx was manual at the time, so it is not moved now either.
    """
    dealt: Counter[str] = Counter()
    for fact in done:
        if isinstance(fact, e.Harmed) and fact.cause == "blow" and fact.blow and fact.name == victim:
            dealt[fact.blow.source or ""] += fact.blow.amount
    attackers = [source for source in dealt if source in turn.game.sheets]
    left = max(0, total - sum(amount for source, amount in dealt.items() if source not in attackers))
    moved = {fact.other for fact in done if isinstance(fact, e.HxShifted) and fact.name == victim}
    for attacker in attackers:
        share = left if attacker == attackers[-1] else min(left, dealt[attacker])
        left -= share
        if attacker in moved or (share and not dealt[attacker] and _moves_hx(turn, victim, attacker)):
            shift(turn, victim, attacker, share, "adjust")
