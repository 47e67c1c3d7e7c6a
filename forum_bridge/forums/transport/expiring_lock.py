"""A lock that is released after a timeout if its holder hangs, for forums that can't take two writes at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

EXPIRY_SECONDS = 2.0  # so that a write that hangs does not block the others


class ExpiringLock:
    def __init__(self) -> None:
        self._queue = threading.Lock()  # held by the thread that is next in line
        self._released, self._until = threading.Event(), 0.0  # the current holder sets the event when it is done

    @contextmanager
    def hold(self) -> Iterator[None]:
        released = threading.Event()
        with self._queue:
            self._released.wait(self._until - time.monotonic())
            self._released, self._until = released, time.monotonic() + EXPIRY_SECONDS
        try:
            yield
        finally:
            released.set()
