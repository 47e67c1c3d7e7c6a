"""Transactions that no post causes: reminders, gathered refusals, and closing a thread for the command line."""

import logging
from dataclasses import replace

from forum_bridge.bridge import faults
from forum_bridge.bridge.referee import archive_commands, gathered, questions
from forum_bridge.bridge.referee.unit_of_work import GameCache
from forum_bridge.bridge.referee.world import unprompted
from forum_bridge.rules import reminders
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import StoreUnavailable, Unreadable, archives, log, unconfirmed

logger = logging.getLogger(__name__)


def do_what_is_due(cache: GameCache) -> bool:
    """Sends the reminders and refusals that are due, and closes threads. Returns whether there was any work."""
    now = cache.deps.forum_time()
    with cache.deps.store.read() as tx:
        games, unanswered = log.due_reminders(tx, now), unconfirmed.due(tx, now)
        jobs, refusals = archives.at(tx, ("asked",)), gathered.due(tx, cache.deps.clock())
    for game_id in games:
        _remind(cache, game_id, now)
    for question in unanswered:
        questions.remind(cache, question)
    for job in jobs:
        close_thread(cache, job)
    for account, kept in refusals.items():
        gathered.send(cache, account, kept)
    return bool(games or unanswered or jobs or refusals)


def _remind(cache: GameCache, game_id: int, now: float) -> None:
    try:
        with cache.transaction() as work:
            work.happen(game_id, unprompted(work, game_id), reminders.remind, log.Origin(now))
            # The label must be the same if this is repeated after a crash, so it can't use `now`.
            work.replies.label = f"reminder {game_id} {work.heads[game_id].seq}"
            log.set_reminder(work.tx, game_id, reminders.next_due(work.game(game_id)))
    except StoreUnavailable:
        raise
    except Exception as error:
        logger.error("game=%s reminders put off for a day: %s", game_id, faults.describe(error))
        with cache.deps.store.write() as tx:
            log.set_reminder(tx, game_id, now + 86400)


def close_thread(cache: GameCache, job: archives.Job) -> None:
    """Closes a thread that the command line has asked to have locked."""
    try:
        with cache.transaction(f"lock {job.id}") as work:
            job = replace(job, game_id=archive_commands.game_of(work, job.thread_id))
            job = archive_commands.close(work, unprompted(work, job.game_id), job, by_staff=True)
            archives.change(work.tx, job, game_id=job.game_id, stage=job.stage, locked=job.locked)
    except (Refusal, Unreadable) as error:
        cause = error.cause if isinstance(error, Refusal) else str(error)
        with cache.deps.store.write() as tx:
            archives.change(tx, job, stage="refused", warning=cause)
