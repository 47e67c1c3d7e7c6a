"""How much of the processor a page that anyone can open may take, so that a flood of visits can't hold up the games.

Time is counted, not visits: a crowded game's page, or a forecast, costs many times what a small one does.
"""

import threading
import time
from collections.abc import Callable

SHARE = 0.25  # of one processor, for each page
BURST_SECONDS = 5


class Allowance:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._paid_off_at: dict[str, float] = {}

    def wait(self, page: str) -> float:
        """The seconds until the page may be made again, or 0."""
        return max(0, self._paid_off_at.get(page, 0) - self._clock() - BURST_SECONDS / SHARE)

    def charge(self, page: str, seconds: float) -> None:
        with self._lock:
            now = self._clock()
            owing = {each: at for each, at in self._paid_off_at.items() if at > now}
            self._paid_off_at = owing | {page: owing.get(page, now) + seconds / SHARE}
