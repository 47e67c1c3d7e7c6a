"""A rulebook: a game's stats, moves and settings. `loading.py` reads one from a TOML file."""

from forum_bridge.rules.rulebook.book import COMMAND_WORDS, GameRules, Rulebook, RulebookError, WayBack

__all__ = ["COMMAND_WORDS", "GameRules", "Rulebook", "RulebookError", "WayBack"]
