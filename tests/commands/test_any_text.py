"""Whatever is typed, the outcome is a command or a refusal whose offered line reads."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.commands import read, read_first, split_game, write
from forum_bridge.commands.reading import LONGEST_COMMAND
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.refusal import Refusal
from tests.commands import cases
from tests.commands.table import GAME, RULEBOOK, asked, offered

SEEDS = [typed for name in ("moves.txt", "sheets.txt", "mc.txt") for typed, _ in cases.readings(name)]
SEEDS += [typed for typed, _, _ in cases.refusals()]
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
WAITING = asked(RULEBOOK.moves["seize by force"].options)


def check(text, vocabulary=GAME):
    try:
        command = read(text, vocabulary)
    except Refusal as refusal:
        assert 0 < len(refusal.cause) < 300, text
        if (line := offered(refusal)) is not None:
            read_first(line, vocabulary)
    else:
        assert isinstance(command, Command) and write(command), text
    split_game(f"in {text}", ["Rust Valley"])


def mutated(line, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(line))
        end = rng.choice((start, start, start + 1, start + 4, len(line)))
        line = line[:start] + rng.choice(("", rng.choice(ODD), f" {rng.choice(WORDS)} ")) + line[end:]
    return line


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.sampled_from(HEADS), st.text() | st.lists(st.sampled_from((*WORDS, *ODD))).map(" ".join))
def test_any_text_is_read_or_refused(head, text):
    check(head + text)


@pytest.mark.parametrize("vocabulary", [GAME, WAITING], ids=["idle", "asked"])
def test_a_damaged_command_is_read_or_refused(vocabulary):
    rng = random.Random(1)
    for line in SEEDS * 6:
        check(mutated(line, rng), vocabulary)


@pytest.mark.parametrize("run", ["9", "a", "a ", "(", '"', ", ", "a.", "+1 ", "ap ", "cool ", "1-harm ", "- "])
def test_the_longest_command_is_read_or_refused(run):
    for head in HEADS:
        check((head + run * LONGEST_COMMAND)[:LONGEST_COMMAND])
