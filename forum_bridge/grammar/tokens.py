"""Tidying text, and splitting it into tokens: words, numbers, dice, URLs, quotations and punctuation."""

import re

from forum_bridge.invisible import INVISIBLE

FULL_STOPS = frozenset(";.!\n")  # these end a sentence
BREAKS = FULL_STOPS | frozenset(",:-()[]/|•·")  # these end a sentence or a clause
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
      [a-z]+(?=[ ,]|$)                                            # a plain word, tried first for speed
    | "[^"\n]*"                                                   # a quotation is one token, and so is a URL
    | (?:https?://|(?<![\w.-])[\w-]++(?:\.[\w-]++)+(?::\d+)?/|localhost[:/])[^\s<>"\])]*[^\s<>"\]),;.']
    | (?<![^\W\d])\d*+d(?:\d+|%)(?:[!\w]|-(?=[a-z])(?!\d*d\d))*   # dice, with any notation that is stuck to them
    | [+-]=|[-=]>                                                 # += and ->
    | -(?=\ \d+[-\ ](?:harm|armo))                                # the dash of "shotgun - 3-harm" is no minus sign
    | (?:[+-]\ ?|\#)?\d++(?:\.\d+)?(?!d[\d%])                     # 2, +1, - 1, #7
    | '(?:s|m|ll|d|re|ve|t)\b                                    # the end of "Keeler's" or "I'll"
    | [^\W\d_]+(?:(?<=in)'(?!\w))?                                # a word, or "shootin'"
    | (?P<hyphen>(?<=\w)-(?=[^\W\d]))                             # dropped, so that "2-harm" is "2 harm"
    | [^ ]
    """,
    re.I | re.X,
)
_SPELLINGS = {"&": "and", "armour": "armor", "→": "->", "=>": "->"}


def tidy_lines(text: str) -> str:
    """Undo what editors and keyboards do to text: curly quotes, odd dashes, extra spaces and blank lines."""
    if not (text.isascii() and text.isprintable()) or "--" in text:
        text = _LONG_DASH.sub(" - ", text.translate(_PLAIN_CHARACTERS)).replace("—", "-").replace("―", "-")
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(line for line in lines if line)


def tidy(text: str) -> str:
    """Like `tidy_lines`, but the result is one line, with no stray punctuation at either end."""
    return tidy_lines(text).replace("\n", " ").lstrip(" ,;").rstrip(" ,;.")


class Text:
    """A tidied text, split into lower-case tokens. "Keeler's +1harm" has four: keeler, 's, +1 and harm.

    Throughout the reader, `at`, `start` and `end` are indexes into `tokens`. `spans` gives each token's place in
    `source`.
    """

    def __init__(self, typed: str) -> None:
        self.source = tidy_lines(typed)
        self.tokens: list[str] = []
        self.spans: list[tuple[int, int]] = []
        for found in _TOKEN.finditer(self.source):
            if found.lastgroup != "hyphen":
                token = found[0].lower()
                self.tokens.append(token.replace(" ", "") if token[0] in "+-" else _SPELLINGS.get(token, token))
                self.spans.append(found.span())

    def __len__(self) -> int:
        return len(self.tokens)

    def token(self, at: int) -> str:
        """The token at this index, or "" if the index is past either end."""
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def typed(self, start: int, end: int) -> str:
        """The text of these tokens as it was written, with its capitals and spaces."""
        return self.source[self.spans[start][0] : self.spans[end - 1][1]] if start < end else ""

    def next_of(self, tokens: frozenset[str], start: int) -> int:
        """The index of the first of these tokens from `start` on. If there is none, the number of tokens."""
        return next((at for at in range(start, len(self.tokens)) if self.tokens[at] in tokens), len(self.tokens))
