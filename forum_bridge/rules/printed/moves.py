"""A printed move as a move of a game, or as a file for the admin. Both are checked as any rulebook file is."""

from collections.abc import Sequence
from dataclasses import replace

import tomli_w

from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.reading import PrintedMove, read_move
from forum_bridge.rules.rulebook import Rulebook, RulebookError, checks
from forum_bridge.rules.rulebook.loading import as_table, build, extended
from forum_bridge.rules.rulebook.schema import MOST_STATS, Fault, GameTable, checked


def pasted(name: str, text: str, lexicon: Lexicon) -> PrintedMove:
    """Raises Refusal."""
    printed = read_move(name, text, lexicon)
    return replace(printed, move=_checked(printed.move, lexicon))


def moves_file(name: str, text: str, stats: tuple[str, ...], built_in: Rulebook) -> str:
    """A file that loads on top of the built-in rulebook. Raises Refusal."""
    lexicon = Lexicon(stats, (), built_in.overlaid(stats=stats).moves)
    move = read_move(name, text, lexicon).move
    _checked(move, lexicon)
    game = {} if stats == built_in.stats else {"game": {"stats": list(stats)}}
    file = tomli_w.dumps(game | {"moves": {name: as_table(move)}})
    try:
        extended(built_in, file, "The file would not load")
    except RulebookError as error:
        raise Refusal(str(error)) from None
    return file


def checked_stats(typed: Sequence[str]) -> tuple[str, ...]:
    """Raises Refusal unless a game can have these stats."""
    if not 1 <= len(typed) <= MOST_STATS:
        raise Refusal(f"A game has from 1 to {MOST_STATS} stats, not {len(typed)}.")
    try:
        stats = tuple(checked(GameTable, {"stats": list(typed)})["stats"])
    except Fault as fault:
        raise Refusal(f"As a stat, {fault.cause}") from None
    if twice := next((stat for stat in stats if stats.count(stat) > 1), None):
        raise Refusal(f"That names the stat {twice} twice.")
    return stats


def _checked(move: Move, lexicon: Lexicon) -> Move:
    """The move as a file would give it, with its names in lower case. Raises Refusal if such a file would not load."""
    try:
        move = build(move.name, as_table(move))
        # The caller decides which move this one may replace, so the others' aliases are left out of the name check.
        others = {other: Move(other, "none") for other in (*lexicon.moves, move.name)}
        for fault in checks.faults(move, others, tuple(lexicon.stats)):
            raise fault
    except Fault as fault:
        part = "its name" if fault.where in ("", "name") else "an option" if "options" in fault.where else "its text"
        raise Refusal(f"I can't take that move, because of {part}: {fault.cause}") from None
    return move
