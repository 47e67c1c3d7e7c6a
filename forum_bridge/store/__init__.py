"""The database: the event log, the inbox and the outbox. Functions work inside their caller's transaction."""

from forum_bridge.store.database import Store, StoreError, StoreUnavailable, Tx, Unreadable

__all__ = ["Store", "StoreError", "StoreUnavailable", "Tx", "Unreadable"]
