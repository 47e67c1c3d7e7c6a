"""Transactions that no post causes: reminders, and closing a thread for the command line."""

import logging
from dataclasses import replace

from forum_bridge.bridge import faults
from forum_bridge.bridge.outbound import alerts
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.bridge.referee import archive_commands
from forum_bridge.bridge.referee.unit_of_work import GameCache, UnitOfWork
from forum_bridge.bridge.referee.world import unprompted
from forum_bridge.rules import reminders
from forum_bridge.rules.decide import happen
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import StoreUnavailable, Unreadable, archives, log

logger = logging.getLogger(__name__)


def remind(cache: GameCache) -> bool:
    now = cache.deps.forum_time()
    with cache.deps.store.read() as tx:
        due = log.due_reminders(tx, now)
    for game_id in due:
        try:
            with cache.transaction() as work:
                _remind(work, game_id, now)
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.error("game=%s reminders put off for a day: %s", game_id, faults.describe(error))
            with cache.deps.store.write() as tx:
                log.set_reminder(tx, game_id, now + 86400)
    return bool(due)


def _remind(work: UnitOfWork, game_id: int, now: float) -> None:
    game = work.game(game_id)
    game, events = happen(game, unprompted(work, game_id), reminders.remind)
    work.record(game_id, game, events, log.Origin(now))
    log.set_reminder(work.tx, game_id, reminders.next_due(game))
    replies = ReplyBatch(work.deps, f"reminder {game_id} {work.heads[game_id].seq}")
    replies.add_events(game_id, game, events)
    replies.queue(work.tx)
    alerts.queue(work.deps, work.tx, game_id, game)


def close_asked_threads(cache: GameCache) -> bool:
    """Close the threads that the command line has asked to have locked."""
    with cache.deps.store.read() as tx:
        asked = archives.at(tx, ("asked",))
    for job in asked:
        try:
            with cache.transaction() as work:
                job = replace(job, game_id=archive_commands.game_of(work, job.thread_id))
                replies = ReplyBatch(work.deps, f"lock {job.id}")
                job = archive_commands.seal(work, replies, unprompted(work, job.game_id), job, by_staff=True)
                archives.change(work.tx, job, game_id=job.game_id, stage=job.stage, locked=job.locked)
                replies.queue(work.tx)
        except (Refusal, Unreadable) as error:
            cause = error.cause if isinstance(error, Refusal) else str(error)
            with cache.deps.store.write() as tx:
                archives.change(tx, job, stage="refused", warning=cause)
    return bool(asked)
