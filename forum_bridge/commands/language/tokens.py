"""Tidying text, and splitting it into words, numbers, dice and marks."""

import re
from collections.abc import Collection

from forum_bridge.commands.language.english import ENEMY_WORDS, NUMBERS, PICK_WORDS, SLIPS

_TIDY = str.maketrans(
    {
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad\u202a\u202b\u202c\u202d\u202e"),
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‘’‚‛´ʼ", "'"),
        **dict.fromkeys("‐‑‒–−﹣－", "-"),
        **dict.fromkeys(map(chr, (*range(32), 127)), " "),
        **{chr(0xFF10 + digit): str(digit) for digit in range(10)},
        "＋": "+",
        "，": ",",
        "：": ":",
        "、": ",",
        "；": ";",
        "（": "(",
        "）": ")",
        "。": ". ",
        "…": "...",
    }
)
_LONG_DASH = re.compile(r"[—―](?!\d|harm|armou?r)|--(?!\d)", re.I)
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f"
_TOKEN = re.compile(
    rf"""
      (?!plus\ |minus\ )[a-z]+(?![^ ,]) | ,          # most tokens
    | "[^"]*"(?![^\s,;:().!?+-])                     # a name, or speech
    | (?<!\S)(?P<face>:[a-z_]+:|[:;]-?[()dp])(?!\S)  # a smiley
    | (?:1[02]\+|7\ ?-\ ?9)(?!\ ?\d)                 # a band
    | \d*d(?:\d+|%)(?!\w|\.\d)                       # dice
    | (?P<sign>[+-]=?\ ?|plus\ |minus\ )(?P<amount>\d+(?:\.\d+)?(?!\d*d\d)|(?:{"|".join(NUMBERS)})\b)
      (?:\ ?-?(?P<unit>harm|choice|armou?r)s?\b)?
    | (?:vs?|mrs?|ms|dr|st|sgt|capt|lt|[jst]r)\.     # a full stop that ends no sentence
    | w/(?:o\b)? | \.{{2,}} | [-=]>
    | (?P<emoji>[{_EMOJI}])
    | [^\s,;:()+/=!?*{_EMOJI}]*[^\s,;:()+/=!?*.{_EMOJI}]
    | \S
    """,
    re.I | re.X,
)
_SQUARE = re.compile(r"(?<= )\[([^\[\]/]*)\]")  # "[sharp +2]" is an aside, but "[/move]" is not
_DICE = re.compile(r"(\d*)d(\d+|%)")
_SIGNED = re.compile(r"[+-]\d+(?:\.\d+)?")
_MEANINGFUL_EMOJI = "❌🚫"

Span = tuple[int, int]


def tidy(text: str) -> str:
    """The same words, whatever the editor or keyboard did to them."""
    if not (text.isascii() and text.isprintable()) or "--" in text:
        parts = (part if "/" in part else _LONG_DASH.sub(" - ", part) for part in text.translate(_TIDY).split())
        text = " ".join(parts).replace("—", "-").replace("―", "-")
    return " ".join(text.split()).lstrip(" ,;").rstrip(" ,;.")


def split(text: str, known: Collection[str]) -> tuple[list[str], list[Span]]:
    """The tokens in lower case, and where each stands. "plus one" and "+ 1" both give "+1", and smileys give nothing.

    `known` are the game's own words: with "dremmer" among them, "Dremmer-1" is a name and a number.
    """
    tokens, spans, at = [], [], 0
    if "[" in text and '"' not in text:
        text = _SQUARE.sub(r"(\1)", text)
    while found := _TOKEN.search(text, at):
        token, (start, at) = found[0].lower(), found.span()
        if token.isalpha():
            token = token if token in known else SLIPS.get(token, token)
        elif found["sign"]:
            amount = found["amount"].lower()
            sign = "+" if token[0] in "+p" else "-"
            if "=" in token:  # "-= 3" is "by -3"
                tokens.append("by")
                spans.append((start, start))
            token = f"{sign}{NUMBERS.get(amount, amount)}{(found['unit'] or '').lower()}"
        elif found.lastgroup and token not in known and token not in _MEANINGFUL_EMOJI:
            continue
        elif "-" in token[1:] and token not in known:
            head, _, tail = token.partition("-")
            if tail in PICK_WORDS or tail in ENEMY_WORDS or (tail.isdecimal() and head in known):
                token, at = head, start + found[0].index("-")
        elif token[0] == "-" and token[1:2].isalpha():
            token, at = "-", start + 1
        tokens.append(token)
        spans.append((start, at))
    return tokens, spans


def is_signed(token: str) -> bool:
    return token[:1] in "+-" and _SIGNED.fullmatch(token) is not None


def is_entry(token: str) -> bool:
    return token[:1] == "#" and token[1:].isdecimal() and len(token) < 10


def dice(token: str) -> tuple[str, str] | None:
    """How many, and their sides: "d%" gives "1" and "100"."""
    found = _DICE.fullmatch(token)
    return (found[1] or "1", found[2].replace("%", "100")) if found else None


def mended(*parts: str) -> str:
    """A corrected line from its pieces, without the punctuation that a cut leaves behind."""
    return re.sub(r"(?<=[,:])(?: ?,)+| (?=,)| ?\( ?\)", "", tidy(" ".join(parts)))
