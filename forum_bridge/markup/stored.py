"""Stores a reply as JSON. Hosted games and the demo do this, so that their pages need not parse any forum's markup.

Each line is a JSON array. A part is a string, or its kind followed by its fields:

    [["heading", "#7 Keeler", 7], " · seize by force ", ["small", "· ref k4tqabc"]]
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .dialect import Dialect
from .document import Bold, Copy, Document, Heading, Inline, Line, Link, Mention, Small
from .html import as_a_post
from .text import join_strings, one_line, tidy

_KINDS: dict[str, Callable[..., Inline]] = {
    "heading": Heading,
    "bold": Bold,
    "link": Link,
    "mention": Mention,
    "copy": Copy,
    "small": lambda *parts: Small(tuple(map(_load, parts))),  # type: ignore[arg-type]
}


def _dump(part: Inline) -> object:
    match part:
        case str():
            return tidy(part)
        case Heading(text, entry):
            return ["heading", one_line(text), entry]
        case Bold(text):
            return ["bold", one_line(text)]
        case Link(text, url):
            return ["link", one_line(text or url), one_line(url)]
        case Mention(account_id, name):
            return ["mention", one_line(account_id), one_line(name)]
        case Copy(command):
            return ["copy", one_line(command)]
        case Small(parts):
            return ["small", *map(_dump, parts)]


def _load(part: Any) -> Inline:
    return part if isinstance(part, str) else _KINDS[part[0]](*part[1:])


def _write_line(line: Line, tag: str) -> str:
    return json.dumps([_dump(part) for part in join_strings(line)], ensure_ascii=False)


def load(reply: str) -> Document:
    return [[_load(part) for part in json.loads(line)] for line in reply.splitlines()]


@dataclass(frozen=True, slots=True)
class StoredDialect(Dialect):
    """People's posts are BBCode in `syntax`, but the referee's replies are stored as JSON documents."""

    write_line: Callable[[Line, str], str] = field(default=_write_line, repr=False)

    def reply_to_html(self, text: str, tag: str) -> str:
        return as_a_post(load(text), tag)
