"""Replies that have failed: when each is tried again, and whether the fault is its own or the forum's."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from forum_bridge.bridge import faults
from forum_bridge.forums import KeyRefused
from forum_bridge.store.outbox import Reply

PARK_AFTER_SECONDS = 60  # a reply is parked after failing for this many seconds while others get through
SUSPECT_AFTER_SECONDS = 25  # other replies' success counts against a reply only after it has failed this long
DEMOTE_AFTER_FAILURES = 3  # after this many failures, a reply goes to the back of the queue
EARLY_PAUSE = 15  # the most seconds between retries at first, so that a hopeless reply is found out soon


def label(reply: Reply) -> str:
    """For the log."""
    return f"game={reply.game_id or 0} reply={reply.ref}"


def concerns_all(error: Exception | None) -> bool:
    """Whether the error affects every reply, as flood control and a refused key do.

    It is then not this reply's fault.
    """
    return isinstance(error, KeyRefused) or faults.asked_wait(error) is not None


@dataclass
class _Setback:
    since: float  # when it first failed with an error that did not affect every reply
    count: int = 0
    own: int = 0  # failures from `since` onward
    overtaken: bool = False  # another reply got through, well after `since` and before this one's last try
    warnings: list[str] | None = None  # the references of the messages that tell its MCs


class Setbacks:
    """Shared by several threads, but no two of them handle the same reply at once."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._of: dict[int, _Setback] = {}
        self._sent_at = -math.inf  # when any reply last got through
        self._quiet_from = self._quiet_until = 0.0
        self.key_refused = False

    @property
    def all_wait(self) -> bool:
        """Whether all sending is paused. If the clock is put back, the pause ends."""
        return self._quiet_from <= self._clock() < self._quiet_until

    def add(self, reply: Reply, began: float, error: Exception | None = None) -> float:
        """Record a failed attempt, and return when to retry. With no `error`, the reply may have been posted."""
        now, setback = self._clock(), self._of.setdefault(reply.id, _Setback(began))
        setback.count += 1
        if error:
            self.key_refused = isinstance(error, KeyRefused)
        if concerns_all(error):
            setback.own, setback.overtaken = 0, False
            self._quiet_from = now
            self._quiet_until = now + faults.pause(setback.count, faults.asked_wait(error))
            return self._quiet_until
        if not setback.own:
            setback.since = began
        setback.own += 1
        return now + faults.pause(
            setback.count, longest=EARLY_PAUSE if now - setback.since < 2 * PARK_AFTER_SECONDS else 300
        )

    def trying(self, reply: Reply) -> None:
        """Call before each attempt. It notes whether other replies have got through while this one was failing.

        A success after this attempt must not count, since it may only mean that an outage has just ended.
        """
        if (setback := self._of.get(reply.id)) and setback.own:
            setback.overtaken = self._sent_at >= setback.since + SUSPECT_AFTER_SECONDS

    def count(self, reply: Reply) -> int:
        return setback.count if (setback := self._of.get(reply.id)) else 0

    def stubborn(self, reply: Reply) -> bool:
        return self.count(reply) >= DEMOTE_AFTER_FAILURES

    def hopeless(self, reply: Reply) -> bool:
        setback = self._of[reply.id]
        return setback.overtaken and self._clock() - setback.since >= PARK_AFTER_SECONDS

    def worth_a_warning(self, reply: Reply) -> bool:
        setback = self._of[reply.id]
        return setback.warnings is None and setback.own > 1 and self._clock() - setback.since >= SUSPECT_AFTER_SECONDS

    def warned(self, reply: Reply, refs: list[str]) -> None:
        self._of[reply.id].warnings = refs

    def warnings(self, reply: Reply) -> list[str]:
        return (setback.warnings or []) if (setback := self._of.get(reply.id)) else []

    def got_through(self, reply: Reply) -> None:
        self._sent_at, self.key_refused = self._clock(), False
        self.forget(reply)

    def forget(self, reply: Reply) -> None:
        self._of.pop(reply.id, None)
