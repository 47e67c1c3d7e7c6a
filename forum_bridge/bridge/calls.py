"""Work that waits for the forum, a few pieces at a time, and off the threads that ask for it.

A call that turns slow stops counting toward the few. So places that hang, however many, can't take all the turns.
"""

import queue
import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from forum_bridge.forums.transport import meter

SLOW_SECONDS = 2
MOST_OPEN = 8  # for each turn, with the slow calls counted. Spare calls have as many again

T = TypeVar("T")


class Call(Generic[T]):
    """`about` is what it is for, such as a place. A `spare` call is one that no game in good order waits for."""

    def __init__(self, about: object, work: Callable[[], T], spare: bool, timer: Callable[[], float]) -> None:
        self.about, self.spare = about, spare
        self.requests = 0
        self._work, self._timer, self._started = work, timer, timer()
        self._ended = threading.Event()
        self._value: T
        self._error: Exception | None = None

    def run(self) -> None:
        before = meter.made()
        try:
            self._value = self._work()
        except Exception as error:
            self._error = error
        self.requests = meter.made() - before
        self._ended.set()

    @property
    def done(self) -> bool:
        return self._ended.is_set()

    @property
    def age(self) -> float:
        return self._timer() - self._started

    @property
    def slow(self) -> bool:
        return self.age >= SLOW_SECONDS

    def wait(self, seconds: float | None = None) -> bool:
        return self._ended.wait(seconds)

    def result(self) -> T:
        """Once it is done: what the work returned, or its error raised again."""
        if self._error:
            raise self._error
        return self._value


class Calls:
    """`run` is given each call that may start. By default it runs there and then, as scenes and tests need."""

    def __init__(
        self, at_once: int, run: Callable[[Call[Any]], None] = Call.run, timer: Callable[[], float] = time.monotonic
    ) -> None:
        self._at_once, self._run, self._timer = at_once, run, timer
        self._started: list[Call[Any]] = []
        self._lock = threading.Lock()

    @property
    def open(self) -> list[Call[Any]]:
        return [call for call in self._started if not call.done]

    def separate(self) -> "Calls":
        """As many turns again, for work that must not take any of these."""
        return Calls(self._at_once, self._run, self._timer)

    def has_turn(self, spare: bool) -> bool:
        """Spare calls get half of the turns at most."""
        running = self.open
        alike = [call for call in running if call.spare == spare]
        return (
            sum(not call.slow for call in running) < self._at_once
            and (not spare or sum(not call.slow for call in alike) < max(1, self._at_once // 2))
            and len(alike) < MOST_OPEN * self._at_once
        )

    def start(self, about: object, work: Callable[[], T], spare: bool = False) -> Call[T] | None:
        """None if it must wait for a turn."""
        with self._lock:
            if not self.has_turn(spare):
                return None
            call = Call(about, work, spare, self._timer)
            self._started = [*self.open, call]
        self._run(call)
        return call


class Workers:
    """Threads for calls, made as needed and kept, since each holds a connection to the forum.

    Not a ThreadPoolExecutor: the process could not end while one of those hangs.
    """

    def __init__(self, on_done: Callable[[], None]) -> None:
        self._on_done = on_done
        self._calls: queue.SimpleQueue[Call[Any] | None] = queue.SimpleQueue()
        self._idle = threading.Semaphore(0)

    def run(self, call: Call[Any]) -> None:
        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._serve, name="call", daemon=True).start()
        self._calls.put(call)

    def stop(self) -> None:
        self._calls.put(None)

    def _serve(self) -> None:
        while call := self._calls.get():
            call.run()
            del call  # an idle thread must not keep the posts that it last read
            self._idle.release()
            self._on_done()
        self._calls.put(None)  # for the next thread
