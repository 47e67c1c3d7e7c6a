"""A command's text, tidied and walked word by word."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from forum_bridge.rules import names
from forum_bridge.rules.moves import Option
from forum_bridge.rules.refusal import LARGEST_NUMBER, LONGEST_NAME, Refusal
from forum_bridge.rules.rulebook import Rulebook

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
    }
)
_LONG_DASH = re.compile(r"[—―](?!\d|harm|armou?r)|--", re.I)
_TOKEN = re.compile(
    r'"[^"]*"(?![^\s,;:()+-])|\([^()]*\)|[+-] ?\d+(?: ?-?(?:harm|choices?)\b)?|[,;:]|[^\s,;:(+]+|\S', re.I
)
SEPARATORS = frozenset((",", ";", ":", "-", "."))
ENEMY_WORDS = ("vs", "vs.", "v.", "against", "versus")
PICK_WORDS = ("pick", "picks", "picking", "choose")
CLAUSE_WORDS = frozenset((*ENEMY_WORDS, *PICK_WORDS, "for", "with", "as", "then", "following"))
_PERSONS = {"my": "your", "our": "your", "i'm": "you're"}


def tidy(text: str) -> str:
    """The same words, whatever the editor or keyboard did to them."""
    text = _LONG_DASH.sub(" - ", text.translate(_TIDY)).replace("—", "-").replace("―", "-")
    return " ".join(text.split()).strip(" ,;").rstrip(". ").rstrip(",; ")


@dataclass(frozen=True)
class Vocabulary:
    """What the writer's words could refer to."""

    rulebook: Rulebook
    pcs: Collection[str] = ()
    npcs: Collection[str] = ()
    open: Sequence[Sequence[Option]] = ()  # the options of each question that waits on the writer

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(names.key, (*self.pcs, *self.npcs)))


def checked_name(name: str) -> str:
    if len(names.unquoted(name)) > LONGEST_NAME:
        raise Refusal(f"A name has at most {LONGEST_NAME} characters, and “{name[:20]}…” has more.")
    if not names.key(name):
        raise Refusal("A name needs a letter or a digit in it.")
    return name


def number(text: str, what: str, low: int = 0, high: int = LARGEST_NUMBER, source: str = "") -> int:
    """`source` is the whole command, for a corrected line."""
    digits = text.replace(" ", "")
    value = int(digits) if len(digits) < 10 else (low - 1 if digits[0] == "-" else high + 1)
    if low <= value <= high:
        return value
    nearest = max(low, min(high, value))
    put = f"{nearest:+d}" if digits[0] in "+-" else str(nearest)
    line = re.sub(rf"(?<!\d){re.escape(text)}(?!\d)", put, source, count=1) if source else None
    span = f"{names.signed(low)} to {names.signed(high)}" if low < 0 else f"{low} to {high}"
    raise Refusal(f"{what} goes from {span}, and {digits[:12]} is past that limit.", line)


class Words:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.spans = [found.span() for found in _TOKEN.finditer(text)]
        self.lower = [text[start:end].lower() for start, end in self.spans]
        self.at = 0

    @property
    def next(self) -> str:
        return self.lower[self.at] if self.at < len(self.lower) else ""

    def skip(self) -> bool:
        """Pass over punctuation. True if there is more to read."""
        while self.next in SEPARATORS:
            self.at += 1
        return self.at < len(self.lower)

    def ahead(self, count: int) -> list[tuple[str, int]]:
        """The next words, in the second person and without punctuation, each with the place after it."""
        found = []
        for at in range(self.at, min(len(self.lower), self.at + 3 * count)):
            if (word := self.lower[at]) not in SEPARATORS:
                found.append((_PERSONS.get(word, word), at + 1))
        return found[:count]

    def take(self, *phrases: str) -> str | None:
        for phrase in phrases:
            wanted = phrase.split()
            found = self.ahead(len(wanted))
            if [word for word, _ in found] == wanted:
                self.at = found[-1][1]
                return phrase
        return None

    def slice(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]] if start < end else ""

    def rest(self) -> str:
        self.skip()
        start, self.at = self.at, len(self.lower)
        return self.slice(start, self.at)

    def without(self, start: int, end: int, put: str = "") -> str:
        """The whole text with some words replaced, as a corrected line."""
        return tidy(f"{self.slice(0, start)} {put} {self.slice(end, len(self.lower))}").replace(" ,", ",")

    def known(self) -> int:
        """Where the longest name in the game that starts here ends; here if there is none."""
        for end in range(min(len(self.lower), self.at + 10), self.at, -1):
            if names.key(self.slice(self.at, end)) in self.vocabulary.keys:
                return end
        return self.at

    def at_clause(self) -> bool:
        word = self.next
        return (
            not word
            or word in SEPARATORS
            or word in CLAUSE_WORDS
            or word[0] in "(+"
            or is_signed(word)
            or is_entry(word)
        )

    def phrase(self, stop: Callable[[], bool] | None = None) -> str:
        """Words up to the next clause. A known name may hold words that would otherwise start one."""
        self.skip()
        start, self.at = self.at, self.known()
        while not self.at_clause() and not (stop and self.at > start and stop()):
            self.at += 1
        return self.slice(start, self.at)

    def name(self, after: str, stop: Callable[[], bool] | None = None) -> str:
        start = self.at
        if found := self.phrase(stop).removeprefix("@"):
            return checked_name(found if names.key(found) in self.vocabulary.keys else found.rstrip("!?") or found)
        raise Refusal(f"A name must follow “{after}”.", self.without(max(0, start - 1), start) or None)

    def entry(self) -> int | None:
        if self.skip() and is_entry(self.next):
            self.at += 1
            return int(self.lower[self.at - 1][1:])
        return None

    def end(self) -> None:
        if self.skip():
            start = self.at
            raise Refusal(f"I don't know what to do with “{self.rest()[:60]}”.", self.without(start, self.at))


def is_signed(word: str) -> bool:
    return len(word) > 1 and word[0] in "+-" and word[1:].lstrip()[:1].isdecimal()


def is_entry(word: str) -> bool:
    return word[:1] == "#" and word[1:].isdecimal() and len(word) < 10
