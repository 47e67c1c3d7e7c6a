"""Statements that run for every post or delivery."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ClauseElement, Executable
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
        driver: Any = tx.connection.driver_connection
        return driver.execute(self._sql, {**self._constants, **values}).fetchall()  # type: ignore[no-any-return]

    def run(self, tx: Tx, each: Sequence[Values]) -> None:
        if not each:
            return
        if tx.dialect.name != "sqlite":
            tx.execute(self._statement, each)
        else:
            driver: Any = tx.connection.driver_connection
            driver.executemany(
                self._sql, [{**self._constants, **values} for values in each] if self._constants else each
            )
