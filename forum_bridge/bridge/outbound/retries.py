"""Replies that have failed: when each is tried again, and when it is parked for the admin instead."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.outbound.batch import ReplyBatch, tell_mcs
from forum_bridge.forums import ForumError, KeyRefused, Rejected
from forum_bridge.markup import Document
from forum_bridge.replies.service import notices
from forum_bridge.store import Tx, outbox
from forum_bridge.store.outbox import Reply

PARK_AFTER_SECONDS = 60  # a reply is parked after failing for this many seconds while others get through
SUSPECT_AFTER_SECONDS = 25  # before a reply has failed for this long, the cause may be a brief outage
EARLY_PAUSE = 15  # the most seconds between the first retries, so that a reply which always fails is parked soon
logger = logging.getLogger(__name__)


@dataclass
class _Failures:
    count: int = 0
    in_a_row: int = 0  # failures since the last one that affected every reply, as flood control or a refused key does
    since: float = 0  # when the first of those attempts began
    overtaken: bool = False  # another reply got through while this one was failing, so the forum is not down
    warnings: list[str] | None = None  # the references of the warnings to the game's MCs, once they are queued


class Retries:
    """Shared by several threads, but no two of them handle the same reply at once."""

    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self._of: defaultdict[int, _Failures] = defaultdict(_Failures)
        self._sent_at = -math.inf  # when any reply last got through
        self._quiet_from = self._quiet_until = 0.0
        self.key_refused = False

    @property
    def is_paused(self) -> bool:
        """Whether all sending is paused. If the clock is put back, the pause ends."""
        return self._quiet_from <= self.deps.clock() < self._quiet_until

    def count(self, reply: Reply) -> int:
        return self._of.get(reply.id, _Failures()).count

    def trying(self, reply: Reply) -> None:
        """Call before each attempt. It notes whether other replies have got through while this one was failing.

        A success after this attempt must not count, since it may only mean that an outage has just ended.
        """
        failures = self._of[reply.id]
        if not failures.in_a_row:
            failures.since = self.deps.clock()
        failures.overtaken = self._sent_at >= failures.since + SUSPECT_AFTER_SECONDS

    def got_through(self, reply: Reply) -> None:
        self._sent_at, self.key_refused = self.deps.clock(), False
        if refs := self._of.pop(reply.id).warnings:
            with self.deps.store.write() as tx:
                for warning in outbox.by_ref(tx, refs):
                    if warning.state == "queued":  # the warning that this reply is failing is out of date
                        outbox.drop(tx, warning)

    def failed(self, reply: Reply, error: Exception, fate: str = "waits", **changes: Any) -> None:
        """Records a failed attempt, and when to retry. `changes` are to the reply's row, and may set `next_at`."""
        failures, now, wait = self._of[reply.id], self.deps.clock(), faults.retry_after(error)
        failures.count += 1
        self.key_refused = isinstance(error, KeyRefused)
        if self.key_refused or wait is not None:
            failures.in_a_row = 0
            retry_at = now + faults.retry_delay(failures.count, wait)
            self._quiet_from, self._quiet_until = now, retry_at
        else:
            failures.in_a_row += 1
            is_early = now - failures.since < 2 * PARK_AFTER_SECONDS
            retry_at = now + faults.retry_delay(failures.count, longest=EARLY_PAUSE if is_early else 300)
        cause = faults.cause(error)
        logger.warning("%s %s: %s", reply.label, fate, cause)
        with self.deps.store.write() as tx:
            outbox.change(tx, reply, **{"next_at": retry_at, "error": cause, **changes})
        if failures.in_a_row:
            self._park_or_warn(replace(reply, **changes), failures, cause.partition("\n")[0])

    def _park_or_warn(self, reply: Reply, failures: _Failures, cause: str) -> None:
        """Parks a reply that keeps failing while other replies get through.

        If there are no other replies to compare with, a warning is sent to the MC as a test. If the warning fails too,
        the forum is down, and nothing is parked.
        """
        failing_for = self.deps.clock() - failures.since
        is_suspect = failures.in_a_row > 1 and failing_for >= SUSPECT_AFTER_SECONDS
        if failures.overtaken and failing_for >= PARK_AFTER_SECONDS:
            self.park(reply, cause)
        elif is_suspect and failures.warnings is None and not reply.notice and self._forum_answers():
            with self.deps.store.write() as tx:
                refs = self._tell_mcs(tx, reply, notices.failing, cause)
            failures.warnings = refs

    def _forum_answers(self) -> bool:
        try:
            self.deps.forum.account(self.deps.forum.me().id)
        except ForumError as error:
            return isinstance(error, Rejected)
        return True

    def park(self, reply: Reply, cause: str, refused: bool = False) -> None:
        """Keep the reply for the admin, and say so to the MC and to whoever should have had it.

        `refused` means that the forum rejected it. Only then does the notice suggest checking the reader's own
        settings.
        """
        logger.error("%s parked: %s", reply.label, cause)
        with self.deps.store.write() as tx:
            if outbox.change(tx, reply, state="parked", error=cause) and not reply.notice:
                if not self._of[reply.id].warnings:
                    self._tell_mcs(tx, reply, notices.parked, cause)
                if reply.fallback:
                    replies, person = ReplyBatch(self.deps, tx, self._label(reply)), Address.of(reply.address).target
                    notice = notices.undeliverable if refused else notices.not_delivered
                    replies.add(Address("thread", reply.fallback), notice(person, reply.name))
                    replies.queue(notice=True)
        del self._of[reply.id]

    def _tell_mcs(self, tx: Tx, reply: Reply, notice: Callable[[str, str, str], Document], cause: str) -> list[str]:
        address = Address.of(reply.address)
        where = {"thread": "the thread", "conversation": "a conversation", "person": reply.name}[address.kind]
        reader = address.target if address.kind == "person" else None
        return tell_mcs(self.deps, tx, reply.game_id, self._label(reply), notice(reply.ref, where, cause), reader)

    def _label(self, reply: Reply) -> str:
        return f"trouble {reply.ref} {self.deps.clock()}"
