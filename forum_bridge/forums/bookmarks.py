"""A cache of page numbers, so that a read can start at the right page of a thread without searching for it."""

import threading

from forum_bridge.forums.protocol import Place

MAX_BOOKMARKS = 10_000


class Bookmarks:
    """Keeps one bookmark for each place: a time, and the page that had the posts of that time. Thread-safe."""

    def __init__(self) -> None:
        self._pages: dict[Place, tuple[float, int]] = {}
        self._lock = threading.Lock()

    def get(self, place: Place, time: float) -> int | None:
        marked, page = self._pages.get(place, (None, None))
        return page if marked == time else None

    def put(self, place: Place, time: float, page: int) -> None:
        with self._lock:
            self._pages.pop(place, None)
            self._pages[place] = time, page
            if len(self._pages) > MAX_BOOKMARKS:
                del self._pages[next(iter(self._pages))]
