"""Rereading threads for edits, deletions and posts let out of moderation: in small steps, within a budget.

A reread covers a thread's latest posts. Older posts within WINDOW are covered by a sweep, which works backward through
them, POSTS_PER_STEP at a time.
"""

import math
from collections.abc import Collection

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound.reading import Plan
from forum_bridge.forums import Place
from forum_bridge.store import Tx, inbox, log, places

WINDOW = 48 * 3600  # how far back a thread is reread
LONGEST_GAP = 1800  # seconds: the longest gap between a thread's rereads, and the shortest between its sweeps
POSTS_PER_STEP = 30  # how many members' posts one step rereads
BUDGET = 60  # requests a minute, for the whole service
LEAD_SECONDS = 3600  # rereads go back at most this many seconds before a thread's first stored post


class Rereads:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self._credit, self._credited_at = float(BUDGET), deps.clock()  # a token bucket of requests
        self._sweeps: dict[str, float] = {}  # for each thread being swept, how far back its sweep has got
        self._swept_at: dict[str, float] = {}

    def next(self, tx: Tx, first_start: float, busy: Collection[Place | None]) -> Plan | None:
        """The next reread to make, if the budget allows one, of a thread that is not `busy`."""
        now = self.deps.clock()
        self._credit = min(BUDGET, self._credit + max(0, now - self._credited_at) * BUDGET / 60)
        self._credited_at = now
        if self._credit < 1:
            return None
        latest: list[tuple[str, float | None]] = [(each, None) for each in places.due_rereads(tx, now, len(busy) + 1)]
        for thread_id, until in [*latest, *self._sweeps.items()]:
            if (place := Place("thread", thread_id)) not in busy:
                newest = places.newest(tx, "thread", thread_id)
                step_start = inbox.nth_latest_time(tx, thread_id, until, POSTS_PER_STEP) or 0
                since = max(self._earliest(tx, thread_id, first_start), step_start)
                in_game = log.thread(tx, thread_id) is not None
                return Plan(place=place, since=math.floor(since), newest=newest, in_game=in_game, until=until)
        return None

    def _earliest(self, tx: Tx, thread_id: str, first_start: float) -> float:
        """The earliest time to reread. When a game starts in a busy thread, most of the earlier talk is left out."""
        first_known = inbox.first_time(tx, thread_id) or 0
        return max(first_start, first_known - LEAD_SECONDS, self.deps.forum_time() - WINDOW)

    def spend(self, requests: int) -> None:
        self._credit -= max(1, requests)

    def finished(self, tx: Tx, plan: Plan, first_start: float) -> None:
        """Starts or continues the thread's sweep, if it has older posts than this reread covered."""
        thread_id, now = plan.place.id, self.deps.clock()
        has_older = plan.since > self._earliest(tx, thread_id, first_start)
        if plan.until is not None or not has_older:
            self.drop(thread_id)  # if the sweep is not finished, it is added again below, at the back of the queue
        elif thread_id in self._sweeps or now - self._swept_at.get(thread_id, 0) < LONGEST_GAP:
            return
        if has_older:
            self._sweeps[thread_id] = plan.since
            self._swept_at[thread_id] = now

    def drop(self, thread_id: str) -> None:
        self._sweeps.pop(thread_id, None)

    def next_at(self, place: Place, newest: float, at_least: float = 0) -> float | None:
        """When to reread next. Most edits come soon, so the gap grows: an hour after the last post, it is 6 minutes."""
        quiet = self.deps.forum_time() - newest
        if place.kind != "thread" or quiet > WINDOW:
            return None
        return self.deps.clock() + max(at_least, self.deps.config.poll_seconds, min(LONGEST_GAP, quiet / 10))
