"""Joining with a pasted sheet, which may hold moves, and may need its writer's yes."""

from contextlib import suppress

from forum_bridge.rules.characters import own_moves, sheets
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Join, Paste
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Turn


def join(turn: Turn, command: Join, paste: Paste) -> None:
    """Confirmation is asked for after every other check, so that nobody confirms a sheet that is then refused."""
    sheets.join(turn, command)
    name = names.unquoted(command.name)
    moves = own_moves.on_a_sheet(turn, name, {label: command.lines.notes[label] for label in paste.moves})
    if (paste.unsure or any(move.standing for move in moves)) and not turn.context.confirmed:
        standing = [own_moves.preview(turn, move) for move in moves if move.standing]
        raise Refusal("\n".join((paste.question, *standing)), command, others=paste.others)
    for move in moves:
        with suppress(Refusal):  # past the limit on moves, it is still there as text
            own_moves.keep(turn, name, move)
