"""Reads a command. It runs only if a row takes every token, and there is exactly one reading."""

import re
from collections.abc import Collection

from forum_bridge.commands import building, chains, pasting, suggesting, tables
from forum_bridge.commands.readings import NotACommand, Reading, Unclear, readings_of
from forum_bridge.commands.sheets.pasted import starts_a_sheet
from forum_bridge.commands.slots import FILLER
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import tidy
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Call, Command, Show
from forum_bridge.rules.model.refusal import LONGEST_NAME, Refusal

LONGEST_COMMAND = 2000  # characters
_LONGEST_GAME = LONGEST_NAME + 2  # its name may be in quotes


def read_all(text: str, vocabulary: Vocabulary) -> list[Command]:
    """The commands in this text: usually just one. Raises Refusal, with any readings that could be meant."""
    try:
        if paste := pasting.read(text, vocabulary):
            return [paste]
    except Refusal as refusal:
        if not pasting.says_new_move(text):  # the writer may be quoting a move in order to roll it or call for it
            others = suggesting.question_about(tables.words_of(text[:LONGEST_COMMAND], vocabulary)).readings
            rolls = [each for each in others if isinstance(each.commands[0], Act | Call)]
            raise Unclear(refusal.cause, [*readings_of(refusal), *rolls]) from None
        raise
    if len(text) > LONGEST_COMMAND and not starts_a_sheet(text):
        raise Refusal(f"A command has at most {LONGEST_COMMAND:,} characters. If it is in a tag, is that closed?")
    words = tables.words_of(text, vocabulary)
    if FILLER.issuperset(words.tokens):
        raise NotACommand("The command is empty.", [Reading((Show("help"),), kind="instead")])
    if fits := building.sure_readings(words):
        return building.agreed_commands(fits)
    if commands := chains.read_chain(words):
        return commands
    raise suggesting.question_about(words)


def read(text: str, vocabulary: Vocabulary) -> Command:
    """The one command in this text. Raises Refusal if it has several, or is not understood."""
    command, *more = read_all(text, vocabulary)
    if more:
        raise Refusal("Send one command at a time here.", command, example=True)
    return command


def split_game(text: str, games: Collection[str]) -> tuple[str | None, str]:
    """Split "in Rust Valley: status" into the game's name as typed, or None, and the command."""
    if text[:3].lower() != "in ":
        return None, text
    rest = text[3:].lstrip()
    for gap in reversed(list(re.finditer(r"[ ,:]", rest[: _LONGEST_GAME + 8]))):  # the longest name is tried first
        if names.exact(named := tidy(rest[: gap.start()]), games):
            return named, rest[gap.start() :].lstrip(" ,:")
    name, colon, command = rest.partition(":")
    return (tidy(name), command.strip()) if colon and 0 < len(tidy(name)) <= _LONGEST_GAME else (None, text)
