"""An archive as JSON. A long game's file has tens of megabytes, so it is written and read one post at a time."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from itertools import takewhile
from types import SimpleNamespace
from typing import IO, Any, BinaryIO

import ijson  # type: ignore[import-untyped]
from pydantic import TypeAdapter, ValidationError

from forum_bridge.archive.clean import without_table_page
from forum_bridge.archive.model import FORMAT, VERSION, Archive, Game, HarmMark, Outcome, Post, Roll, Seed

_ARCHIVE = TypeAdapter(Archive)
# The type of the items in each list that grows with the game, by the list's JSON key.
_ITEMS: dict[str, TypeAdapter[Any]] = {
    "posts": TypeAdapter(Post),
    "outcomes": TypeAdapter(Outcome),
    "harm": TypeAdapter(HarmMark),
    "rolls": TypeAdapter(Roll),
}
_HASH_OR_SEED = re.compile("[0-9a-fA-F]{64}")


class ArchiveError(Exception):
    """The file is not a readable archive. The message says why."""


def write(archive: Archive, out: BinaryIO) -> None:
    """Writes the archive, leaving out the secret part of the table page's address."""
    out.writelines(map(without_table_page, _pieces(archive)))
    out.write(b"\n")


def _pieces(value: object, key: str = "") -> Iterator[bytes]:
    """Yields `value` as JSON, with a line for each post, outcome or roll. `key` is the value's key in its parent."""
    if isinstance(value, Archive | Game | Seed):
        for index, field in enumerate(fields(value)):
            yield f'{"," if index else "{"}\n"{field.name}": '.encode()
            yield from _pieces(getattr(value, field.name), field.name)
        yield b"\n}"
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield b",\n" if index else b"[\n"
            yield from [_ITEMS[key].serializer.to_json(item)] if key in _ITEMS else _pieces(item)
        yield b"\n]"
    else:
        yield json.dumps(value, ensure_ascii=False, default=_as_json).encode(errors="replace")


def _as_json(value: Any) -> object:
    return value.isoformat() if isinstance(value, datetime) else asdict(value)


def load(file: IO[bytes], with_story: bool = True) -> Archive:
    """Reads an archive. To save memory, `with_story=False` drops the HTML of posts that show no seed or hash."""
    data = _parse(file, with_story)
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


def _parse(file: IO[bytes], with_story: bool) -> object:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    text = io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)))
    events = ijson.basic_parse(SimpleNamespace(read=lambda size: text.read(size).encode()))  # ijson needs UTF-8
    try:
        (data,) = (_Parser(events, with_story).value(*event) for event in events)
    except (ijson.JSONError, ValueError, RecursionError):
        raise ArchiveError("It is not JSON, or is damaged or cut short.") from None
    return data


@dataclass
class _Parser:
    """Builds dicts and lists from ijson's events, as `json.load` would from text."""

    events: Iterator[tuple[str, Any]]
    with_story: bool

    def value(self, kind: str, scalar: object, key: str = "") -> object:
        """Reads one JSON value, whose first event is `kind` and `scalar`. `key` is the value's key in its parent."""
        if kind == "start_map":
            names = takewhile(lambda event: event[0] != "end_map", self.events)
            return {name: self.value(*next(self.events), name) for _, name in names}
        if kind == "start_array":
            starts = takewhile(lambda event: event[0] != "end_array", self.events)
            return [self._as_record(key, self.value(*event)) for event in starts]
        return scalar

    def _as_record(self, key: str, item: object) -> object:
        """Converts an item to its dataclass, to save memory. A damaged item is left for `load` to report."""
        with suppress(KeyError, ValidationError):
            item = _ITEMS[key].validate_python(item)
        if not self.with_story and isinstance(item, Post | Outcome) and not _HASH_OR_SEED.search(item.html):
            item.html = ""
        return item


def schema() -> dict[str, Any]:
    """The JSON Schema that is published as docs/archive.schema.json."""
    made = _ARCHIVE.json_schema()
    made["required"] = ["format", "version", *made["required"]]
    for name in ("Post", "Outcome"):
        made["$defs"][name]["properties"]["text"] = {"description": "`html` as plain text.", "type": "string"}
        made["$defs"][name]["required"].append("text")
    # `local_time` has no time zone, which the format "date-time" would require.
    del made["$defs"]["Post"]["properties"]["local_time"]["anyOf"][0]["format"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **made}
