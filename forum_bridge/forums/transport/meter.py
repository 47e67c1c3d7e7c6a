"""Counting the requests that each thread makes, so that work can be held to a budget."""

import threading

_local = threading.local()


def count() -> None:
    _local.made = made() + 1


def made() -> int:
    """By this thread, ever."""
    return getattr(_local, "made", 0)
