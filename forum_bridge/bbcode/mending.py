"""Rewrites mistyped move tags, like "[mvoe]go[/move", as correct ones, before the post is parsed."""

import re
from bisect import bisect_right
from collections.abc import Container
from typing import Literal

from forum_bridge.invisible import JOINER

from .marks import Mark, find_marks, means_the_tag
from .syntax import KNOWN

_REACH = 2000  # how many characters from a mark to search for the rest of its tag
_BREAK = re.compile(r"[\r\n]")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
# Two marks with one of these between them are not a pair, since only the first is in code, a quote or the like.
_ENDS_A_QUOTATION = re.compile(r"(?i)`|\[/(?:quote|plain|noparse|i?code|php|html|s|strike)\]")
_ANY_TAG = re.compile(r"\[[^\[\]]*\]")
_ANY_OPENER = re.compile(r"\[(\w{1,10})\]")
_ANY_CLOSER = re.compile(r"\[[/\\] ?(\w{0,10})(?:\]|(?=\s|\Z))")
_IN_BRACKETS = re.compile(r"[^\[\]\r\n]*\w[^\[\]\r\n]*\](?!\()")
_LINK = re.compile(r"[^\[\]]*\]\(")
_UP_TO_LAST_SENTENCE = re.compile(r"(?s).*[.!?\"”] +(?=\w)|\s*")
_HIDES_A_BRACKET = ("]", JOINER, ";")  # what precedes "move]" in a tag shown on purpose, as in "[[b][/b]move]"

# A tag that "may be story", like "[move along]", runs only if it reads as a command. One that is "misspelt", like
# "[nove]act under fire", or "never opened", like "act under fire[/move]", is reported to its author and never run.
Doubt = Literal["none", "may be story", "misspelt", "never opened"]


class Mended:
    """`text` is the post with its tags corrected. `openers` has each tag's `Doubt`, by the tag's offset in `text`."""

    def __init__(self, source: str, tag: str, only_at: Container[int] | None = None) -> None:
        """With `only_at`, only the tags that start at those offsets are corrected."""
        self._source, self._tag = source, tag
        self._pieces: list[str] = []  # the corrected text so far
        self._copied = 0  # how much of the source is in `_pieces`
        self._grown = 0  # how many characters the corrections have added
        self._changes: list[tuple[int, int]] = []  # each correction's end in `text`, and `_grown` at that point
        self.openers: dict[int, Doubt] = {}
        self._marks = find_marks(source, tag)
        index = 0
        while index < len(self._marks):
            mark = self._marks[index]
            if only_at is not None and mark.start not in only_at:
                index += 1
            else:
                index = self._mend_closer(index) if mark.exact and not mark.closing else self._mend_opener(index)
        self.text = "".join([*self._pieces, source[self._copied :]])

    def in_source(self, offset: int) -> int:
        """Converts an offset in `text` to the offset in the post as it was typed."""
        index = bisect_right(self._changes, offset, key=lambda change: change[0])
        return offset - self._changes[index - 1][1] if index else offset

    def _mend_closer(self, index: int) -> int:
        """Finds or repairs the closing mark of a correct opening mark. Returns the index of the next mark to read."""
        marks, opener = self._marks, self._marks[index]
        # The tag ends at the next correctly typed mark, at the latest.
        next_exact = next((at for at in range(index + 1, len(marks)) if marks[at].exact), len(marks))
        exact = marks[next_exact] if next_exact < len(marks) else None
        if exact and not exact.closing and opener.right == "]" and exact.start == opener.end:
            self._replace(opener.start, opener.end, "")  # "[move][move]go" has its opening mark twice
            return next_exact
        self._note_opener(opener.start, "none")
        closed = exact is not None and exact.closing
        mistyped = (at for at in range(index + 1, next_exact) if self._closes(opener, marks[at], closed))
        closer_at = next(mistyped, next_exact if closed or self._lacks_its_slash(opener, next_exact) else None)
        if closer_at is None:  # the tag ends with its line, so skip any marks on that line
            end = self._line_end(opener.end, exact.start if exact else len(self._source))
            self._mend_any_closer(opener.end, end)
            return next((at for at in range(index + 1, next_exact) if marks[at].start >= end), next_exact)
        closer = marks[closer_at]
        if opener.right == "=" and "]" not in self._between(opener, closer):  # as in "[move=go[/move]"
            self._replace(opener.start, opener.end, f"[{self._tag}]")
        if not (closer.exact and closer.closing):
            self._replace(closer.start, closer.end, f"[/{self._tag}]")
        return closer_at + 1

    def _mend_any_closer(self, start: int, end: int) -> None:
        """Rewrites the first unknown closing tag in this span, such as "[/]" or "[/m]", as the move's closing tag."""
        others = _ANY_CLOSER.finditer(self._source, start, end)
        if other := next((found for found in others if found[1].lower() not in KNOWN), None):
            self._replace(other.start(), other.end(), f"[/{self._tag}]")

    def _closes(self, opener: Mark, mark: Mark, closed_later: bool) -> bool:
        """Whether the mistyped `mark` closes `opener`. `closed_later` says that a correct closing mark follows."""
        if mark.start - opener.end > _REACH or mark.right in ("=", ":"):
            return False
        if mark.closing and mark.left and means_the_tag(mark.name, self._tag):
            return not closed_later or self._on_one_line(opener, mark)
        if closed_later or not self._on_one_line(opener, mark):
            return False
        return mark.closing or (means_the_tag(mark.name, self._tag) and self._ends_a_word(mark))

    def _lacks_its_slash(self, opener: Mark, index: int) -> bool:
        """Whether the opening mark at `index` was meant to close `opener`, judging by the text around it.

        It was in "[move]go[move] She runs". In "[move]go [move] stop", it starts a second tag.
        """
        if index >= len(self._marks) or (mark := self._marks[index]).right != "]" or mark.start == opener.end:
            return False
        between = self._between(opener, mark)
        if any(later.closing for later in self._marks[index + 1 : index + 2]) or _ENDS_A_QUOTATION.search(between):
            return False
        rest = self._source[mark.end : self._line_end(mark.end, len(self._source))]
        if not rest.strip():
            return bool(between.strip()) and not _BLANK_LINE.search(between)
        has_gap_before = between[-1].isspace() or between[-1] == "]"
        if rest.lstrip()[0].islower() or (has_gap_before and rest[0].isalnum()):
            return False
        return not between[-1].isspace() or self._on_one_line(opener, mark)

    def _mend_opener(self, index: int) -> int:
        """Repairs a mistyped opening mark, or a closing mark with no opening one. Returns the next mark's index."""
        source, mark = self._source, self._marks[index]
        if not mark.left and source[mark.start - 1 : mark.start] in _HIDES_A_BRACKET:
            return index + 1
        closer = self._closer_of(index)
        if mark.closing and mark.exact and not closer:
            self._add_missing_opener(mark)
        if (doubt := self._doubt(mark, closer)) is None:
            return index + 1
        self._note_opener(mark.start, doubt)
        is_option = mark.right == "=" or self._holds_the_command(mark)
        self._replace(mark.start, mark.end, f"[{self._tag}{'=' if is_option else ']'}")
        if closer:
            self._replace(closer.start, closer.end, f"[/{self._tag}]")
            return index + 2
        following = self._marks[index + 1].start if index + 1 < len(self._marks) else len(source)
        self._mend_any_closer(mark.end, self._line_end(mark.end, following))
        return index + 1

    def _closer_of(self, index: int) -> Mark | None:
        """The mark that closes the mistyped one at `index`. Only the next mark can, and it must be close by."""
        if index + 1 == len(self._marks):
            return None
        mark, closer = self._marks[index : index + 2]
        between = self._between(mark, closer)
        if not closer.closing or not _ANY_TAG.sub("", between).strip() or _ENDS_A_QUOTATION.search(between):
            return None
        if mark.closing or not mark.left:  # as in "[/move]go[/move]" and "move]go[/move]"
            fits = (closer.exact or (closer.left == "[" and not mark.closing)) and self._on_one_line(mark, closer)
        else:
            fits = self._on_one_line(mark, closer) or (closer.exact and not _BLANK_LINE.search(between))
        return closer if fits and not self._is_escaped(closer) else None

    def _doubt(self, mark: Mark, closer: Mark | None) -> Doubt | None:
        """The `Doubt` of the tag that this mistyped mark opens. None if the mark is only prose, and opens no tag."""
        sure = means_the_tag(mark.name, self._tag)
        if self._is_escaped(mark):
            return None
        if closer and mark.left not in ("[", ""):  # it may be a bracket of prose, as in "(More soon) … /move"
            if not (closer.left or (sure and (mark.right or closer.right))):
                return None
            if not (sure or mark.right):
                return "misspelt"
        if closer:
            return "none" if sure or means_the_tag(closer.name, self._tag) else "misspelt"
        if mark.left == "[" and not mark.closing:
            if mark.name == self._tag.lower() and mark.right in ("]", ":"):
                return "none"
            if mark.name == self._tag.lower() and self._holds_the_command(mark):
                return "may be story"
            is_link = _LINK.match(self._source, mark.end, mark.end + _REACH)
            return "misspelt" if (mark.right or sure) and not is_link else None
        # With no square bracket and no closing mark, as in "/move go" or "Move: go", it must start a line.
        starts_a_line = self._source[mark.start - 1 : mark.start] in ("", "\r", "\n")
        return "misspelt" if starts_a_line and not mark.exact and (mark.right or not mark.left) else None

    def _add_missing_opener(self, closer: Mark) -> None:
        """Opens the tag of a lone [/move]: at the "[m]" in "[m]go[/move]", or else at the start of its sentence."""
        source = self._source
        earliest = max(self._copied, closer.start - _REACH)
        start = max(earliest, *(source.rfind(end, earliest, closer.start) + 1 for end in "\r\n"))
        if any(mark.closing for mark in find_marks(source[start : closer.start], self._tag)):
            return
        others = [found for found in _ANY_OPENER.finditer(source, start, closer.start) if found[1].lower() not in KNOWN]
        if others and others[-1][1][0].lower() == self._tag[0].lower():
            self._note_opener(others[-1].start(), "none")
            self._replace(*others[-1].span(), f"[{self._tag}]")
        elif _ANY_TAG.sub("", source[start : closer.start]).strip():
            sentence = _UP_TO_LAST_SENTENCE.match(source, others[-1].end() if others else start, closer.start)
            assert sentence is not None
            self._note_opener(sentence.end(), "never opened")
            self._replace(sentence.end(), sentence.end(), f"[{self._tag}]")

    def _holds_the_command(self, mark: Mark) -> bool:
        """Whether the command is inside the mark's own brackets, as in "[move: act under fire]"."""
        found = _IN_BRACKETS.match(self._source, mark.end, mark.end + _REACH)
        return mark.left == "[" and mark.right in ("", ":") and found is not None

    def _is_escaped(self, mark: Mark) -> bool:
        return bool(mark.left) and self._source[mark.start - 1 : mark.start] == "\\"

    def _ends_a_word(self, mark: Mark) -> bool:
        """True for the second mark of "[move]go(move) On". False in "[move]go (move)stop" and "[move]go (move on"."""
        after = self._source[mark.end : mark.end + 2]
        return not after[:1].isalnum() and bool(mark.right or not after.strip())

    def _between(self, one: Mark, other: Mark) -> str:
        return self._source[one.end : other.start]

    def _on_one_line(self, one: Mark, other: Mark) -> bool:
        return _BREAK.search(self._source, one.end, other.start) is None

    def _line_end(self, start: int, limit: int) -> int:
        found = _BREAK.search(self._source, start, min(limit, start + _REACH))
        return found.start() if found else min(limit, start + _REACH)

    def _note_opener(self, start: int, doubt: Doubt) -> None:
        self.openers[start + self._grown] = doubt

    def _replace(self, start: int, end: int, new: str) -> None:
        self._pieces += (self._source[self._copied : start], new)
        self._copied = end
        self._grown += len(new) - (end - start)
        self._changes.append((end + self._grown, self._grown))
