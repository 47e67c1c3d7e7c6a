"""Reads that have failed: when each may be tried again, and whether its game should still wait for it."""

import logging
from dataclasses import dataclass, replace

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.forums import KeyRefused, Place

GAME_WAIT_SECONDS = 20  # seconds that a game's posts wait for one of its threads or conversations to be read
MOST_PAUSES = 20  # a game keeps waiting through at most this many pauses that the forum asks for
REPORT_AFTER_SECONDS = 120  # seconds after which a failure is reported
FORGET_AFTER_SECONDS = 2 * 3600  # seconds after which a failure is forgotten, if the place has not been tried again
logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Failure:
    count: int
    first_at: float
    last_at: float
    retry_at: float
    awaited_until: float
    key_refused: bool


class Backoff:
    """Tracks failed reads by place. The key None is used for the poll."""

    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.failures: dict[Place | None, _Failure] = {}
        self._quiet_until = 0.0  # the forum asked for a pause
        self._answered_at = self._failed_at = 0.0

    @property
    def key_refused(self) -> bool:
        """A key can lack one scope, so a call that works does not clear the refusal of another."""
        return any(failure.key_refused for failure in list(self.failures.values()))

    def count(self, place: Place | None) -> int:
        return self.failures[place].count if place in self.failures else 0

    def may_try(self, place: Place | None) -> bool:
        if self.deps.clock() < self._failed_at:  # the clock has been put back, so every wait would be too long
            self.failures, self._quiet_until, self._failed_at = {}, 0, 0
        retry_at = self.failures[place].retry_at if place in self.failures else 0
        return max(self._quiet_until, retry_at) <= self.deps.clock()

    def awaited(self, place: Place | None, age: float) -> bool:
        """Whether games should still wait for this place. `age` is how long its current read has run, or 0."""
        return (
            self.deps.clock() < self.failures[place].awaited_until
            if place in self.failures
            else age < GAME_WAIT_SECONDS
        )

    def lasting(self, place: Place | None) -> bool:
        """Whether the place has failed for long enough to report. It is not reported while the whole forum is down."""
        failure = self.failures[place]
        alone = None not in self.failures and self._answered_at > failure.first_at
        return failure.last_at - failure.first_at >= REPORT_AFTER_SECONDS and (place is None or alone)

    def succeeded(self, place: Place | None) -> None:
        now = self._answered_at = self.deps.clock()
        self.forget(place)
        if place is None:
            self.failures = {
                key: each for key, each in self.failures.items() if now - each.retry_at < FORGET_AFTER_SECONDS
            }

    def forget(self, place: Place | None) -> None:
        self.failures.pop(place, None)

    def failed(self, place: Place | None, error: Exception, age: float) -> None:
        now, before, wait = self.deps.clock(), self.failures.get(place), faults.asked_wait(error)
        self._failed_at = now
        count, first_at = (before.count + 1, before.first_at) if before else (1, now - age)
        retry_at = now + faults.pause(count, wait, longest=max(60, min(300, self.deps.config.poll_seconds)))
        awaited_until = before.awaited_until if before else first_at + GAME_WAIT_SECONDS
        if wait is not None and count < MOST_PAUSES:
            awaited_until = retry_at + GAME_WAIT_SECONDS
        # A pause applies to all reads, unless only this place keeps asking for one while others are read normally.
        if wait is not None and (before is None or self._answered_at < before.first_at):
            self._quiet_until = retry_at
            for key, each in self.failures.items():
                if now < each.awaited_until:  # it can't be retried during the pause, so its game waits that much longer
                    self.failures[key] = replace(
                        each, awaited_until=max(each.awaited_until, retry_at + GAME_WAIT_SECONDS)
                    )
        self.failures[place] = _Failure(
            count=count,
            first_at=first_at,
            last_at=now,
            retry_at=retry_at,
            awaited_until=awaited_until,
            key_refused=isinstance(error, KeyRefused),
        )
        logger.warning("%s failed: %s", f"reading {place.kind}={place.id}" if place else "polling", faults.cause(error))
