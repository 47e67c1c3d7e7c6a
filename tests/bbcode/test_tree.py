from hypothesis import given

from forum_bridge.bbcode import Element, Text, parse
from tests.bbcode.strategies import posts, seeded, syntaxes


def outline(node):
    return node.text if isinstance(node, Text) else (node.name, *map(outline, node.children))


def test_an_element_knows_its_option_and_offsets():
    assert parse('a[QUOTE="b"]c[/quote]').children == [
        Text("a", 0, 1),
        Element("quote", "b", 1, 12, 13, 21, [Text("c", 12, 13)]),
    ]


def test_crossed_formatting_carries_on():
    assert outline(parse("[b]a[i]b[/b]c[/i]")) == ("", ("b", "a", ("i", "b")), ("i", "c"))


def test_an_item_closes_the_one_before():
    assert outline(parse("[list][*]a[*]b[/list]")) == ("", ("list", ("*", "a"), ("*", "b")))


def test_what_is_not_a_tag_is_text():
    assert "".join(child.text for child in parse("[OOC] a[0] [/b] [b").children) == "[OOC] a[0] [/b] [b"


def test_tags_past_100_deep_are_text():
    node, depth = parse("[b]" * 10_000), 0
    while isinstance(node := node.children[0], Element):
        depth += 1
    assert (depth, node.text) == (100, "[b]" * 9_900)


@seeded
@given(posts, syntaxes)
def test_offsets_cover_the_source(post, syntax):
    root = parse(post, syntax=syntax)
    assert (root.start, root.end) == (0, len(post))
    elements = [root]
    for element in elements:
        assert element.start <= element.body_start <= element.body_end <= element.end
        starts = [child.start for child in element.children]
        ends = [child.end for child in element.children]
        assert [*starts, element.body_end] == [element.body_start, *ends]
        elements += [child for child in element.children if isinstance(child, Element)]
