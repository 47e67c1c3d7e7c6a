"""What is played: a game's stats, its words and its moves. `loading.py` reads them from a file."""

from forum_bridge.rules.rulebook.book import COMMAND_WORDS, GameRules, Rulebook, RulebookError, WayBack

__all__ = ["COMMAND_WORDS", "GameRules", "Rulebook", "RulebookError", "WayBack"]
