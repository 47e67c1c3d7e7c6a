"""Writing the settings file."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from forum_bridge.forums import registry
from forum_bridge.settings import Settings

_HEADING = (
    "# Settings for forum-bridge. This file holds secrets: keep it to yourself. docs/service/admin.md lists the rest."
)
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


def render(values: Mapping[str, Any]) -> str:
    names = [name for name in Settings.model_fields if name in values]
    pieces = [f"{_HEADING}\n\n"]
    for name in sorted(names, key=lambda name: isinstance(values[name], dict)):  # TOML needs its tables last
        if name in _COMMENTS:
            pieces.append(f"\n# {_COMMENTS[name]}\n")
        pieces.append(tomli_w.dumps({name: values[name]}))
    return "".join(pieces)


def write_private(file: Path, data: bytes, *, replace: bool) -> None:
    """Writes the file atomically, readable only by its owner. Raises FileExistsError if it exists and not `replace`."""
    file = file.resolve()  # write to a symlink's target, so that the link is kept
    file.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")  # made with mode 0600
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as out:
            out.write(data)
            out.flush()
            os.fsync(handle)
        if not replace:
            # Claims the name, and fails if it is taken. os.link could do that, but some file systems lack it.
            file.touch(0o600, exist_ok=False)
        elif hasattr(os, "chown"):
            with suppress(OSError):  # after `sudo`, the service's own account must still be able to read it
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def keep_copy(file: Path) -> Path:
    """Copies the file to its name with ".old" added, repeatedly if that name is taken."""
    copy = file.with_name(f"{file.name}.old")
    while copy.exists():
        copy = copy.with_name(f"{copy.name}.old")
    write_private(copy, file.read_bytes(), replace=False)
    return copy
