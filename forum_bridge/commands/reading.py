"""Reading a command. It runs only if a row takes every token, and there is exactly one reading."""

import re
from collections.abc import Collection

from forum_bridge.commands import building, grammar, pasting, suggesting
from forum_bridge.commands.building import Built
from forum_bridge.commands.readings import NotACommand, Reading, Unclear, readings_of
from forum_bridge.commands.rows import Words
from forum_bridge.commands.sheets.pasted import starts_a_sheet
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import Grammar, Match, tidy
from forum_bridge.grammar.matching import TooManyReadings
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Call, Command, Show
from forum_bridge.rules.model.refusal import Refusal

LONGEST_COMMAND = 2000


def read_all(text: str, vocabulary: Vocabulary) -> list[Command]:
    """The commands in this text, which is mostly one. Raises Refusal, with any readings that could be meant."""
    try:
        if paste := pasting.read(text, vocabulary):
            return [paste]
    except Refusal as refusal:
        if not pasting.says_new_move(text):  # it may be a move that is made, or called for, in the book's words
            others = suggesting.question_about(grammar.words_of(text[:LONGEST_COMMAND], vocabulary), []).readings
            rolls = [each for each in others if isinstance(each.commands[0], Act | Call)]
            raise Unclear(refusal.cause, [*readings_of(refusal), *rolls]) from None
        raise
    if len(text) > LONGEST_COMMAND and not starts_a_sheet(text):
        raise Refusal(f"A command has at most {LONGEST_COMMAND:,} characters. Is a closing tag missing?")
    words = grammar.words_of(text, vocabulary)
    if grammar.FILLER.issuperset(words.tokens):
        raise NotACommand("The tag is empty.", [Reading((Show("help"),), example=True)])
    matches = matches_of(grammar.one_command(), words)
    fits = sure_readings(matches, words) or sure_readings(matches_of(grammar.several_commands(), words), words)
    if not fits:
        raise suggesting.question_about(words, matches)
    return the_one(fits)


def read(text: str, vocabulary: Vocabulary) -> Command:
    """The only command in this text."""
    command, *more = read_all(text, vocabulary)
    if more:
        raise Refusal("Send one command at a time here.", command, example=True)
    return command


def matches_of(rows: Grammar[Words], words: Words) -> list[Match]:
    try:
        return rows.whole(words)
    except TooManyReadings:
        return []


def sure_readings(matches: list[Match], words: Words) -> list[Built]:
    """Free text is only what no word or slot can read, so the readings with the least of it are the ones that count."""
    fits: list[Built] = []
    least = len(words)
    for match in sorted(matches, key=lambda match: match.free.bit_count()):
        if match.free.bit_count() > least:
            break
        if any(row.guess for row in building.rows_of(match)):
            continue
        if building.is_only_for_the_mc(match, words):  # a player's "add mc cy" adds no gear called "mc cy"
            least = match.free.bit_count()
        elif built := building.build(match, words):
            fits.append(built)
            least = match.free.bit_count()
    return fits


def the_one(fits: list[Built]) -> list[Command]:
    """Raises Refusal unless they all come to the same."""
    first = fits[0]
    if all(not each.refusal and each.commands == first.commands for each in fits):
        return first.commands
    if first.refusal and all(each.refusal and each.refusal.cause == first.refusal.cause for each in fits):
        raise first.refusal
    readings = [
        reading
        for each in fits
        for reading in (readings_of(each.refusal) if each.refusal else [Reading(tuple(each.commands))])
    ]
    raise Unclear("That can be read in more than one way.", readings)


def split_game(text: str, games: Collection[str]) -> tuple[str | None, str]:
    """The game that `in Rust Valley:` names, as typed, and the command after it."""
    if text[:3].lower() != "in ":
        return None, text
    rest = text[3:].lstrip()
    for gap in reversed(list(re.finditer(r"[ ,:]", rest[:70]))):
        if names.exact(named := tidy(rest[: gap.start()]), games):
            return named, rest[gap.start() :].lstrip(" ,:")
    name, colon, command = rest.partition(":")
    return (tidy(name), command.strip()) if colon and 0 < len(tidy(name)) <= 62 else (None, text)
