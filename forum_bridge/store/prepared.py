"""Statements that run for every post or delivery."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ClauseElement, Executable, exc
from sqlalchemy.dialects import sqlite

from forum_bridge.store.database import Tx

Values = Mapping[str, Any]


class Prepared:
    """On SQLite these go straight to the driver, since SQLAlchemy's own work would cost several times the database's.

    So values are not converted: use text and numbers only, and expect a boolean to come back as 0 or 1.
    """

    def __init__(self, statement: Executable, columns: Sequence[str] | None = None) -> None:
        """`columns` are those that an insert or an update sets."""
        assert isinstance(statement, ClauseElement)
        self._statement = statement
        compiled = statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=columns)
        self._sql = str(compiled)
        self._constants = {name: value for name, value in (compiled.params or {}).items() if value is not None}

    def rows(self, tx: Tx, values: Values) -> Sequence[Sequence[Any]]:
        if tx.dialect.name != "sqlite":
            return tx.execute(self._statement, values).all()
        return self._drive(tx, "execute", {**self._constants, **values}).fetchall()

    def run(self, tx: Tx, each: Sequence[Values]) -> None:
        if not each:
            return
        if tx.dialect.name != "sqlite":
            tx.execute(self._statement, each)
        else:
            self._drive(tx, "executemany", [{**self._constants, **row} for row in each] if self._constants else each)

    def _drive(self, tx: Tx, method: str, values: object) -> sqlite3.Cursor:
        try:
            cursor: sqlite3.Cursor = getattr(tx.connection.driver_connection, method)(self._sql, values)
        except (sqlite3.IntegrityError, sqlite3.DataError, sqlite3.ProgrammingError) as error:
            # Raised as SQLAlchemy would, so that the store takes it for our own fault and not for an outage.
            raise getattr(exc, type(error).__name__)(None, None, error) from None
        return cursor
