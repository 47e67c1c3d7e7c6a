from hypothesis import assume, given
from hypothesis import strategies as st

from forum_bridge.bbcode import XENFORO, find_tags
from forum_bridge.bbcode.events import well_nested
from forum_bridge.bbcode.lexer import lex
from forum_bridge.bbcode.nesting import nest
from tests.bbcode.strategies import NAMES, seeded

FORMS = [
    *(f"[{name}{option}]{{}}[/{name}]" for name in NAMES for option in ("", '="x"', " a=b")),
    "[list][*]{}[*]x[/list]",
    "[table][tr][td]{}[/td][/tr][/table]",
]
tidy_posts = st.recursive(
    st.sampled_from(["a", "\r\n", "[", "[OOC]", "[*]"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), st.lists(inner, max_size=3).map("".join)),
    max_leaves=6,
)


@seeded
@given(tidy_posts)
def test_the_short_cut_agrees_with_the_long_way(post):
    events = well_nested(post, XENFORO, "move", XENFORO.tags)
    assume(events is not None)
    assert events == nest(post, lex(post, XENFORO, "move", XENFORO.tags), unclosed_runs_on=True)


@seeded
@given(st.sampled_from(["[b]a[/b]", "a [I]b[/I] [u][/u]", "[b]a[/i]", "[b][i]a[/i]"]), tidy_posts)
def test_passing_over_plain_story_changes_no_tag(story, post):
    def found(first):
        scan = find_tags(f"{first}{story}{post}[move]status[/move]", syntax=XENFORO)
        return scan.tags, scan.dead

    assert found("(OOC)") == found("[OOC]")  # a bracket that is no tag stops the short cut
