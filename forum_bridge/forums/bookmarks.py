"""Page numbers worth remembering, so that a read need not search for where to start."""

import threading

from forum_bridge.forums.protocol import Place

MOST = 10_000


class Bookmarks:
    """For a place and a time, the page on which that time was last found. Safe to share between threads."""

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
            if len(self._pages) > MOST:
                del self._pages[next(iter(self._pages))]
