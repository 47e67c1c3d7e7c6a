"""Archiving jobs, and the seeds that they reveal.

A job's stages are "closing" (the summary is being sent), "locking", "reading" and "done" or "failed", and later perhaps
"reopened". A job from the command line starts at "asked", and can end at "refused".
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import insert, or_, select, update

from forum_bridge.rules.model import events as e
from forum_bridge.store import log
from forum_bridge.store.database import Tx
from forum_bridge.store.schema import archives, seeds

UNDER_WAY = ("asked", "closing", "locking", "reading")


@dataclass(frozen=True, slots=True)
class Job:
    thread_id: str
    game_id: int | None
    stage: str
    token: str | None = None  # the secret in the download's URL. None for a job from the command line
    address: str | None = None  # where to send the links
    name: str = ""  # the name of the person who asked
    locked: bool = False  # whether the referee locked the thread, and so must unlock it on `unarchive`
    warning: str = ""
    id: int = 0


@dataclass(frozen=True, slots=True)
class Seed:
    hash: str
    game_id: int
    secret: bytes
    revealed: bool


_JOBS = select(*(archives.c[name] for name in Job.__slots__))
_UNDER_WAY = _JOBS.where(or_(*(archives.c.stage == stage for stage in UNDER_WAY))).order_by(archives.c.id)


def add(tx: Tx, job: Job) -> int:
    row = {name: getattr(job, name) for name in Job.__slots__ if name != "id"}
    return int(tx.execute(insert(archives).values(row).returning(archives.c.id)).scalar_one())


def get(tx: Tx, job_id: int) -> Job:
    return Job(*tx.execute(_JOBS.where(archives.c.id == job_id)).one())


def at(tx: Tx, stages: Collection[str]) -> list[Job]:
    """The jobs at these stages, which must be among UNDER_WAY."""
    return [Job(*row) for row in tx.execute(_UNDER_WAY) if row.stage in stages]


def closed_by(tx: Tx, thread_id: str) -> Job | None:
    """The job that closed this thread, unless it has been reopened since."""
    query = _JOBS.where(archives.c.thread_id == thread_id, archives.c.stage.not_in(("asked", "refused")))
    row = tx.execute(query.order_by(archives.c.id.desc()).limit(1)).first()
    return Job(*row) if row and row.stage != "reopened" else None


def change(tx: Tx, job: Job, **values: Any) -> None:
    tx.execute(update(archives).where(archives.c.id == job.id).values(values))


def seeds_of(tx: Tx, thread_id: str) -> list[Seed]:
    query = select(*(seeds.c[name] for name in Seed.__slots__)).where(seeds.c.thread_id == thread_id)
    return [Seed(*row) for row in tx.execute(query.order_by(seeds.c.made_at))]


def reveal(tx: Tx, seed_hash: str) -> None:
    tx.execute(update(seeds).where(seeds.c.hash == seed_hash).values(revealed=True))


def rolls(tx: Tx, seed: Seed) -> list[tuple[int, int, int, tuple[int, ...]]]:
    """Every roll of a seed, in order, as (entry, place, sides, dice)."""
    return [
        (event.entry or 0, fact.place, fact.sides, fact.values)
        for event in log.of_kind(tx, seed.game_id, e.Drawn)
        if isinstance(fact := event.fact, e.Drawn) and fact.seed_hash == seed.hash
    ]
