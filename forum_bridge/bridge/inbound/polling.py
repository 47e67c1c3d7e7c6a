"""Finding out which places have changed, and reading them from the forum."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import intake
from forum_bridge.bridge.tags import might_be_tagged
from forum_bridge.forums import ForumError, KeyRefused, Place, Post, Rejected
from forum_bridge.store import StoreUnavailable, Tx, inbox, log, meta, places
from forum_bridge.store.places import Change

WINDOW = 48 * 3600  # how far back a thread is reread for edits, deletions and posts let out of moderation
SLOWEST_REREAD = 1800
CLOCK_SLACK = 600  # the forum's clock may differ from ours
PATIENCE = 3  # failed reads of one place before the referee goes on without it
PATIENCE_WHEN_ASKED = 20  # if the forum said how long to wait, the place is not at fault
MOST_HINTS = 20_000
MOST_REREADS = 3  # in one step, so that new posts never wait long
logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Plan:
    since: float
    newest: float | None  # of the posts read there before
    followed: bool = True  # if not, nothing is stored before the first tag
    in_game: bool = False
    reread: bool = False


@dataclass(frozen=True, slots=True)
class _Failure:
    count: int = 0
    until: float = 0
    awaited: bool = True
    key_refused: bool = False


class Poller:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.next_poll = 0.0
        self.started = deps.clock()
        self.read_the_past = True  # of before `started`, since the database was last checked against it
        self._failures: dict[Place | None, _Failure] = {}  # None is the poll itself
        self._untried = False  # a changed place has not had its turn
        self._quiet_until = 0.0  # the forum asked for a pause
        with deps.store.write() as tx:
            if (started := meta.get(tx, "first start")) is None:
                meta.put(tx, "first start", started := str(math.floor(deps.clock())))
        self.first_start = float(started)

    @property
    def key_refused(self) -> bool:
        """A key can lack one scope, so a call that works does not clear the refusal of another."""
        return any(failure.key_refused for failure in list(self._failures.values()))

    @property
    def behind(self) -> bool:
        """Something that may be older than what is in the inbox could not be read yet, and is worth waiting for."""
        return self._untried or any(failure.awaited for failure in self._failures.values())

    def step(self) -> bool:
        """Poll if it is time, and read every place that has changed. False if there was none."""
        now = self.deps.clock()
        if now >= self.next_poll and self._may_try(None):
            self._attempt(None, self._poll)
        with self.deps.store.read() as tx:
            hinted: dict[Place, list[Change]] = {}
            for change in places.pending_hints(tx, MOST_HINTS):
                hinted.setdefault(Place(change.kind, change.place_id), []).append(change)  # type: ignore[arg-type]
            # Threads that can't be read stay due, and must not take every turn.
            due = places.due_rereads(tx, now, MOST_REREADS + len(self._failures))
            rereads = [Place("thread", thread_id) for thread_id in due]
            plans = {
                place: self._plan(tx, place, hinted.get(place, []), place in rereads) for place in (*hinted, *rereads)
            }
        for place in [place for place in self._failures if place and not plans.get(place)]:
            del self._failures[place]  # it will not be tried again, so nothing should wait for it
        if idle := [change.id for place, plan in plans.items() if plan is None for change in hinted.get(place, [])]:
            with self.deps.store.write() as tx:
                places.drop_hints(tx, idle)
        worked = len(idle) >= MOST_HINTS  # hints for no game are cleared in bulk, between rests
        unread = {place for place in hinted if plans[place]}
        # Those that failed go last, or one that always asks for a pause would keep the rest from being read.
        for place in sorted(plans, key=lambda place: self._failures.get(place, _Failure()).count):
            if (plan := plans[place]) is not None and self._may_try(place):
                ids = [change.id for change in hinted.get(place, [])]
                if not self._attempt(place, partial(self._read, place, plan, ids)):
                    break
                unread.discard(place)
                worked = True
        self._untried = any(place not in self._failures for place in unread)
        return worked

    def _may_try(self, place: Place | None) -> bool:
        return max(self._quiet_until, self._failures.get(place, _Failure()).until) <= self.deps.clock()

    def _attempt(self, place: Place | None, work: Callable[[], None]) -> bool:
        try:
            work()
        except StoreUnavailable:
            raise
        except Exception as error:
            count, wait = self._failures.get(place, _Failure()).count + 1, getattr(error, "wait", None)
            until = self.deps.clock() + faults.pause(
                count, wait, longest=max(60, min(300, self.deps.config.poll_seconds))
            )
            patient = count < (PATIENCE if wait is None else PATIENCE_WHEN_ASKED)
            self._failures[place] = _Failure(count, until, patient, isinstance(error, KeyRefused))
            if wait is not None:
                self._quiet_until = until
            what = f"reading {place.kind}={place.id}" if place else "polling"
            logger.warning("%s failed: %s", what, error if isinstance(error, ForumError) else faults.describe(error))
            return False
        self._failures.pop(place, None)
        return True

    def _poll(self) -> None:
        now = self.deps.clock()
        with self.deps.store.read() as tx:
            cursor, polled = meta.get(tx, "cursor"), meta.get(tx, "polled")
        changes = self.deps.forum.changes(cursor, self.first_start)
        since = float(polled or self.first_start) - CLOCK_SLACK
        if changes.places or changes.cursor != cursor or now - since > 2 * CLOCK_SLACK:
            with self.deps.store.write() as tx:
                places.add_hints(tx, [Change(place.kind, place.id, None, True, since) for place in changes.places])
                meta.put(tx, "cursor", changes.cursor)
                meta.put(tx, "polled", str(now))
        self.next_poll = now + self.deps.config.poll_seconds

    def _plan(self, tx: Tx, place: Place, changes: Sequence[Change], reread: bool) -> _Plan | None:
        """None if the place concerns no game."""
        newest = places.newest(tx, place.kind, place.id)
        if place.kind == "conversation":
            return _Plan(newest or self.first_start, newest)
        in_game = log.thread(tx, place.id) is not None
        edited = [
            seen.posted_at for c in changes if c.post_id and newest and (seen := inbox.seen(tx, place.kind, c.post_id))
        ]
        if not (in_game or reread or edited or any(change.tagged for change in changes)):
            return None
        # A thread with no game is not read from post to post, so its hints say how far back to go.
        starts = [newest] if newest and in_game else [change.since for change in changes]
        starts += [self.deps.clock() - WINDOW] * reread + edited
        since = math.floor(max(self.first_start, min(starts)))
        return _Plan(since, newest, in_game or bool(edited) or reread, in_game, reread)

    def _read(self, place: Place, plan: _Plan, hint_ids: Sequence[int]) -> None:
        deps, members = self.deps, frozenset[str]()
        me = deps.forum.me().id
        try:
            posts = deps.forum.read(place, plan.since)
            if place.kind == "conversation" and any(post.author and post.author.id != me for post in posts):
                members = deps.forum.conversation(place.id).members
        except Rejected as error:
            # A forum may announce every conversation, and most are other people's.
            level = logging.DEBUG if place.kind == "conversation" and not plan.newest else logging.WARNING
            logger.log(level, "%s=%s can't be read: %s", place.kind, place.id, error)
            with deps.store.write() as tx:
                places.drop_hints(tx, hint_ids)
                if plan.newest:
                    again = self._reread_at(place, plan.newest, SLOWEST_REREAD)
                    places.mark_read(tx, place.kind, place.id, plan.newest, again, keep_sooner=False)
            return
        with deps.store.write() as tx:
            intake.check_replies(tx, place, posts, me, self.started)
            self.read_the_past |= plan.since <= self.started + intake.CLOCK_SKEW
            if intake.take_in(deps, tx, place, posts, plan.since, me, plan.followed, members):
                latest = max([plan.newest or plan.since, *(post.posted_at for post in posts)])
                again = self._reread_at(place, latest if plan.in_game else self._last_tagged(posts))
                # Only a reread puts the next one off, or a busy thread would never have one.
                places.mark_read(tx, place.kind, place.id, latest, again, keep_sooner=not plan.reread)
            places.drop_hints(tx, hint_ids)

    def _last_tagged(self, posts: Sequence[Post]) -> float:
        """A thread with no game is reread for the sake of its tags alone, however long its talk goes on."""
        return max((post.posted_at for post in posts if might_be_tagged(post.text, self.deps.config.tag)), default=0)

    def _reread_at(self, place: Place, newest: float, at_least: float = 0) -> float | None:
        """Edits come soon after a post, if at all, so rereads grow rarer and then stop."""
        now = self.deps.clock()
        if place.kind != "thread" or now - newest > WINDOW:
            return None
        return now + max(at_least, self.deps.config.poll_seconds, min(SLOWEST_REREAD, (now - newest) / 10))
