"""Which of the MC's commands are sent in private, whichever button was pressed. An open post ends up in the archive."""

import re

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.commands import Vocabulary, read_all, starts_a_paste
from forum_bridge.forums.none.dialect import commands_in
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game


def may_hold_a_secret(deps: Dependencies, game: Game, account: str, typed: str) -> bool:
    """Each line is read alone, as it is in private. One that can't be read counts, since it may be a mistyped note."""
    if account not in game.mcs:
        return False
    words = Vocabulary(deps.rulebooks.of(game), game, account)
    commands = [each for each in commands_in(typed, deps.config.tag) if not starts_a_paste(each)]
    return any(_is_secret(line.strip(), words) for each in commands for line in re.split("[\n;]", each))


def _is_secret(text: str, words: Vocabulary) -> bool:
    try:
        commands = read_all(text, words) if text else []
    except Refusal:
        return True
    return any(
        isinstance(each, c.Notebook | c.WriteNpc | c.Set) for each in commands
    )  # `set` has the default NPC's numbers
