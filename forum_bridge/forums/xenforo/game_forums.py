"""Which sub-forum each game's thread is in, so that polling can ask for those sub-forums' own lists.

The board's list leaves out a sub-forum that is hidden from "New posts", as game forums often are.
"""

from collections.abc import Collection, Mapping
from itertools import count

from forum_bridge.forums.lists import SHORT_TIMEOUT
from forum_bridge.forums.protocol import Rejected, TryLater
from forum_bridge.forums.transport import meter
from forum_bridge.forums.xenforo.api import Api
from forum_bridge.forums.xenforo.shapes import OneThread

SubForums = Mapping[str, str | None]  # by thread id; None for a thread that could not be read


class GameForums:
    def __init__(self, api: Api) -> None:
        self._api, self._polls = api, count()

    def updated(self, known: SubForums, games: Collection[str]) -> SubForums:
        """Looks up each new thread. Each poll also looks up one known thread, in turn, in case it has been moved."""
        found = {thread: known[thread] for thread in sorted(games) if thread in known}
        if found:
            thread = list(found)[next(self._polls) % len(found)]
            found[thread] = self._look_up(thread, found[thread])
        return found | {thread: self._look_up(thread, None) for thread in games if thread not in known}

    def _look_up(self, thread_id: str, known: str | None) -> str | None:
        try:
            with meter.limited(SHORT_TIMEOUT):
                thread = self._api.get(f"/threads/{thread_id}/").parse(OneThread).thread
        except Rejected:
            return None
        except TryLater as error:
            if error.wait is not None:  # the forum asks for a pause, which applies to the whole poll
                raise
            return known
        return None if thread.gone else str(thread.node_id)
