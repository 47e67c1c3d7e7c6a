"""The matcher, which finds every way in which a text fits a template.

A template is compiled to a state machine, and all the paths through it advance together, a token at a time. A state
keeps a limited number of paths, so the time taken is linear in the length of the text.

A whole match must take every token, apart from filler such as punctuation. A loose match may skip any words, and is
used only to find readings to suggest.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from forum_bridge.grammar import templates
from forum_bridge.grammar.tokens import PUNCTUATION, Text

T = TypeVar("T", bound=Text)
_Flags = tuple[tuple[str, str | int], ...]  # the name and value of each
MOST_PATHS = 64  # if more paths than this reach one state, the text is too ambiguous, and has no match
MOST_LOOSE_PATHS = 8  # a loose search keeps only this many for each state: those with the best scores
# A match scores 1 for each word that it understands, and loses this for each run of words that it skips. It is under 1,
# so that skipping ahead to understand one more word still pays.
_GAP_COST = 0.75


class Hit(NamedTuple):
    """What a slot finds at a token: its value, and the index of the token after it.

    `free` marks free text: words that are accepted as typed, such as a new name, and not recognised as anything known.
    """

    end: int
    value: Any
    free: bool = False


class Capture(NamedTuple):
    """A slot's or a flag's value, under the name that the template gives it. `start` and `end` count tokens."""

    name: str
    value: Any
    start: int
    end: int


class Match(NamedTuple):
    """A path through the template: what it captured, and which tokens it took."""

    captures: tuple[Capture, ...] = ()
    end: int = 0  # the index of the token after the last one that it took
    understood: int = 0  # a bit mask, with bit N set if token N matched a word, or a slot recognised it
    free: int = 0  # a bit mask of the tokens that were taken as free text
    gaps: int = 0  # how many runs of words it skipped, between its first word and its last
    meaning: int = 0  # a hash of its captures. Two paths that reach one state with the same hash are merged

    @property
    def score(self) -> float:
        return self.understood.bit_count() + self.free.bit_count() / 100 - self.gaps * _GAP_COST

    def has(self, *names: str) -> bool:
        return any(capture.name in names for capture in self.captures)

    def all(self, name: str) -> list[Any]:
        return [capture.value for capture in self.captures if capture.name == name]


_EMPTY = Match()


@dataclass(eq=False)
class _State:
    """A position in a template: `part` is what to match next, and `after` is the state that follows it.

    The final state has neither. A state's transitions are worked out only when a text first reaches it, so that a large
    grammar is quick to start.
    """

    phrases: Mapping[str, str]
    part: templates.Part | None = None
    after: "_State | None" = None

    @cached_property
    def inside(self) -> list["_State"]:
        """For a choice, a repeat or a phrase: the states that it leads to without taking a token."""
        assert self.after is not None
        match self.part:
            case templates.Choice(alternatives):
                return [self._before(parts, self.after) for parts in alternatives]
            case templates.Repeat(repeated):
                again = _State(self.phrases, templates.Choice(()), self.after)
                again.inside = [once := _State(self.phrases, repeated, again), self.after]
                return [once]
            case templates.Phrase(name):
                return [_State(self.phrases, templates.parse(self.phrases[name]), self.after)]
        return [self.after]

    def _before(self, parts: tuple[templates.Part, ...], after: "_State") -> "_State":
        """Chain a state for each of these parts in front of `after`, and return the first."""
        for part in reversed(parts):
            after = _State(self.phrases, part, after)
        return after

    @cached_property
    def exits(self) -> "_Exits":
        """Every word and slot that can come next, found by following all the steps that take no token."""
        exits, seen = _Exits(), set()
        waiting: list[tuple[_State, _Flags]] = [(self, ())]
        while waiting:
            state, flags = waiting.pop()
            if (state, flags) in seen:
                continue
            seen.add((state, flags))
            part, after = state.part, state.after
            if after is None:
                exits.ends.append(flags)
            elif isinstance(part, templates.Word):
                for form in part.forms:
                    exits.words.setdefault(form, []).append((flags, after))
            elif isinstance(part, templates.Slot):
                exits.slots.setdefault(part.slot, []).append((flags, part.name, after))
            elif isinstance(part, templates.Flag):
                flag = (part.name, part.value)
                waiting.append((after, flags if flag in flags else (*flags, flag)))
            else:
                waiting += [(each, flags) for each in reversed(state.inside)]
        return exits


@dataclass
class _Exits:
    """The transitions out of a state: by a word, by a slot, or to the template's end. Each has the flags it sets."""

    words: dict[str, list[tuple[_Flags, _State]]] = field(default_factory=dict)
    slots: dict[str, list[tuple[_Flags, str, _State]]] = field(default_factory=dict)
    ends: list[_Flags] = field(default_factory=list)


class Grammar(Generic[T]):
    """A template, with the phrases and slots that it names. Punctuation and `filler` may stand anywhere in a text."""

    def __init__(
        self,
        template: str,
        phrases: Mapping[str, str],
        slots: Mapping[str, Callable[[T, int], Iterable[Hit]]],
        filler: Collection[str] = (),
    ) -> None:
        self.slots, self.filler = slots, PUNCTUATION | frozenset(filler)
        self._template, self._phrases = template, phrases

    @cached_property
    def _start(self) -> _State:
        return _State(self._phrases, templates.parse(self._template), _State(self._phrases))

    @cached_property
    def words(self) -> frozenset[str]:
        """Every form of every word in the template. Raises KeyError if it uses a phrase or a slot that is missing."""
        found: set[str] = set()
        for leaf in templates.leaves(self._template, self._phrases):
            if isinstance(leaf, templates.Word):
                found |= leaf.forms
            elif isinstance(leaf, templates.Slot) and leaf.slot not in self.slots:
                raise KeyError(f"There is no slot called {leaf.slot}.")
        return frozenset(found)

    def may_start_with(self, token: str) -> bool:
        return token in self._start.exits.words or bool(self._start.exits.slots)

    def whole(self, text: T) -> list[Match]:
        """The matches that take every token."""
        return _Search(self, text, loose=False).run(self._start)

    def whole_and_furthest(self, text: T) -> tuple[list[Match], Match]:
        """The whole matches, and the path that understood the most words, even if it got stuck before the end."""
        search = _Search(self, text, loose=False)
        matches = search.run(self._start)
        paths = (path for arrivals in search.arriving.values() for _, path in arrivals)
        return matches, max(paths, key=lambda path: (path.understood.bit_count(), -path.end), default=_EMPTY)

    def loose(self, text: T) -> list[Match]:
        """The best matches when any words may be skipped, best first."""
        return sorted(_Search(self, text, loose=True).run(self._start), key=lambda match: -match.score)


class _Search(Generic[T]):
    def __init__(self, grammar: Grammar[T], text: T, loose: bool) -> None:
        self.grammar, self.text, self.loose = grammar, text, loose
        # A slot may take several tokens, so each extended path waits here, under the index of the token it needs next.
        self.arriving: dict[int, list[tuple[_State, Match]]] = defaultdict(list)
        self.words = sum([1 << at for at, token in enumerate(text.tokens) if token not in grammar.filler])  # a bit mask

    def run(self, start: _State) -> list[Match]:
        live: dict[_State, dict[int, Match]] = {start: {0: _EMPTY}}
        for at, token in enumerate(self.text.tokens):
            if live:
                self._advance(live, at, token)
                if not (self.loose or token in self.grammar.filler):
                    live = {}  # this token can't be skipped, so only the paths that took it go on
            for state, path in self.arriving.get(at + 1, ()):
                self._keep(paths := live.setdefault(state, {}), path)
                if len(paths) > MOST_PATHS:
                    return []
        return [
            _flagged(path, flags)
            for state, paths in live.items()
            for flags in state.exits.ends
            for path in paths.values()
        ]

    def _advance(self, live: dict[_State, dict[int, Match]], at: int, token: str) -> None:
        """Follow every transition that a live state has at this token. Each slot is called only once."""
        hits: dict[str, list[Hit]] = {}
        text, slots = self.text, self.grammar.slots
        is_a_pause = token in (",", ";")  # these are common and no slot starts with one, so skip the slots for speed
        for state, paths in live.items():
            exits = state.exits
            for flags, after in exits.words.get(token, ()):
                self._take(paths.values(), flags, after, at, Hit(at + 1, None), None)
            for slot, ways in () if is_a_pause else exits.slots.items():
                if slot not in hits:
                    hits[slot] = [*slots[slot](text, at)]
                for hit in hits[slot]:
                    for flags, name, after in ways:
                        self._take(paths.values(), flags, after, at, hit, name)

    def _take(self, paths: Iterable[Match], flags: _Flags, after: _State, at: int, hit: Hit, name: str | None) -> None:
        """Extend these paths by a word or a slot's hit, and queue them for `after`. A word has no `name`."""
        taken = ((1 << hit.end) - (1 << at)) & self.words
        new = tuple([Capture(flag, value, at, at) for flag, value in flags]) if flags else ()
        if name:
            new += (Capture(name, hit.value, at, hit.end),)
        for captures, end, understood, free, gaps, meaning in paths:
            if self.loose and end and ((1 << at) - (1 << end)) & self.words:  # words were skipped since the path's end
                if hit.free:  # free text must come straight after the word that introduces it
                    continue
                gaps += 1
            if hit.free:
                free |= taken
            else:
                understood |= taken
            if new:
                # A value may be unhashable, so use its id. All the paths that take one hit share the same object.
                meaning = hash((meaning, flags, name and (name, at, hit.end, id(hit.value))))
            self.arriving[hit.end].append((after, Match(captures + new, hit.end, understood, free, gaps, meaning)))

    def _keep(self, paths: dict[int, Match], path: Match) -> None:
        """Add a path to a state's paths. Of two with the same captures, only the one with the higher score is kept."""
        if (same := paths.get(path.meaning)) is None or path.score > same.score:
            paths[path.meaning] = path
        if self.loose and len(paths) > MOST_LOOSE_PATHS:
            del paths[min(reversed(paths.values()), key=lambda each: each.score).meaning]


def _flagged(path: Match, flags: _Flags) -> Match:
    """The path, with the flags that stand between its last token and the template's end."""
    captures = (Capture(flag, value, path.end, path.end) for flag, value in flags)
    return path._replace(captures=(*path.captures, *captures)) if flags else path
