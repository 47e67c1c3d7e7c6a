"""Reads a thread whose numbered pages can shift during the read, as posts are deleted or approved by a moderator.

Pages are read from last to first. A deletion moves later posts onto earlier pages, which are still to be read, so
nothing is missed. An approval moves posts onto pages that were read already, which each forum's `catch_up` detects.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from forum_bridge.forums.protocol import Place, ShownPage, TryLater

MAX_BOOKMARKS = 10_000


class PastTheEnd(TryLater):
    """The page asked for does not exist, or no longer does."""

    def __init__(self, cause: str, last_page: int) -> None:
        super().__init__(cause)
        self.last_page = last_page


class Shifted(TryLater):
    """The thread changed between two requests, so a post may have been missed."""

    def __init__(self, place: Place) -> None:
        super().__init__(f"{place.kind} {place.id} kept changing while it was read")


class _Dated(Protocol):
    id: int

    @property
    def date(self) -> float: ...


Row = TypeVar("Row", bound=_Dated)


@dataclass(frozen=True, slots=True)
class Page(Generic[Row]):
    number: int
    last: int  # the number of the thread's last page
    rows: Sequence[Row]
    mark: int  # a value, such as the thread's length, by which `catch_up` can tell that posts have since moved
    pinned: Sequence[Row] = ()  # shown on every page, whatever their age


@dataclass(slots=True)
class _Bookmark:
    """Page numbers from earlier reads of a place, so that the next read can start at the right page."""

    last_page: int = 1
    since: float | None = None  # the start of the time range that was last read
    since_page: int = 1  # the page where that range starts. A read of the range before it begins there


class Pager(ABC, Generic[Row]):
    disorder = 0.0  # seconds by which a post's date can be earlier than that of the post before it

    def __init__(self) -> None:
        self._bookmark = lru_cache(MAX_BOOKMARKS)(lambda place: _Bookmark())

    @abstractmethod
    def fetch(self, place: Place, number: int) -> Page[Row]:
        """The page with this number. Raises PastTheEnd if there is none."""

    @abstractmethod
    def catch_up(self, place: Place, page: Page[Row], mark: int) -> Page[Row]:
        """Adds the posts that an approval has pushed from this page onto pages that were already read.

        `mark` is from the following page, which was read just before this one.
        """

    def rows(self, place: Place, since: float, until: float) -> list[Row]:
        """The posts from `since` to just before `until`, oldest first."""
        page = self._page_at(place, until)
        found: dict[int, Row] = {}
        while True:
            found |= {row.id: row for row in (*page.pinned, *page.rows)}
            first = next((row for row in page.rows if row not in page.pinned), None)
            if page.number == 1 or (first and first.date < since - self.disorder):
                break
            page = self.catch_up(place, self.page(place, page.number - 1), page.mark)
        if until < math.inf:
            bookmark = self._bookmark(place)
            bookmark.since, bookmark.since_page = since, page.number
        return sorted((row for row in found.values() if since <= row.date < until), key=lambda row: (row.date, row.id))

    def preceding(self, place: Place, shown: ShownPage | None) -> Page[Row]:
        """The page before `shown` or, if that is None, the last page."""
        return self.catch_up(place, self.page(place, shown.earlier), shown.mark) if shown else self._last_page(place)

    def page(self, place: Place, number: int) -> Page[Row]:
        """The page with this number, or the last page if deletions have left fewer."""
        while number > 1:
            try:
                return self.fetch(place, number)
            except PastTheEnd as error:
                number = min(error.last_page, number - 1)
        return self.fetch(place, 1)

    def _page_at(self, place: Place, time: float) -> Page[Row]:
        """The page from which to read backward: every post from before `time` is on it or on an earlier page."""
        bookmark = self._bookmark(place)
        if bookmark.since != time:
            return self._last_page(place)
        page = self.page(place, number := bookmark.since_page)
        while page.number == number < page.last and not any(row.date >= time for row in page.rows):
            page = self.page(place, number := number + 1)
        return page

    def _last_page(self, place: Place) -> Page[Row]:
        bookmark = self._bookmark(place)
        page = self.page(place, number := bookmark.last_page)
        while page.number == number < page.last:
            page = self.page(place, number := page.last)
        bookmark.last_page = page.number
        return page
