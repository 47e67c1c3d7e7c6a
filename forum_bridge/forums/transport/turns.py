"""A lock that expires, for forums that can't handle two writes at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

EXPIRY_SECONDS = 2.0  # seconds until the lock expires, so that a write that hangs does not block the others


class Turns:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holder: object = None
        self._until = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        turn = object()
        with self._changed:
            while self._holder and (left := self._until - time.monotonic()) > 0:
                self._changed.wait(left)
            self._holder, self._until = turn, time.monotonic() + EXPIRY_SECONDS
        try:
            yield
        finally:
            with self._changed:
                if self._holder is turn:
                    self._holder = None
                    self._changed.notify()
