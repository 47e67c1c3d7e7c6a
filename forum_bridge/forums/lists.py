"""Polling several lists, so that one that fails does not hide the others."""

from collections.abc import Callable
from typing import TypeVar

from forum_bridge.forums.protocol import KeyRefused, TryLater

T = TypeVar("T")


class FailedLists:
    """Those of one poll."""

    def __init__(self, answered: bool = False) -> None:
        self._errors: dict[str, TryLater] = {}
        self._answered = answered

    def read(self, name: str, listing: Callable[[], T]) -> T | None:
        """None if it fails. What concerns every list, a pause or a refused key, is raised."""
        try:
            rows = listing()
        except TryLater as error:
            if error.wait is not None or isinstance(error, KeyRefused):
                raise
            self._errors[name] = error
            return None
        self._answered = True
        return rows

    def failed(self) -> dict[str, str]:
        """Why each failed. If all did, the forum is down, and that is raised."""
        if self._errors and not self._answered:
            raise next(iter(self._errors.values()))
        return {name: str(error) for name, error in self._errors.items()}
