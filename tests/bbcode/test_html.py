import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given

from forum_bridge.bbcode import MISAGO, XENFORO, find_tags, to_html
from tests.bbcode.strategies import posts, seeded, syntaxes

CASES = tomllib.loads((Path(__file__).parents[2] / "fixtures/posts/html.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", CASES)
def test_posts_render(name):
    case = CASES[name]
    assert to_html(case["post"], syntax=MISAGO if name.startswith("misago") else XENFORO) == case["html"]


@pytest.mark.parametrize(
    "post",
    [
        "[url=javascript:alert(1)]x[/url]",
        "[url= JaVa\tScript:alert(1)]x[/url]",
        "[url=data:text/html,a]x[/url]",
        "[color=red;position:fixed]x[/color]",
        '[color=red" onclick="a]x[/color]',
        "[size=9px;background:url(a)]x[/size]",
        "[font=a;b:expression(c)]x[/font]",
    ],
)
def test_unsafe_options_are_inert(post):
    assert to_html(post) == "x"


@seeded
@given(posts, syntaxes)
def test_any_post_is_safe_xhtml(post, syntax):
    for element in ElementTree.fromstring(f"<div>{to_html(post, syntax=syntax)}</div>").iter():
        assert set(element.attrib) <= {
            "alt",
            "class",
            "href",
            "loading",
            "referrerpolicy",
            "rel",
            "src",
            "style",
            "type",
        }
        assert element.get("href", element.get("src", "/")).lower().startswith(("http", "mailto:", "/", "#"))
        assert element.tag != "a" or element.find(".//a") is None


@pytest.mark.parametrize(
    ("post", "commands"),
    [
        ("[img]/a.png[img] She runs. [move]go[/move] [img]/b.png[/img] [move]end[/move]", ["end"]),
        ("[img]/a.png She runs. [move]go[/move] [img]/b.png[/img]", []),
        ("[url]/a She runs. [move=go] [url=/b]b[/url]", []),
        ("[img]/a.png[img] She runs. [move]go[/move]", ["go"]),
        ("[move]go[/move She runs.", ["go"]),
        ("[move]go[/] She runs. [move]end[/move]", ["go", "end"]),
        ("[move]go[move] She runs.", ["go"]),
        ("[move=help [USER=7]@ana[/USER]]She runs.[/move]", ["help @ana"]),
        ('[move]thread [EMBED content="thread-1"]/t/1[/EMBED][/move]', ["thread /t/1"]),
    ],
)
def test_only_a_tag_that_runs_shows_as_a_move(post, commands):
    shown = ElementTree.fromstring(f"<div>{to_html(post)}</div>").findall("span[@class='move']")
    assert ["".join(span.itertext()) for span in shown] == [tag.text for tag in find_tags(post).tags] == commands


def test_prose_that_resembles_a_tag_is_shown_as_typed_beside_an_unclosed_move():
    assert to_html("Move: north\n[move]go") == 'Move: north<br/><span class="move">go</span>'


def test_a_mistyped_tag_in_code_is_shown_as_typed_beside_an_unclosed_move():
    assert "<code>[move]stop[/] now</code>" in to_html("[code][move]stop[/] now[/code][move]go")


def test_the_move_tag_may_be_named_embed():
    post = "[url]/a [EMBED]go[/EMBED]"
    assert to_html(post, "embed") == '[url]/a <span class="move">go</span>'
    assert [tag.text for tag in find_tags(post, "embed").tags] == ["go"]
