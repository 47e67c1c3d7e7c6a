"""Every way in which a text fits a template.

A template is compiled to a state machine, and all the paths through it advance together, a token at a time. A state
keeps only so many paths, so the cost grows in step with the length of the text.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from forum_bridge.grammar import templates
from forum_bridge.grammar.tokens import PUNCTUATION, Text

T = TypeVar("T", bound=Text)
MOST_PATHS = 64  # to one state. Past that, the text has too many readings to tell whether one of them stands alone
MOST_LOOSE_PATHS = 8
_GAP_COST = 0.75  # in words: one word more is worth a jump over others, but only just


class Hit(NamedTuple):
    """What a slot finds at a token. `free` is for text that is taken as it comes, and not looked up."""

    end: int
    value: Any
    free: bool = False


class Capture(NamedTuple):
    name: str
    value: Any
    start: int
    end: int


class Match(NamedTuple):
    """A path through the template. Each set of tokens is a bit mask, with a bit for each token."""

    captures: tuple[Capture, ...] = ()
    end: int = 0
    understood: int = 0  # the tokens that a word or a slot knew
    free: int = 0  # those that were taken as free text
    gaps: int = 0  # how often it jumped over words, between two that it took

    @property
    def score(self) -> float:
        return self.understood.bit_count() + self.free.bit_count() / 100 - self.gaps * _GAP_COST

    def has(self, name: str) -> bool:
        return any(capture.name == name for capture in self.captures)

    def all(self, name: str) -> list[Any]:
        return [capture.value for capture in self.captures if capture.name == name]


@dataclass(eq=False)
class _State:
    """A place in a template: before a word or a slot, at a flag or a fork, or at the end."""

    part: templates.Word | templates.Slot | templates.Flag | None = None
    following: list["_State"] = field(default_factory=list)

    @cached_property
    def exits(self) -> "_Exits":
        """Worked out when a text first gets here, so that a large grammar is quick to start."""
        exits, seen = _Exits(), set()
        waiting: list[tuple[_State, tuple[str, ...]]] = [(self, ())]
        while waiting:
            state, flags = waiting.pop()
            if (state, flags) in seen:
                continue
            seen.add((state, flags))
            match state.part:
                case templates.Word(_, forms):
                    for form in forms:
                        exits.words.setdefault(form, []).append((flags, state.following[0]))
                case templates.Slot(slot, name):
                    exits.slots.setdefault(slot, []).append((flags, name, state.following[0]))
                case templates.Flag(name):
                    waiting.append((state.following[0], flags if name in flags else (*flags, name)))
                case None if state.following:
                    waiting += [(each, flags) for each in reversed(state.following)]
                case None:
                    exits.ends.append(flags)
        return exits


@dataclass
class _Exits:
    """The ways on from a state, each with the flags that are passed on the way."""

    words: dict[str, list[tuple[tuple[str, ...], _State]]] = field(default_factory=dict)
    slots: dict[str, list[tuple[tuple[str, ...], str, _State]]] = field(default_factory=dict)
    ends: list[tuple[str, ...]] = field(default_factory=list)


class TooManyReadings(Exception):
    pass


class Grammar(Generic[T]):
    """A template, with the phrases and slots that it names. Punctuation and `filler` may stand anywhere in a text."""

    def __init__(
        self,
        template: str,
        phrases: Mapping[str, str],
        slots: Mapping[str, Callable[[T, int], Iterable[Hit]]],
        filler: Collection[str] = (),
    ) -> None:
        self.phrases, self.slots, self.filler = phrases, slots, PUNCTUATION | frozenset(filler)
        self.words: set[str] = set()  # every form of every word in it
        self._start = self._compile(templates.parse(template), _State())

    def _compile(self, part: templates.Part, after: _State) -> _State:
        match part:
            case templates.Choice(alternatives):
                fork = _State()
                for parts in alternatives:
                    state = after
                    for each in reversed(parts):
                        state = self._compile(each, state)
                    fork.following.append(state)
                return fork if len(alternatives) > 1 else fork.following[0]
            case templates.Repeat(repeated):
                again = _State()
                again.following = [self._compile(repeated, again), after]
                return again.following[0]
            case templates.Phrase(name):
                return self._compile(templates.parse(self.phrases[name]), after)
            case templates.Slot(slot) if slot not in self.slots:
                raise KeyError(f"There is no slot called {slot}.")
            case templates.Word(_, forms):
                self.words |= forms
        return _State(part, [after])

    def whole(self, text: T) -> list[Match]:
        """The matches that take every token. Raises TooManyReadings."""
        return _Search(self, text, loose=False).run(self._start)

    def furthest(self, text: T) -> Match:
        """Of the paths that start at the beginning, the one that understands most before it can go no further."""
        search = _Search(self, text, loose=False)
        with suppress(TooManyReadings):
            search.run(self._start)
        paths = (path for arrivals in search.arriving for _, path in arrivals)
        return max(paths, key=lambda path: (path.understood.bit_count(), -path.end), default=Match())

    def loose(self, text: T) -> list[Match]:
        """The best matches when any words may be skipped, best first."""
        return sorted(_Search(self, text, loose=True).run(self._start), key=lambda match: -match.score)


class _Search(Generic[T]):
    def __init__(self, grammar: Grammar[T], text: T, loose: bool) -> None:
        self.grammar, self.text, self.loose = grammar, text, loose
        self.arriving: list[list[tuple[_State, Match]]] = [[] for _ in range(len(text) + 1)]
        self.words = sum(1 << at for at, token in enumerate(text.tokens) if token not in grammar.filler)

    def run(self, start: _State) -> list[Match]:
        live: dict[_State, list[Match]] = {start: [Match()]}
        for at, token in enumerate(self.text.tokens):
            self._advance(live, at, token)
            if not (self.loose or token in self.grammar.filler):
                live = {}
            for state, path in self.arriving[at + 1]:
                self._keep(live.setdefault(state, []), path)
        return [
            _flagged(path, flags, path.end)
            for state, paths in live.items()
            for flags in state.exits.ends
            for path in paths
        ]

    def _advance(self, live: dict[_State, list[Match]], at: int, token: str) -> None:
        hits: dict[str, list[Hit]] = {}
        for state, paths in live.items():
            exits = state.exits
            for flags, after in exits.words.get(token, ()):
                self._take(paths, flags, after, at, Hit(at + 1, None), None)
            for slot, ways in exits.slots.items():
                if (found := hits.get(slot)) is None:
                    found = hits[slot] = list(self.grammar.slots[slot](self.text, at))
                for hit in found:
                    for flags, name, after in ways:
                        self._take(paths, flags, after, at, hit, name)

    def _take(
        self, paths: list[Match], flags: tuple[str, ...], after: _State, at: int, hit: Hit, name: str | None
    ) -> None:
        taken = ((1 << hit.end) - (1 << at)) & self.words
        new = tuple([Capture(flag, True, at, at) for flag in flags]) if flags else ()
        if name:
            new += (Capture(name, hit.value, at, hit.end),)
        for captures, end, understood, free, gaps in paths:
            if self.loose and end and ((1 << at) - (1 << end)) & self.words:
                if hit.free:  # free text is known only by the word before it
                    continue
                gaps += 1
            if hit.free:
                free |= taken
            else:
                understood |= taken
            self.arriving[hit.end].append((after, Match(captures + new, hit.end, understood, free, gaps)))

    def _keep(self, paths: list[Match], path: Match) -> None:
        if self.loose:
            paths.append(path)
            if len(paths) > MOST_LOOSE_PATHS:
                paths.remove(min(reversed(paths), key=lambda each: each.score))
        elif not any(_values(path) == _values(other) and path.free == other.free for other in paths):
            paths.append(path)
            if len(paths) > MOST_PATHS:
                raise TooManyReadings


def _values(path: Match) -> list[tuple[str, Any]]:
    return [capture[:2] for capture in path.captures]


def _flagged(path: Match, flags: tuple[str, ...], at: int) -> Match:
    return path._replace(captures=(*path.captures, *(Capture(flag, True, at, at) for flag in flags))) if flags else path
