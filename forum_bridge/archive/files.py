"""Writes an archive to a file, in such a way that a failure never leaves half a file."""

import os
import secrets
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from forum_bridge.archive.model import Archive

# A writer is imported only when it is used, since the templates take time and memory that JSON does not need.
_MODULES = {"html": "formats.html", "epub": "formats.epub", "md": "formats.markdown", "json": "json_file"}
FORMATS = tuple(_MODULES)
_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")


def write(archive: Archive, format: str, out: BinaryIO) -> None:
    import_module(f"{__package__}.{_MODULES[format]}").write(archive, out)


def save(archive: Archive, format: str, path: str | os.PathLike[str]) -> None:
    """Writes to `path`, or to standard output for `-`. An existing file is replaced only by a complete new one."""
    if os.fspath(path) in _STANDARD_OUTPUT:
        write(archive, format, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    elif Path(path).exists() and not Path(path).is_file():  # a device or a pipe, which a rename would destroy
        with Path(path).open("wb") as out:
            write(archive, format, out)
    else:
        _replace(Path(path).resolve(), archive, format)


def _replace(path: Path, archive: Archive, format: str) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as out:
            if path.exists():
                shutil.copymode(path, draft)
            write(archive, format, out)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
