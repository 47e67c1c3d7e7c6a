"""Write the settings file, keeping what an earlier one held."""

import json
import os
import re
import tempfile
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from forum_bridge import lenient_toml
from forum_bridge.forums import registry
from forum_bridge.settings import Settings, SettingsError, known_name

_HEADING = "# Settings for forum-bridge. This file holds secrets: keep it to yourself. docs/admin.md lists the rest."
_COMMENTS = {
    "url": "The forum's home.",
    "api_key": registry.credential_help("api_key"),
    "username": "The referee's own account.",
    "webhook_secret": "The forum proves its webhooks with this. If you change it, change it there too.",
    "database": "The games are kept here. A path is relative to this file.",
    "public_url": "Where the forum and the players reach this service.",
    "forums": "The ids of the sub-forums where games may start.",
    "moderators": "Who may archive any game and reveal its dice.",
}


@dataclass(frozen=True, slots=True)
class Earlier:
    values: dict[str, Any] = field(default_factory=dict, repr=False)
    faults: list[str] = field(default_factory=list)  # what could not be kept


def read_earlier(text: str, file: Path) -> Earlier:
    """The settings as they were typed, so that a relative path stays relative."""
    earlier = Earlier()
    try:
        pairs = list(lenient_toml.loads(text).items())
    except tomllib.TOMLDecodeError:
        # One bad line must not cost the database's path or the webhook secret.
        pairs = []
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            try:
                pairs += lenient_toml.loads(line).items()
            except tomllib.TOMLDecodeError:
                earlier.faults.append(f"{file}: line {number} is not TOML.")
    for typed, value in pairs:
        try:
            name = known_name(typed, str(file))
        except SettingsError as error:
            earlier.faults.append(str(error))
            continue
        if name in earlier.values:
            earlier.faults.append(f"{file}: {name.upper()} is set twice.")
        earlier.values.setdefault(name, value)
    return earlier


def render(values: Mapping[str, Any]) -> str:
    lines = [_HEADING, ""]
    for name in Settings.model_fields:
        if name in values:
            lines += ["", f"# {_COMMENTS[name]}"] if name in _COMMENTS else []
            lines.append(f"{name} = {_toml(values[name])}")
    return "\n".join(lines) + "\n"


def _toml(value: Any) -> str:
    match value:
        case str():
            # JSON's escapes are TOML's too, but it leaves DEL bare.
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case bool():
            return str(value).lower()
        case list():
            return f"[{', '.join(map(_toml, value))}]"
        case dict():
            return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
        case _:
            return str(value)


def write_private(file: Path, data: bytes, *, replace: bool) -> None:
    """All or nothing, and never readable by others. Raises FileExistsError unless told to replace."""
    file = file.resolve()  # a link stays a link
    file.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")  # made with mode 0600
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as out:
            out.write(data)
            out.flush()
            os.fsync(handle)
        if not replace:
            file.touch(0o600, exist_ok=False)  # claims the name; not every file system has hard links
        elif hasattr(os, "chown"):
            with suppress(OSError):  # after `sudo`, the service's own account must still be able to read it
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def keep_copy(file: Path) -> Path:
    """Copy the file to a name that is free."""
    copy = file.with_name(f"{file.name}.old")
    while copy.exists():
        copy = copy.with_name(f"{copy.name}.old")
    write_private(copy, file.read_bytes(), replace=False)
    return copy
