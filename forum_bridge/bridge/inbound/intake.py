"""Starts the polls and reads that are due, and stores the results of those that have finished."""

import logging
from functools import partial

from forum_bridge.bbcode import might_have_marks
from forum_bridge.bridge.calls import Call, Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import arrivals, rereads, restore
from forum_bridge.bridge.inbound.backoff import Backoff
from forum_bridge.bridge.inbound.polling import Polled, Poller
from forum_bridge.bridge.inbound.reading import Fetched, Plan, known_posts, plan_for, read
from forum_bridge.bridge.referee.order import Unread
from forum_bridge.forums import Place, Rejected
from forum_bridge.store import StoreUnavailable, places
from forum_bridge.store.places import StoredHint

MOST_HINTS = 20_000  # the most hints that one step loads
STRICT_POLLS = 3  # after this many failed polls, a poll may skip the list that keeps failing
logger = logging.getLogger(__name__)


class Intake:
    """Runs on the referee's thread, so the inbox never changes while a post runs. Only its calls run elsewhere."""

    def __init__(self, deps: Dependencies, calls: Calls) -> None:
        self.deps, self._calls = deps, calls
        self.poller, self.backoff, self.rereads = Poller(deps), Backoff(deps), rereads.Rereads(deps)
        self.unread: list[Unread] = []  # places that have changed but are not read yet, and that games still wait for
        # True at first, and after any read of posts from before the service started, which may reveal a restore.
        self.check_for_restore = True
        # True until the first poll, which finds the forum's time and what was posted while the service was down.
        self.starting = True
        self._poll: Call[Polled] | None = None
        self._reads: dict[Place, tuple[Plan, Call[Fetched]]] = {}

    @property
    def catching_up(self) -> bool:
        """Whether any unread place may have posts from before the service started."""
        return any(not each.after for each in self.unread)

    def step(self) -> bool:
        """Starts reads in this order: new posts in games, other new posts, rereads, retries.

        Returns whether a read finished, or more hints are waiting.
        """
        self._step_poll()
        self.starting = not self.poller.has_polled and self.backoff.awaited(None, self._poll.age if self._poll else 0)
        if self.starting:
            return False
        stored = [self._collect(place) for place in list(self._reads)]
        plans, more_hints = self._plan()
        fresh = [plan for plan in plans if plan.place not in self.backoff.failures]
        failed = [plan for plan in plans if plan.place in self.backoff.failures]
        ended = self._start_each(sorted(fresh, key=_is_low_priority))
        if not any(self._may_read(plan.place) for plan in fresh if plan.place not in ended):
            stored.append(self._reread({plan.place for plan in failed}))
        ended |= self._start_each(sorted(failed, key=lambda plan: self.backoff.count(plan.place)))
        unread = [plan for plan in plans if plan.place not in ended or plan.place in self.backoff.failures]
        self.unread = [self._unread(plan) for plan in unread if self._awaited(plan.place)]
        return more_hints or any(stored) or bool(ended)

    def _step_poll(self) -> None:
        if not self._poll and self.poller.due and self.backoff.may_try(None):
            self._poll = self._calls.start(None, partial(self.poller.ask, self.backoff.count(None) < STRICT_POLLS))
        if (call := self._poll) and call.done():
            try:
                self._store_poll(call.result())
            except StoreUnavailable:
                if call.exception():  # the database failed during the poll, so there is no result to store later
                    self._poll = None
                raise
            except Exception as error:
                self.backoff.failed(None, error, call.age)
            self._poll = None

    def _store_poll(self, polled: Polled) -> None:
        were_behind = self.poller.behind
        self.poller.store(polled)
        for name in were_behind.keys() - polled.changes.failed.keys():
            self.backoff.unreadable.remove(name)
        for name, cause in polled.changes.failed.items():
            if name not in were_behind:
                logger.warning("polling goes on without %s: %s", name, cause)
            self.backoff.unreadable.add(name, cause)
        self.backoff.succeeded(None)

    def _plan(self) -> tuple[list[Plan], bool]:
        """A plan for each changed place, and whether more hints wait. Hints that concern no game are dropped."""
        hinted: dict[Place, list[StoredHint]] = {}
        with self.deps.store.read() as tx:
            for hint in places.pending_hints(tx, MOST_HINTS):
                hinted.setdefault(Place(hint.kind, hint.place_id), []).append(hint)  # type: ignore[arg-type]
            plans = {
                place: plan_for(tx, place, hints, self.poller)
                for place, hints in hinted.items()
                if self._may_read(place) or self._awaited(place)
            }
        # Leave the hints of a place that is being read: that read deletes them by id when it ends. If they were deleted
        # here, new hints could reuse the ids, and be deleted unread.
        unwanted = [place for place, plan in plans.items() if plan is None and place not in self._reads]
        dropped = [hint.id for place in unwanted for hint in hinted[place]]
        if dropped:
            with self.deps.store.write() as tx:
                places.drop_hints(tx, dropped)
        return [plan for plan in plans.values() if plan], bool(dropped) and sum(map(len, hinted.values())) >= MOST_HINTS

    def _may_read(self, place: Place) -> bool:
        return place not in self._reads and self.backoff.may_try(place)

    def _awaited(self, place: Place) -> bool:
        return self.backoff.awaited(place, self._reads[place][1].age if place in self._reads else 0)

    def _unread(self, plan: Plan) -> Unread:
        read_since_start = plan.newest is not None and plan.newest > self.poller.started
        return Unread(plan.place.kind, plan.place.id, (plan.newest or 0) if read_since_start else 0)

    def _reread(self, failed: set[Place]) -> bool:
        """Starts the next reread that is due, if there is one. Returns whether it has already finished."""
        busy = {*self._reads, *failed, *(place for place in self.backoff.failures if not self.backoff.may_try(place))}
        with self.deps.store.read() as tx:
            plan = self.rereads.next(tx, self.poller.first_start, busy)
        return bool(plan and self._start_each([plan]))

    def _start_each(self, plans: list[Plan]) -> set[Place]:
        """Starts as many of these reads as there are free slots for.

        Returns the places whose reads have already finished.
        """
        ended = set()
        for plan in plans:
            low_priority = _is_low_priority(plan) or plan.place in self.backoff.failures
            if not self._may_read(plan.place) or not self._calls.has_slot(low_priority):
                continue
            known = known_posts(self.deps.store, plan)
            if call := self._calls.start(plan.place, partial(read, self.deps.forum, plan, known), low_priority):
                self._reads[plan.place] = plan, call
                if self._collect(plan.place):
                    ended.add(plan.place)
        return ended

    def _collect(self, place: Place) -> bool:
        """Stores a read's result if it has finished, and returns whether it has.

        If the database fails, the result stays in memory for the next step.
        """
        plan, call = self._reads[place]
        if not call.done():
            return False
        is_stored = False
        try:
            self._store(plan, call.result())
            is_stored = True
        except StoreUnavailable:
            if call.exception():  # the read itself failed, as a hosted game's posts are in the database too
                del self._reads[place]
            raise
        except Rejected as error:
            self._rejected(plan, error)
        except Exception as error:
            self.backoff.failed(place, error, call.age)
            if len(plan.hints) > 1:
                self._merge_hints(plan)
        # Forget the read before another write can fail. Storing it twice would delete newer hints with the same ids.
        del self._reads[place]
        if is_stored:
            self.backoff.succeeded(place)
        if not plan.hints:
            self.rereads.spend(call.requests)
        return True

    def _merge_hints(self, plan: Plan) -> None:
        """Replaces a place's hints with one, so that a busy place that can't be read does not crowd out others."""
        since = min(plan.since, plan.fallback_since) if plan.announced else plan.since
        with self.deps.store.write() as tx:
            places.drop_hints(tx, plan.hints)
            places.add_hints(tx, [StoredHint(plan.place.kind, plan.place.id, since)])

    def _rejected(self, plan: Plan, error: Rejected) -> None:
        """Handles a place that is gone or hidden. A thread that was read before is still reread occasionally."""
        place = plan.place
        if plan.in_game:
            self.backoff.failed(place, error, 0)
        else:
            # A forum may announce every conversation, and most are other people's.
            level = logging.DEBUG if place.kind == "conversation" and not plan.newest else logging.WARNING
            logger.log(level, "%s=%s can't be read: %s", place.kind, place.id, error)
            self.backoff.forget(place)
        with self.deps.store.write() as tx:
            places.drop_hints(tx, plan.hints)
            if newest := plan.newest or (plan.in_game and plan.since):
                again = self.rereads.next_at(place, newest, rereads.LONGEST_GAP)
                places.mark_read(tx, place.kind, place.id, newest, again, keep_sooner=False)
        if place.kind == "thread":
            self.rereads.drop(place.id)

    def _store(self, plan: Plan, fetched: Fetched) -> None:
        deps, place, posts = self.deps, plan.place, fetched.posts
        with deps.store.write() as tx:
            restore.check_replies(deps, tx, place, posts, fetched.me, self.poller.started)
            self.check_for_restore |= fetched.since <= self.poller.started + restore.LEEWAY
            if arrivals.take_in(deps, tx, plan, fetched) and plan.until is None:
                latest = max([plan.newest or fetched.since, *(post.posted_at for post in posts)])
                # In a thread with no game, only posts with tags keep the rereads going.
                tagged = (post.posted_at for post in posts if might_have_marks(post.text, deps.config.tag))
                again = self.rereads.next_at(place, latest if plan.in_game else max(tagged, default=0))
                # Only a reread postpones the next reread. If new posts did too, a busy thread would never be reread.
                places.mark_read(tx, place.kind, place.id, latest, again, keep_sooner=bool(plan.hints))
            if not plan.hints:
                self.rereads.finished(tx, plan, self.poller.first_start)
            places.drop_hints(tx, plan.hints)


def _is_low_priority(plan: Plan) -> bool:
    """True for rereads, and for threads with no game."""
    return not plan.hints or (plan.place.kind == "thread" and not plan.in_game)
