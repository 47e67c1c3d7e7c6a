"""Reading the body of an answer, within limits on time and memory."""

import json
import time
from typing import Any

import requests

# The limit for one JSON answer. JSON spends six bytes on a Cyrillic letter, and a forum may send each post as HTML too,
# so a page of twenty such posts, each at our 1 MB limit, takes 120 MB.
MOST_BYTES = 128 * 1024 * 1024


def as_bytes(response: requests.Response, limit: int, seconds: float) -> bytes | None:
    """None if it is over `limit` bytes. Raises TimeoutError if it takes over `seconds` to arrive."""
    deadline, chunks, size = time.monotonic() + seconds, [], 0
    for chunk in response.iter_content(64 * 1024):
        size += len(chunk)
        if size > limit:
            return None
        if time.monotonic() > deadline:
            raise TimeoutError
        chunks.append(chunk)
    return b"".join(chunks)


def decode(body: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None
