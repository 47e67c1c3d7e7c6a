"""Finds where a pasted move or sheet ends in a post.

Everything before that point is the paste's text, so no command inside it runs.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from forum_bridge import bbcode
from forum_bridge.bbcode import Tag
from forum_bridge.commands import ends_a_paste, starts_a_paste
from forum_bridge.commands.sheets.pasted import starts_a_sheet

Located = tuple[Tag, bool]  # a command, and whether it is in a tag. A bare line is a `Tag` too
# An opening tag, even with a mistyped name.
_OPENING = re.compile(r"[^\]\n=]{1,40}+(?P<option>=[^\n]{0,300}?)?\](?![\"'])")
_MOST_SOURCE = 100_000  # characters of a paste, markup included. That is far more than a move may have


def with_pastes(
    found: Sequence[Located], source: str, tag: str, syntax: bbcode.Syntax, tags_optional: bool
) -> Iterator[tuple[Tag, bool, bool]]:
    """The commands in `found`, with each paste extended to its whole text, line breaks included.

    Yields each command, whether it is in a tag, and whether it is a pasted move with no closing tag.
    """
    paste_end = 0
    for index, (each, tagged) in enumerate(found):
        if each.start < paste_end:
            continue
        may_run = tagged or tags_optional
        is_a_move = may_run and starts_a_paste(each.text if tagged else _with_next_lines(found, index))
        if not (is_a_move or (may_run and starts_a_sheet(each.text))):
            yield each, tagged, False
            continue
        opening = _OPENING.match(source, each.start)
        start = opening.end() if tagged and opening else each.start
        close = _closing(source, start, each.end, tag) if tagged else None
        if not is_a_move and _is_complete(each, bool(close), tags_optional):
            yield each, tagged, False
            continue
        if close:
            end, paste_end = close.span()
        else:
            later = (other.start for other, _ in found[index + 1 :] if ends_a_paste(other.text))
            end = paste_end = next(later, len(source))
        body = bbcode.to_text(source[start : min(end, start + _MOST_SOURCE)], tag, syntax)
        if tagged and opening and (opening["option"] or "").strip("= \"'"):
            body = f"{each.text}\n{body}"  # the command is in the opening tag, as in "[move=new move Dig]"
        yield Tag(body, each.start, paste_end), tagged, is_a_move and not close


def _is_complete(join: Tag, is_closed: bool, tags_optional: bool) -> bool:
    """Whether a `join` is complete as it stands, so that the text after it is not part of the sheet.

    For example, "[move=join as Rook: cool +1…]story[/move]" is complete, so the story and any later line are left out.
    """
    has_numbers = any(map(str.isdecimal, join.text))
    return bool(has_numbers and join.body) if is_closed else has_numbers or not tags_optional


def _with_next_lines(found: Sequence[Located], index: int) -> str:
    """An untagged line and up to three after it, which is enough to tell whether they are a printed move."""
    following = takewhile(lambda pair: not (pair[1] or ends_a_paste(pair[0].text)), found[index + 1 : index + 4])
    return "\n".join([found[index][0].text, *(line.text for line, _ in following)])


def _closing(source: str, start: int, scanned_to: int, tag: str) -> re.Match[str] | None:
    """The closing tag that balances a paste's opening one. Tags that are quoted in the paste's text are skipped.

    It can't come before `scanned_to`, where the tag scanner found the paste to end.
    """
    marks = re.compile(rf"(?i)\[(/?){re.escape(tag)}(?:\]|(?=[= ]))")
    depth = 1
    for mark in marks.finditer(source, start, start + _MOST_SOURCE):
        depth += -1 if mark[1] else 1
        if depth == 0 and mark.end() >= scanned_to:
            return mark
        depth = max(depth, 1)
    return None
