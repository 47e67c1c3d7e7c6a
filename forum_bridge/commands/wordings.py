"""An index for finding names of moves, options and the like in a text: in any present form, and with one typo."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from rapidfuzz.distance import OSA

from forum_bridge.commands.rows import Words
from forum_bridge.commands.slots import ARTICLES
from forum_bridge.grammar import Hit, Text
from forum_bridge.grammar.inflection import forms
from forum_bridge.grammar.tokens import FULL_STOPS, PUNCTUATION
from forum_bridge.rules.model import names

T = TypeVar("T")
# These are ignored in a wording, so that "open your brain" also matches "opens her brain" and "open brain".
_DETERMINERS = frozenset(("the", "a", "an", "my", "your", "her", "his", "their", "our", "its", "this", "that"))
_SKIPPED_INSIDE = _DETERMINERS | PUNCTUATION - FULL_STOPS - {":", "(", ")"}  # between the words of a wording
_LONG_WORD = 8  # letters. A shorter word is often one letter from a real word, as "seduce" is from "reduce"


@lru_cache(maxsize=4096)
def words_in(wording: str) -> tuple[str, ...]:
    """The wording's tokens, without punctuation or words like "the" and "your"."""
    tokens = [token for token in Text(wording).tokens if token not in PUNCTUATION]
    return tuple(token for token in tokens if token not in _DETERMINERS) or tuple(tokens)


def _with_outer_determiners(wording: str) -> tuple[str, ...] | None:
    """All the tokens of a wording like "That Ain't Right". `words_in` drops "that", but the matcher can't skip it."""
    tokens = [token for token in Text(wording).tokens if token not in PUNCTUATION]
    return tuple(tokens) if {*tokens[:1], *tokens[-1:]} & (_DETERMINERS - ARTICLES) else None


def spelt_exactly(wordings: Iterable[str], words: Words, at: int) -> Iterator[Hit]:
    """A hit for each of these wordings that starts at this token, with no typo or change of form."""
    for wording in wordings:
        said = words_in(wording)
        if said and tuple(words.tokens[at : at + len(said)]) == said:
            yield Hit(at + len(said), wording)


@dataclass
class Wordings(Generic[T]):
    """An index from wordings to values. If the same wording is added twice, the first value is kept."""

    values: dict[tuple[str, ...], T] = field(default_factory=dict)
    by_first_word: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)
    by_first_letter: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)

    def add(self, wording: str | tuple[str, ...], value: T) -> T:
        """Add a wording, and return the value that is kept for it, which is an earlier one if there was one."""
        said = words_in(wording) if isinstance(wording, str) else wording
        if isinstance(wording, str) and (whole := _with_outer_determiners(wording)):
            self.add(whole, value)
        if said and said not in self.values:
            self.values[said] = value
            self.by_first_letter.setdefault(said[0][0], []).append(said)
            for form in forms(said[0]):
                self.by_first_word.setdefault(form, []).append(said)
        return self.values.get(said, value)

    def at(self, words: Words, at: int) -> list[Hit]:
        """Hits for the longest wording that starts at this token. In a tie, the closest spelling wins."""
        token = words.tokens[at]
        if token[0] == '"':
            wording = words_in(names.unquoted(token))
            return [Hit(at + 1, self.values[wording])] if wording in self.values else []
        candidates = self.by_first_word.get(token)
        if candidates is None and len(token) > 2 and token not in words.known_words:
            candidates = self.by_first_letter.get(token[0])  # the first word may have a typo
        if not candidates:
            return []
        fits = [(fit, each) for each in candidates if (fit := _fit(each, words, at))]
        best, _ = max(fits, default=(None, None))
        return [Hit(fit[0], self.values[wording]) for fit, wording in fits if fit == best]


def _fit(wording: tuple[str, ...], words: Words, at: int) -> tuple[int, int] | None:
    """Match a wording at this token. Returns the index after it and a score, or None if it does not match.

    The score is 0 if it is spelt exactly. Each word in another form lowers that a little, and a typo lowers it more.
    """
    spelling, mistyped = 0, False
    for index, word in enumerate(wording):
        while (token := words.token(at)) != word and index and token in _SKIPPED_INSIDE:
            at += 1
        if token != word:
            if token in forms(word):
                spelling -= 1
            elif mistyped or token in words.vocabulary.stats:  # "+1 hard" is no typo for "+1 harm"
                return None
            elif _is_a_typo(token, word, lenient=len(wording) > 1 or words.loose):
                spelling, mistyped = spelling - len(wording), True
            else:
                return None
        at += 1
    return at, spelling


def _is_a_typo(token: str, word: str, lenient: bool) -> bool:
    """Whether the token is this word with one typo, not in its first letter.

    Unless `lenient`, a word of under eight letters may only have two letters swapped. The words of a longer name are
    matched leniently, since the other words confirm it.
    """
    if len(word) < 4 or token[:1] != word[0] or OSA.distance(token, word, score_cutoff=1) > 1:
        return False
    return lenient or len(word) >= _LONG_WORD or (len(word) > 4 and sorted(token) == sorted(word))
