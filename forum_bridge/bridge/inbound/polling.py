"""Asking the forum which places have changed, and what its clock says. The answers are stored as hints.

The machine's clock only measures how long ago something was. That is then taken from the forum's own time.
"""

import json
import math
from dataclasses import dataclass, replace

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.forums import Changes, TryLater
from forum_bridge.store import Tx, clocks, meta, places
from forum_bridge.store.places import Change

OVERLAP = 30  # seconds that a read goes back further than it should need to
JITTER = 2  # forums tell the time in whole seconds, so a smaller change in the skew is none
MOST_DRIFT = 2 * 3600  # between the time that a forum tells and the dates of its posts
NOTE_SECONDS = 600  # how often a poll that found nothing is recorded
AHEAD = "forum ahead"


@dataclass(frozen=True, slots=True)
class Polled:
    changes: Changes
    began: float  # by the machine's clock
    ahead: float
    since: float  # what is new was posted after this


def _number(tx: Tx, key: str) -> float | None:
    return None if (value := meta.get(tx, key)) is None else float(value)


def _no_later_than(newest: float | None, moment: float) -> float:
    """A proxy may tell the time in the forum's place. But whatever follows the newest post is new, by any clock."""
    return moment if newest is None else max(moment - MOST_DRIFT, min(moment, newest))


class Poller:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.next_poll = 0.0
        self._began = deps.clock()
        with deps.store.write() as tx:
            if (first := _number(tx, "first start")) is None:
                meta.put(tx, "first start", str(first := math.floor(self._began)))
            self._cursor, self._newest = meta.get(tx, "cursor"), _number(tx, "newest post")
            self._first, self._polled = first, _number(tx, "polled") or first
            self._floor = _number(tx, "first start on the forum") or first
            # For each list that polls have had to leave out: what is new there was posted after this.
            self.behind: dict[str, float] = json.loads(meta.get(tx, "lists behind") or "{}")
            deps.skew.ahead = _number(tx, AHEAD) or 0
        self._noted = self._polled
        self.has_polled = False
        self.started = deps.forum_time(self._began)  # when this service became the referee

    @property
    def due(self) -> bool:
        """Also if the machine's clock has been put back since the last."""
        return not self._polled <= self.deps.clock() < self.next_poll

    @property
    def first_start(self) -> float:
        """In the forum's time, and earlier if its clock has been put back. Nothing older is read."""
        return math.floor(_no_later_than(self.deps.forum_time(self._first), self._floor))

    @property
    def since(self) -> float:
        """In the forum's time. Every place with an older post has been named by a poll."""
        return self._since(self.deps.skew.ahead)

    def _since(self, ahead: float) -> float:
        return _no_later_than(self._newest, self._polled + ahead) - OVERLAP

    def ask(self, insist: bool) -> Polled:
        """The forum's part, which changes nothing here. With `insist`, a list that begins to fail fails the poll."""
        forum, began, known = self.deps.forum, self.deps.clock(), self.deps.skew.ahead
        with self.deps.store.read() as tx:
            games = places.game_threads(tx)
        changes = forum.changes(self._cursor, self.first_start, games)
        ahead = known if changes.now is None else changes.now - self.deps.clock()
        if abs(ahead - known) < JITTER:
            ahead = known
        since: float
        if self._cursor is None:
            since = math.floor(_no_later_than(changes.newest and changes.newest + 1, self._first + ahead))
            missed = since < self.first_start
        else:
            since, missed = self._since(min(ahead, known)), ahead < known
        if missed:  # the forum's time is earlier than we took it to be, and new posts may lie behind the cursor
            again = forum.changes(None, since, games)
            changes = replace(again, places=(*changes.places, *again.places))
        if insist and (failed := changes.failed.keys() - self.behind.keys()):
            raise TryLater(changes.failed[min(failed)])
        return Polled(changes, began, ahead, since)

    def _put_back(self, polled: Polled) -> Polled:
        """One of the two clocks is earlier than at the last poll, so no stored time may stay ahead of it."""
        just_before = math.floor(polled.began + polled.ahead - OVERLAP)
        with self.deps.store.write() as tx:
            clocks.pull_back(tx, just_before, polled.began)
            meta.put(tx, "first start on the forum", str(floor := min(self._floor, just_before)))
        self._floor = floor
        return replace(polled, since=min(polled.since, just_before))

    def store(self, polled: Polled) -> None:
        drift = 0 if self._cursor is None else polled.ahead - self.deps.skew.ahead  # a first poll only learns the skew
        if polled.began + min(0, drift) < self._polled - JITTER:
            polled = self._put_back(polled)
        changes, deps = polled.changes, self.deps
        floor = polled.since if self._cursor is None else self._floor
        newest = changes.newest or self._newest
        behind = {name: self.behind.get(name, polled.since) for name in changes.failed}
        changed = (changes.cursor, polled.ahead, behind) != (self._cursor, deps.skew.ahead, self.behind)
        if changes.places or changed or polled.began - self._noted > NOTE_SECONDS:
            since = min([polled.since, *(at for name, at in self.behind.items() if name not in behind)])
            with deps.store.write() as tx:
                places.add_hints(tx, [Change(place.kind, place.id, None, True, since) for place in changes.places])
                meta.put(tx, "cursor", changes.cursor)
                meta.put(tx, "polled", str(polled.began))
                meta.put(tx, AHEAD, str(polled.ahead))
                meta.put(tx, "first start on the forum", str(floor))
                meta.put(tx, "lists behind", json.dumps(behind))
                if newest:
                    meta.put(tx, "newest post", str(newest))
            self._noted = polled.began
        self._cursor, self._polled, self._newest, self._floor = changes.cursor, polled.began, newest, floor
        deps.skew.ahead, self.behind = polled.ahead, behind
        if not self.has_polled:
            self.has_polled, self.started = True, max(deps.forum_time(self._began), changes.newest or 0)
        self.next_poll = polled.began + deps.config.poll_seconds
