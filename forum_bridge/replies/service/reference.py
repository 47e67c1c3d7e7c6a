"""The short reference that lets the sender find its own reply on the forum."""

import re
from dataclasses import replace

from forum_bridge.invisible import JOINER
from forum_bridge.markup import Bold, Copy, Document, Inline, Line, Link, Mention, Small

ROOM = 36  # characters to leave for it in each part
_LETTERS, _DIGITS = "abcdefghjkmnpqrstuvwxyz", "23456789"
_SHAPE = "[a-z][2-9][a-z2-9]{5}"
_REFERENCE = re.compile(rf"\bref ({_SHAPE})\b")
_LOOKALIKE = re.compile(rf"(?<=re)(?=f\s+{_SHAPE})")


def from_bytes(random: bytes) -> str:
    both = _LETTERS + _DIGITS
    return (
        _LETTERS[random[0] % len(_LETTERS)] + _DIGITS[random[1] % 8] + "".join(both[b % len(both)] for b in random[2:7])
    )


def find(text: str) -> list[str]:
    return _REFERENCE.findall(text)


def _defused(part: Inline) -> Inline:
    """Break up any "ref …" in people's text with an invisible character, so that it is not taken for a reference."""
    match part:
        case str() if "ref" in part:
            return _LOOKALIKE.sub(JOINER, part)
        case Bold(text) if "ref" in text:
            return replace(part, text=_LOOKALIKE.sub(JOINER, text))
        case Copy(text) if "ref" in text:
            return Copy(_LOOKALIKE.sub(JOINER, text))
        case Mention(account, name) if "ref" in name:
            return Mention(account, _LOOKALIKE.sub(JOINER, name))
        case _:
            return part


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
    first, *rest = [list(map(_defused, line)) for line in document]
    return [_with_small_print(first, f"ref {reference}"), *rest]
