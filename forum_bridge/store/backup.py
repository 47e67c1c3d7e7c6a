"""Copying the database into a single SQLite file, and recognising a database that is such a copy."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import func, insert, select, text

from forum_bridge.store import meta, schema
from forum_bridge.store.database import BUSY_SECONDS, Store, StoreError, Tx

TAKEN = "backup taken"  # a key in `meta` that marks a file as a backup. The first start on it removes the key
_STORED_IN = "stored in"  # a key in `meta` for the `_identity` that the database had when it was last used
_JOURNALS = ("-wal", "-journal")
_PROGRESS = "-progress"  # a file beside the database, which says how many events the database has held
_LONGEST_WRITE = 1  # seconds allowed for writing that file. A slower write is taken for a restore, which is safe
_TABLE_NUMBER = "SELECT CAST(CAST('events' AS regclass) AS oid)"
_ROWS_AT_ONCE = 500


def require_file(store: Store) -> None:
    """Raises if the SQLite file does not exist, because connecting to it would create it."""
    if store.sqlite and not (store.path and os.path.isfile(store.path)):  # noqa: PTH113 (Path's raises if forbidden)
        raise StoreError(f"There is no database at {store.label}. Check DATABASE, and which user runs this.")


def require_current(store: Store) -> None:
    """Raises unless the database exists and is up to date, for commands that must neither create nor migrate it."""
    require_file(store)
    if (revision := store.revision()) is None:
        raise _foreign(store)
    store.check_revision(revision)
    if revision != schema.REVISION:
        raise StoreError(
            f"The database {store.label} is at version {revision}, from an older release. "
            "Run this command with that release, or let `forum-bridge serve` upgrade the database."
        )


def _foreign(store: Store) -> StoreError:
    return StoreError(f"The database {store.label} holds no forum-bridge tables. Check DATABASE.")


def mark_if_copied(store: Store) -> None:
    """Marks the database as a backup if it is a copy, as by `cp` or `pg_dump`, or a copy has been written over it."""
    with store.read() as tx:
        was, now = meta.get(tx, _STORED_IN), _identity(tx)
    if was != now or (store.path and _is_written_over(store)):
        with store.write() as tx:
            meta.put(tx, _STORED_IN, now)
            if was is not None and meta.get(tx, TAKEN) is None:
                meta.put(tx, TAKEN, str(tx.scalar(select(func.max(schema.events.c.at))) or 0))


def note_progress(store: Store) -> None:
    """Records the event count in a file beside the database, so that a restore can be detected.

    A copy that is written over the live file keeps its inode, so only a record outside the file can reveal it.
    """
    if store.path:
        with suppress(OSError):  # a full disk is reported by the next write to the database
            Path(f"{store.path}{_PROGRESS}").write_text(f"{_count_events(store)} {time.time()}", "ascii")


def _is_written_over(store: Store) -> bool:
    """Whether the progress file counts more events than the database has, or has itself been restored.

    No copying tool can keep a file's ctime, so a restored progress file is newer than the time that is written in it.
    """
    record = Path(f"{store.path}{_PROGRESS}")
    with suppress(OSError, ValueError):
        count, written_at = record.read_text("ascii").split()
        return int(count) > _count_events(store) or record.stat().st_ctime > float(written_at) + _LONGEST_WRITE
    return False


def _count_events(store: Store) -> int:
    """SQLite only. No event is ever deleted, so the last row's number is their count."""
    with store.read() as tx:
        return int(tx.scalar(text("SELECT max(rowid) FROM events")) or 0)


def _identity(tx: Tx) -> str:
    """The file's inode, or the OID of a PostgreSQL table. It stays the same over a restart, but differs in a copy."""
    if tx.dialect.name == "postgresql":
        return f"table {tx.scalar(text(_TABLE_NUMBER))}"
    path = tx.execute(text("PRAGMA database_list")).all()[0].file
    return f"file {Path(path).stat().st_ino}" if path else "memory"


def save(store: Store, file: Path, force: bool = False) -> None:
    """Writes the backup. On failure this raises StoreError, and leaves `file` unchanged."""
    require_file(store)
    try:
        target = Path(os.path.realpath(file))
        _check_target(store, target, force)
        # Work in a private temporary folder, which also hides SQLite's journals and removes them on failure.
        with tempfile.TemporaryDirectory(prefix=".forum-bridge-", dir=target.parent) as folder:
            draft = Path(folder) / "backup"
            draft.touch(0o600)
            if store.path:
                _copy_file(store, store.path, draft)
            else:
                _copy_tables(store, draft)
            _mark_and_check(store, draft)
            _check_target(store, target, force)  # again, since copying can take minutes
            draft.replace(target)
        if os.name == "posix":
            _flush(target.parent, os.O_RDONLY)
    except OSError as error:
        raise StoreError(f"Can't write the backup {file}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise StoreError(f"Can't copy the database {store.label} to {file}: {error}.") from None


def _check_target(store: Store, target: Path, force: bool) -> None:
    if store.path:
        for live in (Path(f"{store.path.resolve()}{end}") for end in ("", "-shm", ".lock", _PROGRESS, *_JOURNALS)):
            if target == live or (target.exists() and live.exists() and target.samefile(live)):
                raise StoreError(f"{target} belongs to the live database. Name another file.")
    if target.exists() and not target.is_file():
        raise StoreError(f"{target} is not a file. Name the backup itself, like backups/monday.db.")
    # SQLite would replay such a journal into the backup.
    if any(Path(f"{target}{end}").exists() for end in _JOURNALS):
        raise StoreError(f"{target} has a journal beside it, so it may be a database in use. Name another file.")
    if target.exists() and not force:
        raise StoreError(f"{target} exists. Name another file, or add --force to replace it.")


def _copy_file(store: Store, path: Path, draft: Path) -> None:
    with (
        closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", timeout=BUSY_SECONDS, uri=True)) as source,
        closing(sqlite3.connect(draft)) as copy,
    ):
        # A read pins a snapshot. It also times out on a locked file, where `backup` alone would wait for ever.
        source.execute("BEGIN")
        if not {"alembic_version", "events"} <= {name for (name,) in source.execute("SELECT name FROM sqlite_master")}:
            raise _foreign(store)
        source.backup(copy)


def _copy_tables(store: Store, draft: Path) -> None:
    require_current(store)
    with closing(Store(str(draft))) as copy, store.read() as source, copy.write() as tx:
        source.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"))
        for table in schema.metadata.sorted_tables:
            rows = source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE))
            for some in rows.partitions():
                tx.execute(insert(table), [dict(zip(table.c.keys(), row, strict=True)) for row in some])


def _mark_and_check(store: Store, draft: Path) -> None:
    with closing(sqlite3.connect(draft)) as copy:
        copy.execute("PRAGMA journal_mode=DELETE")  # so that reading it needs no other file
        copy.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (TAKEN, str(time.time())))
        copy.commit()
        if copy.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise StoreError(f"The copy of {store.label} is damaged, so the database may be too. No backup was made.")
    _flush(draft, os.O_RDWR)


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
