"""The latest results and messages, as one person sees them."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from forum_bridge.bridge.table_log import TableLog
from forum_bridge.forums.none import dialect
from forum_bridge.forums.none.people import derived
from forum_bridge.markup import Copy, Document, Heading, Line, Link, stored
from forum_bridge.store import hosted
from webhook.hosted.copying import Copier


@dataclass(frozen=True, slots=True)
class Passage:
    """The part of a post that is about one entry, and the text for its Copy button, if it has one."""

    lines: Document
    to_copy: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    at: float
    kind: Literal["sent", "message", "result"]
    private: bool
    passages: list[Passage]


def label(post: hosted.Post) -> str:
    """A post's id in the page. Real ids are sequential, so a gap would reveal that someone had written in private.

    The hash includes the post's exact time, which the page does not show, so nobody can find the id by trying numbers.
    """
    return derived(repr(post.posted_at), f"{post.id} {post.text}")[:16]


def item(post: hosted.Post, reader: hosted.Person, tag: str, copier: Copier, public_log: TableLog) -> Item:
    """A post as the feed shows it. Its text to copy is taken from the public log, so that readers can compare them."""
    private = post.place_id != reader.thread_id
    kind: Literal["sent", "message", "result"]
    if post.author_id != hosted.REFEREE:
        kind, passages = "sent", [Passage([[line] for line in dialect.as_typed(post.text, tag).split("\n")])]
    elif private:
        kind, passages = "message", [Passage(stored.load(post.text))]
    else:
        kind, passages = "result", []
        for number, lines in _by_entry(stored.load(post.text)):
            record = public_log.entry(number) if number else [line for line in lines if not _is_a_prompt(line)]
            passages.append(Passage(lines, copier.text(record, number) if any(record) else ""))
    return Item(label=label(post), at=post.posted_at, kind=kind, private=private, passages=passages)


def _by_entry(document: Document) -> list[tuple[int | None, Document]]:
    """A reply's paragraphs, each with its entry's number. Consecutive paragraphs with no entry are joined."""
    passages: list[tuple[int | None, Document]] = []
    for filled, group in groupby(document, bool):
        if not filled:
            continue
        lines = list(group)
        entry = lead.entry if isinstance(lead := lines[0][0], Heading) else None
        if entry is None and passages and passages[-1][0] is None:
            passages[-1][1].extend([[], *lines])
        else:
            passages.append((entry, lines))
    return passages


def _is_a_prompt(line: Line) -> bool:
    """Whether a line says what to send, or where. Such a line is of no use on a forum that has no referee."""
    return any(isinstance(part, Copy | Link) for part in line)
