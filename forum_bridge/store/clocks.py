"""Stored times that a clock wrote while it was fast. Left alone, they would hold things up until that time came."""

from sqlalchemy import update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import games, outbox, places, threads

_LONGEST_WAIT = 60  # seconds that a reply keeps of its wait, in which one that is in doubt can show on the forum


def pull_back(tx: Tx, forum_time: float, machine_time: float) -> None:
    for column, latest in (
        (threads.c.joined_at, forum_time),  # or each new post would be older than its game
        (outbox.c.sent_at, forum_time),  # or "approve all" would take its question for unseen
        (outbox.c.next_at, machine_time + _LONGEST_WAIT),
        (games.c.remind_at, forum_time),  # so that each game's reminders are worked out again
        (places.c.reread_at, machine_time),
    ):
        tx.execute(update(column.table).where(column > latest).values({column: latest}))
