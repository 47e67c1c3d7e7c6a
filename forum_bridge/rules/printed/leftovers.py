"""What is left to the table: every word that the referee does not act on, so that none goes unreported."""

import re
from collections.abc import Iterable
from textwrap import shorten

from forum_bridge.grammar.tokens import tidy_lines
from forum_bridge.rules.model.moves import Grant, Unapplied
from forum_bridge.rules.printed.patterns import MASK, PATTERNS, has

_LONGEST_QUOTE = 200  # characters, in a result


def left_over(sentence: str, applied: Iterable[str]) -> str:
    """The sentence with "…" in place of each applied phrase, or "" if only words such as "you" and "and" remain.

    An opening condition is left out if something after it is applied: "If they flee, mark xp" leaves nothing.
    """
    text = tidy_lines(sentence)
    if has(text, "restates hx"):
        return ""
    for words in applied:
        text = text.replace(tidy_lines(words), MASK, 1)
    if MASK in text:
        text = PATTERNS["condition before a phrase"].sub("", text)
        text = PATTERNS["joined phrase at an end"].sub("", text)
    if not re.search(r"\w", PATTERNS["filler"].sub("", text)):
        return ""
    return text.replace(MASK, "…").strip(".,:; ")


def notices(left: str, effects: list[Grant | None]) -> list[Unapplied]:
    """What a result says about leftover words: a notice for each unapplied effect, or else for any bookkeeping.

    That is a number, or a word such as "harm" or "roll". Story gets no notice, since a result shows its text anyway.
    """
    quote = shorten(left, _LONGEST_QUOTE, placeholder="…")
    if known := [Unapplied(quote, effect) for effect in effects if effect]:
        return known
    is_bookkeeping = effects or has(PATTERNS["asks for nothing"].sub("", left), "bookkeeping")
    return [Unapplied(quote)] if is_bookkeeping else []
