"""Archiving a thread for the command line, which may run beside the service or without it."""

import time
from collections.abc import Callable

from forum_bridge.bridge.archivist import snapshot
from forum_bridge.bridge.desk import Desk
from forum_bridge.bridge.loops import Bridge
from forum_bridge.store import StoreError, StoreUnavailable, archives
from forum_bridge.store.lease import Lease

__all__ = ["InTheWay", "close_now", "snapshot"]
PATIENCE = 120  # seconds


class InTheWay(Exception):
    """The thread can't be closed now."""


def close_now(desk: Desk, thread_id: str, sleep: Callable[[float], None] = time.sleep) -> list[str]:
    """Retire the seed, post the summary and lock. Only the referee writes the log, so a running service does it."""
    desk.forum.thread(thread_id)
    lease = Lease(desk.store)
    try:
        bridge = Bridge(desk) if lease.take() else None
    except StoreUnavailable:
        raise
    except StoreError:
        bridge = None
    with desk.store.write() as tx:
        job_id = archives.add(tx, archives.Job(thread_id, 0, "asked"))
    try:
        for _ in range(PATIENCE * 5):
            busy = bridge is not None and bridge.referee.seal_asked() | bridge.send() | bridge.archivist.step()
            with desk.store.read() as tx:
                job = archives.get(tx, job_id)
            if job.stage == "refused":
                raise InTheWay(job.warning)
            if job.stage not in archives.UNDER_WAY:
                return [job.warning] if job.warning else []
            if not busy:
                sleep(0.2)
    finally:
        lease.release()
    raise InTheWay(
        "The forum is slow to take the closing summary. The service will finish the job; then run this again."
    )
