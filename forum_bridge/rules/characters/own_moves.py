"""Pasted moves: adding one, dropping one, and finding the one that a character has."""

from collections.abc import Mapping
from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names, wording
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import DropMove, NewMove, Show
from forum_bridge.rules.model.moves import Band, Move
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import EVERYONE, LOWEST, OwnMoves, stat_after
from forum_bridge.rules.printed.moves import pasted
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.reading import PrintedMove
from forum_bridge.rules.rulebook import own
from forum_bridge.rules.rulebook.schema import move_name
from forum_bridge.rules.turn import Turn


def add(turn: Turn, command: NewMove) -> None:
    """Add a pasted move. Standing effects apply automatically, so the writer must first confirm a move with any."""
    owner = _owner(turn, command)
    printed = pasted(command.name, command.text, _lexicon(turn, owner))
    move = printed.move
    _check_may_add(turn, owner, move)
    if owner == EVERYONE and any(grant.on == "stat" for grant in move.standing):
        cause = f"“{move.name}” raises a stat, so it must be one character's. Say whose with “for”."
        raise Refusal(cause, replace(command, owner=next(iter(turn.game.sheets), "NAME")), example=True)
    if move.standing and not turn.context.confirmed:
        raise Refusal(f"For {owner or 'every character'}, {preview(turn, printed)}", command)
    keep(turn, owner, printed)


def on_a_sheet(turn: Turn, owner: str, labelled: Mapping[str, str]) -> list[PrintedMove]:
    """Read a pasted sheet's labelled lines as moves. A line with no roll and no effect stays only text.

    A pasted sheet's stats already include what its moves add, so none is raised again.
    """
    lexicon, moves = _lexicon(turn, owner), []
    for label, text in labelled.items():
        try:
            printed = pasted(label, text, lexicon)
            _check_may_add(turn, owner, printed.move)
        except Refusal:
            continue
        move = printed.move
        has_results = not move.no_roll and any(band != Band() for band in move.bands.values())
        if move.standing or move.grants or has_results:
            standing = (replace(grant, amount=0) if grant.on == "stat" else grant for grant in move.standing)
            moves.append(replace(printed, move=replace(move, standing=tuple(standing))))
    return moves


def preview(turn: Turn, printed: PrintedMove) -> str:
    """What the referee would apply and what it would leave to the table, for the move's writer to confirm."""
    return wording.reading(turn.context.rulebook.as_shown(printed.move), printed.left)


def keep(turn: Turn, owner: str, printed: PrintedMove) -> None:
    """Give the move to its owner. It replaces any move of theirs with the same name."""
    move = printed.move
    old = turn.game.moves.get(owner, OwnMoves()).get(move.name)
    if old is None:
        limits.check_pasted_moves(turn)
    replaces = bool(old or turn.context.rulebook.get(move.name))
    move, shifts = _with_stats_raised(turn, owner, move, old)
    added = e.MoveAdded(move, owner, from_mc=turn.by_mc, replaces=replaces, left=printed.left)
    if _is_posted(turn, owner):
        turn.publish(r.MoveTaken(move.name, owner, replaces))
        turn.echo(added)
    else:
        turn.acknowledge(added)
    _shift_stats(turn, owner, shifts)


def _lexicon(turn: Turn, owner: str) -> Lexicon:
    game = turn.game
    rulebook = own.of_characters(turn.context.rulebook, game.moves, owner) if owner else turn.context.rulebook
    kept = {counter.lower() for sheet in game.sheets.values() for counter in sheet.counters}
    counters = sorted(kept | game.pools.keys())
    return Lexicon(rulebook.stats, counters, rulebook.moves, rulebook.game.xp_name, list(game.settings.conditions))


def _check_may_add(turn: Turn, owner: str, move: Move) -> None:
    """A player may replace only a move that they pasted themselves."""
    had = turn.game.moves.get(owner, OwnMoves())
    shared = any(move.name in (each.name, *each.aliases) for each in turn.context.rulebook.moves.values())
    if not turn.by_mc and (move.name in had.from_mc or (shared and not had.get(move.name))):
        raise Refusal(f"{owner} already has “{move.name}” from the game, and only the MC can replace that.")


def _raises(move: Move | None) -> dict[str, int]:
    return {grant.name: grant.amount for grant in (move.standing if move else ()) if grant.on == "stat"}


def _with_stats_raised(turn: Turn, owner: str, move: Move, old: Move | None) -> tuple[Move, dict[str, int]]:
    """The move as it is stored, and the change to each stat. Any raise from `old`, which it replaces, is taken back.

    A raise is cut to what fits under the stat's limit, so that dropping the move takes back only that much.
    """
    shifts = {stat: -amount for stat, amount in _raises(old).items()}
    standing = []
    for grant in move.standing:
        if grant.on == "stat":
            have = turn.game.sheets[owner].stats.get(grant.name, 0) + shifts.get(grant.name, 0)
            grant = replace(grant, amount=stat_after(have, grant.amount, grant.most) - have)
            shifts[grant.name] = shifts.get(grant.name, 0) + grant.amount
        standing.append(grant)
    return replace(move, standing=tuple(standing)), shifts


def _shift_stats(turn: Turn, owner: str, shifts: Mapping[str, int]) -> None:
    for stat, change in shifts.items():
        if change:
            was = turn.game.sheets[owner].stats[stat]
            now = max(LOWEST, was + change)  # the stat may have fallen since the move raised it
            turn.publish(e.StatShifted(owner, stat, change=now - was, now=now))


def drop(turn: Turn, command: DropMove) -> None:
    game, name, owner = turn.game, move_name(command.name), _owner(turn, command)
    had = game.moves.get(owner, OwnMoves())
    if had.get(name) and (turn.by_mc or name not in had.from_mc):
        tell = turn.publish if _is_posted(turn, owner) else turn.acknowledge
        tell(e.MoveDropped(name, owner))
        _shift_stats(turn, owner, {stat: -amount for stat, amount in _raises(had.get(name)).items()})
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
    """Look a move up for a character, among their own and the game's. With no `who`, try all of the author's."""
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


def _is_posted(turn: Turn, owner: str) -> bool:
    """Whether to tell the thread. Moves for everyone that are sent in private aren't, so as not to flood it."""
    return owner != EVERYONE or turn.in_thread
