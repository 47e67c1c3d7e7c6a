import io
from pathlib import Path

import pytest

from forum_bridge.archive import json_file
from forum_bridge.archive.formats import markdown
from forum_bridge.archive.formats.post_markdown import convert

FIXTURES = Path(__file__).parents[3] / "fixtures/archives"


def sample():
    with (FIXTURES / "version-1.json").open("rb") as file:
        return json_file.load(file)


def written(archive):
    markdown.write(archive, out := io.BytesIO())
    return out.getvalue().decode()


def test_a_game_reads_as_a_book():
    assert written(sample()) == (FIXTURES / "version-1.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<blockquote><cite>Ada</cite>a<br>b</blockquote>", "> <cite>Ada</cite>\n>\n> a\\\n> b"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", "3. a\n\n   - b\n4. c"),
        ("<table><tr><th>a<tr><td>b<td>c<tr><td>d</table>", "| a |  |\n| --- | --- |\n| b | c |\n| d |"),
        ("<table><tr><th>a<tr><td>b|c<br>d</table>", "| a |\n| --- |\n| b\\|c<br>d |"),
        ("<pre>```\n<b>x</b> &lt;i&gt;</pre>", "````\n```\nx <i>\n````"),
        ("<code>[a]</code> <b>b!</b>c <i>d</i>", "`[a]` <b>b\\!</b>c *d*"),
        ('See!<a href="https://a.example/(b) c">d</a>', "See\\![d](https://a.example/%28b%29%20c)"),
        ('<img src="https://a.example/b.png">', "[Image](https://a.example/b.png)"),
        ('<img src="image:lost" alt="Map">', "Map"),
        ("<details><summary>Why</summary>a</details>", "<details>\n\n<summary>Why</summary>\n\na\n\n</details>"),
        ('<script>x</script><a href="javascript:x()" onclick="x()">a</a>', "<a>a</a>"),
        (
            '<span class="spoiler">a<br></span>*',
            "<span><details><summary>Spoiler</summary>a<br></details></span>\\*",
        ),
        ("1. a<br>- b<br># c<br>&lt;i&gt; *d*", "1\\. a\\\n\\- b\\\n\\# c\\\n&lt;i&gt; \\*d\\*"),
    ],
)
def test_formatting_survives_and_text_stays_text(html, expected):
    assert convert(html, lambda key: None) == expected


def test_deep_nesting_loses_no_text():
    assert convert("<blockquote>" * 400 + "end", lambda key: None).endswith("> end")


def test_names_titles_and_addresses_are_inert():
    archive = sample()
    name = "<script>\n\n![a](b)|"
    archive.title = archive.posts[1].author = archive.game.cast[0].name = archive.game.seeds[0].hash = name
    archive.url = archive.posts[1].url = "javascript:x()"
    archive.images["1"].base64 = "AA) <script>"
    text = written(archive)
    assert text.count("&lt;script&gt; !\\[a\\](b)\\|") == 4
    assert "<script" not in text and "javascript" not in text
