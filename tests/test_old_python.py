"""Debian 12 has Python 3.11.2. Before 3.11.5, `re` matches `(?:ab)*+` wrongly if the group fails after its "a".

An atomic group, as in `(?>ab)*+`, means the same there, and is matched rightly.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# An escape, a set of characters, a group's opening, or its closing with any possessive repeat.
_PART = re.compile(r"\\.|\[(?:\\.|[^\]\\])+\]|\((?:\?[:>])?|\)(?:[*+?]\+)?")


def unsafe_groups(line):
    opened, found = [], []
    for part in _PART.finditer(line):
        if part[0][0] == "(":
            opened.append(part)
        elif part[0][0] == ")" and opened:
            opening = opened.pop()
            if part[0] != ")" and opening[0] == "(?:":
                found.append(opening.start())
    return found


def test_the_check_finds_only_a_plain_group_that_is_repeated_possessively():
    assert unsafe_groups(r"x(?:a[)]\)(b))*+(?>ab)++(?:ab)*") == [1]


def test_every_group_that_is_repeated_possessively_is_atomic():
    files = [file for package in ("forum_bridge", "webhook") for file in (ROOT / package).rglob("*.py")]
    assert [line for file in files for line in file.read_text("utf-8").splitlines() if unsafe_groups(line)] == []
