"""A command's text, walked word by word."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache

from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.english import CLAUSE_WORDS, SEPARATORS
from forum_bridge.commands.language.tokens import is_entry, is_signed, mended
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Lead:
    """What stands before a verb: "as Bish, #7 …", or "Keeler and Marie …"."""

    start: int = 0  # of the verb
    who: str | None = None  # after "as", or else the only subject
    entry: int | None = None
    subjects: tuple[str, ...] = ()
    used: frozenset[int] = frozenset()  # the places of all these, and of a move that was denied


@lru_cache(maxsize=256)
def _first_words(phrases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(phrase.partition(" ")[0] for phrase in phrases)


class Words:
    __slots__ = ("_name_ends", "at", "lower", "spans", "text", "vocabulary")

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.lower, self.spans = tokens.split(text, vocabulary.cast.words)
        self._name_ends = vocabulary.cast.find_in(self.lower)
        self.at = 0

    def __len__(self) -> int:
        return len(self.lower)

    def fork(self, at: int) -> "Words":
        """The same words, to be walked from another place."""
        twin = object.__new__(Words)
        twin.text, twin.vocabulary, twin.lower, twin.spans = self.text, self.vocabulary, self.lower, self.spans
        twin._name_ends, twin.at = self._name_ends, at
        return twin

    def until(self, end: int) -> "Words":
        """The words before this place, to be walked from the start."""
        twin = self.fork(0)
        if end < len(self.lower):
            twin.lower = self.lower[:end]
            twin._name_ends = self.vocabulary.cast.find_in(twin.lower)
        return twin

    @property
    def next(self) -> str:
        try:
            return self.lower[self.at]
        except IndexError:
            return ""

    def peek(self, offset: int) -> str:
        at = self.at + offset
        return self.lower[at] if 0 <= at < len(self.lower) else ""

    def skip(self, also: Collection[str] = ()) -> bool:
        """Pass over punctuation, and these words. True if there is more to read."""
        while (word := self.next) in SEPARATORS or (word in also and not self.at_known()):
            self.at += 1
        return self.at < len(self.lower)

    def take(self, *phrases: str) -> str | None:
        """Pass over the first of these that comes next. A line break arrives as a comma, so one may be inside it."""
        start = self.at
        self.skip()
        first, word = self.at, self.next
        for phrase in phrases:
            if word and phrase.startswith(word):
                self.at = first
                for wanted in phrase.split():
                    self.at += self.next == ","
                    if self.next != wanted:
                        break
                    self.at += 1
                else:
                    return phrase
        self.at = start
        return None

    def find(self, phrases: tuple[str, ...]) -> str | None:
        """The first of these that stands anywhere in the command, outside quotes."""
        if _first_words(phrases).isdisjoint(self.lower):
            return None
        said = f" {' '.join(word for word in self.lower if word != ',' and not names.is_forced(word))} "
        return next((phrase for phrase in phrases if f" {phrase} " in said), None)

    def slice(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]] if start < end else ""

    def rest(self) -> str:
        """All that is left, as typed."""
        start = self.spans[self.at - 1][1] if self.at else 0
        self.at = len(self.lower)
        return self.text[start:].lstrip(" ,;:!?•").removeprefix("- ").removeprefix(". ").strip()

    def without(self, start: int, end: int, put: str = "") -> str:
        """The whole text with some words replaced, as a corrected line."""
        return mended(self.slice(0, start), put, self.slice(end, len(self.spans)))

    def is_capital(self, offset: int = 0) -> bool:
        at = self.at + offset
        return at < len(self.lower) and (self.text[self.spans[at][0]].isupper() or self.lower[at][0] == "@")

    def known(self, offset: int = 0, expected: bool = False) -> int:
        """Where the longest name in the game that starts here ends; here if there is none.

        "head" is Dog Head only with a capital, or where a name is `expected`.
        """
        start = self.at + offset
        if start not in self._name_ends:
            return start
        end, is_whole = self._name_ends[start]
        return end if is_whole or expected or self.is_capital(end - 1 - self.at) else start

    def at_known(self, offset: int = 0, expected: bool = False) -> bool:
        return self.at + offset in self._name_ends and self.known(offset, expected) > self.at + offset

    def names_anyone(self) -> bool:
        return any(self.at_known(start - self.at) for start in self._name_ends)

    def take_known(self, expected: bool = False) -> str | None:
        start, self.at = self.at, self.known(expected=expected)
        return self.slice(start, self.at).removeprefix("@") or None

    def owner(self) -> str | None:
        """The character whose name stands here with an "'s", as in "Dog Head's knife". It is passed over."""
        for end in range(min(len(self.lower), self.at + 4), self.at, -1):
            if self.lower[end - 1].endswith(("'s", "s'")):
                typed = self.slice(self.at, end).removesuffix("'s").removesuffix("'")
                if self.vocabulary.character(typed):
                    self.at = end
                    return typed.removeprefix("@")
        return None

    def at_clause(self) -> bool:
        word = self.next
        if not word or word in SEPARATORS or word in CLAUSE_WORDS or word[0] == "+":
            return True
        joined = word in ("and", "&", "i", "i'll", "we") and self.peek(1) in (*CLAUSE_WORDS, "i", "i'll")
        return joined or is_signed(word) or is_entry(word) or tokens.dice(word) is not None

    def phrase(self, stop: Callable[[], bool] | None = None) -> str:
        """Words up to the next clause. A known name may hold words that would otherwise start one."""
        self.skip()
        start, self.at = self.at, self.known()
        if self.at > start and not self.name_goes_on():
            return self.slice(start, self.at)
        while not self.at_clause() and not (stop and self.at > start and stop()):
            self.at += 1
            if names.is_forced(self.lower[start]):
                break
        return self.slice(start, self.at)

    def name_goes_on(self) -> bool:
        """`Dan Brown` may be someone new, but `Dan little harm` and `Dan And Bish` are not."""
        word = self.next
        common = word in english.FILLER or word in english.JOINERS or word in english.LINKS or word in english.REASONS
        shouted = self.slice(self.at, self.at + 1).isupper() if word else False
        return self.is_capital() and not (common or shouted or word in self.vocabulary.stats or self.at_known())

    def name(self, after: str, stop: Callable[[], bool] | None = None) -> str:
        if found := self.phrase(stop).removeprefix("@"):
            return checked_name(found)
        raise Refusal(f"A name must follow “{after}”.")

    def entry(self) -> int | None:
        start = self.at
        if self.skip() and is_entry(self.next):
            self.at += 1
            return int(self.lower[self.at - 1][1:])
        self.at = start
        return None
