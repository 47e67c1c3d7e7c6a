"""The slots for numbers, stats and free text, and the checks on what they find.

A slot is a function that is given a text and the index of a token. It yields a `Hit` for each way in which it can match
from there.
"""

import re
from collections.abc import Iterator

from forum_bridge.commands.rows import NoReading, Words
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import PUNCTUATION
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LONGEST_NAME, LONGEST_SAY, Refusal

ARTICLES = frozenset(("the", "a", "an", "my"))
POLITE = frozenset(("please", "pls", "plz", *"🎲🙂😊😀😉👍🙏🤞"))
FILLER_WORDS = ARTICLES | POLITE
FILLER = PUNCTUATION | FILLER_WORDS  # the matcher may skip these anywhere
HOURS = {0: 0, 3: 1, 6: 2, 9: 3, 10: 4, 11: 5, 12: 6}  # for each hour of a countdown clock, its full segments
_SPELT_OUT = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: value for value, word in enumerate(_SPELT_OUT)}
_MOST_DIGITS = 9  # a longer number is cut: it is past every limit anyway, and int() refuses thousands of digits
_LINE_ENDS = frozenset(";\n")
_BRACKETS = frozenset("()[]\n")
_MORE_THAN_A_REASON = re.compile(
    r"(?i)\b(?:if|unless|not|only|instead|maybe|twice|(?:after|before|minus) armou?r)\b"
    r"|(?<!\w)[+-]\d|\b(?:or|x|armou?r) ?\d|\d[ -]?armo"
)
# How ordinary gear's names end, where the last word is one of the grammar's or does not look like a noun.
_ENDS_AS_GEAR = re.compile(
    r"\b(?:ammo|armor|auto|can|cash|dice|flatbed|gear|hand|hide|loot|patch|pick|round|scrap|set|sign|switch|weapon|wrap"
    r"|saw(?:ed|n) off|bladed|scoped|serrated|silenced|spiked|weighted)s?$"
)
_NEVER_GEAR = ("another", "extra", "current", "remaining", "total", "already", "wound", "injury", "pierces")
_NO_NOUN = re.compile(r"\w{3,}(?:[^e]ed|[^pf]ly)")  # "wounded" and "actually", but not "birdseed" or "supply"
_URL = re.compile(r"https?://|[\w-]+(?:\.[\w-]+)+(?::\d+)?/|localhost[:/]")


def whole_number(token: str) -> int | None:
    return int(token[:_MOST_DIGITS]) if token.isdecimal() else _NUMBERS.get(token)


def is_signed(token: str) -> bool:
    return token[:1] in ("+", "-") and token[1:].isdecimal()


def checked_name(name: str) -> str:
    if len(names.unquoted(name)) > LONGEST_NAME:
        raise Refusal(f"A name has at most {LONGEST_NAME} characters, and “{name[:20]}…” has more.")
    if not names.key(name).strip(" ,;:.!?+-()'"):
        raise Refusal("A name needs a letter or a digit in it.")
    return name


def checked_speech(text: str) -> str:
    if len(text) > LONGEST_SAY:
        raise Refusal(f"That has over {LONGEST_SAY} characters, which is my limit for it.")
    return text


def checked_reason(reason: str, words: Words) -> str:
    """Raises NoReading if the words in brackets would change the number, as in "2 harm (1 after armor)"."""
    if _MORE_THAN_A_REASON.search(reason) and not words.may_guess:
        raise NoReading
    return checked_name(reason)


def may_be_no_thing(name: str, words: Words) -> bool:
    """Whether a new thing's name may be other words, as in "Keeler gets shot for 2 harm" or "wounded (2 harm)".

    A thing's name ends in a noun, so the test is whether the last word is one of the grammar's, or looks like no noun.
    """
    last = name.lower().rpartition(" ")[2]
    if words.may_guess or _ENDS_AS_GEAR.search(name.lower()) or f'"{name}"' in words.source:
        return False
    return last in words.known_words or last in _NEVER_GEAR or bool(_NO_NOUN.fullmatch(last))


def amount(words: Words, at: int) -> Iterator[Hit]:
    """Matches a number with no sign: 2, or "two"."""
    if (value := whole_number(words.tokens[at])) is not None:
        yield Hit(at + 1, value)


def signed(words: Words, at: int) -> Iterator[Hit]:
    """Matches a number with a sign: +2, -1, or "minus one"."""
    token = words.tokens[at]
    if is_signed(token):
        yield Hit(at + 1, int(token[: _MOST_DIGITS + 1]))
    elif token in ("plus", "minus") and (value := whole_number(words.token(at + 1))) is not None:
        yield Hit(at + 2, value if token == "plus" else -value)


def entry(words: Words, at: int) -> Iterator[Hit]:
    """Matches an entry's number, such as #7."""
    if (token := words.tokens[at])[0] == "#" and token[1:].isdecimal():
        yield Hit(at + 1, int(token[1 : _MOST_DIGITS + 1]))


def stat(words: Words, at: int) -> Iterator[Hit]:
    """Matches one of the game's stats, whose name may be two words."""
    token, stats = words.tokens[at], words.vocabulary.stats
    if token in stats:
        yield Hit(at + 1, token)
    elif at + 1 < len(words) and (two_words := words.typed(at, at + 2).lower()) in stats:
        yield Hit(at + 2, two_words)


def url(words: Words, at: int) -> Iterator[Hit]:
    if _URL.match(words.tokens[at]):
        yield Hit(at + 1, words.typed(at, at + 1))


def quoted(words: Words, at: int) -> Iterator[Hit]:
    """Matches text in double quotes. The value has no quotes."""
    if names.is_forced(words.tokens[at]):
        yield Hit(at + 1, names.unquoted(words.typed(at, at + 1)), free=True)


def bracketed(words: Words, at: int) -> Iterator[Hit]:
    """Matches text in brackets. The value has no brackets."""
    if words.tokens[at] in ("(", "["):
        end = words.next_of(_BRACKETS, at + 1)
        if words.token(end) in (")", "]") and end > at + 1:
            yield Hit(end + 1, words.typed(at + 1, end), free=True)


def starts_free_text(words: Words, at: int) -> bool:
    """Whether free text may start at this token: not at punctuation, and not after an article or a "please".

    The matcher can skip those, so otherwise "the pump house" would have a second reading, "pump house".
    """
    if words.tokens[at] in PUNCTUATION:
        return False
    before = at - 1
    while words.token(before) in PUNCTUATION:
        before -= 1
    ends_a_label = words.token(before + 1) == ":" and words.token(before - 1) not in FILLER  # "note Plan A: …"
    return words.token(before) not in FILLER_WORDS or ends_a_label


def rest(words: Words, at: int) -> Iterator[Hit]:
    """Matches all the rest of the text. The value is on one line."""
    if starts_free_text(words, at):
        yield Hit(len(words), words.typed(at, len(words)).replace("\n", " ").rstrip(" ,;."), free=True)


def title(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of a clock, a game or the like: any words, up to the end of the line. Quotes are kept.

    Each shorter run of words matches too, so that "Winter 2/6" can be read as a clock called Winter, with its count.
    """
    if names.is_forced(words.tokens[at]):
        yield Hit(at + 1, words.typed(at, at + 1), free=True)
    elif starts_free_text(words, at):
        for end in range(at + 1, words.next_of(_LINE_ENDS, at) + 1):
            if words.spans[end - 1][1] - words.spans[at][0] > 2 * LONGEST_NAME:
                return
            if ARTICLES.issuperset(words.tokens[at:end]):
                continue
            closes_a_bracket = words.tokens[end - 1] == ")" and "(" in words.tokens[at:end]
            is_cut_short = words.token(end) in ARTICLES and words.token(end + 1) in ("", ",")  # "Plan" of "Plan A"
            if closes_a_bracket or not (is_cut_short or words.tokens[end - 1] in PUNCTUATION | POLITE):
                yield Hit(end, words.typed(at, end), free=True)


SLOTS = (amount, signed, entry, stat, url, quoted, bracketed, rest, title)
