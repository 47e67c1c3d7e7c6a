"""A lock that allows one referee for a database. The system or the database server frees it if its holder dies."""

import secrets
import sqlite3
from copy import copy

from sqlalchemy import Connection, exc, text

from forum_bridge.store import meta
from forum_bridge.store.database import Store, StoreError, StoreUnavailable, Tx

_LEASE_LOCK = 0x726566657265  # "refere"
_WRITE_LOCK = 0x7772697465  # "write"
_TAKE_WRITE_LOCK = text(f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})")
_TERM = "term"


class AlreadyServed(StoreError):
    """Another process is the referee of this SQLite file."""


class Lease:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._file: sqlite3.Connection | None = None
        self._server: Connection | None = None
        self.term: str | None = None  # on PostgreSQL, a fencing token: a new random id each time the lease is gained

    def fenced(self) -> Store:
        """A copy of the store whose writes fail once this lease is lost. As on SQLite, one writer runs at a time.

        A standby has no lease to lose, so its writes are never blocked.
        """
        if self._store.sqlite:
            return self._store
        store, term = copy(self._store), self.term

        def check_term(tx: Tx) -> None:
            tx.execute(_TAKE_WRITE_LOCK)
            # Check the term in the database too: this process may not have noticed yet that it lost the lease.
            if term and not term == self.term == meta.get(tx, _TERM):
                raise StoreUnavailable("This service is no longer the referee.")

        store.before_write = check_term
        return store

    def take(self) -> bool:
        """Tries to take or keep the lease, and returns whether this process has it.

        On SQLite there is no standby, so this raises AlreadyServed if another process has it.
        """
        return self._take_file() if self._store.sqlite else self._take_server()

    def _take_file(self) -> bool:
        if self._file is None and self._store.path:
            lock = f"{self._store.path.resolve()}.lock"
            try:
                self._file = sqlite3.connect(lock, timeout=0, isolation_level=None, check_same_thread=False)
                self._file.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                self.release()
                if "locked" not in str(error):
                    raise StoreError(f"Can't use the lock file {lock}: {error}.") from None
                raise AlreadyServed(
                    f"Another forum-bridge is already serving {self._store.label}. Stop it first."
                ) from None
        return True

    def _take_server(self) -> bool:
        try:
            if self._server is not None:
                self._server.execute(text("SELECT 1"))
                return True
            server = self._server = self._store.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            if server.scalar(text("SELECT pg_try_advisory_lock(:key)"), {"key": _LEASE_LOCK}):
                self._begin_term(server)
                return True
            self._server = None
            server.close()
        except (exc.DBAPIError, exc.TimeoutError):
            self.release()
        return False

    def _begin_term(self, server: Connection) -> None:
        """Waits for the previous holder's last write, then stores a new term, so that its later writes fail."""
        server.execute(text("SET lock_timeout = '5s'"))
        server.execute(text("SELECT pg_advisory_lock(:key)"), {"key": _WRITE_LOCK})
        meta.put(server, _TERM, term := secrets.token_hex(8))
        server.execute(text("SELECT pg_advisory_unlock(:key)"), {"key": _WRITE_LOCK})
        self.term = term

    def release(self) -> None:
        self.term = None
        if self._file is not None:
            self._file.close()
        if self._server is not None:
            self._server.invalidate()  # if the connection went back to the pool, it would keep the lock
            self._server.close()
        self._file = self._server = None
