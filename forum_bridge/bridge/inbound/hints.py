"""Storing webhooks' hints. Deliveries that arrive together share one commit."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from forum_bridge.bbcode import might_have_marks
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound.rereads import WINDOW
from forum_bridge.forums import Hint
from forum_bridge.store import places
from forum_bridge.store.places import StoredHint


@dataclass
class _Batch:
    hints: list[StoredHint] = field(default_factory=list)
    stored: bool = False


class Hints:
    def __init__(self, deps: Dependencies, wake: Callable[[], None] = lambda: None) -> None:
        """`wake` is called when a hint's post may hold a move. Other hints wait for the referee's next step."""
        self.deps, self._wake = deps, wake
        self._batch = _Batch()
        self._adding, self._writing = threading.Lock(), threading.Lock()

    def store(self, hints: Sequence[Hint]) -> None:
        """Returns once the hints are committed. A standby may call it too.

        While one thread writes, the others add their hints to the next batch, and the first of them writes it for all.
        """
        new = [self._to_store(hint) for hint in hints]
        with self._adding:
            batch = self._batch
            batch.hints += new
        with self._writing:
            if not batch.stored:  # not written yet, or the write failed and this thread tries it again
                with self._adding:
                    if self._batch is batch:
                        self._batch = _Batch()
                with self.deps.store.write() as tx:
                    places.add_hints(tx, batch.hints)
                batch.stored = True
        if any(hint.tagged for hint in new):
            self._wake()

    def _to_store(self, hint: Hint) -> StoredHint:
        config = self.deps.config
        allowed = not config.forums or hint.forum_id is None or hint.forum_id in config.forums
        tagged = allowed and (hint.text is None or might_have_marks(hint.text, config.tag))
        since = self.deps.forum_time() - (WINDOW if hint.place.kind == "thread" else 0)
        return StoredHint(hint.place.kind, hint.place.id, since, hint.post_id, tagged)
