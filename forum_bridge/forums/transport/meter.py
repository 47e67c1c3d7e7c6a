"""Counts the HTTP requests that each thread makes, and lets a thread set their timeout or be told of each one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_local = threading.local()


def count() -> None:
    _local.made = made() + 1
    if watcher := getattr(_local, "watcher", None):
        watcher()


def watch(watcher: Callable[[], None]) -> None:
    """From now on, `watcher` is called at each of this thread's requests."""
    _local.watcher = watcher


def made() -> int:
    """How many requests this thread has made since it started."""
    return getattr(_local, "made", 0)


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """Sets the timeout of this thread's requests within the block. None means the usual timeout."""
    before, _local.limit = limit(), seconds
    try:
        yield
    finally:
        _local.limit = before


def limit() -> float | None:
    return getattr(_local, "limit", None)
