"""A command's text, tidied and walked word by word."""

import re
from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

from forum_bridge.commands.lexicon import lexicon
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import STATS, Option
from forum_bridge.rules.model.refusal import LARGEST_NUMBER, LONGEST_NAME, Refusal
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
        "、": ",",
        "；": ";",
        "（": "(",
        "）": ")",
        "。": ". ",
        "…": "...",
    }
)
_LONG_DASH = re.compile(r"[—―](?!\d|harm|armou?r)|--(?!\d)", re.I)
_TOKEN = re.compile(
    r"""
      "[^"]*"(?![^\s,;:().!?+-])                # a name in quotes
    | \([^()]*\)
    | [+-]\ ?\d+(?:\.\d+|d\d+|\ ?-?(?:harm|choices?)\b)?
    | (?:vs?|mrs?|ms|dr|st|sgt|capt|lt|[jst]r)\.  # a full stop that ends no sentence
    | \.{2,}
    | [^\s,;:(+]*[^\s,;:(+.!?]
    | \S
    """,
    re.I | re.X,
)
SEPARATORS = frozenset((",", ";", ":", "-", ".", "..", "...", "!", "?", "•"))
ENEMY_WORDS = ("vs", "vs.", "v.", "against", "versus")
PICK_WORDS = ("pick", "picks", "picking", "choose", "chooses", "choosing")
WEAPON_WORDS = ("with", "using")
CLAUSE_WORDS = frozenset((*ENEMY_WORDS, *PICK_WORDS, *WEAPON_WORDS, "for", "as", "then", "following"))
JOINERS = frozenset(("and", "&", "i", "i'll", "we"))  # as in "and I pick"
_AFTER_A_NAME = frozenset((*JOINERS, *STATS, "or", "at", "in", "on", "to", "from", "by", "again", "please", "roll"))
_PERSONS = {"my": "your", "our": "your", "i'm": "you're"}


def tidy(text: str) -> str:
    """The same words, whatever the editor or keyboard did to them."""
    parts = (part if "/" in part else _LONG_DASH.sub(" - ", part) for part in text.translate(_TIDY).split())
    text = " ".join(parts).replace("—", "-").replace("―", "-")
    return " ".join(text.split()).lstrip(" ,;").rstrip(" ,;.")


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

    @cached_property
    def name_words(self) -> frozenset[str]:
        return frozenset(word for key in self.keys for word in key.split())

    def knows(self, typed: str) -> bool:
        key = names.key(typed)
        return key in self.keys or key.removeprefix("the ") in self.keys


def resembles(typed: str, known: Collection[str]) -> bool:
    """Whether the rules would take this for one of these names, or suggest one."""
    try:
        return bool(names.key(typed)) and names.find(typed, known) is not None
    except Refusal:
        return True


def checked_name(name: str) -> str:
    if len(names.unquoted(name)) > LONGEST_NAME:
        raise Refusal(f"A name has at most {LONGEST_NAME} characters, and “{name[:20]}…” has more.")
    if not names.key(name).strip(" ,;:.!?+-()'"):
        raise Refusal("A name needs a letter or a digit in it.")
    return name


def account_name(typed: str) -> str:
    """An account's name goes to the forum as it is, so quotes and a mention's @ come off."""
    return names.unquoted(checked_name(typed.removeprefix("@")))


def entry_number(text: str) -> int:
    return number(text.lstrip("#"), "An entry's number", 0, 10**8)


def number(text: str, what: str, low: int = 0, high: int = LARGEST_NUMBER, source: str = "") -> int:
    """`source` is the whole command, for a corrected line."""
    digits = text.replace(" ", "")
    if not digits.lstrip("+-").isdecimal():
        whole = re.match(r"[+-]? ?\d*", text)
        line = source.replace(text, whole[0], 1) if whole and source else None
        raise Refusal(f"{what} is a whole number, and {digits[:12]} is not.", line)
    value = int(digits) if len(digits) < 12 else (low - 1 if digits[0] == "-" else high + 1)
    if low <= value <= high:
        return value
    nearest = max(low, min(high, value))
    put = f"{nearest:+d}" if digits[0] in "+-" and low < 0 else str(nearest)
    # The last place, since an entry's number or a name with the same digits comes before an amount.
    places = list(re.finditer(rf"(?<!\d){re.escape(text)}(?!\d)", source))
    line = source[: places[-1].start()] + put + source[places[-1].end() :] if places else None
    span = f"{names.signed(low)} to {names.signed(high)}" if low < 0 else f"{low} to {high}"
    raise Refusal(f"{what} goes from {span}, and {digits[:12]} is past that limit.", line)


class Words:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.spans = self._split(0, len(text))
        self.lower = [text[start:end].lower() for start, end in self.spans]
        self.at = 0

    def _split(self, start: int, end: int) -> list[tuple[int, int]]:
        spans = []
        while found := _TOKEN.search(self.text, start, end):
            start = found.end()
            head, dash, tail = found[0].lower().partition("-")
            if dash and head and self._is_run_together(head, tail):
                start = found.start() + found[0].index("-")
                spans.append((found.start(), start))
                if not tail.isdecimal():
                    spans.append((start, start := start + 1))
            else:
                spans.append((found.start(), start))
        return spans

    def _is_run_together(self, head: str, tail: str) -> bool:
        """`Dremmer-1` and `Dremmer-pick` are a name and a clause, unless the game has such a name."""
        known = self.vocabulary.name_words
        if f"{head}-{tail}" in known:
            return False
        return tail in (*PICK_WORDS, *ENEMY_WORDS) or (tail.isdecimal() and head in known)

    def copy(self) -> "Words":
        twin = copy(self)
        twin.spans, twin.lower = list(self.spans), list(self.lower)
        return twin

    def open_brackets(self) -> bool:
        """Read a clause in brackets, such as `(vs Dremmer)`, as if it stood between commas."""
        if not self.next.startswith("(") or len(self.next) < 3:
            return False
        start, end = self.spans[self.at]
        inner = self._split(start + 1, end - 1)
        lower = [self.text[a:b].lower() for a, b in inner]
        if not lower or not (lower[0] in CLAUSE_WORDS or lower[0] == "+" or is_signed(lower[0])):
            return False
        self.text = f"{self.text[:start]},{self.text[start + 1 : end - 1]},{self.text[end:]}"
        self.spans[self.at : self.at + 1] = [(start, start + 1), *inner, (end - 1, end)]
        self.lower[self.at : self.at + 1] = [",", *lower, ","]
        return True

    @property
    def next(self) -> str:
        return self.lower[self.at] if self.at < len(self.lower) else ""

    def peek(self, offset: int) -> str:
        return self.lower[self.at + offset] if 0 <= self.at + offset < len(self.lower) else ""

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
        return mended(self.slice(0, start), put, self.slice(end, len(self.lower)))

    def known(self, offset: int = 0) -> int:
        """Where the longest name in the game that starts here ends; here if there is none."""
        start = self.at + offset
        for end in range(min(len(self.lower), start + 10), start, -1):
            if names.key(self.slice(start, end)) in self.vocabulary.keys:
                return end
        return start

    def at_known(self, offset: int = 0) -> bool:
        return self.known(offset) > self.at + offset

    def at_clause(self) -> bool:
        word = self.next
        return (
            not word
            or word in SEPARATORS
            or word in CLAUSE_WORDS
            or word[0] in "(+"
            or is_signed(word)
            or is_entry(word)
            or self.at_joiner()
        )

    def at_joiner(self) -> bool:
        return self.next in JOINERS and (self.peek(1) in CLAUSE_WORDS or self.peek(1) in JOINERS)

    def phrase(self, stop: Callable[[], bool] | None = None) -> str:
        """Words up to the next clause. A known name may hold words that would otherwise start one."""
        self.skip()
        start, self.at = self.at, self.known()
        if self.at > start and self._is_whole_name(start):
            return self.slice(start, self.at)
        while not self.at_clause() and not (stop and self.at > start and stop()):
            self.at += 1
            if names.is_forced(self.lower[start]):
                break
        return self.slice(start, self.at)

    def _is_whole_name(self, start: int) -> bool:
        """`Dan Brown` may be someone new, but `Dan little harm` and `Dan and Bish` are not."""
        if self.at_clause() or names.is_forced(self.lower[start]):
            return True
        longer = names.key(self.slice(start, self.at + 1))
        if any(key.startswith(longer) for key in self.vocabulary.keys):
            return False
        return self.next in _AFTER_A_NAME or self.next in lexicon(self.vocabulary.rulebook).openers or self.at_known()

    def name(self, after: str, stop: Callable[[], bool] | None = None) -> str:
        start = self.at
        if found := self.phrase(stop).removeprefix("@"):
            return checked_name(found)
        raise Refusal(f"A name must follow “{after}”.", self.without(max(0, start - 1), self.at) or None)

    def entry(self) -> int | None:
        if self.skip() and is_entry(self.next):
            self.at += 1
            return int(self.lower[self.at - 1][1:])
        return None

    def end(self) -> None:
        if self.skip():
            start = self.at
            raise Refusal(f"I don't know what to do with “{self.rest()[:60]}”.", self.without(start, self.at))


def mended(*parts: str) -> str:
    """A corrected line from its pieces, without the punctuation that a cut leaves behind."""
    return re.sub(r"(?<=[,:])(?: ?,)+| (?=,)", "", tidy(" ".join(parts)))


def is_signed(word: str) -> bool:
    return len(word) > 1 and word[0] in "+-" and word[1:].lstrip()[:1].isdecimal()


def is_entry(word: str) -> bool:
    return word[:1] == "#" and word[1:].isdecimal() and len(word) < 10
