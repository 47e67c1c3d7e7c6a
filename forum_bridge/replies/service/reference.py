"""The short random reference in each reply, like "ref k4tq7xm", by which the sender finds that reply on the forum."""

import re

from forum_bridge.invisible import JOINER
from forum_bridge.markup import Document, Line, Link, Small

ROOM = 36  # characters to leave for the reference in each part of a reply
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "23456789"
_SHAPE = "[a-z][2-9][a-z2-9]{5}"
_REFERENCE = re.compile(rf"\bref ({_SHAPE})\b")
_LOOKALIKE = re.compile(rf"(?<=re)(?=f\s+({_SHAPE}))")


def from_bytes(random: bytes) -> str:
    both = _LETTERS + _DIGITS
    return (
        _LETTERS[random[0] % len(_LETTERS)] + _DIGITS[random[1] % 8] + "".join(both[b % len(both)] for b in random[2:7])
    )


def find(text: str) -> list[str]:
    return _REFERENCE.findall(text)


def defused(text: str, reference: str) -> str:
    """A rendered reply with any other "ref …" broken by an invisible character, so that nobody can forge one."""
    return _LOOKALIKE.sub(lambda found: "" if found[1] == reference else JOINER, text)


def linked(document: Document, url: str) -> Document:
    """The document, with a link to the post that it answers."""
    return [_with_small_print(document[0], Link("post", url)), *document[1:]] if url else document


def _with_small_print(line: Line, part: str | Link) -> Line:
    """Adds the part in small print at the end of the line, in place of any full stop."""
    match line:
        case [*start, Small(parts)]:
            return [*start, Small((*parts, " · ", part))]
        case [*start, str(last)]:
            return [*start, f"{last.removesuffix('.')} ", Small(("· ", part))]
        case _:
            return [*line, " ", Small(("· ", part))]


def stamped(document: Document, reference: str) -> Document:
    return [_with_small_print(document[0], f"ref {reference}"), *document[1:]]
