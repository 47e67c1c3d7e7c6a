"""Asking the forum which places have changed. The answers are stored as hints, as a webhook's are."""

import math

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.store import meta, places
from forum_bridge.store.places import Change

CLOCK_SLACK = 600  # the forum's clock may differ from ours


class Poller:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.next_poll = 0.0
        with deps.store.write() as tx:
            if (started := meta.get(tx, "first start")) is None:
                meta.put(tx, "first start", started := str(math.floor(deps.clock())))
        self.first_start = float(started)

    def poll(self) -> None:
        now = self.deps.clock()
        with self.deps.store.read() as tx:
            cursor, polled = meta.get(tx, "cursor"), meta.get(tx, "polled")
        changes = self.deps.forum.changes(cursor, self.first_start)
        since = float(polled or self.first_start) - CLOCK_SLACK
        if changes.places or changes.cursor != cursor or now - since > 2 * CLOCK_SLACK:
            with self.deps.store.write() as tx:
                places.add_hints(tx, [Change(place.kind, place.id, None, True, since) for place in changes.places])
                meta.put(tx, "cursor", changes.cursor)
                meta.put(tx, "polled", str(now))
        self.next_poll = now + self.deps.config.poll_seconds
