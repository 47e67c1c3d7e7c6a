"""Tokens for the Markdown that some forums mix with BBCode.

This follows Python-Markdown, which those forums run, and not CommonMark. For example, an unclosed code fence is plain
text, so a `~~~` between two scenes disables no move. And a `[quote]` is recognised even between back-ticks.
"""

import re
from bisect import bisect_left
from functools import cached_property

from forum_bridge.invisible import JOINER

from .tokens import CHARACTER, HIDDEN, MARKDOWN_QUOTE, OPEN, TEXT, Token, add_pair, closing

_ADDRESS = r"""\(((?>[^\s()\[\]]++|\([^\s()\[\]]*+\))*+)(?:[ ]"[^"\n]*+")?\)"""
# Alternatives for the lexer's pattern. Each starts with a fixed character, which lets `re` skip prose quickly.
MARKS = rf"""
  | \n(?P<line>(?>[ \t]*+\n)*+)
  | \\(?P<escape>(?!\[/?(?i:quote|code)\b)[\\`*_{{}}\[\]()>\#+.!-])
  | `(?P<ticks>`*+)
  | ~(?P<tildes>~++)
  | \*(?P<stars>\**+)
  | _(?P<underscores>_*+)
  | !(?P<image>\[[^\[\]\n]*+\]{_ADDRESS})
  | \[(?P<link>(?=[^\[\]\n]++\]{_ADDRESS}))
  | \](?P<address>{_ADDRESS})
"""
_BULLET = r"(?:[-*+]|[0-9]{1,9}\.)[ ]++"
_QUOTE = rf"[ \t]*+(?>{_BULLET})*+>"
_FENCE = r"(?m)^(`{3,}+|~{3,}+)[ ]*+([\w#.+-]*+|\{[^\n]*\})[ ]*+$"
_LINE = rf"""(?x)
    (?P<quote>{_QUOTE}[ ]?)
  | (?P<rule>[ ]{{0,3}}(?:(?:-[ ]*+){{3,}}+|(?:\*[ ]*+){{3,}}+|(?:_[ ]*+){{3,}}+)(?=\n|\Z))
  | (?P<bullet>[ \t]*+{_BULLET})
  | (?P<heading>\#{{1,6}}[ ]++)
"""
_INDENT = r"(?:[ ]{4}|[ ]{0,3}\t)"
_CODE_LINE = r"(?>[^\n\[]++|\[(?!/?(?i:quote|spoiler)[\]=]))"  # a quote or spoiler tag ends indented code
_CODE = rf"{_INDENT}[ \t]*+{_CODE_LINE}++(?>\n{_INDENT}{_CODE_LINE}*+)*+"
_CODE_IN_LIST = _INDENT + _CODE
_BREAKS = rf"(?i)\n(?=[ \t]*+\n|{_QUOTE})|\[(/?)(quote|spoiler|code)[\]=]"
_EMPHASIS = {1: "i", 2: "b"}


class Markdown:
    """Adds Markdown's tokens to the lexer's list. A method that returns an int gives the offset to continue from."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = tokens
        self.match_line = re.compile(_LINE).match
        self.fences = _fences(text) if "```" in text or "~~~" in text else {}
        self.unpaired: dict[str, Token] = {}  # opening delimiters in this paragraph, like "**", that are not closed
        self.quote: Token | None = None
        self.heading: Token | None = None
        self.in_list = False

    def read(self, match: re.Match[str]) -> int:
        """Handles a match of one of the alternatives in `MARKS`."""
        start, end = match.span()
        match match.lastgroup:
            case "line":
                return self._end_line(start, end)
            case "escape":
                self.tokens.append(Token(CHARACTER, "", match["escape"], start, end))
            case "ticks":
                return self._ticks(start, end)
            case "tildes":
                if "~~" in self.unpaired or end - start < 5:  # the forum reads "~~~~~" as a struck-out "~"
                    self._delimiter("~~", "s", start, end, can_open=True, can_close=True)
            case "stars" | "underscores":
                self._emphasis(start, end)
            case "image":
                address = _address_in(match, "image")
                self.tokens.append(Token(HIDDEN, "", "", start, start + 1))
                body = self.text.index("](", start) + 2
                add_pair(self.tokens, "img", "", start + 1, body, body + len(address), end)
            case "link":
                self._delimiter("[", "url", start, end, can_open=True, can_close=False)
                self.tokens[-1].option = _address_in(match, "link")
            case "address":
                link = self.unpaired.pop("[", None)
                if not link:
                    return start + 1
                self.tokens.append(closing(link, start, end))
        return end

    def begin_line(self, position: int, *, after_gap: bool) -> int:
        """Reads what may start a line, such as a fence or a ">". `after_gap` is true after a blank line or a block."""
        text = self.text
        if fence := self.fences.get(position):
            self.unpaired.clear()
            add_pair(self.tokens, "code", "", position, *fence)
            return fence[-1]
        if after_gap and text.startswith((" ", "\t"), position):
            # In a list, one indent continues the item, so code needs two.
            if code := re.compile(_CODE_IN_LIST if self.in_list else _CODE).match(text, position):
                end = code.end()
                add_pair(self.tokens, "code", "", position, position, end, end)
                return end
        elif after_gap:
            self.in_list = False
        line = self.match_line(text, position)
        if not line:
            return position
        end = line.end()
        self.unpaired.pop("[", None)
        match line.lastgroup:
            case "quote" if self.quote:
                self.tokens.append(Token(HIDDEN, "", "", position, end))
            case "quote":
                self.unpaired.clear()
                self.quote = Token(OPEN, "quote", MARKDOWN_QUOTE, position, end)
                self.tokens.append(self.quote)
            case "rule":
                add_pair(self.tokens, "hr", "", position, end, end, end)
            case "heading":
                self.heading = Token(OPEN, "heading", str(line[0].count("#")), position, end)
                self.tokens.append(self.heading)
            case "bullet" if after_gap or self.in_list:
                self.in_list = True
                mark = line[0].strip()
                self.tokens.append(Token(CHARACTER, "*", f"{mark if mark[0].isdigit() else '•'} ", position, end))
            case _:
                return position
        return end

    def after_block_tag(self, start: int, end: int) -> int:
        """Called after the lexer adds a quote or spoiler tag. If the tag has a partner, a new paragraph starts."""
        if self._next_break(start, end) != start:
            return end
        self.unpaired.clear()
        self.in_list = False
        opener = self.tokens[-1].opener
        if self.quote and opener and opener.start < self.quote.start:
            self.tokens.insert(-1, closing(self.quote, start, start))
            self.quote = None
        return self.begin_line(end, after_gap=True)

    def finish(self) -> None:
        end = len(self.text)
        self.tokens += [closing(opener, end, end) for opener in (self.heading, self.quote) if opener]

    def _end_line(self, start: int, end: int) -> int:
        if self.heading:
            self.tokens.append(closing(self.heading, start, start))
            self.heading = None
        if end - start > 1:  # there is a blank line, so the paragraph ends
            self.unpaired.clear()
            if self.quote:
                self.tokens.append(closing(self.quote, start, start))
                self.quote = None
            return self.begin_line(end, after_gap=True)
        last = self.tokens[-1] if self.tokens else None
        after_block = (  # whether this line ended with a block, and at most a few spaces
            last is not None
            and last.name in ("code", "heading", "hr", "quote", "spoiler")
            and start - last.end < 4
            and not self.text[last.end : start].strip()
        )
        return self.begin_line(end, after_gap=after_block)

    def _ticks(self, start: int, end: int) -> int:
        """Reads inline code. It ends at the paragraph's next run of as many back-ticks, or failing that, of fewer."""
        for size in range(end - start, 0, -1):
            runs = self._tick_runs.get(size, ())
            index = bisect_left(runs, end)
            if index < len(runs) and self._next_break(end, close := runs[index]) == close:
                add_pair(self.tokens, "icode", "", start, start + size, close, close + size)
                return close + size
        return end

    def _emphasis(self, start: int, end: int) -> None:
        """Reads a run of "*" or "_". It is only text in "a * b", in "2*3" and in "snake_case"."""
        text = self.text
        mark, before, after = text[start], text[start - 1 : start] or " ", text[end : end + 1] or " "
        if end - start > 3 or after == JOINER or (before.isspace() and after.isspace()):
            return
        if before.isdigit() and after.isdigit():
            return
        can_open = not after.isspace() and (mark == "*" or not before.isalnum())
        can_close = not after.isalnum() or (mark == "*" and not before.isspace())
        sizes = [end - start]
        if end - start == 3:  # "***" is both italic and bold, which must close in the opposite order
            sizes = [2, 1] if can_close and mark in self.unpaired else [1, 2]
        for size in sizes:
            self._delimiter(mark * size, _EMPHASIS[size], start, start + size, can_open=can_open, can_close=can_close)
            start += size

    def _delimiter(self, mark: str, name: str, start: int, end: int, *, can_open: bool, can_close: bool) -> None:
        if can_close and mark in self.unpaired:
            self.tokens.append(closing(self.unpaired.pop(mark), start, end))
        elif can_open:
            self.unpaired[mark] = Token(TEXT, name, "", start, end)
            self.tokens.append(self.unpaired[mark])

    def _next_break(self, start: int, end: int) -> int:
        """The first offset from `start` at which a new paragraph or block begins, or `end` if that is sooner."""
        index = bisect_left(self._breaks, start)
        return min(self._breaks[index], end) if index < len(self._breaks) else end

    @cached_property
    def _breaks(self) -> list[int]:
        """The offsets of all fences, blank lines, ">" lines, and paired quote, spoiler and code tags."""
        breaks = list(self.fences)
        waiting: dict[str, list[int]] = {"quote": [], "spoiler": [], "code": []}
        for match in re.finditer(_BREAKS, self.text):
            openers = waiting.get((match[2] or "").lower())
            if openers is None:
                breaks.append(match.start())
            elif not match[1]:
                openers.append(match.start())
            elif openers:
                breaks += (openers.pop(), match.start())
        return sorted(breaks)

    @cached_property
    def _tick_runs(self) -> dict[int, list[int]]:
        """The offsets of all runs of back-ticks, by their length."""
        runs: dict[int, list[int]] = {}
        for match in re.finditer("`+", self.text):
            runs.setdefault(len(match[0]), []).append(match.start())
        return runs


def _address_in(match: re.Match[str], name: str) -> str:
    """The address of a link or an image. It is in the unnamed group that follows the named one."""
    return match[match.re.groupindex[name] + 1]


def _fences(text: str) -> dict[int, tuple[int, int, int]]:
    """Maps the start of each fenced code block to its body's start, its body's end, and the block's end."""
    lines = list(re.finditer(_FENCE, text))
    last_closer = {line[1]: line for line in lines if not line[2]}
    fences = {}
    opener = None
    for line in lines:
        if opener is None:
            if line[1] in last_closer and last_closer[line[1]].start() > line.start():
                opener = line
        elif line[1] == opener[1] and not line[2]:
            fences[opener.start()] = (opener.end() + 1, line.start(), line.end())
            opener = None
    return fences
