"""Runs calls to the forum, each on a thread of its own, a limited number at a time.

Each call takes one of a few slots. A call that has run for SLOW_SECONDS gives up its slot, so that calls which hang
can't block all the others.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from forum_bridge.forums.transport import meter

SLOW_SECONDS = 2
OPEN_PER_SLOT = 8  # at most this many calls per slot may be open at each priority, counting those that hang

T = TypeVar("T")


class Call(Future[T]):
    """One poll, read, look-up or send. `about` is its subject, such as the place to read or the reply to send.

    Rereads, retries and threads with no game are `low_priority`.
    """

    def __init__(self, about: object, work: Callable[[], T], low_priority: bool, timer: Callable[[], float]) -> None:
        super().__init__()
        self.about, self.low_priority = about, low_priority
        self.requests = 0
        self._work, self._timer, self._started = work, timer, timer()

    def run(self) -> None:
        try:
            self.set_result(self._count_requests())
        except Exception as error:
            self.set_exception(error)

    def _count_requests(self) -> T:
        before = meter.made()
        try:
            return self._work()
        finally:
            self.requests = meter.made() - before

    @property
    def age(self) -> float:
        return self._timer() - self._started

    @property
    def slow(self) -> bool:
        return self.age >= SLOW_SECONDS


class Calls:
    """A set of slots. `run` starts each call, and by default runs it at once on the caller's thread, as in a scene."""

    def __init__(
        self, at_once: int, run: Callable[[Call[Any]], None] = Call.run, timer: Callable[[], float] = time.monotonic
    ) -> None:
        self._at_once, self._run, self._timer = at_once, run, timer
        self._started: list[Call[Any]] = []
        self._lock = threading.Lock()

    @property
    def open(self) -> list[Call[Any]]:
        return [call for call in self._started if not call.done()]

    def separate(self) -> "Calls":
        """A second set of slots, for work that must not compete for these."""
        return Calls(self._at_once, self._run, self._timer)

    def has_slot(self, low_priority: bool) -> bool:
        """Whether a call may start now. Low-priority calls get at most half of the slots."""
        running = self.open
        alike = [call for call in running if call.low_priority == low_priority]
        return (
            sum(not call.slow for call in running) < self._at_once
            and (not low_priority or sum(not call.slow for call in alike) < max(1, self._at_once // 2))
            and len(alike) < OPEN_PER_SLOT * self._at_once
        )

    def start(self, about: object, work: Callable[[], T], low_priority: bool = False) -> Call[T] | None:
        """Starts a call, or returns None if no slot is free."""
        with self._lock:
            if not self.has_slot(low_priority):
                return None
            call = Call(about, work, low_priority, self._timer)
            self._started = [*self.open, call]
        self._run(call)
        return call


def on_a_thread(call: Call[Any]) -> None:
    """Runs the call on a daemon thread. A ThreadPoolExecutor would keep the process alive while a call hangs."""
    try:
        threading.Thread(target=call.run, name="call", daemon=True).start()
    except RuntimeError as error:  # no thread could be started. The call must end, or its place stays busy for ever
        call.set_exception(error)
