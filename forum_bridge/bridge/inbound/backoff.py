"""Reads that have failed: when each may be tried again, and whether its game should still wait for it."""

import logging
from dataclasses import dataclass

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound.unreadable import FORGET_AFTER_SECONDS, UnreadablePlaces
from forum_bridge.forums import KeyRefused, Place

GAME_WAIT_SECONDS = 20  # seconds that a game's posts wait for one of its threads or conversations to be read
MOST_PAUSES = 20  # when the forum asks for a pause, as with a 429, a game waits too, but only this many times
REPORT_AFTER_SECONDS = 120  # a place that has been failing for this long is reported to the admin and the MC
logger = logging.getLogger(__name__)


@dataclass
class _Failure:
    first_at: float
    awaited_until: float  # until this time, the place's game waits for it
    count: int = 0
    retry_at: float = 0
    key_refused: bool = False


def _name(place: Place | None) -> str:
    return f"{place.kind} {place.id}" if place else "the list of new posts"


class Backoff:
    """Tracks failed reads by place. The key None is used for the poll."""

    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.failures: dict[Place | None, _Failure] = {}
        self.unreadable = UnreadablePlaces(deps)
        self._quiet_until = 0.0  # no read starts before this time, because the forum asked for a pause
        self._answered_at = self._failed_at = 0.0  # when any read last worked, and last failed

    @property
    def key_refused(self) -> bool:
        """Whether any read is failing because of the API key. Others may work, since a key can lack just one scope."""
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
        failure = self.failures.get(place)
        return self.deps.clock() < failure.awaited_until if failure else age < GAME_WAIT_SECONDS

    def succeeded(self, place: Place | None) -> None:
        now = self._answered_at = self.deps.clock()
        self.forget(place)
        if place is None:  # after each poll, forget the places that nobody tries to read any more
            self.failures = {
                key: each for key, each in self.failures.items() if now - each.retry_at < FORGET_AFTER_SECONDS
            }

    def forget(self, place: Place | None) -> None:
        self.failures.pop(place, None)
        self.unreadable.remove(_name(place))

    def failed(self, place: Place | None, error: Exception, age: float) -> None:
        now = self._failed_at = self.deps.clock()
        wait, cause = faults.retry_after(error), faults.cause(error)
        logger.warning("%s failed: %s", f"reading {place.kind}={place.id}" if place else "polling", cause)
        failure = self.failures.setdefault(place, _Failure(now - age, now - age + GAME_WAIT_SECONDS))
        failure.count += 1
        failure.key_refused = isinstance(error, KeyRefused)
        longest = max(60, min(300, self.deps.config.poll_seconds))
        failure.retry_at = now + faults.retry_delay(failure.count, wait, longest)
        others_work = self._answered_at > failure.first_at
        if wait is not None:
            self._pause(failure, for_all=failure.count == 1 or not others_work)
        # A place is not reported while the whole forum is down.
        is_at_fault = place is None or (others_work and None not in self.failures)
        if is_at_fault and now - failure.first_at >= REPORT_AFTER_SECONDS:
            self.unreadable.add(_name(place), cause.partition("\n")[0], place)

    def _pause(self, failure: _Failure, for_all: bool) -> None:
        """A pause that the forum asks for applies to all reads, unless only one place keeps asking for it.

        Nothing can be retried during the pause, so games wait that much longer.
        """
        until = failure.retry_at + GAME_WAIT_SECONDS
        if for_all:
            self._quiet_until = failure.retry_at
            for other in self.failures.values():
                if other is not failure and self.deps.clock() < other.awaited_until:
                    other.awaited_until = max(other.awaited_until, until)
        if failure.count < MOST_PAUSES:
            failure.awaited_until = until
