"""A weapon or other gear that passes from one PC to another."""

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, gear
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import HandOver, SheetLines
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Turn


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
