"""Write an archive to a file, whole or not at all."""

import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from forum_bridge.archive.model import Archive, Post

_MODULES = {"html": "formats.html", "epub": "formats.epub", "md": "formats.markdown", "json": "json_file"}
FORMATS = tuple(_MODULES)
_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")
# A link that goes through the forum's redirector has its slashes escaped.
_TABLE_PAGE = re.compile(r"((?:/|%2F)table(?:/|%2F))[a-z2-7]{32}", re.IGNORECASE)


def write(archive: Archive, format: str, out: BinaryIO) -> None:
    if format not in FORMATS:
        raise ValueError(f"The formats are {', '.join(FORMATS)}, not {format!r}.")
    import_module(f"{__package__}.{_MODULES[format]}").write(_without_table_pages(archive), out)


def _without_table_pages(archive: Archive) -> Archive:
    """Removes the secret part of table pages' addresses, since an archive gets shared beyond the table."""
    return replace(archive, posts=list(map(_without_table_page, archive.posts)))


def _without_table_page(post: Post) -> Post:
    if "table" not in (post.html + post.stated_text).lower():
        return post
    html, text = (_TABLE_PAGE.sub(r"\1withheld", each) for each in (post.html, post.text))
    return replace(post, html=html, stated_text=text)


def save(archive: Archive, format: str, path: str | os.PathLike[str]) -> None:
    """Write to `path`, or to standard output for `-`. An existing file is replaced only by a complete new one."""
    if os.fspath(path) in _STANDARD_OUTPUT:
        write(archive, format, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    elif _is_stream(Path(path)):
        with Path(path).open("wb") as out:
            write(archive, format, out)
    else:
        _replace(Path(path).resolve(), lambda out: write(archive, format, out))


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which a rename would destroy."""
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


def _replace(path: Path, fill: Callable[[BinaryIO], None]) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as out:
            if path.exists():
                shutil.copymode(path, draft)
            fill(out)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
