"""Pasted moves: adding one, dropping one, and finding the one that a character has."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import DropMove, NewMove, Show
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import EVERYONE, OwnMoves
from forum_bridge.rules.printed.moves import pasted
from forum_bridge.rules.rulebook import own
from forum_bridge.rules.rulebook.schema import move_name
from forum_bridge.rules.turn import Turn


def add(turn: Turn, command: NewMove) -> None:
    game, rulebook, owner = turn.game, turn.context.rulebook, _owner(turn, command)
    counters = {counter.lower() for sheet in game.sheets.values() for counter in sheet.counters}
    move = pasted(command.name, command.text, rulebook.stats, counters)
    had = game.moves.get(owner, OwnMoves())
    shared = next((each for each in rulebook.moves.values() if move.name in (each.name, *each.aliases)), None)
    if not turn.by_mc and (move.name in had.from_mc or (shared and not had.get(move.name))):
        raise Refusal(f"{owner} already has “{move.name}” from the game, and only the MC can replace that.")
    if not had.get(move.name):
        limits.check_pasted_moves(turn)
    replaces = bool(had.get(move.name) or rulebook.get(move.name))
    _tell(turn, owner, e.MoveAdded(move, owner, from_mc=turn.by_mc, replaces=replaces))


def drop(turn: Turn, command: DropMove) -> None:
    game, name, owner = turn.game, move_name(command.name), _owner(turn, command)
    had = game.moves.get(owner, OwnMoves())
    if had.get(name) and (turn.by_mc or name not in had.from_mc):
        _tell(turn, owner, e.MoveDropped(name, owner))
        return
    owners = [each for each, theirs in game.moves.items() if each != EVERYONE and theirs.get(name)]
    if turn.by_mc and owners:
        cause = f"“{name}” is {names.listed(owners)}'s own move. Say whose to drop."
        raise Refusal(cause, replace(command, owner=owners[0]))
    if had.get(name) or (turn.context.rulebook.get(name) and not turn.by_mc):
        raise Refusal(f"{owner} has “{name}” from the game, and only the MC can drop that.")
    if turn.context.rulebook.get(name):
        raise Refusal(f"“{name}” was not pasted. “new move” can replace it, and “set moves own” hides all such moves.")
    guess = names.near(name, (move.name for move in had.moves))
    line = replace(command, name=guess) if guess else Show("moves")
    raise Refusal(f"{owner or game.name} has no pasted move called “{name}”.", line)


def find(turn: Turn, who: str | None, name: str | None) -> Move | None:
    """The move of this name that a character has. With no `who`, that is any character of the author's."""
    game = turn.game
    if not game.moves:
        return turn.context.rulebook.get(name)
    characters = [cast.pc(game, who)] if who else game.characters_of(turn.author)
    return own.of_characters(turn.context.rulebook, game.moves, *(sheet.name for sheet in characters)).get(name)


def _owner(turn: Turn, command: NewMove | DropMove) -> str:
    if turn.by_mc and command.owner is None:
        return EVERYONE
    mine = turn.game.characters_of(turn.author)
    if command.owner is None and len(mine) > 1:
        cause = f"You play {names.listed(sheet.name for sheet in mine)}: say whose move it is with “for”."
        raise Refusal(cause, replace(command, owner=mine[0].name))
    return cast.speaker(turn, command.owner, command, mc_may=True).name


def _tell(turn: Turn, owner: str, fact: e.MoveAdded | e.MoveDropped) -> None:
    """What changes a character is posted. The MC can set up a whole game in private without filling the thread."""
    if owner == EVERYONE and not turn.in_thread:
        turn.acknowledge(fact)
    else:
        turn.publish(fact)
