"""Asks the forum which places have changed, and what time it is there. The changes are stored as hints.

Posts' times are compared only with the forum's clock. The machine's clock only measures how long ago something
happened, and that interval is subtracted from the forum's time.
"""

import json
import math
from dataclasses import dataclass, replace

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.forums import Changes, TryLater
from forum_bridge.store import clocks, meta, places
from forum_bridge.store.places import StoredHint

OVERLAP = 30  # seconds that each read overlaps the one before, as a safety margin
JITTER = 2  # seconds. Forums give the time in whole seconds, so a smaller change in the skew is ignored
MOST_DRIFT = 2 * 3600  # the most seconds by which a forum's reported time may differ from its posts' dates
RECORD_SECONDS = 600  # how often a poll that found nothing is recorded
# Keys in the `meta` table. The cursor is stored as it is, and the others as JSON.
_CURSOR, _POLLED, _NEWEST, _BEHIND = "cursor", "polled", "newest post", "lists behind"
AHEAD, _FIRST_START, _EARLIEST = "forum ahead", "first start", "first start on the forum"


@dataclass(frozen=True, slots=True)
class Polled:
    changes: Changes
    began: float  # by the machine's clock
    ahead: float  # the forum's clock less the machine's
    since: float  # every post that this poll reports as new is later than this, in the forum's time


def _no_later_than(newest: float | None, moment: float) -> float:
    """The earlier of `moment` and the newest post's time, but at most MOST_DRIFT before `moment`.

    The time that the forum reports may come from a proxy with a fast clock. Reading from the newest known post is safe
    either way.
    """
    return moment if newest is None else max(moment - MOST_DRIFT, min(moment, newest))


class Poller:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.next_poll = 0.0
        self._began = deps.clock()
        with deps.store.write() as tx:
            texts = meta.get_each(tx, (_CURSOR, _POLLED, _NEWEST, _BEHIND, AHEAD, _FIRST_START, _EARLIEST))
            if _FIRST_START not in texts:
                meta.put_json(tx, _FIRST_START, math.floor(self._began))
        self._cursor = texts.pop(_CURSOR, None)
        stored = {key: json.loads(text) for key, text in texts.items()}
        # The service's first start, by the machine's clock. `_earliest` is the same moment by the forum's.
        self._first_began: float = stored.get(_FIRST_START, math.floor(self._began))
        self._earliest: float = stored.get(_EARLIEST, self._first_began)
        self._polled_at: float = stored.get(_POLLED, self._first_began)
        self._newest: float | None = stored.get(_NEWEST)
        # For each of the forum's lists that polls have had to skip, the time to read from when it works again.
        self.behind: dict[str, float] = stored.get(_BEHIND, {})
        deps.skew.ahead = stored.get(AHEAD, 0)
        self._recorded_at = self._polled_at
        self.has_polled = False
        self.started = deps.forum_time(self._began)  # when this service became the referee

    @property
    def due(self) -> bool:
        """Whether it is time to poll. Also true if the machine's clock has been put back since the last poll."""
        return not self._polled_at <= self.deps.clock() < self.next_poll

    @property
    def first_start(self) -> float:
        """When the service first started, in the forum's time.

        Nothing older is read. If the forum's clock is put back, this time moves back too.
        """
        return math.floor(_no_later_than(self.deps.forum_time(self._first_began), self._earliest))

    @property
    def since(self) -> float:
        """The forum's time up to which polls have reported every place that has a post."""
        return self._since(self.deps.skew.ahead)

    def _since(self, ahead: float) -> float:
        return _no_later_than(self._newest, self._polled_at + ahead) - OVERLAP

    def ask(self, strict: bool) -> Polled:
        """Polls the forum, and stores nothing.

        With `strict`, the poll fails if any list fails that worked last time.
        """
        forum, began, was_ahead = self.deps.forum, self.deps.clock(), self.deps.skew.ahead
        with self.deps.store.read() as tx:
            games = places.game_threads(tx)
        changes = forum.changes(self._cursor, self.first_start, games)
        ahead = changes.now - self.deps.clock()
        if abs(ahead - was_ahead) < JITTER:
            ahead = was_ahead
        since: float
        if self._cursor is None:
            since = math.floor(_no_later_than(changes.newest and changes.newest + 1, self._first_began + ahead))
            missed = since < self.first_start
        else:
            since, missed = self._since(min(ahead, was_ahead)), ahead < was_ahead
        if missed:  # the forum's clock is earlier than we thought, so the cursor may have skipped new posts
            # This replaces the cursor, so it must also reach back to where each failing list was last read.
            again = forum.changes(None, min([since, *self.behind.values()]), games)
            changes = replace(again, places=(*changes.places, *again.places))
        if strict and (failed := changes.failed.keys() - self.behind.keys()):
            raise TryLater(changes.failed[min(failed)])
        return Polled(changes, began, ahead, since)

    def _correct_future_times(self, polled: Polled) -> Polled:
        """Handles a clock, ours or the forum's, that has been put back: stored times in the future are moved to now."""
        just_before = math.floor(polled.began + polled.ahead - OVERLAP)
        with self.deps.store.write() as tx:
            clocks.pull_back(tx, just_before, polled.began)
            meta.put_json(tx, _EARLIEST, earliest := min(self._earliest, just_before))
        self._earliest = earliest
        return replace(polled, since=min(polled.since, just_before))

    def store(self, polled: Polled) -> None:
        """Stores a hint for each changed place, with the cursor and the times that the next poll needs."""
        drift = 0 if self._cursor is None else polled.ahead - self.deps.skew.ahead  # a first poll only learns the skew
        if polled.began + min(0, drift) < self._polled_at - JITTER:
            polled = self._correct_future_times(polled)
        changes, deps = polled.changes, self.deps
        earliest = polled.since if self._cursor is None else self._earliest
        newest = changes.newest or self._newest
        behind = {name: self.behind.get(name, polled.since) for name in changes.failed}
        changed = (changes.cursor, polled.ahead, behind) != (self._cursor, deps.skew.ahead, self.behind)
        if changes.places or changed or polled.began - self._recorded_at > RECORD_SECONDS:
            since = min([polled.since, *(at for name, at in self.behind.items() if name not in behind)])
            values = {_POLLED: polled.began, AHEAD: polled.ahead, _EARLIEST: earliest, _BEHIND: behind, _NEWEST: newest}
            with deps.store.write() as tx:
                places.add_hints(tx, [StoredHint(place.kind, place.id, since) for place in changes.places])
                meta.put_each(tx, {_CURSOR: changes.cursor} | {key: json.dumps(each) for key, each in values.items()})
            self._recorded_at = polled.began
        self._cursor, self._polled_at, self._newest, self._earliest = changes.cursor, polled.began, newest, earliest
        deps.skew.ahead, self.behind = polled.ahead, behind
        if not self.has_polled:
            self.has_polled, self.started = True, max(deps.forum_time(self._began), changes.newest or 0)
        self.next_poll = polled.began + deps.config.poll_seconds
