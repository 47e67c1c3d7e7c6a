import tomllib
from pathlib import Path

import pytest
from hypothesis import given

from forum_bridge.bbcode import Syntax, Tag, find_tags
from forum_bridge.forums import registry
from tests.bbcode.strategies import posts, seeded, syntaxes

FORUMS = Path(__file__).parents[2] / "fixtures" / "forums"
CASES = [
    pytest.param(kind.dialect.syntax, case, id=f"{forum}-{name}")
    for forum, kind in registry.kinds().items()
    for name, case in tomllib.loads((FORUMS / forum / "tags.toml").read_text(encoding="utf-8")).items()
]
MOVE = "[move]a[/move]"


def texts(tags):
    return [tag.text for tag in tags]


@pytest.mark.parametrize(("syntax", "case"), CASES)
def test_posts_hold(syntax, case):
    scan = find_tags(case["post"], syntax=syntax)
    trapped = texts(tag for tag in scan.dead if (tag.cause, tag.culprit) == ("unclosed", "quote"))
    found = {"post": case["post"], "live": texts(scan.tags), "trapped": trapped, "lines": texts(scan.lines)}
    assert {key: found[key] for key in case} == case


def test_offsets_span_the_source():
    scan = find_tags("Go. [move]a[/move]\npick 1\n[move]b\nc")
    assert scan.tags == (Tag("a", 4, 18), Tag("b", 26, 33))
    assert scan.lines == (Tag("pick 1", 19, 25), Tag("c", 34, 35))


def test_the_tag_name_is_a_setting():
    assert texts(find_tags(f"[AW]b[/aw] {MOVE}", "aw").tags) == ["b"]


@pytest.mark.parametrize("tag", ["", "[move]", "my move", "quote", "B"])
def test_an_unusable_tag_name_is_refused(tag):
    with pytest.raises(ValueError, match="can't name"):
        find_tags("", tag)


@pytest.mark.parametrize(("depth", "live"), [(99, ["a", "b"]), (100, ["b"]), (5000, ["b"])])
def test_nothing_is_live_past_100_deep(depth, live):
    assert texts(find_tags("[b]" * depth + MOVE + "[/b]" * depth + "[move]b[/move]").tags) == live


@pytest.mark.parametrize("start", ["[quote]", "[i][quote][/i]", "[i][s][/i]"])
def test_depth_does_not_bring_dead_text_to_life(start):
    assert find_tags("[b]" * 100 + start + "[/b]" * 100 + MOVE + "[/s][/quote]").tags == ()


@pytest.mark.parametrize(
    "story",
    [
        "[list]" + "[*][b]x" * 150,
        "[*]x" * 150,
        "[OOC]x" * 150,
        "[table]" + "[tr][td]x[td]y" * 150,
        "[hr]" * 150,
        "[spoiler][b]x[/spoiler]" * 150,
        "[b][i]x[/b][/i]" * 3000,
        "[move]x\n" * 150,
    ],
    ids=lambda story: story[:20],
)
def test_long_flat_posts_are_not_deep(story):
    assert find_tags(story + MOVE).tags[-1].text == "a"


def test_a_forum_may_decode_only_decimal_entities():
    syntax = Syntax(frozenset({"quote"}), unclosed_runs_on=False, entities="decimal")
    assert texts(find_tags("[quote][move]&#65; &amp; *b*[/move]", syntax=syntax).tags) == ["A &amp; *b*"]


@seeded
@given(posts, syntaxes)
def test_tags_are_clean_and_in_order(post, syntax):
    scan = find_tags(post, syntax=syntax)
    for found in (scan.tags, scan.lines):
        position = 0
        for tag in found:
            assert position <= tag.start < tag.end <= len(post)
            assert tag.text == " ".join(tag.text.replace("\u2060", "").split())
            position = tag.end
    assert all("move" in post[tag.start : tag.end].lower() for tag in scan.tags)


@seeded
@given(posts)
def test_a_quoted_post_has_nothing_live(post):
    scan = find_tags(f"[quote]{post.replace('[/quote]', '')}[/quote]")
    assert scan.tags == scan.lines == ()
