"""Find what a post says to the referee: its live move tags, and its live lines."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from forum_bridge.invisible import JOINER, visible

from .dead import Cause, Reason, accidents
from .events import read_events, well_nested
from .lexer import lex
from .mending import Doubt, Mended
from .nesting import Event, nest
from .syntax import BLOCKS, CODE_BLOCKS, DEFAULT_SYNTAX, EMBEDS, KNOWN, MOVE, Syntax
from .tokens import CHARACTER, CLOSE, HIDDEN, OPEN, STRAY, TOO_DEEP

_DEAD = frozenset({"quote", "s"})
# Text inside these is no part of a command. Within a move tag, code is only formatting, so its text counts.
_SILENT_IN_TAGS = _DEAD | EMBEDS
_SILENT_IN_LINES = _SILENT_IN_TAGS | CODE_BLOCKS | {"icode", "plain", "noparse"}
# An unpaired [b] is an editor's leftover, and is dropped. But an unpaired tag of these kinds was typed on purpose, and
# is kept as text.
_TYPED = CODE_BLOCKS | {"quote", "plain", "noparse"}
# Prose with only simple [b], [i] and [u] can be skipped, since it has no effect on any tag after it.
_PLAIN_STORY = re.compile(r"(?:[^\[]*+\[([biuBIU])\][^\[]*+\[/\1\])++")
_MARKUP = re.compile(r"[\[\\&*_`~]")
_LONGEST = 2000  # characters of a dead tag that are read
_MOST_DEAD = 20
_LINE = re.compile(r"[^\r\n\x85\u2028\u2029]+")


@dataclass(frozen=True, slots=True)
class Tag:
    """`text` has no formatting and single spaces. The offsets span the source, brackets included."""

    text: str
    start: int
    end: int
    body: str = field(default="", compare=False)  # of "[move=text]body[/move]"
    may_be_story: bool = field(default=False, compare=False)  # like "[move along]"


@dataclass(frozen=True, slots=True)
class DeadTag:
    """A tag that its author may think is live. `culprit` names the tag at fault, such as an unclosed "code"."""

    text: str
    cause: Cause
    culprit: str = ""


class Scan:
    """What one post says to the referee. `tags` are its live move tags, once obvious typos in them are mended."""

    def __init__(self, text: str, tag: str, syntax: Syntax) -> None:
        self._mended = Mended(text, tag)
        self._text = text = self._mended.text
        self._tag, self._syntax = tag, syntax
        self.tags: tuple[Tag, ...] = ()
        self._found: dict[int, Tag] = {}  # live or in doubt, by their starts in the mended text
        if not self._mended.openers:
            return
        story = _PLAIN_STORY.match(text)
        events = well_nested(text, syntax, tag, KNOWN, story.end() if story else 0)
        if events is None:
            tokens = lex(text, syntax, tag, KNOWN, strict=True)
            events = self._events = nest(text, tokens, unclosed_runs_on=syntax.unclosed_runs_on)
        self._found = {found.start: found for found in self._live_tags(events)}
        self.tags = self._to_run()

    def _to_run(self) -> tuple[Tag, ...]:
        tags = []
        for start, found in self._found.items():
            doubt = self._mended.openers.get(start, Doubt.NONE)
            if doubt == Doubt.NONE:
                tags.append(self._in_source(found))
            elif doubt == Doubt.MAY_BE_STORY:
                tags.append(replace(self._in_source(found), may_be_story=True))
        return tuple(tags)

    def _in_source(self, found: Tag) -> Tag:
        if not self._mended.changed:
            return found
        return replace(found, start=self._mended.in_source(found.start), end=self._mended.in_source(found.end))

    @cached_property
    def dead(self) -> tuple[DeadTag, ...]:
        """The first few tags that are dead by accident, and not by a properly closed quote, code or [s]."""
        openers = self._mended.openers
        reasons: dict[int, Reason] = {}
        if lost := [start for start, doubt in openers.items() if doubt == Doubt.NONE and start not in self._found]:
            tokens = lex(self._text, self._syntax, self._tag, KNOWN, strict=True)
            reasons.update(islice(accidents(self._text, tokens, lost), _MOST_DEAD))
        for start, found in self._found.items():
            if found.text and openers.get(start) == Doubt.MISSPELT:
                reasons[start] = "misspelt", ""
            elif found.text and openers.get(start) == Doubt.NEVER_OPENED:
                reasons[start] = "never opened", ""
        return tuple(DeadTag(self._text_at(start), *reasons[start]) for start in sorted(reasons)[:_MOST_DEAD])

    def _text_at(self, start: int) -> str:
        """What the tag would say if nothing came before it."""
        rest = self._text[start : start + _LONGEST]
        alone = self._found.get(start) or Scan(rest, self._tag, self._syntax)._found.get(0)
        return alone.text if alone else _clean(rest.partition("\n")[0])

    @cached_property
    def _events(self) -> list[Event]:
        return read_events(self._text, self._syntax, self._tag, KNOWN)

    @cached_property
    def lines(self) -> tuple[Tag, ...]:
        """The live lines that have words and no live move tag."""
        text = self._text
        lines = _Lines()
        position = silent = in_move = 0
        for kind, name, option, start, end in self._events:
            if start > position:
                lines.add_source(text, position, start, shown=not silent and not in_move, in_move=bool(in_move))
            position = end
            if kind == CHARACTER:
                if not silent and not in_move and not name:
                    lines.add(option, start, end)
                continue
            if kind == STRAY and name in _TYPED and lines.pieces and not silent and not in_move:
                lines.add(text[start:end], start, end)
                continue
            if name in BLOCKS:
                lines.end()
            if name in _SILENT_IN_LINES:
                silent += (kind == OPEN) - (kind == CLOSE)
            elif name == MOVE and ((kind == OPEN and not silent) or (kind == CLOSE and in_move)):
                in_move = kind == OPEN
                lines.has_move = True
            elif kind == TOO_DEEP:
                lines.has_move = True
        lines.add_source(text, position, len(text), shown=True, in_move=False)
        lines.end()
        return tuple(map(self._in_source, lines.found))

    def _live_tags(self, events: list[Event]) -> tuple[Tag, ...]:
        tags = []
        dead = 0
        opened = -1
        for index, (kind, name, _, _, end) in enumerate(events):
            if name == MOVE:
                if kind == OPEN:
                    opened = -1 if dead else index
                elif opened >= 0 and kind in (CLOSE, HIDDEN):
                    _, _, option, start, body_start = events[opened]
                    command = option and self._option_words(option)
                    body = _words(self._text, body_start, events[opened + 1 : index + 1])
                    tags.append(Tag(command, start, end, body=body) if command else Tag(body, start, end))
                    opened = -1
            elif name in _DEAD:
                dead += (kind == OPEN) - (kind == CLOSE)
        return tuple(tags)

    def _option_words(self, option: str) -> str:
        if not _MARKUP.search(option):
            return _clean(option)
        option = JOINER + option  # so that its start is not read as the start of a line
        events = read_events(option, self._syntax, self._tag, KNOWN)
        return _words(option, 0, [*events, (HIDDEN, "", "", len(option), len(option))])


def find_tags(text: str, tag: str = "move", syntax: Syntax = DEFAULT_SYNTAX) -> Scan:
    """Scan a post. This raises only if `tag` can't name a tag (ValueError)."""
    return Scan(text, tag, syntax)


class _Lines:
    """Gathers pieces of text into lines, and drops each line that has a move tag."""

    def __init__(self) -> None:
        self.found: list[Tag] = []
        self.pieces: list[str] = []
        self.start = self.stop = 0
        self.has_move = False

    def add(self, piece: str, start: int, end: int) -> None:
        if not self.pieces:
            self.start = start
        self.pieces.append(piece)
        self.stop = end

    def add_source(self, text: str, start: int, end: int, *, shown: bool, in_move: bool) -> None:
        for match in _LINE.finditer(text, start, end):
            if match.start() > start:
                self.end()
            start = match.end()
            self.has_move |= in_move
            if shown:
                self.add(match[0], match.start(), start)
        if start < end:
            self.end()

    def end(self) -> None:
        if self.pieces:
            if not self.has_move and (words := _clean("".join(self.pieces))):
                self.found.append(Tag(words, self.start, self.stop))
            self.pieces = []
        self.has_move = False


def _words(text: str, position: int, events: list[Event]) -> str:
    """The words from `position` to the last event."""
    pieces = []
    silent = 0
    for kind, name, option, start, end in events:
        if not silent:
            pieces.append(text[position:start])
        position = end
        if kind == STRAY and name in _TYPED:
            pieces.append("" if silent else text[start:end])
        elif name in BLOCKS:
            pieces.append("\n")
        elif not silent and kind == CHARACTER:
            pieces.append(option)
        if name in _SILENT_IN_TAGS:
            silent = max(0, silent + (kind == OPEN) - (kind == CLOSE))
    return _clean("".join(pieces))


def _clean(text: str) -> str:
    if text.isprintable():  # no line breaks, odd spaces or invisible characters
        return " ".join(text.split())
    lines = [" ".join(words) for line in visible(text).splitlines() if (words := line.split())]
    # A line break stands for a comma, but does not double one that was typed.
    pieces = lines[:1]
    for line in lines[1:]:
        pieces += ("" if line[0] == "," else " " if pieces[-1][-1] == "," else ", ", line)
    return "".join(pieces)
