"""Opening the database, bringing it up to date, and its transactions."""

import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, StaticPool, create_engine, event, exc, inspect, make_url, text

from forum_bridge.store import schema

Tx = Connection
MEMORY = ":memory:"
BUSY_SECONDS = 5
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
_MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x666F72756D  # "forum"
# TCP keepalives, so that each end notices a dead connection in about 25 s. With the defaults, a network failure would
# leave locks held for two hours.
_CLIENT_SIDE = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_SERVER_SIDE = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; "
    "SET tcp_user_timeout = 25000"
)

_LOG_NAME = "forum_bridge"
# At DEBUG, SQLAlchemy logs each row that it reads, and rows hold seeds and private messages.
logging.getLogger(f"sqlalchemy.engine.Engine.{_LOG_NAME}").addFilter(lambda record: record.levelno > logging.DEBUG)


class StoreError(Exception):
    """Its message is for the admin, and never holds a password or any stored data."""


class StoreUnavailable(StoreError):
    """The database is locked, full or out of reach. The transaction may be tried again."""


class Unreadable(StoreError):
    """A newer release stored this, or it is damaged. The rest of the database can still be used."""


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
    connection.execute("PRAGMA synchronous=FULL")


def _prepare_postgres(connection: Any, _: Any) -> None:
    connection.execute(_SERVER_SIDE)
    connection.commit()


@cache
def _blank_database() -> Engine:
    engine = create_engine(
        "sqlite://",
        poolclass=StaticPool,
        connect_args={"check_same_thread": False},
        execution_options={"compiled_cache": {}},
    )
    schema.metadata.create_all(engine)
    return engine


def _memory_engine() -> Engine:
    """An in-memory copy of a blank database. All copies share their compiled SQL, so a scene starts at once."""
    blank = _blank_database()
    copy = sqlite3.connect(MEMORY, isolation_level=None, check_same_thread=False)
    blank.raw_connection().backup(copy)
    return Engine(
        StaticPool(lambda: copy, dialect=blank.dialect),  # type: ignore[arg-type]
        blank.dialect,
        blank.url,
        hide_parameters=True,
        logging_name=_LOG_NAME,
        execution_options=blank.get_execution_options(),
    )


def _create_tables(tx: Tx) -> None:
    schema.metadata.create_all(tx)
    tx.execute(text("CREATE TABLE IF NOT EXISTS alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
    tx.execute(text("INSERT INTO alembic_version VALUES (:revision)"), {"revision": schema.REVISION})


def _run_migrations(tx: Tx) -> None:
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config(attributes={"connection": tx})
    settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")


def _revision(tx: Tx) -> str | None:
    has_one = inspect(tx).has_table("alembic_version")
    return tx.scalar(text("SELECT version_num FROM alembic_version")) if has_one else None


class Store:
    before_write: Callable[[Tx], None] | None = None  # called at the start of each write. It raises to forbid it
    _connect: Callable[[], AbstractContextManager[Tx]]

    def __init__(self, database: str, migrate: bool = True) -> None:
        """`database` is a path or a URL. An in-memory database is for one thread only."""
        self.url = _url(database)
        self.sqlite = self.url.get_backend_name() == "sqlite"
        if self.sqlite and sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise StoreError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and 3.35 or later is needed. "
                "Install a newer Python or SQLite, or set DATABASE to a PostgreSQL server."
            )
        self.path = Path(self.url.database or "") if self.sqlite and self.url.database != MEMORY else None
        self.label = str(self.path) if self.path else self.url.set(query={}).render_as_string(hide_password=True)
        # SQLite has one writer at a time. Threads queue on this lock, which is quicker than SQLite's own polling.
        self._writer = threading.Lock() if self.sqlite else nullcontext()
        if self.sqlite and not self.path:
            self.engine = _memory_engine()
            only_connection = nullcontext(self.engine.connect())  # left open, since there can be no other
            self._connect = lambda: only_connection
            return
        options: dict[str, Any] = {"pool_pre_ping": True, "connect_args": _CLIENT_SIDE}
        if self.sqlite:
            options = {"connect_args": {"timeout": BUSY_SECONDS, "check_same_thread": False}, "pool_size": 12}
            options["pool_use_lifo"] = True  # the connection that was used last has the warmest page cache
        if self.path and migrate:
            self._create_file(self.path)
        try:
            self.engine = create_engine(self.url, hide_parameters=True, logging_name=_LOG_NAME, **options)
        except ImportError:
            raise StoreError('PostgreSQL needs its driver: install forum-bridge with the "postgres" extra.') from None
        self._connect = self.engine.connect
        event.listen(self.engine, "connect", _prepare_sqlite if self.sqlite else _prepare_postgres)
        if migrate:
            self._migrate()
            if self.path:  # only now that the file is known to be ours, and not from a newer release
                with self._transaction("PRAGMA journal_mode=WAL"):
                    pass

    @staticmethod
    def _create_file(path: Path) -> None:
        """The file holds seeds and sealed picks, so only its owner may read it."""
        try:
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        except OSError as error:
            raise StoreError(f"Can't create the database {path}: {error.strerror}. Check DATABASE.") from None

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """Commits when the block ends, and rolls back if it raises."""
        with self._writer, self._transaction("BEGIN IMMEDIATE") as tx:
            if self.before_write:
                self.before_write(tx)
            yield tx

    def read(self) -> AbstractContextManager[Tx]:
        return self._transaction("BEGIN")

    def read_once(self) -> AbstractContextManager[Tx]:
        """Like `read`, but quicker, and only for a single statement: it skips the BEGIN that several would need."""
        return self._transaction(None)

    @contextmanager
    def _transaction(self, sqlite_begin: str | None) -> Iterator[Tx]:
        try:
            with self._connect() as tx, tx.begin():
                if self.sqlite and sqlite_begin:  # sent directly: through SQLAlchemy it costs as much as a query
                    tx.connection.cursor().execute(sqlite_begin)
                yield tx
        except (exc.IntegrityError, exc.DataError, exc.ProgrammingError):
            raise  # a bug of ours, which trying again would not mend
        except (exc.DBAPIError, exc.TimeoutError, sqlite3.DatabaseError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise StoreUnavailable(f"The database {self.label} can't be used: {cause}") from None

    def revision(self) -> str | None:
        with self.read() as tx:
            return _revision(tx)

    def check_revision(self, revision: str | None) -> None:
        if revision and revision > schema.REVISION:
            raise StoreError(
                f"The database {self.label} is at version {revision}, from a newer release; this one knows up to "
                f"{schema.REVISION}. Upgrade forum-bridge, or restore a backup. Nothing was changed."
            )

    def _migrate(self) -> None:
        if (revision := self.revision()) == schema.REVISION:
            return
        self.check_revision(revision)
        with self.write() as tx:
            if not self.sqlite:
                tx.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
            if _revision(tx):  # asked again, since another service may have just made the tables
                _run_migrations(tx)
            elif schema.metadata.tables.keys() & inspect(tx).get_table_names():
                raise StoreError(f"The database {self.label} holds another program's tables. Check DATABASE.")
            else:
                _create_tables(tx)

    def close(self) -> None:
        self.engine.dispose()
