"""Whatever is typed, the outcome is a command or a refusal whose readings can be written out."""

import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.commands import read_all, readings_of, split_game, write
from forum_bridge.commands.parsing import LONGEST_COMMAND
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.refusal import Refusal
from tests.commands import cases
from tests.commands.table import busy

SEEDS = [typed for name in ("players.txt", "mc.txt") for typed, _ in cases.cases(name)]
WORDS = sorted({word for line in SEEDS for word in line.split()})
ODD = (*"\"'()[],;:.+-#=/\\@!? \n\0", "²", "٣", "①", "½", "İ", "ſ", "ß", "\u212a", "\u200b", "—", '""', "()", "9" * 30)
HEADS = (
    "",
    "as ",
    "seize vs ",
    "seize, pick ",
    "roll ",
    "join as ",
    "join as A: ",
    "sheet ",
    "sheet: gang ",
    "npc A: ",
)
HEADS += ("sheet: hx ", "mark ", "start game ", "add thread ", "harm ", "give A ", "adjust ", "spend hold ", "set ")


@cache
def words_of(by):
    return busy().words(by)


def check(text, by="ana"):
    try:
        commands = read_all(text, words_of(by))
    except Refusal as refusal:
        assert 0 < len(refusal.cause) < 600, text
        commands = [each for reading in readings_of(refusal) for each in reading.commands if not isinstance(each, str)]
    assert all(isinstance(each, Command) and write(each) for each in commands), text
    split_game(f"in {text}", ["Rust Valley"])


def mutated(line, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(line))
        end = rng.choice((start, start, start + 1, start + 4, len(line)))
        line = line[:start] + rng.choice(("", rng.choice(ODD), f" {rng.choice(WORDS)} ")) + line[end:]
    return line


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.sampled_from(HEADS), st.text() | st.lists(st.sampled_from((*WORDS, *ODD))).map(" ".join))
def test_any_text_is_read_or_refused(head, text):
    check(head + text)


@pytest.mark.parametrize("by", ["ana", "mc"])
def test_a_damaged_command_is_read_or_refused(by):
    rng = random.Random(by)
    for line in SEEDS:
        check(mutated(line, rng), by)


@pytest.mark.parametrize("run", ["9", "a", "a ", "(", '"', ", ", "a.", "+1 ", "ap ", "cool ", "1-harm ", "- "])
def test_the_longest_command_is_read_or_refused(run):
    for head in random.Random(run).sample(HEADS, 6):
        check((head + run * LONGEST_COMMAND)[:LONGEST_COMMAND], "mc")


@pytest.mark.parametrize("run", [".", "- ", "a: "])
def test_a_sheet_of_nothing_but_filler_is_read_or_refused(run):
    """A sheet may be far longer than a command, so a search back from each token would take minutes."""
    check(f"join as {run * (20_000 // len(run))} Rook", "eve")
