"""Finding things by the words for them, such as a move by its name: in any present form, and with one small typo."""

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
# "open your brain" is also "opens her brain" and "open brain".
_DETERMINERS = frozenset(("the", "a", "an", "my", "your", "her", "his", "their", "our", "its", "this", "that"))
_INSIDE = _DETERMINERS | PUNCTUATION - FULL_STOPS - {":", "(", ")"}
_LONG_WORD = 8  # letters. A shorter word is often one slip from another: "sucked", "reduce"


@lru_cache(maxsize=4096)
def words_in(wording: str) -> tuple[str, ...]:
    """The wording's tokens, without punctuation or words like "the" and "your"."""
    tokens = [token for token in Text(wording).tokens if token not in PUNCTUATION]
    return tuple(token for token in tokens if token not in _DETERMINERS) or tuple(tokens)


def _with_its_edges(wording: str) -> tuple[str, ...] | None:
    """All of its words, if it starts or ends with one like "that", which `words_in` drops but is not filler."""
    tokens = [token for token in Text(wording).tokens if token not in PUNCTUATION]
    return tuple(tokens) if {*tokens[:1], *tokens[-1:]} & (_DETERMINERS - ARTICLES) else None


def spelt_exactly(wordings: Iterable[str], words: Words, at: int) -> Iterator[Hit]:
    """Each of these that starts at this token, with no typo or change of form."""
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
        """Returns the value that is kept for this wording."""
        said = words_in(wording) if isinstance(wording, str) else wording
        if isinstance(wording, str) and (whole := _with_its_edges(wording)):
            self.add(whole, value)
        if said and said not in self.values:
            self.values[said] = value
            self.by_first_letter.setdefault(said[0][0], []).append(said)
            for form in forms(said[0]):
                self.by_first_word.setdefault(form, []).append(said)
        return self.values.get(said, value)

    def at(self, words: Words, at: int) -> list[Hit]:
        """The longest wording that starts at this token. In a tie, the closest spelling wins."""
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
    """Where the wording ends in the text, and a score for its spelling: 0 if exact, and otherwise negative."""
    spelling, mistyped = 0, False
    for index, word in enumerate(wording):
        while (token := words.token(at)) != word and index and token in _INSIDE:
            at += 1
        if token != word:
            if token in forms(word):
                spelling -= 1
            elif mistyped or token in words.vocabulary.stats:  # "+1 hard" is no typo for "+1 harm"
                return None
            elif _is_a_typo(token, word, sure=len(wording) > 1 or words.loose):
                spelling, mistyped = spelling - len(wording), True
            else:
                return None
        at += 1
    return at, spelling


def _is_a_typo(token: str, word: str, sure: bool) -> bool:
    """Whether the token is the word with one slip. Unless `sure`, as inside a longer name, short words are stricter."""
    if len(word) < 4 or token[:1] != word[0] or OSA.distance(token, word, score_cutoff=1) > 1:
        return False
    return sure or len(word) >= _LONG_WORD or (len(word) > 4 and sorted(token) == sorted(word))
