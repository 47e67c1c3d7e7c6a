"""Opening the database, bringing it up to date, and its transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, StaticPool, create_engine, event, exc, inspect, make_url, text

from forum_bridge.store import schema

Tx = Connection
MEMORY = ":memory:"
BUSY_SECONDS = 5
_MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x666F72756D  # "forum"


class StoreError(Exception):
    """Worded for the admin, with no password and none of the data."""


class StoreUnavailable(StoreError):
    """The database is locked, full or out of reach. The transaction may be tried again."""


def _url(database: str) -> URL:
    if "://" not in database:
        return URL.create("sqlite", database=database if database == MEMORY else str(Path(database).expanduser()))
    try:
        url = make_url(database)
    except (exc.ArgumentError, ValueError):
        raise StoreError("DATABASE is neither a path nor a URL like postgresql://user@host/name.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise StoreError(f"DATABASE names {url.get_backend_name()}, but must be SQLite or PostgreSQL.")
    return url.set(database=url.database or MEMORY)


def _prepare_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # so that each transaction chooses how it begins
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")


class Store:
    def __init__(self, database: str, migrate: bool = True) -> None:
        """`database` is a path or a URL. An in-memory database is for one thread only."""
        self.url = _url(database)
        self.sqlite = self.url.get_backend_name() == "sqlite"
        self.path = Path(self.url.database or "") if self.sqlite and self.url.database != MEMORY else None
        self.label = str(self.path) if self.path else self.url.set(query={}).render_as_string(hide_password=True)
        # Threads queue here rather than in SQLite's busy handler, which sleeps.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.sqlite else nullcontext()
        options: dict[str, Any] = {"pool_pre_ping": True, "connect_args": {"connect_timeout": 10}}
        if self.sqlite:
            options = {"connect_args": {"timeout": BUSY_SECONDS, "check_same_thread": False}}
            options |= {"pool_size": 12} if self.path else {"poolclass": StaticPool}
        if self.path and migrate:
            self._create_file(self.path)
        try:
            self.engine = create_engine(self.url, hide_parameters=True, **options)
        except ImportError:
            raise StoreError('PostgreSQL needs its driver: install forum-bridge with the "postgres" extra.') from None
        if self.sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
        if self.sqlite and not self.path:
            with self.write() as tx:
                schema.metadata.create_all(tx)
        elif migrate:
            self._migrate()

    @staticmethod
    def _create_file(path: Path) -> None:
        """The file holds seeds and sealed picks, so only its owner may read it."""
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise StoreError(f"Can't create the database {path}: {error.strerror}. Check DATABASE.") from None

    def write(self) -> AbstractContextManager[Tx]:
        """Commits when the block ends, and rolls back if it raises."""
        return self._transaction(self._writer, "BEGIN IMMEDIATE")

    def read(self) -> AbstractContextManager[Tx]:
        return self._transaction(nullcontext(), "BEGIN")

    @contextmanager
    def _transaction(self, turn: AbstractContextManager[Any], begin: str) -> Iterator[Tx]:
        try:
            with turn, self.engine.begin() as tx:
                if self.sqlite:
                    tx.connection.driver_connection.execute(begin)  # type: ignore[union-attr]
                yield tx
        except (exc.IntegrityError, exc.DataError, exc.ProgrammingError):
            raise
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise StoreUnavailable(f"The database {self.label} can't be used: {cause}") from None

    def revision(self) -> str | None:
        with self.read() as tx:
            if not inspect(tx).has_table("alembic_version"):
                return None
            return tx.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]

    def check_not_newer(self, revision: str | None) -> None:
        known = {file.name.partition("_")[0] for file in (_MIGRATIONS / "versions").glob("*.py")}
        if revision is not None and revision not in known:
            raise StoreError(
                f"The database {self.label} is at version {revision}, from a newer release; this one knows up to "
                f"{schema.REVISION}. Upgrade forum-bridge, or restore a backup. Nothing was changed."
            )

    def _migrate(self) -> None:
        if (revision := self.revision()) == schema.REVISION:
            return
        self.check_not_newer(revision)
        from alembic import command, config  # slow to import, and seldom needed

        with self.write() as tx:
            if not self.sqlite:
                tx.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
            tables = set(inspect(tx).get_table_names())
            if "alembic_version" not in tables and tables & set(schema.metadata.tables):
                raise StoreError(f"The database {self.label} holds another program's tables. Check DATABASE.")
            settings = config.Config(attributes={"connection": tx})
            settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")

    def close(self) -> None:
        self.engine.dispose()
