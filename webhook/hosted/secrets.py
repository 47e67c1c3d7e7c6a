"""Decides which of the MC's commands must be sent in private, even if the MC pressed "Send in the open".

The text of an open post ends up in the game's archive.
"""

import re
from collections.abc import Sequence

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.commands import Vocabulary, read_all, starts_a_paste
from forum_bridge.forums.none.dialect import commands_in
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game

_SECRET = c.Notebook | c.WriteNpc | c.Set  # `set` can give the default NPC's numbers, which are secret


def may_hold_a_secret(deps: Dependencies, game: Game, account: str, typed: str) -> bool:
    if account not in game.mcs:
        return False
    words = Vocabulary(deps.rulebooks.of(game), game, account)
    return any(_is_secret(text, words) for text in commands_in(typed, deps.config.tag))


def _is_secret(text: str, words: Vocabulary) -> bool:
    """Unreadable text counts as secret, since it may be a mistyped note.

    Each line is also read alone: in "harm Keeler 1; note Rolf: …", the note could be read as the harm's reason.
    """
    if re.match(r"(?i)\s*join\b", text) or starts_a_paste(text):
        return False  # it is a pasted sheet or move, and those are public
    if not (whole := _read(text, words)):
        return True
    by_line = [command for line in re.split("[\n;]", text) for command in _read(line, words)]
    return any(isinstance(command, _SECRET) or _is_history(command) for command in (*whole, *by_line))


def _is_history(command: c.Command) -> bool:
    """`history` counts as secret, since the command may name a secret NPC."""
    return isinstance(command, c.Show) and command.what == "history"


def _read(text: str, words: Vocabulary) -> Sequence[c.Command]:
    try:
        return read_all(text, words)
    except Refusal:
        return []
