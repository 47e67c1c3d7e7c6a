import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forum_bridge.bbcode import Tag, find_tags, might_have_marks
from forum_bridge.forums import registry
from tests.bbcode.strategies import seeded, syntaxes

SLIPS = tomllib.loads((Path(__file__).parents[2] / "fixtures" / "slips.toml").read_text(encoding="utf-8"))
PIECES = [
    "[move]",
    "[/move]",
    "[move=",
    "[move",
    "move]",
    "/move",
    "[mvoe]",
    "[/nove]",
    "[/]",
    "[m]",
    "(move)",
    "move:",
]
PIECES += ["[", "]", " ", "\n", "go", ". ", "[s]", "[code]", "[quote]", "[/quote]", "> ", "\\"]


@pytest.mark.parametrize("forum", registry.NAMES)
def test_slips_are_mended_or_explained(forum):
    syntax, wrong = registry.kind(forum).dialect.syntax, []
    for rows in (*SLIPS["every_forum"].values(), *SLIPS.get(forum, {}).values()):
        for post, live, *causes in rows:
            scan = find_tags(post, syntax=syntax)
            found = [tag.text for tag in scan.tags], [tag.cause for tag in scan.dead]
            if found != (live, causes[0] if causes else []):
                wrong.append((post, found))
    assert not wrong, "\n".join(map(str, wrong))


def test_offsets_are_those_of_the_post_as_typed():
    scan = find_tags("move]a[/move\npick 1\n[ move ]b[/]")
    assert scan.tags == (Tag("a", 0, 12), Tag("b", 20, 32))
    assert scan.lines == (Tag("pick 1", 13, 19),)


def test_a_short_name_is_not_found_in_other_words():
    assert [tag.text for tag in find_tags("[wa]a[/aw] [ax]b[/ax] [a]c[/a] [aw]d[aw]", "aw").tags] == ["a", "d"]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), syntaxes)
def test_any_jumble_of_marks_gives_tags_in_order_and_passes_the_filter(post, syntax):
    scan = find_tags(post, syntax=syntax)
    for found in (scan.tags, scan.lines):
        position = 0
        for tag in found:
            assert position <= tag.start < tag.end <= len(post)
            position = tag.end
    assert might_have_marks(post, "move") or not (scan.tags or scan.dead)
