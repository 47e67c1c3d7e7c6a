"""Finds a post's live move tags and untagged lines. "Live" means not in a quote, in code or struck through."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Final, NamedTuple

from forum_bridge.invisible import JOINER, visible

from .dead import Cause, Reason, accidents
from .events import read_events, well_nested
from .lexer import lex
from .mending import Mended
from .nesting import Event, end_of
from .syntax import BLOCKS, CODE_BLOCKS, DEFAULT_SYNTAX, EMBEDS, KNOWN, MOVE, VERBATIM, Syntax
from .tokens import CHARACTER, CLOSE, HIDDEN, OPEN, STRAY, TOO_DEEP

_DEAD = frozenset({"quote", "s"})
# Text inside these tags is left out of a command. Code is left out of untagged lines only: in a move tag, it counts.
_SILENT_IN_TAGS = _DEAD | EMBEDS
_SILENT_IN_LINES = _SILENT_IN_TAGS | VERBATIM
# An unpaired [b] is an editor's leftover, and is dropped. But an unpaired tag of these kinds was typed on purpose, and
# is kept as text.
_KEPT_IF_UNPAIRED = CODE_BLOCKS | {"quote", "plain", "noparse"}
# Prose with only simple [b], [i] and [u] can be skipped, since it has no effect on any tag after it.
_PLAIN_STORY = re.compile(r"(?>[^\[]*+\[([biuBIU])\][^\[]*+\[/\1\])++")
_MARKUP = re.compile(r"[\[\\&*_`~]")
_LONGEST = 2000  # at most this many characters of a dead tag are read
_MOST_DEAD = 20  # at most this many dead tags are reported
_NOT_RUN: Final = ("misspelt", "never opened")
_BREAK_OR_TEXT = re.compile(r"(?P<break>[\r\n\x85\u2028\u2029]+)|[^\r\n\x85\u2028\u2029]+")


@dataclass(frozen=True, slots=True)
class Tag:
    """A move tag, or an untagged line. `text` has single spaces and no formatting. Offsets include the brackets."""

    text: str
    start: int
    end: int
    body: str = field(default="", compare=False)  # the "body" of "[move=text]body[/move]"
    may_be_story: bool = field(default=False, compare=False)  # like "[move along]"


class _Piece(NamedTuple):
    text: str
    start: int
    end: int


_A_MOVE = _Piece("", -1, -1)  # marks a line that has a move tag, or markup that is nested too deep to read


@dataclass(frozen=True, slots=True)
class DeadTag:
    """A move tag that was disabled by accident. `culprit` names the tag that did it, such as an unclosed "code"."""

    text: str
    cause: Cause
    culprit: str = ""


class Scan:
    """The result of scanning one post. `tags` are its live move tags, with any obvious typos corrected."""

    def __init__(self, text: str, tag: str, syntax: Syntax) -> None:
        self._mended = Mended(text, tag)
        self._text, self._openers = self._mended.text, self._mended.openers
        self._tag, self._syntax = tag, syntax
        self._found = dict(self._unquoted_tags()) if self._openers else {}  # by their offsets in the mended text
        self.tags = tuple(found for start, found in self._found.items() if self._openers.get(start) not in _NOT_RUN)

    @cached_property
    def dead(self) -> tuple[DeadTag, ...]:
        """The tags that were disabled by accident. A tag in a properly closed quote, code or [s] is not reported."""
        reasons: dict[int, Reason] = {}
        if lost := [start for start, doubt in self._openers.items() if doubt == "none" and start not in self._found]:
            tokens = lex(self._text, self._syntax, self._tag, KNOWN, strict=True)
            reasons.update(islice(accidents(self._text, tokens, lost), _MOST_DEAD))
        for start, found in self._found.items():
            if found.text and (doubt := self._openers.get(start)) in _NOT_RUN:
                reasons[start] = doubt, ""
        return tuple(DeadTag(self._text_at(start), *reasons[start]) for start in sorted(reasons)[:_MOST_DEAD])

    def _text_at(self, start: int) -> str:
        """The text of the dead tag at this offset, found by scanning again from there, without what disabled it."""
        rest = self._text[start : start + _LONGEST]
        alone = self._found.get(start) or Scan(rest, self._tag, self._syntax)._found.get(0)
        return alone.text if alone else _clean(rest.partition("\n")[0])

    @cached_property
    def _events(self) -> list[Event]:
        has_move_tags = bool(self._openers)
        return read_events(self._text, self._syntax, self._tag, KNOWN, strict=has_move_tags)

    @cached_property
    def lines(self) -> tuple[Tag, ...]:
        """The untagged lines: each line that has live text and no live move tag."""
        lines = []
        for pieces in _split_lines(self._text, self._events):
            if _A_MOVE not in pieces and (words := _clean("".join(piece.text for piece in pieces))):
                start, end = self._mended.in_source(pieces[0].start), self._mended.in_source(pieces[-1].end)
                lines.append(Tag(words, start, end))
        return tuple(lines)

    def _unquoted_tags(self) -> Iterator[tuple[int, Tag]]:
        """Yields each move tag that is not quoted or struck through, after its offset in the mended text."""
        story = _PLAIN_STORY.match(self._text)
        events = (story and well_nested(self._text, self._syntax, self._tag, KNOWN, story.end())) or self._events
        dead = 0  # how many quotes and [s] tags are open
        opened = -1  # the index of the event that opened the current live move tag, or -1
        for index, (kind, name, _, _, end) in enumerate(events):
            if name in _DEAD:
                dead += (kind == OPEN) - (kind == CLOSE)
            elif name == MOVE and kind == OPEN:
                opened = -1 if dead else index
            elif name == MOVE and opened >= 0 and kind in (CLOSE, HIDDEN):
                _, _, option, start, body_start = events[opened]
                command = option and self._option_words(option)
                body = _words(self._text, body_start, events[opened + 1 : index + 1])
                span = self._mended.in_source(start), self._mended.in_source(end)
                may_be_story = self._openers.get(start) == "may be story"
                yield start, Tag(command or body, *span, body=body if command else "", may_be_story=may_be_story)
                opened = -1

    def _option_words(self, option: str) -> str:
        """The command in "[move=help [b]Bish[/b]]", without its formatting."""
        if not _MARKUP.search(option):
            return _clean(option)
        option = JOINER + option  # so that Markdown does not take a leading "-" or ">" for a list or a quote
        return _words(option, 0, [*read_events(option, self._syntax, self._tag, KNOWN), end_of(option)])


def find_tags(text: str, tag: str = "move", syntax: Syntax = DEFAULT_SYNTAX) -> Scan:
    """Scan a post. This raises only if `tag` can't name a tag (ValueError)."""
    return Scan(text, tag, syntax)


def _split_lines(text: str, events: list[Event]) -> list[list[_Piece]]:
    """Splits the post into lines, at line breaks and at blocks. Each line is a list of its pieces of live text."""
    lines: defaultdict[int, list[_Piece]] = defaultdict(list)  # by line number, so that an empty line costs nothing
    line = position = 0
    silent = 0  # how many of the open elements are in `_SILENT_IN_LINES`
    in_move = False
    for kind, name, option, start, end in [*events, end_of(text)]:
        is_live = not silent and not in_move
        for match in _BREAK_OR_TEXT.finditer(text, position, start) if position < start else ():
            if match["break"]:
                line += 1
            elif is_live or in_move:
                lines[line].append(_A_MOVE if in_move else _Piece(match[0], *match.span()))
        position = end
        if is_live and kind == CHARACTER and not name:  # a CHARACTER with a name is a Markdown bullet
            lines[line].append(_Piece(option, start, end))
        elif is_live and kind == STRAY and name in _KEPT_IF_UNPAIRED and line in lines:
            lines[line].append(_Piece(text[start:end], start, end))
        elif name in BLOCKS and kind != CHARACTER:
            line += 1
        elif kind == TOO_DEEP:
            lines[line].append(_A_MOVE)
        elif name == MOVE and ((kind == OPEN and not silent) or (kind == CLOSE and in_move)):
            in_move = kind == OPEN
            lines[line].append(_A_MOVE)
        if name in _SILENT_IN_LINES:
            silent += (kind == OPEN) - (kind == CLOSE)
    return list(lines.values())


def _words(text: str, position: int, events: list[Event]) -> str:
    """A move tag's command: the text from `position` to the last event, without markup."""
    pieces = []
    silent = 0
    for kind, name, option, start, end in events:
        if not silent:
            pieces.append(text[position:start])
        position = end
        if kind == STRAY and name in _KEPT_IF_UNPAIRED:
            pieces.append("" if silent else text[start:end])
        elif name in BLOCKS:
            pieces.append("\n")
        elif not silent and kind == CHARACTER:
            pieces.append(option)
        if name in _SILENT_IN_TAGS:
            silent = max(0, silent + (kind == OPEN) - (kind == CLOSE))
    return _clean("".join(pieces))


def _clean(text: str) -> str:
    """Removes invisible characters and extra spaces, and joins lines with commas."""
    if text.isprintable():  # no line breaks, odd spaces or invisible characters
        return " ".join(text.split())
    lines = [" ".join(words) for line in visible(text).splitlines() if (words := line.split())]
    # No comma is added where the writer has already typed one, before or after the line break.
    pieces = lines[:1]
    for line in lines[1:]:
        pieces += ("" if line[0] == "," else " " if pieces[-1][-1] == "," else ", ", line)
    return "".join(pieces)
