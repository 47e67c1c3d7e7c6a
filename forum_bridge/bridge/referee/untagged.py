"""Words outside a tag that count all the same: a line that is only an answer, and a body that is only clauses.

Story is full of game words, so each word must be one that belongs there before the reader is even asked.
"""

import re
from collections.abc import Iterable, Sequence

from forum_bridge.bridge.tags import Written
from forum_bridge.commands import Vocabulary, read, tidy
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Question

_WORD = re.compile(r"[^\W_]+(?:'\w+)*")
_BULLET = re.compile(r"(?i)(?:[-*•·▪>(\[{ ]|(?<=\[)x? ?\]|\d[.)] (?=[^\W\d]))*+")
_ASIDE = re.compile(r"(?i)(?:ooc|edit|eta)\b[\]): ,-]*")
_CHOOSING = re.compile(
    r"""(?ix) (?:(?:ok|okay|oh|oops|sorry|so|well|right|alright)\b[,.!]?[ ])*
    (?P<subject>(?:i|we|she|he|they)(?:'ll|'d|[ ]will|[ ]would)?[ ](?:like[ ]to[ ])?|my[ ]|let's[ ])?
    (?: (?P<verb>pick(?:s|ing)?|choos(?:es?|ing)|chose|choices?|select|go(?:ing)?[ ](?:with|for)|opt[ ]for)\b
        (?:[ ](?:is|are|to)\b)? [:, -]* )?"""
)
_PRONOUN = re.compile(r"(?i) (?:him|her)(?=,| and\b|$)")  # "frighten him"
_AIMING = ("vs", "v", "versus", "against", "at", "on", "for", "with", "w", "using")
_JOINING = frozenset(
    (
        *("and", "or", "then", "also", "plus", "both", "option", "options", "number"),
        *("please", "pls", "plz", "thanks", "thx", "ty"),
        *("a", "an", "the", "to", "of", "it", "my", "your", "his", "her", "him", "them", "their", "take", "takes"),
    )
)
_CLAUSE_WORDS = frozenset((*_AIMING, "pick", "picking", "choose", "forward", "ongoing", "following", "orders"))
_GRAVE = ("die", "yield")  # too much to lose by a line of story


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text.lower())}


def _option_words(options: Iterable[Option]) -> set[str]:
    return _words(text for option in options for text in (option.name, option.text, *option.aliases))


def _only(text: str, known: set[str]) -> bool:
    return all(word in known or word in _JOINING or word.isdecimal() for word in _WORD.findall(text.lower()))


class Line:
    """A line of a post, without its bullet, its "OOC:" and its "I choose"."""

    def __init__(self, text: str) -> None:
        self.asks = text.rstrip(") ").endswith("?")
        text = tidy(text)
        text = text[_end(_BULLET, text) :]
        aside = _end(_ASIDE, text)
        choosing = _CHOOSING.match(text, aside)
        assert choosing is not None
        verb = (choosing["verb"] or "").lower()
        self.says_pick = verb.startswith("pick")
        takes = re.match(r"(?i)i(?:'ll| will)? (?:take|suffer|inflict) \w+ \w", text[aside:])  # "I take cover" is story
        self.deliberate = bool(aside or verb or takes)
        self.plain = not choosing["subject"]
        self.rest = _PRONOUN.sub("", re.sub(r"(?i)\b(please|thanks)!+", r"\1", text[choosing.end() :]).rstrip(".)]} "))

    def answer(self, questions: Sequence[Question], words: Vocabulary) -> str | None:
        """The command that the line stands for, if it is only an answer to one of these questions."""
        if not questions or self.asks or not self.rest or (not self.deliberate and self._is_speech(questions)):
            return None
        if self.deliberate and self.rest.lower() == "yield" and any(q.kind == "invite" for q in questions):
            return "yield"
        if self.says_pick and any(q.kind == "session" for q in questions) and (known := self._session_answer(words)):
            return known
        if not (self.says_pick and self.plain) and not self._only_options(questions, words):
            return None
        try:
            command = read(text := f"pick {self.rest}", words)
        except Refusal:
            return None
        if not isinstance(command, c.Answer) or not any(is_pick_from(command.choices, q.options) for q in questions):
            return None
        graves = [option for question in questions for option in question.options if option.name in _GRAVE]
        if graves and len(command.choices) == 1 and _words([self.rest]) & _names(graves):
            return graves[0].name if self.deliberate else None
        return text

    def _is_speech(self, questions: Sequence[Question]) -> bool:
        """ "Stop!" and "Control!" may be shouted in the story, but "Fight on!" is how the question itself put it."""
        whole_names = {option.name for each in questions if each.kind == "ending" for option in each.options}
        return re.search(r'["!…]|\.\.', self.rest) is not None and self.rest.lower().rstrip("!") not in whole_names

    def _session_answer(self, words: Vocabulary) -> str | None:
        try:
            command = read(text := f"pick {self.rest}", words)
        except Refusal:
            return None
        is_answer = isinstance(command, c.KnowsBetter) and (not command.other or words.character(command.other))
        return text if is_answer else None

    def _only_options(self, questions: Sequence[Question], words: Vocabulary) -> bool:
        options = [option for question in questions for option in question.options]
        cast = _words((*words.pcs, *words.npcs))
        first = next(iter(_WORD.findall(self.rest.lower())), "")
        if first == "you":
            return self._words_an_option(options)
        if not self.deliberate:  # "Dremmer takes control" and "The end" are story
            return (
                self.plain and (first.isdecimal() or first in _names(options) - _JOINING) and self._fits(options, cast)
            )
        return first not in cast and self._fits(options, cast)

    def _words_an_option(self, options: Sequence[Option]) -> bool:
        """ "You suffer little harm" is copied from a list, but "You take control of it" may be story."""
        after_the_verb = set(_WORD.findall(self.rest.lower())[2:])
        is_telling = len(after_the_verb & _names(options) - _JOINING) > 1
        return (self.deliberate or (self.plain and is_telling)) and _only(self.rest, _option_words(options) | {"you"})

    def _fits(self, options: Sequence[Option], cast: set[str]) -> bool:
        known = _option_words(options) if self.deliberate else _names(options)
        return _only(self.rest, known | cast | {*_AIMING})

    def needs_a_tag(self, command: str) -> bool:
        return command in _GRAVE and not self.says_pick


def _end(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _names(options: Iterable[Option]) -> set[str]:
    return _words(text for option in options for text in (option.name, *option.aliases))


def as_one_answer(found: list[Written], questions: Sequence[Question], words: Vocabulary) -> list[Written]:
    """Picks on lines of their own, as in a bulleted list, are one ranking."""
    joined: list[Written] = []
    ranking: list[str] = []
    for written in found:
        line = Line(written.text)
        is_a_pick = not written.tagged and (line.answer(questions, words) or "").startswith("pick ")
        if is_a_pick and ranking and not line.says_pick:
            ranking.append(line.rest)
            joined[-1] = Written(f"pick {', '.join(ranking)}", tagged=False)
        else:
            ranking = [line.rest] if is_a_pick else []
            joined.append(written)
    return joined


def only_clauses(body: str, game: Game, words: Vocabulary) -> bool:
    """Whether the body of a `[move=…]` is like "vs Dremmer, with knife", and not like "With a roar, she charges"."""
    found = _WORD.findall(body)
    if not found or re.search(r'["“”!?…]', body):
        return False
    cast, first = _words((*words.pcs, *words.npcs)), found[0].lower()
    if first in ("vs", "v", "versus"):  # no story starts so, and the enemy may be new
        cast |= _words(re.split(r"(?i)[,;]|\b(?:with|pick)\b", body, maxsplit=1)[0].split()[:4])
    elif first not in _CLAUSE_WORDS and body[0] not in "+-−" and not _words([body]) <= cast:
        return False
    weapons = _words(weapon.name for sheet in game.sheets.values() for weapon in sheet.weapons)
    options = _names(option for move in words.rulebook.moves.values() for option in move.options)
    picks = options if {"pick", "picking", "choose"} & _words([body]) else set()
    return _only(body, cast | weapons | picks | _CLAUSE_WORDS | {"gang", "fists", "unarmed"})
