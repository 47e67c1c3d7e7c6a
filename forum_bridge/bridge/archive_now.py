"""Archiving a thread for the command line, which may run beside the service or without it."""

import time
from collections.abc import Callable

from forum_bridge.bridge.archiving.jobs import snapshot
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.loops import Bridge
from forum_bridge.bridge.referee import background
from forum_bridge.store import archives
from forum_bridge.store.lease import AlreadyServed, Lease

__all__ = ["CannotClose", "close_now", "snapshot"]
TIMEOUT_SECONDS = 120


class CannotClose(Exception):
    """The thread can't be closed now."""


def close_now(deps: Dependencies, thread_id: str, sleep: Callable[[float], None] = time.sleep) -> list[str]:
    """Retires the thread's seed, posts the summary and locks the thread. Returns any warnings.

    If the service is running, the service does the work while this function waits. Otherwise it is done here.
    """
    deps.forum.thread(thread_id)  # raises, before anything is changed, if the thread can't be read
    lease = Lease(deps.store)
    try:
        bridge = Bridge(deps) if lease.take() else None
    except AlreadyServed:
        bridge = None
    with deps.store.write() as tx:
        job_id = archives.add(tx, archives.Job(thread_id, None, "asked"))
    try:
        for _ in range(TIMEOUT_SECONDS * 5):
            with deps.store.read() as tx:
                job = archives.get(tx, job_id)
            if job.stage == "refused":
                raise CannotClose(job.warning)
            if job.stage not in archives.UNDER_WAY:
                return [job.warning] if job.warning else []
            if bridge and job.stage == "asked":
                background.close_thread(bridge.referee.cache, job)
            elif not bridge or not any([bridge.sender.step(), bridge.archive_jobs.step()]):
                sleep(0.2)
    finally:
        lease.release()
    raise CannotClose(
        "The forum is slow to take the closing summary. The service will finish the job; then run this again."
    )
