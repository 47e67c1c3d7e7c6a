"""Describing errors safely for the log, and working out how long to wait before a retry."""

import traceback

from forum_bridge.forums import ForumError, TryLater
from forum_bridge.store import StoreError


def describe(error: BaseException) -> str:
    """The kind of error and where it arose. Only the store's messages are shown: others may quote a secret."""
    if isinstance(error, StoreError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    return f"{type(error).__name__}\n" + "\n".join(f"  {f.filename}:{f.lineno} in {f.name}" for f in frames[-8:])


def cause(error: BaseException) -> str:
    """Why a call to the forum failed, in words that are safe to log."""
    return str(error) if isinstance(error, ForumError) else describe(error)


def retry_after(error: Exception | None) -> float | None:
    """The seconds for which the forum has asked to be left alone, if it has."""
    return error.wait if isinstance(error, TryLater) else None


def retry_delay(failures: int, wait: float | None = None, longest: float = 300) -> float:
    """Seconds until the next try: `wait` if the forum asked for one, and otherwise exponential backoff."""
    return wait if wait is not None else min(longest, 2.0 ** min(failures - 1, 20))
