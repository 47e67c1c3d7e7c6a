"""Matches English text against templates. Nothing in this package is about the game."""

from forum_bridge.grammar.matching import Capture, Grammar, Hit, Match
from forum_bridge.grammar.tokens import Text, tidy

__all__ = ["Capture", "Grammar", "Hit", "Match", "Text", "tidy"]
