"""Replies that have failed: when each is tried again, and whether the fault is its own or the forum's."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from forum_bridge.bridge import faults
from forum_bridge.store.outbox import Reply

PATIENCE = 60  # seconds that a reply may fail while others get through
DOUBTFUL = 25  # seconds of failing, after which it counts that others get through
STUBBORN = 3  # failures
EARLY_PAUSE = 15  # seconds between two tries at most, until its fate can be decided


@dataclass
class _Setback:
    since: float  # when it began to fail by what may be its own fault
    count: int = 0
    own: int = 0  # failures since then
    overtaken: bool = False  # another reply got through, well after `since` and before this one's last try
    warnings: list[str] | None = None  # the references of the messages that tell its MCs


class Setbacks:
    """Several threads use this, but only one for each reply."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._of: dict[int, _Setback] = {}
        self._sent_at = -math.inf  # when any reply last got through

    def add(self, reply: Reply, began: float, wait: float | None = None, its_own: bool = True) -> float:
        """Note a failed try that `began` then, and return the seconds until the next."""
        now, setback = self._clock(), self._of.setdefault(reply.id, _Setback(began))
        setback.count += 1
        if not its_own:
            setback.own, setback.overtaken = 0, False
            return faults.pause(setback.count, wait)
        if not setback.own:
            setback.since = began
        setback.own += 1
        return faults.pause(setback.count, longest=EARLY_PAUSE if now - setback.since < 2 * PATIENCE else 300)

    def trying(self, reply: Reply) -> None:
        """Others count only if they got through before a try. After it, they may show that an outage has just ended."""
        if (setback := self._of.get(reply.id)) and setback.own:
            setback.overtaken = self._sent_at >= setback.since + DOUBTFUL

    def count(self, reply: Reply) -> int:
        return setback.count if (setback := self._of.get(reply.id)) else 0

    def stubborn(self, reply: Reply) -> bool:
        return self.count(reply) >= STUBBORN

    def hopeless(self, reply: Reply) -> bool:
        setback = self._of[reply.id]
        return setback.overtaken and self._clock() - setback.since >= PATIENCE

    def worth_a_warning(self, reply: Reply) -> bool:
        setback = self._of[reply.id]
        return setback.warnings is None and setback.own > 1 and self._clock() - setback.since >= DOUBTFUL

    def warned(self, reply: Reply, refs: list[str]) -> None:
        self._of[reply.id].warnings = refs

    def warnings(self, reply: Reply) -> list[str]:
        return (setback.warnings or []) if (setback := self._of.get(reply.id)) else []

    def got_through(self, reply: Reply) -> None:
        self._sent_at = self._clock()
        self.forget(reply)

    def forget(self, reply: Reply) -> None:
        self._of.pop(reply.id, None)
