"""One referee at a time. The operating system or the server ends a lease when its holder dies."""

import sqlite3

from sqlalchemy import Connection, exc, text

from forum_bridge.store.database import Store, StoreError

_KEY = 0x726566657265  # "refere"


class Lease:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._file: sqlite3.Connection | None = None
        self._server: Connection | None = None

    def take(self) -> bool:
        """Whether this process is the referee, trying to become it if not. On SQLite there is no standing by."""
        return self._take_file() if self._store.sqlite else self._take_server()

    def _take_file(self) -> bool:
        if self._file is None and self._store.path:
            lock = f"{self._store.path.resolve()}.lock"
            try:
                file = sqlite3.connect(lock, timeout=0, isolation_level=None, check_same_thread=False)
                try:
                    file.execute("BEGIN EXCLUSIVE")
                except sqlite3.Error:
                    file.close()
                    raise
            except sqlite3.OperationalError as error:
                if "locked" not in str(error):
                    raise StoreError(f"Can't use the lock file {lock}: {error}.") from None
                raise StoreError(
                    f"Another forum-bridge is already serving {self._store.label}. Stop it first."
                ) from None
            self._file = file
        return True

    def _take_server(self) -> bool:
        try:
            if self._server is not None:
                self._server.execute(text("SELECT 1"))
                return True
            server = self._store.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            self._server = server
            if server.scalar(text("SELECT pg_try_advisory_lock(:key)"), {"key": _KEY}):
                return True
            self._server = None
            server.close()
        except exc.DBAPIError:
            self.release()
        return False

    def release(self) -> None:
        if self._file is not None:
            self._file.close()
        if self._server is not None:
            self._server.invalidate()  # back in the pool, it would keep the lock
            self._server.close()
        self._file = self._server = None
