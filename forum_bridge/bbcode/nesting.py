"""Repairs crossed and unclosed tags. The result is a list of events in which all elements are properly nested."""

import re

from .syntax import BLOCKS, FORMATTING, MAX_DEPTH, MOVE, PARTS
from .tokens import CLOSE, HIDDEN, MARKDOWN_QUOTE, OPEN, STRAY, TEXT, TOO_DEEP, Token

# A token's kind, name, option, start and end. A tag that was not typed, but added as a repair, has start == end.
Event = tuple[int, str, str, int, int]

_LINE_END = re.compile(r"[\r\n]|\Z")
_REOPENINGS = 2000  # the most formatting tags to reopen in a post, so that crossed tags can't multiply its size


def nest(text: str, tokens: list[Token], *, unclosed_runs_on: bool) -> list[Event]:
    if not unclosed_runs_on:
        _give_closers_to_first_quotes(tokens)
    nesting = _Nesting()
    events, stack, blocks = nesting.events, nesting.stack, nesting.blocks
    unclosed_move: Token | None = None  # the latest move tag, if it has no closing tag
    line_end = -1  # where that move's line ends
    deep_end = -1  # where the markup that is nested too deep ends

    for token in tokens:
        kind, name, start = token.kind, token.name, token.start
        if kind == TEXT:
            continue
        if start < deep_end:
            deep_end = nesting.keep_as_text(token, len(text))
            continue
        # An unclosed move ends with its line, or at a block or another move.
        if unclosed_move and (start >= line_end or name in BLOCKS or (name == MOVE and kind == OPEN)):
            if unclosed_move.is_open:
                at = max(min(line_end, start), events[-1][4])
                nesting.close(unclosed_move, at, at)
            unclosed_move = None

        # Some forums show an unclosed tag as text. A move, a list item, a row or a cell may be left unclosed anywhere.
        lacks_a_closer = not unclosed_runs_on and token.closed_at < 0 and name != MOVE and name not in PARTS
        if kind == CLOSE:
            if token.opener and token.opener.is_open:
                nesting.close(token.opener, start, token.end)
            else:
                events.append((HIDDEN, name, "", start, token.end))
        elif kind != OPEN:
            events.append((kind, name, token.option, start, token.end))
        elif lacks_a_closer or (name in PARTS and not nesting.make_room_for_part(name, start)):
            events.append((STRAY, name, "", start, token.end))
        elif len(stack) >= MAX_DEPTH:
            deep_end = nesting.keep_as_text(token, len(text))
        else:
            token.is_open = True
            stack.append(token)
            events.append((OPEN, name, token.option, start, token.end))
            if name not in FORMATTING:
                blocks.append(token)
                if name == MOVE and token.closed_at < 0:
                    unclosed_move = token
                    if line_end < token.end and (found := _LINE_END.search(text, token.end)):
                        line_end = found.start()

    end = len(text)
    if unclosed_move and unclosed_move.is_open:
        at = max(line_end, events[-1][4])
        nesting.close(unclosed_move, at, at)
    events += [(CLOSE, token.name, "", end, end) for token in reversed(stack)]
    return events


def end_of(text: str) -> Event:
    """An empty event at the end of the text. A loop that handles the text before each event then misses none."""
    return HIDDEN, "", "", len(text), len(text)


class _Nesting:
    """The stack of open elements, and the events so far.

    In "[b][quote]a[/b]b[/quote]", the [/b] would cut the quote short. So the [b] is marked as closed, but stays on the
    stack until the quote ends.
    """

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.stack: list[Token] = []
        self.blocks: list[Token] = []  # the same stack, without formatting tags such as [b]
        self.reopenings_left = _REOPENINGS

    def close(self, opener: Token, start: int, end: int) -> None:
        """Closes an element. In "[b][i]a[/b]b[/i]", closing the [b] also closes the [i], which is then reopened."""
        opener.is_open = False
        if opener is not self.stack[-1] and self._must_wait(opener, end):
            self.events.append((HIDDEN, opener.name, "", start, end))
            return
        carried = self._unwind_to(opener, start)
        self._pop(start, end)
        while self.stack and not self.stack[-1].is_open:
            self._pop(end, end)
        if carried:
            self._reopen(carried, end)

    def keep_as_text(self, token: Token, text_end: int) -> int:
        """Adds a tag and its content to the current TOO_DEEP event, or to a new one. Returns the event's end."""
        start, end = token.start, max(token.end, token.closed_at)
        if token.kind == OPEN and token.closed_at < 0 and token.name in ("quote", "s"):
            end = text_end  # an unclosed quote or [s] must still keep the moves after it from running
        kind, _, _, last_start, last_end = self.events[-1]
        if kind == TOO_DEEP and last_end >= start:
            self.events.pop()
            start, end = last_start, max(end, last_end)
        self.events.append((TOO_DEEP, "", "", start, end))
        return end

    def make_room_for_part(self, name: str, at: int) -> bool:
        """Closes the previous list item, row or cell. Returns False if the new one is not in a list, table or row."""
        for block in reversed(self.blocks[-3:]):
            if block.name == PARTS[name]:
                # Formatting that is still open ends with the item. Only [s] goes on, since it disables moves.
                struck = [token for token in self._unwind_to(block, at) if token.name == "s"]
                self._reopen(struck[:1], at)
                return True
            if block.name not in PARTS:
                break
        return False

    def _must_wait(self, opener: Token, end: int) -> bool:
        """Whether closing `opener` at `end` would cut short a quote, a move or another block inside it."""
        for block in reversed(self.blocks):
            if block.start <= opener.start:
                break
            if not block.is_open:
                continue
            if block.name == "quote" and (opener.name != "quote" or block.closed_at > end):
                return True
            if opener.name != "quote" and (block.closed_at > end or (block.name == MOVE and opener.name in FORMATTING)):
                return True
        return False

    def _unwind_to(self, opener: Token, at: int) -> list[Token]:
        """Closes every element inside `opener`. Returns the formatting tags among them that should be reopened."""
        carried = []
        while (token := self.stack[-1]) is not opener:
            if token.is_open and token.closed_at > at and token.name in FORMATTING:
                carried.append(token)
            self._pop(at, at)
        return carried[::-1]

    def _pop(self, start: int, end: int) -> None:
        token = self.stack.pop()
        token.is_open = False
        if token.name not in FORMATTING:
            self.blocks.pop()
        self.events.append((CLOSE, token.name, "", start, end))

    def _reopen(self, carried: list[Token], at: int) -> None:
        """Reopens formatting tags. After `_REOPENINGS` of them, only [s] is reopened, since it disables moves."""
        self.reopenings_left -= len(carried)
        if self.reopenings_left < 0:
            carried = [token for token in carried if token.name == "s"][:1]
        for token in carried:
            token.is_open = True
            self.stack.append(token)
            self.events.append((OPEN, token.name, token.option, at, at))


def _give_closers_to_first_quotes(tokens: list[Token]) -> None:
    """In "[quote]a[quote]b[/quote]", the lexer closes the second quote. This closes the first, as some forums do."""
    unclosed: Token | None = None
    new_openers: dict[Token, Token] = {}  # maps each opening tag that loses its closing tag to the one that gets it
    for token in tokens:
        if token.name != "quote":
            continue
        if token.opener in new_openers:
            token.opener = new_openers[token.opener]
        elif token.kind == OPEN and token.closed_at < 0:
            unclosed = unclosed or token
        elif token.kind == OPEN and unclosed and token.option != MARKDOWN_QUOTE:
            new_openers[token] = unclosed
            unclosed.closed_at, token.closed_at, unclosed = token.closed_at, -1, None
