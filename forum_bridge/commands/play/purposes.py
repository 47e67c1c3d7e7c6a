"""The slots for a roll's free text: its purpose, a label before its dice, and its prize."""

from collections.abc import Iterator

from forum_bridge.commands import people, slots
from forum_bridge.commands.play import sums
from forum_bridge.commands.rows import Found, NoReading, Words
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import BREAKS
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

LONGEST_PURPOSE = 200
UNQUOTED = ("label", "purpose", "comment")  # the captures that hold a purpose which is not in quotes
CAPTURES = (*UNQUOTED, "to", "quoted")  # every capture that holds a purpose
_MOST_PRIZE_TOKENS = 8
_MOST_STARTS = 8  # a purpose may start only at the first few "to"s, since each costs a search of the text
_PURPOSE_ENDS = BREAKS | {"?", "vs", "+"}
_PRIZE_ENDS = _PURPOSE_ENDS | {
    *("v", "versus", "against", "from", "by", "with", "without", "using", "unarmed", "for"),
    *("pick", "to", "if", "unless", "not", "then", "and", "or"),
}

PHRASES = {"purpose": "to ({purpose}|{quoted:to})|# ({comment}|{quoted})|, {quoted}"}


def purpose(words: Words, at: int) -> Iterator[Hit]:
    """Matches the words after "to", up to the next punctuation, dice or modifier."""
    if not slots.starts_free_text(words, at) or names.is_forced(words.tokens[at]):
        return
    if words.tokens[:at].count("to") > _MOST_STARTS:
        return
    stop = words.next_of(_PURPOSE_ENDS, at)
    numbers = (end for end in range(at, stop) if slots.is_signed(words.tokens[end]) or any(sums.dice(words, end)))
    if (end := next(numbers, stop)) > at:
        yield Hit(end, f"to {words.typed(at, end)}", free=True)


def comment(words: Words, at: int) -> Iterator[Hit]:
    """Matches the words after "#", up to the end of the line."""
    if words.token(at - 1) == "#" and not names.is_forced(words.tokens[at]):
        end = words.next_of(frozenset("\n"), at)
        yield Hit(end, words.typed(at, end), free=True)


def label(words: Words, at: int) -> Iterator[Hit]:
    """Matches all the words before a colon and dice, as in "scrap found: 1d10"."""
    if at == 0 and ":" in words.tokens:
        colons = (end for end in range(1, len(words) - 1) if words.tokens[end] == ":")
        end = next((end for end in colons if any(sums.dice(words, end + 1))), 0)
        if end and not {"?", "\n"} & set(words.tokens[:end]):
            yield Hit(end, words.typed(0, end), free=True)


def prize(words: Words, at: int) -> Iterator[Hit]:
    """Matches what is fought for, up to the next clause."""
    if names.is_forced(words.tokens[at]):
        yield Hit(at + 1, names.unquoted(words.typed(at, at + 1)), free=True)
    elif slots.starts_free_text(words, at) and not slots.is_signed(words.tokens[at]):
        end = words.next_of(_PRIZE_ENDS, at)
        if at < end <= at + _MOST_PRIZE_TOKENS and words.token(at - 1) not in BREAKS:
            yield Hit(end, words.typed(at, end), free=True)


SLOTS = (purpose, comment, label, prize)


def prize_of(found: Found) -> str | None:
    """What is fought for. Raises NoReading if its words may be something else, as in "seize the truck tomorrow".

    A prize is sure if an enemy or "by force" marks its end. Otherwise it must be in quotes, or be like "the truck" or
    "the Water Tower".
    """
    if not found.has("prize"):
        return None
    words, capture = found.words, found.captured("prize")[0]
    if people.SMALL_WORDS.issuperset(words.tokens[capture.start : capture.end]):
        raise NoReading
    typed = capture.value.split()
    noun = [word for word in typed if word.lower() not in slots.ARTICLES and "'" not in word]
    has_an_article = len(noun) < len(typed)  # or a possessive, like "Bish's"
    has_a_marked_end = any(each.start >= capture.end for each in found.captured("enemy", "linked", "move_end"))
    is_one_noun = len(noun) == 1 and (has_an_article or words.token(capture.start - 1) == "of")
    is_a_name = has_an_article and (words.loose or all(word[0].isupper() for word in noun))
    if not (has_a_marked_end or is_one_noun or is_a_name or names.is_forced(words.tokens[capture.start])):
        raise NoReading
    return slots.checked_name(capture.value)


def owner_of_prize(found: Found) -> str | None:
    """The character whose thing the prize is. "seize Bish's gun" is a move against Bish."""
    hit = people.name_at(found.words, found.captured("prize")[0].start) if found.has("prize") else None
    return hit.value if hit and found.words.token(hit.end) == "'s" else None


def purpose_of(found: Found) -> str:
    said = [*found.all("label"), *found.all("purpose"), *(f"to {each}" for each in found.all("to"))]
    text = ", ".join((*said, *found.all("comment"), *found.all("quoted"))).replace('"', "'")
    if len(text) > LONGEST_PURPOSE:
        raise Refusal(f"A roll's purpose has at most {LONGEST_PURPOSE} characters.")
    return text
