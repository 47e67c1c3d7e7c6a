"""Splits a long document into posts: between paragraphs if possible, else between lines, else inside a line."""

from collections.abc import Callable, Iterator
from itertools import groupby

from .document import Bold, Copy, Document, Line, Link, Mention, Small

Measure = Callable[[Line], int]  # gives a line's length in the forum's markup


def split(document: Document, room: int, measure: Measure) -> list[Document]:
    """Returns parts of at most `room` characters each. Only the blank lines between two parts are dropped."""
    parts: list[Document] = [[]]
    used = -1  # the last part's length. Each line adds 1 for a line break, and -1 cancels that for the first
    gap: Document = []  # the blank lines before the current paragraph
    for has_text, group in groupby(document, key=bool):
        if not has_text:
            gap = list(group)
            continue
        lines = [(piece, measure(piece) + 1) for line in group for piece in _cut_line(line, room, measure)]
        if parts[-1] and used + len(gap) + sum(size for _, size in lines) > room:
            parts.append([])
            used = -1
        elif parts[-1]:
            parts[-1] += gap
            used += len(gap)
        for line, size in lines:
            if used + size > room:
                parts.append([])
                used = -1
            parts[-1].append(line)
            used += size
    return parts


def _cut_line(line: Line, room: int, measure: Measure) -> Iterator[Line]:
    """Halves a line that is too long for one post, until each piece fits."""
    if measure(line) <= room:
        yield line
        return
    for piece in _pieces(line):
        yield from _cut_line(piece, room, measure)


def _pieces(line: Line) -> list[Line]:
    """One step of shortening: halves a line of several parts, makes a lone part plain text, or halves that text."""
    match line:
        case [Small(parts)]:
            return [list(parts)]
        case [Link(label, url)]:
            return [[f"{label} {url}"]]
        case [Mention(_, name)]:
            return [[f"@{name}"]]
        case [Bold(text) | Copy(text)]:
            return [[text]]
        case [str(text)] if len(text) > 1:
            half = (len(text) + 1) // 2
            cut = text.rfind(" ", half // 2, half) + 1 or half
            return [[text[:cut]], [text[cut:]]]
        case [_, _, *_]:
            return [line[: len(line) // 2], line[len(line) // 2 :]]
    raise ValueError("A post has no room for any text")
