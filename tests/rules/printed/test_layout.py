import textwrap
from functools import cache

import pytest

from forum_bridge import bbcode
from forum_bridge.rules.model.moves import Grant
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.reading import read_move

STATS = ("nerve", "wits", "heart")
OPENING = "When you ferry someone across the flooded quarter, roll+wits. On a 10+, choose 2. On a 7–9, choose 1:"
ITEMS = ["Nobody on the rooftops notices the lantern.", "The cargo stays dry.", "You land before the curfew bell."]
MISS = "On a miss, the current has you, and you take -1 forward."
CLEAN = "\n".join([OPENING, *(f"• {item}" for item in ITEMS), MISS])


@cache  # most tests compare with the reading of CLEAN
def read(text, syntax=bbcode.XENFORO):
    return read_move("ferry", bbcode.to_text(text, "move", syntax), Lexicon(STATS, (), {})).move


def listed(marks, between):
    return between.join([OPENING, *(f"{mark}{item}" for mark, item in zip(marks, ITEMS, strict=False)), MISS])


MARKS = [[mark] * 3 for mark in ("- ", "– ", "— ", "* ", "*", "+ ", "•", "◦ ", "▪ ", "» ", "☐ ", "\uf0b7 ", "✴")]
MARKS += [["1. ", "2. ", "3. "], ["1) ", "2) ", "3) "], ["(1) ", "(2) ", "(3) "], ["a) ", "b) ", "c) "]]


@pytest.mark.parametrize("between", ["\n", "\r\n", "\n\n", "\n   ", " "])
@pytest.mark.parametrize("marks", MARKS)
def test_any_bullet_reads_the_same_on_many_lines_or_one(marks, between):
    assert read(listed(marks, between)) == read(CLEAN)


@pytest.mark.parametrize("width", range(24, 101))
def test_a_page_may_break_a_line_anywhere(width):
    lines = [piece for line in CLEAN.splitlines() for piece in textwrap.wrap(line, width, break_on_hyphens=False)]
    assert read("\n".join(lines)) == read(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        listed([""] * 3, "\n"),
        listed(["•\n"] * 3, "\n"),
        f"{OPENING}\n[LIST]\n" + "".join(f"[*]{item}\n" for item in ITEMS) + f"[/LIST]\n{MISS}",
        f"{OPENING}[list=1]" + "".join(f"[*][i]{item}[/i]" for item in ITEMS) + f"[/list]{MISS}",
        f"[quote]{CLEAN}[/quote]",
        f'[quote="Ana"]On a 10+, hold 3.[/quote]{CLEAN}[s] On a miss, take 3-harm.[/s]',
        f"FERRY\n{CLEAN}",
        f"### Ferry\n\n{CLEAN}",
        CLEAN.replace("On a 10+,", "[b]On a 10+[/b],").replace("roll+wits", "roll+[color=red]wits[/color]"),
        CLEAN.replace("On a 10+,", "**On a 10+,**").replace("ferry someone", "*ferry someone*"),
        CLEAN.replace(" On a", "\n- On a").replace("\nOn a miss", "\n- On a miss"),
        CLEAN.replace(" On a", " ✴On a"),
        CLEAN.replace("flooded", "ﬂood-\ned").replace("lantern", "lan\u00ad\ntern").replace("7–9", "7–\n9"),
        CLEAN.replace(" ", "\u00a0").replace("choose", "cho\u200bose"),
        "\n".join(f"> {line}" for line in CLEAN.splitlines()),
    ],
)
@pytest.mark.parametrize("syntax", [bbcode.XENFORO, bbcode.MISAGO, bbcode.MYBB])
def test_markup_and_the_marks_of_a_pdf_change_nothing(text, syntax):
    assert read(text, syntax) == read(CLEAN)


def test_a_first_line_that_is_short_by_the_moves_name_runs_on():
    text = (
        "Roll+wits. On a 10+, the boat holds and you\n"
        "take +1 forward. On a miss, the current has you, and it carries the boat all\nthe way out."
    )
    assert read(text).strong.effects == (Grant("roll", 1),)


def test_a_result_that_starts_a_line_in_the_middle_of_an_option_is_no_heading():
    move = read("Roll+wits. On a hit, choose 1:\n• Row on.\n• Go on as if with a\n10+, but slowly.")
    assert (move.options[1].name, move.strong.text) == ("Go on as if with a 10+, but slowly", "")
