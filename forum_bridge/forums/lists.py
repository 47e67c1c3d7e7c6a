"""Polling several lists, so that one that fails does not hide the others, nor one that hangs make them late."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from forum_bridge.forums.protocol import KeyRefused, TryLater
from forum_bridge.forums.transport import meter

GLANCE = 3  # seconds for a request that may hang, since the whole poll waits for it
HURRIED = 300  # seconds for which a list that has hung gets only a glance. It may just be slow, so that ends

T = TypeVar("T")
HungLists = dict[str, float]  # for a list's name, when it hung. An adapter keeps this from poll to poll


@dataclass(frozen=True, slots=True)
class Scope:
    """The threads that a poll reports: those in FORUMS, if it is set, and games' threads wherever they are."""

    forums: Collection[str]
    games: Collection[str]

    def covers(self, forum_id: str, thread_id: str) -> bool:
        return not self.forums or forum_id in self.forums or thread_id in self.games


class FailedLists:
    """Those of one poll."""

    def __init__(self, hung: HungLists, answered: bool = False) -> None:
        self._errors: dict[str, TryLater] = {}
        self._hung, self._answered = hung, answered
        for name, at in list(hung.items()):
            if monotonic() - at >= HURRIED:
                hung.pop(name, None)

    def read(self, name: str, listing: Callable[[], T]) -> T | None:
        """None if it fails. What concerns every list, a pause or a refused key, is raised."""
        began = monotonic()
        try:
            with meter.limited(GLANCE if name in self._hung else None):
                rows = listing()
        except TryLater as error:
            if error.wait is not None or isinstance(error, KeyRefused):
                raise
            self._errors[name] = error
            if monotonic() - began > GLANCE:
                self._hung.setdefault(name, monotonic())
            return None
        self._answered = True
        self._hung.pop(name, None)
        return rows

    def failed(self) -> dict[str, str]:
        """Why each failed. If all did, the forum is down: that is raised, and no list is to blame."""
        if self._errors and not self._answered:
            self._hung.clear()
            raise next(iter(self._errors.values()))
        return {name: str(error) for name, error in self._errors.items()}
