"""Text to typed commands and back, so that every line to copy reads as what was meant."""

from forum_bridge.commands.guessing import NotACommand
from forum_bridge.commands.language.tokens import tidy
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.pasting import check_it_swallows_nothing, ends_a_paste, starts_a_paste
from forum_bridge.commands.reading import keep_the_rest, read, read_first, split_game
from forum_bridge.commands.writing import spell, write

__all__ = [
    "NotACommand",
    "Vocabulary",
    "check_it_swallows_nothing",
    "ends_a_paste",
    "keep_the_rest",
    "read",
    "read_first",
    "spell",
    "split_game",
    "starts_a_paste",
    "tidy",
    "write",
]
