"""Tidying text, and splitting it into tokens: words, numbers, dice, URLs, quotations and punctuation."""

import re

from forum_bridge.invisible import INVISIBLE

FULL_STOPS = frozenset(";.!\n")
BREAKS = FULL_STOPS | frozenset(",:-()[]/|•·")
# The matcher may skip these anywhere. "?", "+" and "#" carry meaning, so they match only where a template has them.
PUNCTUATION = BREAKS | frozenset("='*_@")

_PLAIN_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys(INVISIBLE + "\ufe0f"),  # deleted. U+FE0F is the invisible mark that follows many emoji
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‘’‚‛´ʼ", "'"),
        **dict.fromkeys("‐‑‒–−﹣－", "-"),
        **dict(zip("０１２３４５６７８９＋，：、；（）", "0123456789+,:,;()", strict=True)),
        "。": ". ",
        "…": "...",
    }
)
# Editors turn " - " into a long dash, and sometimes a minus too: "Dremmer—pick control", "cool—1".
_LONG_DASH = re.compile(r"[—―](?!\d|harm|armou?r)|(?<![\w/])--(?!\d)", re.I)
_TOKEN = re.compile(
    r"""
      [a-z]+(?=[ ,]|$)
    | "[^"\n]*"
    | (?:https?://|(?<![\w.-])[\w-]++(?:\.[\w-]++)+(?::\d+)?/|localhost[:/])[^\s<>"\])]*[^\s<>"\]),;.']
    | (?<![^\W\d])\d*+d(?:\d+|%)(?:[!\w]|-(?=[a-z])(?!\d*d\d))*   # dice, with any notation that is stuck to them
    | [+-]=|[-=]>
    | -(?=\ \d+[-\ ](?:harm|armo))                                # the dash of "shotgun - 3-harm" is no minus sign
    | (?:[+-]\ ?|\#)?\d++(?:\.\d+)?(?!d[\d%])                     # 2, +1, - 1, #7
    | '(?:s|m|ll|d|re|ve|t)\b
    | [^\W\d_]+(?:(?<=in)'(?!\w))?                                # a word, or "shootin'"
    | (?P<hyphen>(?<=\w)-(?=[^\W\d]))                             # "2-harm" is "2 harm"
    | [^ ]
    """,
    re.I | re.X,
)
_SPELLINGS = {"&": "and", "armour": "armor", "→": "->", "=>": "->"}


def tidy_lines(text: str) -> str:
    """The same words and lines, whatever the editor or keyboard did to them."""
    if not (text.isascii() and text.isprintable()) or "--" in text:
        text = _LONG_DASH.sub(" - ", text.translate(_PLAIN_CHARACTERS)).replace("—", "-").replace("―", "-")
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(line for line in lines if line)


def tidy(text: str) -> str:
    """As `tidy_lines`, but on one line, and with no punctuation left over at either end."""
    return tidy_lines(text).replace("\n", " ").lstrip(" ,;").rstrip(" ,;.")


class Text:
    """Tidied text and its tokens, in lower case. "Keeler's +1harm" has four: keeler, 's, +1 and harm."""

    def __init__(self, typed: str) -> None:
        self.source = tidy_lines(typed)
        self.tokens: list[str] = []
        self.spans: list[tuple[int, int]] = []
        for found in _TOKEN.finditer(self.source):
            if not found.lastgroup:
                token = found[0].lower()
                self.tokens.append(token.replace(" ", "") if token[0] in "+-" else _SPELLINGS.get(token, token))
                self.spans.append(found.span())

    def __len__(self) -> int:
        return len(self.tokens)

    def token(self, at: int) -> str:
        """The empty string past either end."""
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def typed(self, start: int, end: int) -> str:
        """These tokens as they were written."""
        return self.source[self.spans[start][0] : self.spans[end - 1][1]] if start < end else ""

    def next_of(self, tokens: frozenset[str], start: int) -> int:
        """Where the next of these tokens is, or else the end of the text."""
        return next((at for at in range(start, len(self.tokens)) if self.tokens[at] in tokens), len(self.tokens))
