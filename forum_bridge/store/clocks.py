"""Corrects stored times that are in the future, after a clock that was fast has been put back."""

from sqlalchemy import update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import games, outbox, places, threads

_LONGEST_WAIT = 60  # a retry is moved to this many seconds from now, so that a reply in doubt has time to appear


def pull_back(tx: Tx, forum_time: float, machine_time: float) -> None:
    for column, latest in (
        (threads.c.joined_at, forum_time),  # otherwise new posts would seem older than their game
        (outbox.c.sent_at, forum_time),  # otherwise "approve all" would think that the MC has not seen the question
        (outbox.c.next_at, machine_time + _LONGEST_WAIT),
        (games.c.remind_at, forum_time),  # so that each game's reminders are worked out again
        (places.c.reread_at, machine_time),
    ):
        tx.execute(update(column.table).where(column > latest).values({column: latest}))
