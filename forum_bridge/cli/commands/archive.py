"""`forum-bridge archive`: writes a thread, saved pages or a JSON archive as one file."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from forum_bridge.archive.model import Archive
    from forum_bridge.archive.saved.dates import Order
    from forum_bridge.store import Store

_SUFFIXES = {".html": "html", ".epub": "epub", ".md": "md", ".markdown": "md", ".json": "json"}
_URL = re.compile(r"\s*https?://", re.IGNORECASE)


@click.command("archive")
@click.argument("sources", nargs=-1, required=True, metavar="URL_OR_FILE...")
@click.option(
    "--format",
    type=click.Choice(list(dict.fromkeys(_SUFFIXES.values())), case_sensitive=False),
    help="[default: from OUT's suffix, else html]",
)
@click.option("--output", "-o", "out", required=True, metavar="OUT", help="The file to write, or - for the screen.")
@click.option("--lock", is_flag=True, help="First close the thread: reveal its seed, post a summary and lock it.")
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first", "year-first"], case_sensitive=False),
    help="How saved pages write a date like 03/05/19.  [default: as their other dates show]",
)
@click.option("--tag", default="move", show_default=True, help="The move tag's name, in saved pages.")
@click.option(
    "--config",
    type=click.Path(path_type=Path),
    envvar="FORUM_BRIDGE_CONFIG",
    help="The settings file, for a URL.  [default: forum-bridge.toml]",
)
def command(
    sources: tuple[str, ...],
    format: str | None,
    out: str,
    lock: bool,
    dates: "Order | None",
    tag: str,
    config: Path | None,
) -> None:
    """Archive a thread from its URL, or from pages saved in a browser (files or folders), or convert a JSON archive.

    Without --lock, nothing is changed on the forum or in the database.
    """
    from forum_bridge.archive import files

    _check_output(out)
    suffix = Path(out).suffix.lower()
    if not format and suffix not in ("", ".htm", *_SUFFIXES):
        click.echo(f"Warning: {suffix} is not a format, so the file is HTML. See --format.", err=True)
    format = format or _SUFFIXES.get(suffix, "html")
    if any(_URL.match(source) for source in sources):
        if len(sources) > 1:
            raise click.UsageError("Give one thread's URL alone. All of its pages are read.")
        archive = _from_forum(sources[0].strip(), config, lock, out, format)
    elif lock:
        raise click.UsageError("--lock needs a thread's URL.")
    else:
        archive = _from_files([Path(source) for source in sources], out, dates, tag)
    try:
        files.save(archive, format, out)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(out, error.strerror or str(error)) from None
    for gap in archive.gaps:
        click.echo(f"Warning: {gap}", err=True)
    count = len(archive.posts)
    click.echo(f"Wrote {count} post{'' if count == 1 else 's'} to {click.format_filename(out)}.", err=True)


def _unwritable(out: str, cause: str) -> click.ClickException:
    return click.ClickException(f"Can't write {click.format_filename(out)}: {cause}.")


def _check_output(out: str) -> None:
    """Fail early if `out` can't be written: before a long read, and before a thread is closed."""
    if out == "-":
        return
    path = Path(out)
    try:
        if path.is_dir() or out.endswith(("/", os.sep)):
            raise _unwritable(out, "it is a folder. Name a file")
        if not path.parent.is_dir():
            raise _unwritable(out, "its folder does not exist")
        if (path.is_file() or not path.exists()) and not os.access(path.resolve().parent, os.W_OK):
            raise _unwritable(out, "you may not write in its folder")
    except OSError as error:
        raise _unwritable(out, error.strerror or str(error)) from None


def _refuse_to_overwrite(source: Path, out: str) -> None:
    if out != "-" and source.exists() and Path(out).exists() and source.samefile(out):
        raise _unwritable(out, "it is one of the files being read. Choose another name")


def _from_files(paths: list[Path], out: str, dates: "Order | None", tag: str) -> "Archive":
    from forum_bridge.archive.saved import files, limits
    from forum_bridge.cli.commands.verify import read_archive

    try:
        for path in files.find(paths):
            _refuse_to_overwrite(path, out)
        if not any(map(_is_json, paths)):
            with _progress() as progress:
                return limits.read(paths, datetime.now(UTC).replace(microsecond=0), progress, dates, tag)
    except files.PageError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"Can't read {error.filename}: {error.strerror or error}.") from None
    if len(paths) > 1:
        raise click.UsageError("Give one JSON archive alone, or only saved pages.")
    return read_archive(paths[0])


def _is_json(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(256)
    text = start.decode(json.detect_encoding(start), "ignore").lstrip()
    return text.startswith("{") or (path.suffix.lower() == ".json" and not text.startswith("<"))


def _from_forum(url: str, config: Path | None, lock: bool, out: str, format: str) -> "Archive":
    from forum_bridge import settings
    from forum_bridge.bridge import archive_now
    from forum_bridge.cli import wiring

    with wiring.explained(), ExitStack() as stack:
        found = wiring.read_settings(config)
        _refuse_to_overwrite(config or Path(settings.FILE), out)
        forum = wiring.connect(found)
        if (thread_id := forum.locate(url)) is None:
            raise click.ClickException(f"That is not the address of a thread that the account can read on {found.url}.")
        store = stack.enter_context(_existing_store(found.database, out, upgrading=lock))
        rulebooks = wiring.rulebooks(found) if store or lock else None
        if lock:
            deps = wiring.dependencies(found)
            forum, store = deps.forum, stack.enter_context(closing(deps.store))
            try:
                warnings = archive_now.close_now(deps, thread_id)
            except archive_now.CannotClose as error:
                raise click.ClickException(str(error)) from None
            for warning in warnings:
                click.echo(f"Warning: {warning}", err=True)
        progress = stack.enter_context(_progress())
        return archive_now.snapshot(forum, store, thread_id, found.tag, progress, rulebooks, format)


@contextmanager
def _existing_store(database: str, out: str, upgrading: bool) -> Iterator["Store | None"]:
    """The database, or None if there is none yet. An older one is refused, unless the caller is `upgrading` it."""
    from forum_bridge.store import Store, StoreError, schema

    with closing(Store(database, migrate=False)) as store:
        if store.path:
            _refuse_to_overwrite(store.path, out)
        # Connecting to an SQLite file that isn't there would create it.
        revision = None if store.path and not store.path.exists() else store.revision()
        store.check_revision(revision)
        if revision not in (None, schema.REVISION) and not upgrading:
            raise StoreError(f"The database {store.label} is from an older release. Run forum-bridge serve once first.")
        yield store if revision else None


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and the total, which is not known at the start."""
    with click.progressbar(length=1, label="Reading", file=sys.stderr) as bar:

        def report(done: int, total: int) -> None:
            bar.length = max(done, total, 1)
            bar.update(done - bar.pos)

        yield report
