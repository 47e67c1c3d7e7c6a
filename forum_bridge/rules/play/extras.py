"""What a command adds to a move: the moves and effects that it names in brackets, and the counters that it spends."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from forum_bridge.rules.characters import counters, own_moves
from forum_bridge.rules.harm import standing
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act
from forum_bridge.rules.model.moves import Grant, Move, Unapplied
from forum_bridge.rules.model.refusal import LARGEST_NUMBER, Refusal
from forum_bridge.rules.model.state import Game, Named, Sheet, Side, Term
from forum_bridge.rules.play import history
from forum_bridge.rules.rulebook.schema import move_name
from forum_bridge.rules.turn import Turn

_LAST_BLOW_WITHIN = 100  # how many entries back "roll+harm suffered" looks for a blow


def checked(turn: Turn, sheet: Sheet, side: Side, command: Act) -> Side:
    """The side, with what the command names and spends. This can raise Refusal, so call it before rolling."""
    move = side.move
    spent = _spent(move, command)
    adds = None
    if move.adds == "spent" and spent:
        adds = Term(f"{spent.reason} spent", spent.amount)
    elif move.adds == "harm suffered":
        adds = Term(move.adds, min(_last_blow(turn, sheet.name), move.most or LARGEST_NUMBER))
    if spent or adds or command.named:
        side = replace(side, named=named(turn, [sheet.name], command.named)[sheet.name], spent=spent, adds=adds)
    return side


def named(turn: Turn, characters: Sequence[str], typed: Sequence[str]) -> dict[str, tuple[Named, ...]]:
    """Look up the names that a command has in brackets. Each must be a move or an effect of one of the characters."""
    found: dict[str, tuple[Named, ...]] = dict.fromkeys(characters, ())
    for name in dict.fromkeys(typed):
        meant = {who: each for who in characters if (each := _move_or_effect(turn, who, name))}
        if not meant:
            raise Refusal(f"I find no move or effect called “{name}” on {names.listed(characters, 'or') or 'them'}.")
        found |= {who: (*found[who], each) for who, each in meant.items()}
    return found


def _move_or_effect(turn: Turn, who: str, name: str) -> Named | None:
    gang = turn.game.npcs.get(who)
    if move := own_moves.find(turn, gang.leader if gang else who, move_name(name)):
        if move.no_roll and not (move.standing or move.grants):
            raise Refusal(f"I apply no number for {move.name}. If it gives one, type it, as in “+1 ({move.name})”.")
        return Named(move.name, move.when_named)
    reason = names.exact(name, (effect.reason for effect in turn.game.effects.values() if effect.holder == who))
    return Named(reason) if reason else None


def pay(turn: Turn, side: Side) -> None:
    """Take what the command spends, and the price of each move that it names.

    A conflict is paid for only at its reveal. If a counter has fallen too low since, the reply says so.
    """
    for price in _prices(turn.game, side):
        have = counters.spendable(turn.game, side.character, price.name)
        change = max(-have, price.change)
        if change:
            counters.add(turn, side.character, price.name, change)
        if abs(change) < abs(price.amount):
            unpaid = Grant("spend", abs(price.amount) - abs(change), name=price.name)
            turn.publish(e.LeftToTable(Unapplied("", unpaid), side.move.name, side.character, None))


def check_reserved(turn: Turn, before: Game) -> None:
    """Refuse a command that has lowered a counter below what its author is going to spend in an open conflict.

    A command that rolled dice is never refused, since that would take the roll back. `check_costs` has checked it.
    """
    if not turn.game.entries or any(isinstance(event.fact, e.Drawn) for event in turn.events):
        return
    for sheet in turn.game.characters_of(turn.author):
        for counter, reserved in _reserved(turn, sheet.name).items():
            have = counters.spendable(turn.game, sheet.name, counter)
            if have < reserved and have < counters.spendable(before, sheet.name, counter):
                raise _refusal_for_reserved(turn, counter, reserved)


def _reserved(turn: Turn, character: str) -> Counter[str]:
    """How much of each counter this character's sides in open conflicts will spend when they are revealed.

    It is reserved only against the character's player. A pool stays open to the others, since refusing them would show
    that this side has answered, and how. An MC may correct any sheet.
    """
    game = turn.game
    reserved: Counter[str] = Counter()
    for entry in game.entries.values():
        side = entry.side(character)
        if side and side.roll and entry.is_conflict and not (entry.landed or turn.by_mc):
            reserved += _totals(game, side, (*_fixed_costs(side.move), *_prices(game, side)))
    return reserved


def _refusal_for_reserved(turn: Turn, counter: str, reserved: int) -> Refusal:
    called = turn.context.rulebook.game.called(counter)
    return Refusal(f"An open conflict will spend {reserved} {called}, which is reserved until it ends.", secret=True)


def _prices(game: Game, side: Side) -> list[Grant]:
    """What the command spends, as in "spend 2 barter", and what the moves that it names cost."""
    prices = [Grant("spend", side.spent.amount, name=side.spent.reason)] if side.spent else []
    named = (grant for each in side.named for grant in each.effects if grant.on in ("counter", "spend"))
    return prices + [grant for grant in named if standing.fits(game, grant, side.enemy, side)]


def _spent(move: Move, command: Act) -> Term | None:
    """The counter that the command spends, and how much. None if it only repeats one of the move's fixed costs."""
    if move.adds == "spent":
        counter = move.counter or ""
        if command.spend is None or not names.same(command.spend[0], counter):
            line = replace(command, spend=(counter, 1))
            raise Refusal(f"That adds the {counter} that you spend. Say how much.", line, example=True)
        if move.most is not None and command.spend[1] > move.most:
            line = replace(command, spend=(counter, move.most))
            raise Refusal(f"{move.name.capitalize()} takes at most {move.most} {counter}.", line, example=True)
    if command.spend is None:
        return None
    counter, amount = command.spend
    fixed_cost = next((cost for cost in _fixed_costs(move) if names.same(cost.name, counter)), None)
    if fixed_cost and move.adds != "spent":
        if amount != fixed_cost.amount:
            cause = f"{move.name.capitalize()} takes its {counter} by itself."
            raise Refusal(cause, replace(command, spend=None), example=True)
        return None
    return Term(counter, amount)


def _fixed_costs(move: Move) -> list[Grant]:
    """What the move spends in every band, as in "spend 1 stock and roll+sharp"."""
    first, *rest = move.bands.values()
    costs = (grant for grant in first.effects if (grant.on, grant.to) == ("spend", "self"))
    return [cost for cost in costs if all(cost in band.effects for band in rest)]


def _totals(game: Game, side: Side, effects: Iterable[Grant]) -> Counter[str]:
    """How much of each counter these effects spend. "Barter" and "barter" are one counter."""
    totals: Counter[str] = Counter()
    for cost in effects:
        if (cost.on, cost.to) == ("spend", "self"):
            counter = counters.name_for_effect(game, side.character, cost, side.ally or side.enemy)
            totals[names.exact(counter, (*game.pools, *totals)) or counter] += cost.amount
    return totals


def check_costs(turn: Turn, side: Side) -> None:
    """Refuse a move that its character can't pay for. With no roll, its picks are sure to apply, so they count too."""
    game, sheet = turn.game, turn.game.sheets[side.character]
    picked = [side.move.option(pick.option) for pick in side.ranking] if side.move.no_roll else []
    of_picks = [grant for option in picked for grant in option.effects]
    for counter, amount in _totals(game, side, (*_fixed_costs(side.move), *_prices(game, side), *of_picks)).items():
        have, reserved = counters.spendable(game, sheet.name, counter), _reserved(turn, sheet.name)[counter]
        if have < amount:
            called = turn.context.rulebook.game.called(counter)
            raise Refusal(f"That spends {amount} {called}, and {counters.too_few(sheet, called, have)}")
        if reserved and have - reserved < amount:
            raise _refusal_for_reserved(turn, counter, reserved)


def _last_blow(turn: Turn, name: str) -> int:
    last = turn.game.last_entry
    for number in range(last, max(0, last - _LAST_BLOW_WITHIN), -1):
        for fact in reversed(history.in_effect(turn, number)):
            if isinstance(fact, e.Harmed) and fact.name == name and fact.blow:
                return fact.blow.amount
    return 0
