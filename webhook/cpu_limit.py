"""A rate limit on each page's processor time, so that a flood of visits can't hold up the games.

It counts time rather than visits, because a crowded game's page costs many times what a small one does.
"""

import math
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from werkzeug.exceptions import TooManyRequests

SHARE = 0.25  # the fraction of one processor that a page may use, on average
BURST_SECONDS = 5  # the processor time that a page may use in a burst, beyond its share
BUSY = "This page is being opened too often. The game itself goes on. Try again in a few seconds."


class CpuLimit:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._debt_ends_at: dict[Hashable, float] = {}  # a page that takes 1 second is in debt for 1 / SHARE seconds

    @contextmanager
    def charged_to(self, page: Hashable) -> Iterator[None]:
        """Charges the block's processor time to `page`. Raises TooManyRequests if the page is over its limit."""
        if (wait := self._debt_ends_at.get(page, -math.inf) - time.monotonic() - BURST_SECONDS / SHARE) > 0:
            raise TooManyRequests(BUSY, retry_after=math.ceil(wait))
        began = time.thread_time()
        yield
        with self._lock:
            start = max(self._debt_ends_at.get(page, -math.inf), time.monotonic())
            self._debt_ends_at[page] = start + (time.thread_time() - began) / SHARE
