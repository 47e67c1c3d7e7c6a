"""Write an archive to a file, whole or not at all, and read its JSON back."""

import json
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Callable
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from forum_bridge.archive.model import VERSION, Archive

FORMATS = ("html", "epub", "md", "json")
_MODULES = {"html": "html", "epub": "epub", "md": "markdown"}
_MARK = Archive.model_fields["format"].default
_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1")
# A link that goes through the forum's redirector has its slashes escaped.
_TABLE_PAGE = re.compile(r"((?:/|%2F)table(?:/|%2F))[a-z2-7]{32}", re.IGNORECASE)


class ArchiveError(Exception):
    """What is wrong with a file that was given as an archive."""


def write(archive: Archive, format: str, out: BinaryIO) -> None:
    if format not in FORMATS:
        raise ValueError(f"The formats are {', '.join(FORMATS)}, not {format!r}.")
    archive = _without_table_pages(archive)
    if format == "json":
        encoder = json.JSONEncoder(ensure_ascii=False, indent=1, default=datetime.isoformat)
        out.writelines(piece.encode(errors="replace") for piece in encoder.iterencode(archive.model_dump()))
        out.write(b"\n")
    else:
        import_module(f"{__package__}.formats.{_MODULES[format]}").write(archive, out)


def _without_table_pages(archive: Archive) -> Archive:
    """An archive gets passed around, and a table page's address opens the game to whoever has it."""
    posts = []
    for post in archive.posts:
        html, text = (_TABLE_PAGE.sub(r"\1withheld", each) for each in (post.html, post.text))
        same = (html, text) == (post.html, post.text)
        posts.append(post if same else post.model_copy(update={"html": html, "text": text}))
    return archive.model_copy(update={"posts": posts})


def save(archive: Archive, format: str, path: str | os.PathLike[str]) -> None:
    """Write to `path`, or to standard output for `-`. A file that is there stays until the new one is whole."""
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


def load(source: str | bytes) -> Archive:
    try:
        data = json.loads(source.lstrip("\ufeff") if isinstance(source, str) else source)
    except json.JSONDecodeError as error:
        raise ArchiveError(f"It is not JSON, or is damaged at line {error.lineno}, column {error.colno}.") from None
    except (ValueError, RecursionError):
        raise ArchiveError("It is not JSON.") from None
    if not isinstance(data, dict) or data.get("format") != _MARK:
        raise ArchiveError(f'It is JSON, but not an archive: "format" should be "{_MARK}".')
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise ArchiveError('Its "version" should be a whole number, from 1.')
    if version > VERSION:
        raise ArchiveError(f"It is a version {version} archive, and this reads up to {VERSION}. Upgrade forum-bridge.")
    try:
        # Strict, so that "4" or true can't pass for a die. Only JSON mode then reads times from text.
        return Archive.model_validate_json(json.dumps(data), strict=True)
    except ValidationError as error:
        fault = error.errors()[0]
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"]).lstrip(".")
        raise ArchiveError(f"It is damaged{f' at {key!r}' if key else ''}: {fault['msg']}.") from None


def schema() -> dict[str, Any]:
    """What docs/archive.schema.json holds."""
    made = Archive.model_json_schema()
    made["required"] = ["format", "version", *made["required"]]
    for definition in made["$defs"].values():
        # A time with no zone is not JSON Schema's "date-time".
        for choice in definition["properties"].get("local_time", {}).get("anyOf", []):
            choice.pop("format", None)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **made}
