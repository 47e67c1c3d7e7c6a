"""Reads a Misago thread. Its pages hold only HTML, so the text that was typed takes one more request for each post."""

import threading
from dataclasses import replace

from cachetools import LRUCache, cached
from pydantic import RootModel

from forum_bridge.forums.misago.changes import DISORDER_SECONDS
from forum_bridge.forums.misago.session import Session, accepted, refused
from forum_bridge.forums.misago.shapes import PostRow, PostsPage
from forum_bridge.forums.misago.urls import api_path, link
from forum_bridge.forums.paging import Page, Pager, PastTheEnd, Shifted
from forum_bridge.forums.protocol import Account, Place, Post, Rejected

CACHE_CHARACTERS = 4_000_000
ENTRY_CHARACTERS = 200  # the overhead of a cache entry, counted as characters


class Pages(Pager[PostRow]):
    """Misago ends each page with the first post of the next. A page's `mark` is the id of its first post."""

    disorder = DISORDER_SECONDS

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        # Sources are cached, so that rereading a thread needs no request for each post. The key includes the HTML,
        # because merging two posts changes the text but not the count of edits.
        texts: LRUCache[object, str] = LRUCache(CACHE_CHARACTERS, lambda text: len(text) + ENTRY_CHARACTERS)
        cache = cached(texts, lambda place, row: (row.id, row.edits, hash(row.content)), threading.Lock())
        self._source = cache(self._fetch_source)

    def fetch(self, place: Place, number: int) -> Page[PostRow]:
        page = self._get(place, number)
        rows = [row for row in page.rows if not row.is_event]
        return Page(number=number, last=page.pages, rows=rows, mark=rows[0].id if rows else 0)

    def catch_up(self, place: Place, page: Page[PostRow], mark: int) -> Page[PostRow]:
        rows, later = list(page.rows), page
        while rows and rows[-1].id < mark and later.number < later.last:
            later = self.fetch(place, later.number + 1)
            if not later.rows or later.mark > rows[-1].id:
                raise Shifted(place)
            rows += [row for row in later.rows if row.id > rows[-1].id]
        return replace(page, rows=rows)

    def read(self, place: Place, since: float, until: float) -> list[Post]:
        me = self._session.me()
        return [
            Post(
                id=str(row.id),
                author=row.poster.account if row.poster else None,
                text=self._source(place, row),
                posted_at=row.date,
                url=link(self._session.client.home, row.path),
                held=row.is_unapproved,
            )
            for row in self.rows(place, since, until)
            if _is_readable(row, me)
        ]

    def _get(self, place: Place, number: int) -> PostsPage:
        answer = self._session.get(f"{api_path(place)}posts/", {"page": number})
        if number > 1 and refused(answer):
            raise PastTheEnd(f"{answer.call}: the page is gone", self._get(place, 1).pages)
        page = accepted(answer).parse(PostsPage)
        if not page.can_reply:
            self._session.check()  # this may be a guest's view, which lacks the referee's held replies
        if page.is_hidden:
            raise Rejected(f"{answer.call}: the thread is hidden")
        return page

    def _fetch_source(self, place: Place, row: PostRow) -> str:
        answer = self._session.get(f"{api_path(place)}posts/reply_editor/", {"reply": row.id})
        if refused(answer) and self._get(place, 1).can_reply:
            raise Shifted(place)  # the post was just deleted or hidden
        closed = "the thread is closed to the referee, so its posts can't be read"
        return accepted(answer, closed).parse(RootModel[str], "post").root


def _is_readable(row: PostRow, me: Account) -> bool:
    mine = row.poster is not None and str(row.poster.id) == me.id
    return not row.is_hidden and (mine or not row.is_unapproved)
