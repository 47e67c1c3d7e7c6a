"""The parts that every reply is built from, whatever the forum. A plain string is always text, never markup."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Bold:
    text: str


@dataclass(frozen=True, slots=True)
class Heading(Bold):
    """The start of an entry's paragraph, like "#7 Keeler"."""

    entry: int


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True)
class Mention:
    """An @-mention. It is the only way for a reply to notify someone, since an "@" in plain text is escaped."""

    account_id: str
    name: str


@dataclass(frozen=True, slots=True)
class Copy:
    """A command for the reader to copy. It is shown in a move tag, escaped so that it runs only once pasted."""

    command: str


@dataclass(frozen=True, slots=True)
class Small:
    """Small print, such as a reply's link and reference. It is shown in the least prominent style the forum has."""

    parts: tuple[str | Link, ...]


Inline = str | Bold | Link | Mention | Copy | Small
Line = list[Inline]  # an empty line is a gap between paragraphs
Document = list[Line]
