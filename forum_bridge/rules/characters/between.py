"""What passes between two PCs outside a move: a payment, a piece of gear, and a shift of Hx by hand."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, counters, gear
from forum_bridge.rules.harm import hx
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import HandOver, Pay, SheetLines, ShiftHx
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Sheet
from forum_bridge.rules.turn import Turn


def _other(turn: Turn, sheet: Sheet, typed: str) -> Sheet:
    other = cast.pc(turn.game, typed)
    if other.name == sheet.name:
        raise Refusal(f"Name a PC other than {sheet.name}.")
    return other


def pay(turn: Turn, command: Pay) -> None:
    payer = cast.owner_of_counters(turn, command.who, command)
    payee = _other(turn, payer, command.other)
    if names.exact(command.counter, [*turn.game.pools, *turn.game.settings.conditions]):
        raise Refusal(f"Only a counter on a sheet can be paid, and {command.counter} is not one.")
    if (have := counters.count(payer, counters.stored_name(turn, command.counter))) < command.amount:
        line = replace(command, amount=have) if have else None
        raise Refusal(counters.too_few(payer, command.counter, have), line, example=True)
    turn.publish(r.Paid(payer.name, payee.name, counter=command.counter, amount=command.amount))
    counters.add(turn, payer.name, command.counter, -command.amount)
    counters.add(turn, payee.name, command.counter, command.amount)
    limits.check_sheet(payee, turn.game.sheets[payee.name])


def hand_over(turn: Turn, command: HandOver) -> None:
    giver, taker = cast.speaker(turn, command.who, command, mc_may=True), cast.pc(turn.game, command.other)
    without = gear.edited(giver, SheetLines(), [command.thing])
    things = SheetLines(
        weapons=tuple(each for each in giver.weapons if each not in without.weapons),
        gear=tuple(each for each in giver.gear if each not in without.gear),
    )
    if not (things.weapons or things.gear):
        raise Refusal(f"Only a weapon or other gear can be handed over, and “{command.thing}” is neither.")
    name = (things.weapons or things.gear)[0].name
    if names.exact(name, gear.droppable(taker)):
        raise Refusal(f"{taker.name}'s sheet has {name} already, and no sheet holds two things of one name.")
    with_it = gear.edited(taker, things, [])
    limits.check_sheet(taker, with_it)
    for old, new in ((giver, without), (taker, with_it)):
        turn.record(e.SheetWritten(new))
        turn.publish(r.SheetChanged(old, new))


def shift_hx(turn: Turn, command: ShiftHx) -> None:
    sheet = cast.speaker(turn, command.who, command, mc_may=True)
    hx.shift(turn, sheet.name, _other(turn, sheet, command.other).name, command.amount, "hand")
