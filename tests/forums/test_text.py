import pytest

from forum_bridge.forums.text import show_move_tags


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            "<p>Go. [MOVE]seize<br>vs <em>Rook</em>[/move]</p>",
            '<p>Go. <span class="move">seize<br>vs <em>Rook</em></span></p>',
        ),
        ("[move=fight on]She swings.[/move]", '<span class="move">fight on</span> She swings.'),
        ("[move]a [move]b[/move]", '[move]a <span class="move">b</span>'),
    ],
)
def test_a_printed_tag_becomes_a_span(html, expected):
    assert show_move_tags(html, "move") == expected


@pytest.mark.parametrize(
    "html",
    [
        "<pre><code>[move]a[/move]</code></pre>",
        '<img alt="[move]a[/move]">',
        '[move]a<img alt="[/move]">',
        "<p>[move]a</p><p>b[/move]</p>",
        "[movement]a[/movement]",
    ],
)
def test_anything_else_is_left_alone(html):
    assert show_move_tags(html, "move") == html
