"""Polls a forum's lists of threads and conversations. A list that fails or hangs does not hold up the others."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from forum_bridge.forums.protocol import KeyRefused, TryLater
from forum_bridge.forums.transport import meter

SHORT_TIMEOUT = 3  # seconds allowed for a request that is likely to hang, since the whole poll waits for it
# A list that has hung gets SHORT_TIMEOUT for this long. Then it gets the normal timeout again, in case it is only slow.
SUSPECT_SECONDS = 300

T = TypeVar("T")
HungLists = dict[str, float]  # when each list last hung, by name. An adapter keeps this between polls


@dataclass(frozen=True, slots=True)
class Scope:
    """The threads that a poll reports: those in FORUMS, if it is set, and games' threads wherever they are."""

    forums: Collection[str]
    games: Collection[str]

    def covers(self, forum_id: str, thread_id: str) -> bool:
        return not self.forums or forum_id in self.forums or thread_id in self.games


class ListReader:
    """Reads the lists of one poll, and records which fail. Pass `answered` if the forum is known to be up."""

    def __init__(self, hung: HungLists, answered: bool = False) -> None:
        self._errors: dict[str, TryLater] = {}
        self._hung, self._answered = hung, answered
        for name, at in list(hung.items()):
            if monotonic() - at >= SUSPECT_SECONDS:
                hung.pop(name, None)

    def read(self, name: str, listing: Callable[[], T]) -> T | None:
        """Returns None if this list fails. An error that affects every list (a rate limit, a refused key) is raised."""
        began = monotonic()
        try:
            with meter.limited(SHORT_TIMEOUT if name in self._hung else None):
                rows = listing()
        except TryLater as error:
            if error.wait is not None or isinstance(error, KeyRefused):
                raise
            self._errors[name] = error
            if monotonic() - began > SHORT_TIMEOUT:
                self._hung.setdefault(name, monotonic())
            return None
        self._answered = True
        self._hung.pop(name, None)
        return rows

    def failed(self) -> dict[str, str]:
        """The error of each list that failed. If they all failed, the forum is down, and the first error is raised."""
        if self._errors and not self._answered:
            self._hung.clear()
            raise next(iter(self._errors.values()))
        return {name: str(error) for name, error in self._errors.items()}
