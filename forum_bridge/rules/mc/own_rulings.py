"""What a player records with no roll: taking harm or a bonus, and healing."""

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm import dealing, effects
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Heal, Take
from forum_bridge.rules.model.moves import Band, Move
from forum_bridge.rules.model.names import signed, unquoted
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Side
from forum_bridge.rules.play import flow
from forum_bridge.rules.turn import Turn

_HEALING = Move("heal", "none", no_roll=Band())


def take(turn: Turn, command: Take) -> None:
    sheet, amount = cast.speaker(turn, command.who, command), command.amount
    if amount == 0:
        raise Refusal("That would change nothing.")
    if command.what == "harm":
        dealing.check_harm(turn)
        turn.begin(turn.title(sheet.name, f"take {amount} harm"))
        dealing.land(turn, [dealing.net_blow(None, sheet, amount, command.reason or "no armor")])
    else:
        limits.check_effects(turn, sheet)
        turn.begin(turn.title(sheet.name, f"take {signed(amount)} forward"))
        effects.give(turn, sheet.name, "roll", amount=amount, reason=command.reason or "forward", by=sheet.name)


def heal(turn: Turn, command: Heal) -> None:
    """A player's `heal`. Each patient gets an entry, which waits for the MC's approval unless that is turned off."""
    dealing.check_harm(turn)
    game, sheet = turn.game, cast.able(cast.speaker(turn, command.who, command))
    patients = {cast.present(game, typed): typed for typed in command.targets}
    for name, typed in patients.items():
        if name not in game.sheets and not (name in game.npcs and game.npcs[name].known):
            raise Refusal(f"The players have seen no harm on “{unquoted(typed)}”.")
        limits.check_open_moves(turn, sheet)
        title = turn.title(sheet.name, f"heal {name} {command.amount}")
        number = turn.begin(title)
        flow.advance(turn, Entry(number, title, (Side(sheet.name, _HEALING, ally=name, heals=command.amount),)))
        if number in game.entries:
            turn.publish(r.OfGame("healing held"))
