"""The requests that each thread makes: how many, for a budget, and how long each may take."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_local = threading.local()


def count() -> None:
    _local.made = made() + 1


def made() -> int:
    """By this thread, ever."""
    return getattr(_local, "made", 0)


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """Within the block, each of this thread's requests is given up after so long. None is the usual limit."""
    before, _local.limit = limit(), seconds
    try:
        yield
    finally:
        _local.limit = before


def limit() -> float | None:
    return getattr(_local, "limit", None)
