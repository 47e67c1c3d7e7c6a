"""The loops on their threads, under the lease."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from forum_bridge.bridge import faults
from forum_bridge.bridge.desk import Desk
from forum_bridge.bridge.loops import Bridge
from forum_bridge.forums import Hint
from forum_bridge.store import StoreError
from forum_bridge.store.lease import Lease

IDLE_SECONDS = 0.5
STOP_SECONDS = 8  # a call to the forum that outlasts this is treated like a crash, which loses nothing
logger = logging.getLogger(__name__)


class Service:
    def __init__(self, desk: Desk) -> None:
        """Raises StoreError if another service has this SQLite file."""
        self.desk = desk
        self._lease = Lease(desk.store)
        self._lease_lock = threading.Lock()
        self.leading = self._lease.take()
        self._stopping = threading.Event()
        self.bridge = Bridge(desk, may_send=lambda: not self._stopping.is_set() and self._leads())
        self._steps: dict[str, Callable[[], bool]] = {
            "referee": self._work,
            "sender": self._send,
            "archivist": self._archive,
        }
        self._wake = {name: threading.Event() for name in self._steps}
        self.beats = dict.fromkeys(self._steps, time.monotonic())  # when each loop last finished a step
        self._threads = [
            threading.Thread(target=self._loop, args=(name,), name=name, daemon=True) for name in self._steps
        ]
        self._stale = False

    def start(self) -> None:
        if not self.leading:
            logger.info("Another service is the referee for this database. Standing by.")
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        for wake in self._wake.values():
            wake.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in self._threads:
            if thread.is_alive():
                # Only the sender is worth waiting for: cut short, it leaves a reply in doubt.
                thread.join(max(0, deadline - time.monotonic()) if thread.name == "sender" else 1)
        if not any(thread.is_alive() for thread in self._threads):
            self._lease.release()

    def hint(self, hints: Sequence[Hint]) -> None:
        """Durable when it returns."""
        self.bridge.hint(hints)
        self._wake["referee"].set()

    def healthy(self) -> bool:
        return all(thread.is_alive() for thread in self._threads)

    def _leads(self) -> bool:
        with self._lease_lock:
            leading = self._lease.take()
            if leading != self.leading:
                logger.warning("This service is now the referee." if leading else "The lease is lost. Standing by.")
                self.leading, self._stale = leading, True
            return leading

    def _work(self) -> bool:
        if not self._leads():
            return False
        if self._stale:  # another service may have written the log meanwhile
            self._stale, self.bridge.poller.next_poll = False, 0
            self.bridge.referee.shelf.forget()
        if worked := self.bridge.work():
            self._wake["sender"].set()
        return worked

    def _send(self) -> bool:
        return self.leading and self.bridge.send()

    def _archive(self) -> bool:
        return self.leading and self.bridge.archivist.step()

    def _loop(self, name: str) -> None:
        wake, failures = self._wake[name], 0
        while not self._stopping.is_set():
            wake.clear()
            try:
                busy, failures = self._steps[name](), 0
                self.beats[name] = time.monotonic()
            except Exception as error:
                failures += 1
                logger.error(
                    "The %s will try again: %s",
                    name,
                    error if isinstance(error, StoreError) else faults.describe(error),
                )
                self._stopping.wait(faults.pause(failures, longest=10))
                continue
            if not busy and not self._stopping.is_set():
                wake.wait(IDLE_SECONDS)
