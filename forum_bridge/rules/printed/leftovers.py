"""What is left to the table: every word of a move that the referee does not act on.

Nothing here judges whether those words are bookkeeping or story, so an unusual wording can't go unreported.
"""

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
    if not re.search(r"\w", PATTERNS["filler"].sub("", text)):
        return ""
    return text.replace(MASK, "…").strip(".,:; ")


def notices(left: str, effects: list[Grant | None]) -> list[Unapplied]:
    """What a result says about a sentence's leftover words: a notice for each unapplied effect, or else for a number.

    Any other leftover words get no notice, since a result shows its text anyway.
    """
    quote = shorten(left, _LONGEST_QUOTE, placeholder="…")
    if known := [Unapplied(quote, effect) for effect in effects if effect]:
        return known
    has_a_number = re.search(r"\d", PATTERNS["condition, aside or result"].sub("", left))
    return [Unapplied(quote)] if effects or has_a_number else []
