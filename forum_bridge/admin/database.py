"""`doctor`'s check of the database, which neither creates nor migrates it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from forum_bridge.forums import registry
from forum_bridge.forums.diagnosis import Finding, Stop, ok
from forum_bridge.settings import Settings
from forum_bridge.store import Store, StoreError, Tx, hosted, schema

DATABASE = "Database"
_PERMISSIONS_FIX = "Run this as the service's user, who must be able to read and write the database and its folder."


@contextmanager
def opened(settings: Settings) -> Iterator[tuple[Finding, Tx | None]]:
    """Yields the check's finding, and a read transaction unless the database is new. Raises Stop if it is faulty."""
    try:
        store = Store(settings.database, migrate=False)
    except StoreError as error:
        raise Stop(DATABASE, error, "Correct DATABASE, or install what it needs.") from None
    try:
        revision = _checked_revision(store)
        if revision is None:
            yield ok(DATABASE, f"{store.label} will be set up at the first start"), None
        elif revision != schema.REVISION:
            seen = f"{store.label} is at version {revision}, and will be migrated at the next start"
            raise Stop(DATABASE, seen, state="ok")
        else:
            with store.read() as tx:
                if games := hosted.games_of_other_kind(tx, registry.kind(settings.forum).in_database):
                    raise Stop(DATABASE, f"{store.label} holds {games}", "Correct FORUM, or use another DATABASE.")
                yield ok(DATABASE, f"{store.label} is at version {revision}"), tx
    except Stop:
        raise
    except (StoreError, OSError) as error:
        fix = "Check DATABASE, and that its server is up or its file is whole. Restore a backup if it is damaged."
        raise Stop(DATABASE, error, fix) from None
    except Exception as error:  # a denied permission or a missing table. Its text quotes SQL, so it is not shown
        cause = type(getattr(error, "orig", error)).__name__
        raise Stop(DATABASE, f"{store.label} refuses a query ({cause})", _PERMISSIONS_FIX) from None
    finally:
        store.close()


def _checked_revision(store: Store) -> str | None:
    """Returns the schema's version, or None if the database is new. Raises Stop if anything is wrong with it."""
    if not store.sqlite and "@" in f"{store.url.host}{store.url.database}":  # an unescaped @ in the password
        raise Stop(DATABASE, "DATABASE has a second @", "Write an @ in the password as %40.")
    if store.sqlite and not store.path:
        raise Stop(DATABASE, "it is in memory, so a restart loses every game", "Set DATABASE to a file.")
    if store.path and (fault := _file_fault(store.path)):
        raise Stop(DATABASE, fault, _PERMISSIONS_FIX)
    if store.path and not (store.path.exists() and store.path.stat().st_size):  # opening it would create it
        return None
    with store.read() as tx:
        # SQLite's integrity check reads the whole file. The other checks read only a little of it.
        if store.sqlite and tx.exec_driver_sql("PRAGMA integrity_check(1)").scalar() != "ok":
            fix = "Stop the service, keep a copy of the file, and restore a backup, as docs/service/running.md says."
            raise Stop(DATABASE, f"{store.label} is damaged", fix)
        has_tables = any(tx.dialect.has_table(tx, name) for name in schema.metadata.tables)
    revision = store.revision()
    if revision is None and has_tables:
        raise Stop(DATABASE, f"{store.label} holds another program's tables", "Give the referee a database of its own.")
    try:
        store.check_revision(revision)
    except StoreError as error:
        raise Stop(DATABASE, error, "Use a release that knows this version.") from None
    if revision and not store.sqlite:
        with store.write() as tx:
            tx.exec_driver_sql("UPDATE meta SET value = value WHERE 1 = 0")  # only tests the right to write
    return revision


def _file_fault(path: Path) -> str | None:
    """Why this user could not open and write a SQLite database at `path`, or None if they could."""
    folder = next(each for each in path.absolute().parents if each.exists())
    if not folder.is_dir():
        return f"{folder} is not a folder"
    if path.exists() and not os.access(path, os.R_OK):
        return f"{path} can't be read"
    needed = [folder, path, Path(f"{path}-wal"), Path(f"{path}-shm")]
    return next((f"{each} is not writable" for each in needed if each.exists() and not os.access(each, os.W_OK)), None)
