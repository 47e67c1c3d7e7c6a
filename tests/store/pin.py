"""The stored format as lines of text. `python -m tests.store.pin` adds what is new to the pinned file.

Harmed is an event          a value of the log's `kind` column
Harmed.cause is required    a field without a default
Harmed.cause: "heal"        a type or value that a field can hold
Harmed.was = 0              a default: it is never written, so every stored row depends on it
Sheet.weapons[]: Weapon     the items of a list
Sheet.stats{str}: int       the values of a mapping
"""

import json
import sys
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

from forum_bridge.rules.model.stored import STORED_NAMES
from forum_bridge.store import codec

PINNED = Path(__file__).parents[2] / "fixtures/stored/format.txt"
COMMAND = "python -m tests.store.pin"
_SCALARS = {str: "str", int: "int", float: "float", bool: "bool", NoneType: "null"}


def pinned():
    return set(PINNED.read_text("utf-8").splitlines())


def current():
    lines = {f"{name} is an event" for name in codec.KINDS}
    for record, name in STORED_NAMES.items():
        lines.update(describe(record, name))
    return lines


def describe(record, name):
    yield f"{name} is a record"
    hints = get_type_hints(record)
    for field in fields(record):
        path = f"{name}.{field.metadata.get('alias', field.name)}"
        yield from _holds(path, hints[field.name])
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if default is MISSING:
            yield f"{path} is required"
        else:
            written = TypeAdapter(hints[field.name]).dump_json(default, by_alias=True, exclude_defaults=True)
            yield f"{path} = {written.decode()}"


def _holds(path, hint):
    origin, args = get_origin(hint), get_args(hint)
    if origin is Literal:
        return [f"{path}: {json.dumps(value)}" for value in args]
    if origin in (Union, UnionType):
        return [line for each in args for line in _holds(path, each)]
    if origin is list or (origin is tuple and args[-1] is ...):
        return _holds(f"{path}[]", args[0])
    if origin is tuple:
        return [line for at, each in enumerate(args, 1) for line in _holds(f"{path}[{at} of {len(args)}]", each)]
    if origin is dict and args[0] in _SCALARS:
        return _holds(f"{path}{{{_SCALARS[args[0]]}}}", args[1])
    if hint in _SCALARS:
        return [f"{path}: {_SCALARS[hint]}"]
    if hint in STORED_NAMES:
        return [f"{path}: {STORED_NAMES[hint]}"]
    raise TypeError(f"{path} holds {hint}, which " + ("needs @stored." if is_dataclass(hint) else "can't be pinned."))


def _widened(line, new):
    """A field that held one of a few words may come to hold any."""
    path, _, value = line.partition(": ")
    return value.startswith('"') and f"{path}: str" in new


def breaks(old, new):
    """The changes that would stop stored data from being read as it was meant."""
    found = [f"gone or changed: {line}" for line in sorted(old - new) if not _widened(line, new)]
    for line in sorted(new - old):
        if line.endswith(" is required") and f"{line.partition('.')[0]} is a record" in old:
            found.append(f"needs a default: {line}")
    return found


def main():
    old, new = pinned(), current()
    if found := breaks(old, new):
        sys.exit("\n".join(["Nothing was pinned, because stored games would be misread.", *found]))
    PINNED.write_text("".join(f"{line}\n" for line in sorted(new)), "utf-8")
    print("\n".join(f"pinned: {line}" for line in sorted(new - old)) or "Nothing is new.")


if __name__ == "__main__":
    main()
