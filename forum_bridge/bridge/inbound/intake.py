"""Reading the places that have changed, and putting their new, edited and deleted posts in the inbox."""

import hashlib
import logging
import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import partial

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import restore
from forum_bridge.bridge.inbound.backoff import Backoff
from forum_bridge.bridge.inbound.polling import Poller
from forum_bridge.bridge.tags import might_be_tagged
from forum_bridge.forums import Place, Post, Rejected
from forum_bridge.store import Tx, inbox, log, places
from forum_bridge.store.places import Change

WINDOW = 48 * 3600  # how far back a thread is reread for edits, deletions and posts let out of moderation
SLOWEST_REREAD = 1800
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


class Intake:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.poller, self.backoff = Poller(deps), Backoff(deps)
        self.started = deps.clock()
        self.read_the_past = True  # of before `started`, since the database was last checked against it
        self._untried = False  # a changed place has not had its turn

    @property
    def incomplete(self) -> bool:
        """Something that may be older than what is in the inbox could not be read yet, and is worth waiting for."""
        return self._untried or self.backoff.awaited

    def step(self) -> bool:
        """Poll if it is time, and read every place that has changed. False if there was none."""
        now = self.deps.clock()
        if now >= self.poller.next_poll and self.backoff.may_try(None):
            self.backoff.attempt(None, self.poller.poll)
        with self.deps.store.read() as tx:
            hinted: dict[Place, list[Change]] = {}
            for change in places.pending_hints(tx, MOST_HINTS):
                hinted.setdefault(Place(change.kind, change.place_id), []).append(change)  # type: ignore[arg-type]
            # Threads that can't be read stay due, and must not take every turn.
            due = places.due_rereads(tx, now, MOST_REREADS + len(self.backoff.failures))
            rereads = [Place("thread", thread_id) for thread_id in due]
            plans = {
                place: self._plan(tx, place, hinted.get(place, []), place in rereads) for place in (*hinted, *rereads)
            }
        for place in [place for place in self.backoff.failures if place and not plans.get(place)]:
            del self.backoff.failures[place]  # it will not be tried again, so nothing should wait for it
        if idle := [change.id for place, plan in plans.items() if plan is None for change in hinted.get(place, [])]:
            with self.deps.store.write() as tx:
                places.drop_hints(tx, idle)
        worked = len(idle) >= MOST_HINTS  # hints for no game are cleared in bulk, between rests
        unread = {place for place in hinted if plans[place]}
        # Those that failed go last, or one that always asks for a pause would keep the rest from being read.
        for place in sorted(plans, key=self.backoff.count):
            if (plan := plans[place]) is not None and self.backoff.may_try(place):
                ids = [change.id for change in hinted.get(place, [])]
                if not self.backoff.attempt(place, partial(self._read, place, plan, ids)):
                    break
                unread.discard(place)
                worked = True
        self._untried = any(place not in self.backoff.failures for place in unread)
        return worked

    def _plan(self, tx: Tx, place: Place, changes: Sequence[Change], reread: bool) -> _Plan | None:
        """None if the place concerns no game."""
        newest = places.newest(tx, place.kind, place.id)
        if place.kind == "conversation":
            return _Plan(newest or self.poller.first_start, newest)
        in_game = log.thread(tx, place.id) is not None
        edited = [
            seen.posted_at for c in changes if c.post_id and newest and (seen := inbox.seen(tx, place.kind, c.post_id))
        ]
        if not (in_game or reread or edited or any(change.tagged for change in changes)):
            return None
        # A thread with no game is not read from post to post, so its hints say how far back to go.
        starts = [newest] if newest and in_game else [change.since for change in changes]
        starts += edited
        if reread:
            starts.append(self.deps.clock() - WINDOW)
        since = math.floor(max(self.poller.first_start, min(starts)))
        return _Plan(since, newest, followed=in_game or bool(edited) or reread, in_game=in_game, reread=reread)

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
            restore.check_replies(tx, place, posts, me, self.started)
            self.read_the_past |= plan.since <= self.started + restore.CLOCK_SKEW
            if _take_in(deps, tx, place, posts, plan, me, members):
                latest = max([plan.newest or plan.since, *(post.posted_at for post in posts)])
                again = self._reread_at(place, latest if plan.in_game else self._last_tagged(posts))
                # Only a reread puts the next one off, or a busy thread would never have one.
                places.mark_read(tx, place.kind, place.id, latest, again, keep_sooner=not plan.reread)
            places.drop_hints(tx, hint_ids)

    def _last_tagged(self, posts: Sequence[Post]) -> float:
        """A thread with no game is reread for the sake of its tags alone, however long its talk goes on."""
        return max((post.posted_at for post in posts if might_be_tagged(post.text, self.deps.config.tag)), default=0)

    def _reread_at(self, place: Place, newest: float, at_least: float = 0) -> float | None:
        """Edits come soon, if at all, so rereads grow rarer: an hour after the last post, the next is in 6 minutes."""
        now = self.deps.clock()
        if place.kind != "thread" or now - newest > WINDOW:
            return None
        return now + max(at_least, self.deps.config.poll_seconds, min(SLOWEST_REREAD, (now - newest) / 10))


def _storable(text: str) -> str:
    """Without what a database can't hold: NUL, and halves of surrogate pairs."""
    return text if text.isascii() and "\0" not in text else text.replace("\0", "").encode(errors="replace").decode()


def _digest(post: Post, text: str) -> str:
    whole = f"{post.author and post.author.id} {post.posted_at} {text}"
    return hashlib.blake2b(whole.encode(), digest_size=16).hexdigest()


def _take_in(
    deps: Dependencies, tx: Tx, place: Place, posts: Sequence[Post], plan: _Plan, me: str, members: Set[str]
) -> bool:
    """Store what is new or changed. In a thread that is not followed, that starts at the first tag.

    `members` are those who can read a conversation. Returns whether the place is followed from now on.
    """
    known, followed = inbox.seen_in(tx, place.kind, place.id, plan.since), plan.followed
    for post in posts:
        seen = known.pop(post.id, None)
        if post.author is None or post.author.id == me:
            continue
        followed = followed or might_be_tagged(post.text, deps.config.tag)
        if not followed:
            continue
        text = _storable(post.text)
        digest = _digest(post, text)
        seen = seen or inbox.seen(tx, place.kind, post.id)
        if seen is None:
            item = inbox.Item(
                kind=place.kind,
                post_id=post.id,
                place_id=place.id,
                author_id=post.author.id,
                author_name=_storable(post.author.name),
                staff=post.author.staff,
                one_to_one=place.kind == "conversation" and members <= {me, post.author.id},
                url=post.url,
                posted_at=post.posted_at,
                digest=digest,
                due_at=post.posted_at,
                text=text,
            )
            # A moderator's copy has a new id, but the author, time and text of a post elsewhere.
            inbox.add(tx, item, run=place.kind != "thread" or not inbox.has_twin_elsewhere(tx, digest, place.id))
        elif place.kind == "thread" and seen.place_id == place.id and seen.version >= 0 and seen.digest != digest:
            inbox.change(
                tx, seen.id, text, digest, max(deps.clock(), seen.posted_at) if seen.version else seen.posted_at
            )
    if place.kind == "thread":
        for seen in known.values():
            if not seen.gone and seen.version >= 0:
                inbox.mark_gone(tx, seen, deps.clock())
    return followed
