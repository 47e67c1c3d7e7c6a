"""Reading a Misago thread: its pages hold HTML, and each post's source costs a request of its own."""

import math
import threading
from collections import OrderedDict

from forum_bridge.forums.bookmarks import Bookmarks
from forum_bridge.forums.misago.changes import DISORDER_SECONDS
from forum_bridge.forums.misago.session import Session, accepted, refused
from forum_bridge.forums.misago.shapes import PostRow, PostsPage, Source
from forum_bridge.forums.misago.urls import api_path, link
from forum_bridge.forums.protocol import Account, Place, Post, Rejected, TryLater

GONE = "it is gone, or hidden from the referee"
CACHE_CHARACTERS = 4_000_000
ENTRY_CHARACTERS = 200  # the overhead of a cache entry, counted as characters


class Shifted(Exception):
    """The thread changed between two requests, so a post may have been missed."""


class Sources:
    """An LRU cache of posts' source text, so that rereading a thread needs no request for each post."""

    def __init__(self, room: int = CACHE_CHARACTERS) -> None:
        self._room = room
        self._texts: OrderedDict[tuple[int, int, int], str] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, row: PostRow) -> str | None:
        key = self._key(row)
        with self._lock:
            if key in self._texts:
                self._texts.move_to_end(key)
            return self._texts.get(key)

    def keep(self, row: PostRow, text: str) -> None:
        key = self._key(row)
        with self._lock:
            if key not in self._texts:
                self._texts[key] = text
                self._room -= len(text) + ENTRY_CHARACTERS
            while self._room < 0:
                self._room += len(self._texts.popitem(last=False)[1]) + ENTRY_CHARACTERS

    @staticmethod
    def _key(row: PostRow) -> tuple[int, int, int]:
        # Merging two posts changes the text but not the count of edits.
        return row.id, row.edits, hash(row.content)


def read(
    session: Session, sources: Sources, start_pages: Bookmarks, place: Place, since: float, until: float
) -> list[Post]:
    """`start_pages` remembers the page where each time range began, so the range before it is found at once."""
    path, me = api_path(place), session.me()
    for _ in range(3):
        try:
            first = read_page(session, path, 1)
            rows, page = _rows(session, path, first, since, until, start_pages.get(place, until))
            if until < math.inf:
                start_pages.put(place, since, page)
            rows = [row for row in rows if since <= row.posted_on.timestamp() < until and _is_readable(row, me)]
            return [
                Post(
                    id=str(row.id),
                    author=Account(str(row.poster.id), row.poster.username) if row.poster else None,
                    text=_source(session, sources, path, row, first.acl.can_reply),
                    posted_at=row.posted_on.timestamp(),
                    url=link(session.client.home, row.url.index),
                    held=row.is_unapproved,
                )
                for row in sorted(rows, key=lambda row: (row.posted_on, row.id))
            ]
        except Shifted:
            continue
    raise TryLater(f"GET {path}posts/: the thread kept changing while it was read")


def _is_readable(row: PostRow, me: Account) -> bool:
    mine = row.poster is not None and str(row.poster.id) == me.id
    return not row.is_hidden and (mine or not row.is_unapproved)


def read_page(session: Session, path: str, number: int) -> PostsPage:
    answer = session.get(f"{path}posts/", {"page": number})
    if number > 1 and refused(answer):
        raise Shifted
    page = accepted(answer, GONE).parse(PostsPage)
    if not page.acl.can_reply:
        session.check()  # this may be a guest's view, which lacks the referee's held replies
    if page.is_hidden:
        raise Rejected(f"{answer.call}: the thread is hidden")
    return page


def _rows(
    session: Session, path: str, first: PostsPage, since: float, until: float, start: int | None
) -> tuple[list[PostRow], int]:
    """Returns the rows, and the number of the last page read.

    It reads backward, so that a deletion can only move posts onto pages that are still to be read.
    """
    last = first.post_set.pages
    start = min(start or last, last)
    found: dict[int, PostRow] = {}
    for number in range(start, 0, -1):
        page = (first if last == 1 else read_page(session, path, number)).post_set
        rows = [row for row in page.results if not row.is_event]
        if number == start < last and not any(row.posted_on.timestamp() >= until for row in rows):
            return _rows(session, path, first, since, until, start + 1)  # the range now ends on a later page
        if number == last and page.pages > last:
            raise Shifted
        # Each page ends with the first post of the next. If this one does not, the pages have shifted and a post may be
        # missing.
        if found and not any(row.id >= min(found) for row in rows[-1:]):
            raise Shifted
        found |= {row.id: row for row in rows}
        if rows and rows[0].posted_on.timestamp() < since - DISORDER_SECONDS:
            break
    return list(found.values()), number


def _source(session: Session, sources: Sources, path: str, row: PostRow, can_reply: bool) -> str:
    if (known := sources.get(row)) is not None:
        return known
    answer = session.get(f"{path}posts/reply_editor/", {"reply": row.id})
    if refused(answer) and can_reply:
        raise Shifted  # the post or thread was just deleted, hidden or closed. Reading the page again shows which
    text = accepted(answer, "the thread is closed to the referee, so its posts can't be read").parse(Source).post
    sources.keep(row, text)
    return text
