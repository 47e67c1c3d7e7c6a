"""Reads text as commands, and writes commands as text. A written command always reads back as the same command."""

from forum_bridge.commands.parsing import read, read_all, split_game
from forum_bridge.commands.pasting import check_it_swallows_nothing, ends_a_paste, starts_a_paste
from forum_bridge.commands.readings import NotACommand, Reading, Unclear, among, readings_of
from forum_bridge.commands.rows import Control
from forum_bridge.commands.sheets.npcs import NPC_NUMBERS
from forum_bridge.commands.tables import Example, controls, examples
from forum_bridge.commands.untagged import is_an_answer, is_courtesy, is_only_clauses, read_answer
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.commands.writing import spell, write
from forum_bridge.grammar import tidy

__all__ = [
    "NPC_NUMBERS",
    "Control",
    "Example",
    "NotACommand",
    "Reading",
    "Unclear",
    "Vocabulary",
    "among",
    "check_it_swallows_nothing",
    "controls",
    "ends_a_paste",
    "examples",
    "is_an_answer",
    "is_courtesy",
    "is_only_clauses",
    "read",
    "read_all",
    "read_answer",
    "readings_of",
    "spell",
    "split_game",
    "starts_a_paste",
    "tidy",
    "write",
]
