"""Reading the body of an answer, within limits on time and memory."""

import json
import time
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

import ijson  # type: ignore[import-untyped]
import requests

PIECE_BYTES = 2 * 1024 * 1024  # longer JSON is decoded a piece at a time
MOST_CHARACTERS = 24_000_000  # kept of one answer: a page of twenty posts, each at the 1 MB limit
MOST_BYTES = 256 * 1024 * 1024  # JSON spends six on a Cyrillic letter, and a forum may send a post as HTML too
VALUE_CHARACTERS = 50  # what a value costs besides its text


class TooLong(Exception):
    pass


def _chunks(response: requests.Response, limit: int, seconds: float) -> Iterator[bytes]:
    deadline, size = time.monotonic() + seconds, 0
    for chunk in response.iter_content(64 * 1024):
        if (size := size + len(chunk)) > limit:
            raise TooLong
        if time.monotonic() > deadline:
            raise TimeoutError
        yield chunk


def as_bytes(response: requests.Response, limit: int, seconds: float) -> bytes | None:
    """None if it is too long."""
    try:
        return b"".join(_chunks(response, limit, seconds))
    except TooLong:
        return None


def as_json(response: requests.Response, seconds: float, unused: Collection[str]) -> Any:
    """None if it is something else. Texts under the `unused` keys may be left empty. Raises TooLong."""
    pieces = _pieces(_chunks(response, MOST_BYTES, seconds))
    first = next(pieces)
    return decode(first) if len(first) < PIECE_BYTES else _streamed(chain([first], pieces), unused)


def _pieces(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Large ones, since the parser scans an unfinished text again for each."""
    piece = bytearray()
    for chunk in chunks:
        piece += chunk
        if len(piece) >= PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    yield bytes(piece)


def decode(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _streamed(pieces: Iterator[bytes], unused: Collection[str]) -> Any:
    events, builder = ijson.sendable_list(), ijson.ObjectBuilder()
    parser = ijson.basic_parse_coro(events, use_float=True)
    kept, unfinished, skip = 0, 0, False  # `unfinished` is the bytes of the text that is arriving
    try:
        for piece in filter(None, pieces):
            parser.send(piece)
            unfinished = 0 if events else unfinished + len(piece)
            for event, value in events:
                if skip and event == "string":
                    value = ""
                skip = event == "map_key" and value in unused
                kept += VALUE_CHARACTERS + (len(value) if isinstance(value, str) else 0)
                builder.event(event, value)
            events.clear()
            if max(kept, unfinished) > MOST_CHARACTERS:
                raise TooLong
        parser.close()
    except (ijson.JSONError, UnicodeError):
        return None
    return getattr(builder, "value", None)
