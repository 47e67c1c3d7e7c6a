"""Text to typed commands and back, so that every line to copy reads as what was meant."""

from forum_bridge.commands.reading import NotACommand, read, split_game
from forum_bridge.commands.words import Vocabulary, tidy
from forum_bridge.commands.writing import spell, write

__all__ = ["NotACommand", "Vocabulary", "read", "spell", "split_game", "tidy", "write"]
