"""Posts grown from pieces of markup, so that tags cross and delimiters collide."""

from hypothesis import settings
from hypothesis import strategies as st

from forum_bridge.bbcode import MISAGO, MYBB, XENFORO

NAMES = ["move", "MOVE", "quote", "b", "s", "plain", "code", "spoiler", "list", "*", "table", "tr", "td", "url", "img"]
PIECES = [
    *(form.format(name) for name in NAMES for form in ("[{}]", "[/{}]", "[{}=x]")),
    *"[]=\"'<>&*_`~\\#@:()!.-/ \t\n\r\0ax7",
    *[
        "\n\n",
        "\r\n",
        "\n> ",
        "\n- ",
        "\n# ",
        "    ",
        "\n```\n",
        "~~",
        "**",
        "&#91;",
        "&#0;",
        "[hr]",
        "[a](b.c)",
        "![a](/b)",
    ],
    *["[color=", "[url=http://a.example]", "move]", "/plain]", "[b]" * 49, "\u2060", "@everyone", ":)"],
]

posts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join)
syntaxes = st.sampled_from([XENFORO, MISAGO, MYBB])
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
