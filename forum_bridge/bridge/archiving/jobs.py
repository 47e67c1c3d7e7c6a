"""The slow steps of archiving: locking, reading, writing the files and sending the links. Each is safe to repeat."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies, Rulebooks
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.forums import Forum, ForumError, Rejected
from forum_bridge.markup import Document
from forum_bridge.replies.service import archiving as words
from forum_bridge.store import Store, StoreUnavailable, archives, outbox
from forum_bridge.store.archives import Job

if TYPE_CHECKING:
    from forum_bridge.archive.model import Archive

MOST_FAULTS = 3  # a job fails after this many bugs or disk errors. A forum that is down is retried until it is back
logger = logging.getLogger(__name__)


def snapshot(
    forum: Forum,
    store: Store | None,
    thread_id: str,
    tag: str,
    progress: Callable[[int, int], None] = lambda done, total: None,
    rulebooks: Rulebooks | None = None,
    format: str = "json",
) -> "Archive":
    """Reads a thread and its game's record, and changes nothing. If `format` is "json", any format can be saved."""
    # These are imported here because the HTML libraries are large, and a service may go years between archives.
    from forum_bridge.archive import from_forum
    from forum_bridge.bridge.archiving import record, tag_marks

    with_replies = True
    if store is not None and format != "json":  # other formats show a game's record in place of the referee's posts
        with store.read() as tx:
            with_replies = not archives.seeds_of(tx, thread_id)
    archive = from_forum.read(forum, thread_id, tag, datetime.now(UTC).replace(microsecond=0), progress, with_replies)
    if store is not None:
        with store.read() as tx:
            archive.game = record.of_thread(tx, thread_id, tag, rulebooks or Rulebooks())
            if archive.game:
                tag_marks.mark(tx, thread_id, archive.posts)
    return archive


class ArchiveJobs:
    """Takes each job through the stages "closing", "locking" and "reading", to "done" or "failed"."""

    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self._failures: dict[int, tuple[int, float]] = {}  # each job's count of failures, and its retry time

    def step(self) -> bool:
        """Works on one stage of one job. Returns False if no job is ready."""
        with self.deps.store.read() as tx:
            jobs = archives.at(tx, ("closing", "locking", "reading"))
            # The closing summary must be posted before the thread is locked, since a locked thread might refuse it.
            sending = {reply.address for reply in outbox.listed(tx, outbox.PENDING)} if jobs else set()
        for job in jobs:
            count, retry_at = self._failures.get(job.id, (0, 0))
            summary_is_unsent = job.stage == "closing" and Address("thread", job.thread_id).key in sending
            if summary_is_unsent or retry_at > self.deps.clock():
                continue
            try:
                if job.stage == "reading":
                    self._read(job)
                else:
                    self._lock(job)
                self._failures.pop(job.id, None)
            except StoreUnavailable:
                raise
            except Exception as error:
                self._failed(job, error, count + 1)
            return True
        return False

    def _failed(self, job: Job, error: Exception, count: int) -> None:
        # Only a forum's or a disk's error has a message that is safe to show.
        cause = str(error) if isinstance(error, ForumError) else getattr(error, "strerror", None)
        logged = cause or faults.describe(error)
        logger.warning("game=%s thread=%s archive: %s", job.game_id or 0, job.thread_id, logged)
        self._failures[job.id] = (count, self.deps.clock() + faults.retry_delay(count, faults.retry_after(error)))
        if isinstance(error, Rejected) or (count >= MOST_FAULTS and not isinstance(error, ForumError)):
            cause = cause or "A fault of mine stopped it, and the admin's log has the details"
            self._finish(job, "failed", words.failed(cause), cause)

    def _change(self, job: Job, **values: object) -> None:
        with self.deps.store.write() as tx:
            archives.change(tx, job, **values)

    def _lock(self, job: Job) -> None:
        forum = self.deps.forum
        after = "reading" if job.token else "done"  # a job from the command line has no token, and reads for itself
        if job.stage == "closing":
            if forum.thread(job.thread_id).locked:
                self._change(job, stage=after)
                return
            self._change(job, stage="locking")  # after a crash, this shows that the lock is ours, for `unarchive`
        try:
            forum.set_locked(job.thread_id, True)
        except Rejected:
            self._change(job, stage=after, locked=False, warning=words.NOT_LOCKED)
        else:
            self._change(job, stage=after, locked=True)

    def _read(self, job: Job) -> None:
        from forum_bridge.archive import files

        deps, config, links = self.deps, self.deps.config, {}
        archive = snapshot(deps.forum, deps.store, job.thread_id, config.tag, rulebooks=deps.rulebooks)
        if config.archives and job.token:
            folder = config.archives / job.token
            folder.mkdir(parents=True, exist_ok=True)
            for kind in files.FORMATS:
                files.save(archive, kind, folder / f"thread.{kind}")
                if config.public_url:
                    links[kind] = f"{config.public_url}/archives/{job.token}/thread.{kind}"
        notice = words.finished(archive.title, links, job.token if config.archives else None, job.warning)
        self._finish(job, "done", notice, job.warning)

    def _finish(self, job: Job, stage: str, notice: Document, warning: str) -> None:
        with self.deps.store.write() as tx:
            archives.change(tx, job, stage=stage, warning=warning)
            if job.address:
                replies = ReplyBatch(self.deps, tx, f"archived {job.id}")
                replies.add(Address.of(job.address), notice, job.name)
                replies.queue()
