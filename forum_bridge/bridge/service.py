"""Runs the referee, the sender and the archiver, each on its own thread, and reports their health."""

import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from forum_bridge.bridge import faults
from forum_bridge.bridge.calls import Call, Calls, on_a_thread
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.bridge.loops import Bridge
from forum_bridge.forums.transport import meter
from forum_bridge.store import meta
from forum_bridge.store.lease import Lease

IDLE_SECONDS = 0.5
STOP_SECONDS = 8  # how long `stop` waits for sends. One that takes longer is searched for at the next start
STUCK_SECONDS = 600  # unhealthy after this long with no step finished and no call to the forum ended
STUCK_CALL_SECONDS = 3600  # each request has a time limit, so only a fault of ours makes a call this long
FAILING_SECONDS = 60  # unhealthy after every step of a loop has failed for this long, as with no database
NOTE_SECONDS = 60  # how often the time of the last webhook is recorded
LAST_WEBHOOK = "last webhook"
logger = logging.getLogger(__name__)


class _Loop(threading.Thread):
    """Repeats a step, which returns whether it did any work. After a failure it backs off, and then goes on."""

    def __init__(self, name: str, step: Callable[[], bool], stopping: threading.Event, timer: Callable[[], float]):
        super().__init__(name=name, daemon=True)
        self._step, self._stopping, self._timer = step, stopping, timer
        self.wake = threading.Event()
        self.progress_at = timer()
        self._failing_since = math.inf

    def healthy(self) -> bool:
        now = self._timer()
        is_stuck, keeps_failing = now - self.progress_at >= STUCK_SECONDS, now - self._failing_since >= FAILING_SECONDS
        return self.is_alive() and not is_stuck and not keeps_failing

    def _note_progress(self) -> None:
        self.progress_at = self._timer()

    def run(self) -> None:
        meter.watch(self._note_progress)  # so that a long step, like an archive, does not count as stuck
        failures = 0
        while not self._stopping.is_set():
            self.wake.clear()
            try:
                busy = self._step()
            except Exception as error:
                failures, self._failing_since = failures + 1, min(self._failing_since, self._timer())
                logger.error("The %s will try again: %s", self.name, faults.describe(error))
                self._stopping.wait(faults.retry_delay(failures, longest=10))
                continue
            failures, self._failing_since = 0, math.inf
            self._note_progress()
            if not busy and not self._stopping.is_set():
                self.wake.wait(IDLE_SECONDS)


class Service:
    def __init__(self, deps: Dependencies, timer: Callable[[], float] = time.monotonic) -> None:
        """Raises StoreError if another service has this SQLite file."""
        self.deps, self._timer = deps, timer
        self._lease = Lease(deps.store)
        self._lease_lock = threading.Lock()
        self.leading = self._lease.take()
        self._stopping = threading.Event()
        self.calls = Calls(deps.config.calls_at_once, self._start_call, timer)
        self.bridge = self._new_bridge()
        steps = {"referee": self._work, "sender": self._send, "archivist": self._archive}
        self._loops = {name: _Loop(name, step, self._stopping, timer) for name, step in steps.items()}
        self.hints = Hints(deps, wake=self._loops["referee"].wake.set)
        self._next_note = timer()

    def start(self) -> None:
        if not self.leading:
            logger.info("Another service is the referee for this database. Standing by.")
        for loop in self._loops.values():
            loop.start()

    def stop(self) -> None:
        self._stopping.set()
        deadline = time.monotonic() + STOP_SECONDS
        for loop in self._loops.values():
            loop.wake.set()
            if loop.is_alive():
                loop.join(1)
        # Only sends are worth waiting for, because an interrupted send leaves its reply in doubt.
        sent = self.bridge.sender.finish(deadline - time.monotonic())
        if sent and not any(loop.is_alive() for loop in self._loops.values()):
            self._lease.release()

    def note_delivery(self) -> None:
        """Records the time of a webhook for `doctor`, at most once a minute. A failure to record it is only logged."""
        if (now := self._timer()) < self._next_note:
            return
        self._next_note = now + NOTE_SECONDS
        try:
            with self.deps.store.write() as tx:
                meta.put(tx, LAST_WEBHOOK, str(int(self.deps.clock())))
        except Exception as error:
            logger.warning("The time of a webhook was not recorded: %s", faults.describe(error))

    @property
    def key_refused(self) -> bool:
        return self.leading and (self.bridge.intake.backoff.key_refused or self.bridge.sender.retries.key_refused)

    @property
    def unreadable(self) -> int:
        """How many places and lists have stayed unreadable."""
        return len(self.bridge.intake.backoff.unreadable.recent) if self.leading else 0

    def ages(self) -> dict[str, float]:
        return {name: self._timer() - loop.progress_at for name, loop in self._loops.items()}

    def healthy(self) -> bool:
        """Answered from memory, so it can't hang on the database or the forum."""
        no_call_is_stuck = all(call.age < STUCK_CALL_SECONDS for call in self.calls.open)
        return all(loop.healthy() for loop in self._loops.values()) and no_call_is_stuck and not self.key_refused

    def _start_call(self, call: Call[Any]) -> None:
        """When the call ends it wakes both loops, since one has a result to collect and either may need the slot."""
        call.add_done_callback(lambda _: self._loops["referee"].wake.set())
        call.add_done_callback(lambda _: self._loops["sender"].wake.set())
        on_a_thread(call)

    def _new_bridge(self) -> Bridge:
        """A bridge that can write and send only until the lease is next lost."""
        term = self._lease.term
        return Bridge(
            replace(self.deps, store=self._lease.fenced()),
            self.calls,
            may_send=lambda: not self._stopping.is_set() and self._leads() and self._lease.term == term,
        )

    def _leads(self) -> bool:
        """Tries to take or keep the lease, and returns whether this service is the referee."""
        with self._lease_lock:
            held = self._lease.take()
            if held and not self.leading:
                # Start afresh: meanwhile, another service may have refereed, or a backup may have been restored.
                old, new = self.bridge, self._new_bridge()
                new.referee.handled, new.referee.set_aside = old.referee.handled, old.referee.set_aside
                new.sender.sent = old.sender.sent
                self.bridge = new
                logger.warning("This service is now the referee.")
            elif self.leading and not held:
                logger.warning("The lease is lost. Standing by.")
            self.leading = held
            return held

    def _work(self) -> bool:
        if not self._leads():
            # Not getting the lease may mean that the database is down. This query then raises, so the standby shows as
            # unhealthy.
            with self.deps.store.read() as tx:
                meta.get(tx, LAST_WEBHOOK)
            return False
        if worked := self.bridge.work():
            self._loops["sender"].wake.set()
        return worked

    def _send(self) -> bool:
        return self.leading and self.bridge.send()

    def _archive(self) -> bool:
        return self.leading and self.bridge.archive_jobs.step()
