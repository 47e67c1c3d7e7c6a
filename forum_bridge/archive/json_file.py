"""An archive as JSON. A long game's file has tens of megabytes, so it is written and read one post at a time."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from datetime import datetime
from itertools import takewhile
from types import SimpleNamespace
from typing import Any, BinaryIO

import ijson  # type: ignore[import-untyped]
from pydantic import TypeAdapter, ValidationError

from forum_bridge.archive.model import FORMAT, VERSION, Archive, Game, HarmMark, Outcome, Post, Roll, Seed

_ARCHIVE = TypeAdapter(Archive)
# The lists that grow with the game, by their keys.
_ITEMS: dict[str, TypeAdapter[Any]] = {
    "posts": TypeAdapter(Post),
    "outcomes": TypeAdapter(Outcome),
    "harm": TypeAdapter(HarmMark),
    "rolls": TypeAdapter(Roll),
}

_Events = Iterator[tuple[str, Any]]


class ArchiveError(Exception):
    """What is wrong with a file that was given as an archive."""


def write(archive: Archive, out: BinaryIO) -> None:
    out.writelines(piece.encode(errors="replace") for piece in _pieces(archive))
    out.write(b"\n")


def _pieces(value: object) -> Iterator[str]:
    """Each post, outcome or roll has a line of its own."""
    if isinstance(value, Archive | Game | Seed):
        for index, (key, item) in enumerate(_as_json(value).items()):
            yield f'{"," if index else "{"}\n"{key}": '
            yield from _pieces(item)
        yield "\n}"
    elif isinstance(value, list) and value and is_dataclass(value[0]):
        for index, item in enumerate(value):
            yield ",\n" if index else "[\n"
            yield from _pieces(item)
        yield "\n]"
    else:
        yield json.dumps(value, ensure_ascii=False, default=_as_json)


def _as_json(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    keys = ("text" if name == "stated_text" else name for name in value.__dataclass_fields__)
    return {key: getattr(value, key) for key in keys}


def load(file: BinaryIO) -> Archive:
    data = _parse(file)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ArchiveError(f'It is JSON, but not an archive: "format" should be "{FORMAT}".')
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise ArchiveError('Its "version" should be a whole number, from 1.')
    if version > VERSION:
        raise ArchiveError(f"It is a version {version} archive, and this reads up to {VERSION}. Upgrade forum-bridge.")
    try:
        return _ARCHIVE.validate_python(data)
    except ValidationError as error:
        fault = error.errors()[0]
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
        raise ArchiveError(f"It is damaged{f' at {key!r}' if key else ''}: {fault['msg']}.") from None


def _parse(file: BinaryIO) -> object:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)))
    events = ijson.basic_parse(SimpleNamespace(read=lambda size: text.read(size).encode()))  # it reads only UTF-8
    try:
        (data,) = (_value(events, *event) for event in events)
    except (ijson.JSONError, ValueError, RecursionError):
        raise ArchiveError("It is not JSON, or is damaged or cut short.") from None
    return data


def _value(events: _Events, kind: str, scalar: object, key: str = "") -> object:
    """The JSON value that starts with this event."""
    if kind == "start_map":
        names = takewhile(lambda event: event[0] != "end_map", events)
        return {name: _value(events, *next(events), name) for _, name in names}
    if kind == "start_array":
        starts = takewhile(lambda event: event[0] != "end_array", events)
        return [_as_record(key, _value(events, *event)) for event in starts]
    return scalar


def _as_record(key: str, item: object) -> object:
    """A record takes far less memory than a dict. A damaged item stays as it is, and `load` then says where it is."""
    with suppress(KeyError, ValidationError):
        return _ITEMS[key].validate_python(item)
    return item


def schema() -> dict[str, Any]:
    """What docs/archive.schema.json holds."""
    made = _ARCHIVE.json_schema()
    made["required"] = ["format", "version", *made["required"]]
    for name in ("Post", "Outcome"):
        made["$defs"][name]["required"].append("text")
    # A time with no zone is not JSON Schema's "date-time".
    del made["$defs"]["Post"]["properties"]["local_time"]["anyOf"][0]["format"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **made}
