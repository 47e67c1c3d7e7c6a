"""Reads that have failed: when each may be tried again, and whether the referee should wait for it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.forums import ForumError, KeyRefused, Place
from forum_bridge.store import StoreUnavailable

PATIENCE = 3  # failed reads of one place before the referee goes on without it
PATIENCE_WHEN_ASKED = 20  # if the forum said how long to wait, the place is not at fault
logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Failure:
    count: int = 0
    until: float = 0
    awaited: bool = True
    key_refused: bool = False


class Backoff:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.failures: dict[Place | None, _Failure] = {}  # None is the poll itself
        self._quiet_until = 0.0  # the forum asked for a pause

    @property
    def key_refused(self) -> bool:
        """A key can lack one scope, so a call that works does not clear the refusal of another."""
        return any(failure.key_refused for failure in list(self.failures.values()))

    @property
    def awaited(self) -> bool:
        return any(failure.awaited for failure in self.failures.values())

    def count(self, place: Place | None) -> int:
        return self.failures.get(place, _Failure()).count

    def may_try(self, place: Place | None) -> bool:
        return max(self._quiet_until, self.failures.get(place, _Failure()).until) <= self.deps.clock()

    def attempt(self, place: Place | None, work: Callable[[], None]) -> bool:
        try:
            work()
        except StoreUnavailable:
            raise
        except Exception as error:
            count, wait = self.count(place) + 1, getattr(error, "wait", None)
            until = self.deps.clock() + faults.pause(
                count, wait, longest=max(60, min(300, self.deps.config.poll_seconds))
            )
            patient = count < (PATIENCE if wait is None else PATIENCE_WHEN_ASKED)
            self.failures[place] = _Failure(count, until, awaited=patient, key_refused=isinstance(error, KeyRefused))
            if wait is not None:
                self._quiet_until = until
            what = f"reading {place.kind}={place.id}" if place else "polling"
            logger.warning("%s failed: %s", what, error if isinstance(error, ForumError) else faults.describe(error))
            return False
        self.failures.pop(place, None)
        return True
