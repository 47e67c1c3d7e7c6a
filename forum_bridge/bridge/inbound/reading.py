"""Plans how far back to read a thread or conversation, and then reads it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from forum_bridge.bridge.inbound.polling import MOST_DRIFT, OVERLAP, Poller
from forum_bridge.forums import Forum, Place, Post
from forum_bridge.store import Store, Tx, inbox, log, places
from forum_bridge.store.places import StoredHint


@dataclass(frozen=True, slots=True)
class Plan:
    """What to read. All times are by the forum's clock."""

    place: Place
    since: float
    newest: float | None  # the time of the newest post that earlier reads found
    in_game: bool
    followed: bool = True  # False for a thread with no game, whose posts are stored only from the first tag
    hints: tuple[int, ...] = ()  # ids of the hints that this read deals with. Empty for a reread
    announced: frozenset[str] = frozenset()  # posts that webhooks have named, and that are not known yet
    fallback_since: float = math.inf  # how far back to read if an `announced` post is not found
    until: float | None = None  # where a reread of older posts ends. None reads up to the newest post


@dataclass(frozen=True, slots=True)
class Fetched:
    posts: Sequence[Post]
    since: float  # how far back the read went
    me: str  # the referee's account id
    members: frozenset[str]  # who can read it, if it is a conversation


def plan_for(tx: Tx, place: Place, hints: Sequence[StoredHint], poller: Poller) -> Plan | None:
    """Plans the read that these hints call for. Returns None if they are about no game and no tag."""
    newest, in_thread = places.newest(tx, place.kind, place.id), place.kind == "thread"
    in_game = in_thread and log.thread(tx, place.id) is not None
    named = {hint.post_id for hint in hints if hint.post_id}
    known = [seen for post_id in named if newest and (seen := inbox.seen(tx, place.kind, post_id))]
    edited = [seen.posted_at for seen in known if in_thread]
    followed = in_game or not in_thread or bool(edited)
    if not (followed or any(hint.tagged for hint in hints)):
        return None
    if in_game or not in_thread:
        start = newest or poller.first_start
        fallback_since = min(start, poller.deps.forum_time()) - OVERLAP
        wanted = named
    else:  # a thread with no game is read only back to the last poll, since earlier polls reported older posts
        start, fallback_since = poller.since, min(hint.since for hint in hints)
        wanted = {hint.post_id for hint in hints if hint.post_id and hint.tagged}
    since = min([start, *edited, *(hint.since for hint in hints if not hint.post_id)])
    return Plan(
        place=place,
        since=math.floor(max(poller.first_start, since)),
        newest=newest,
        in_game=in_game,
        followed=followed,
        hints=tuple(hint.id for hint in hints),
        announced=frozenset(wanted - {seen.post_id for seen in known}),
        fallback_since=math.floor(max(poller.first_start, fallback_since)),
    )


def known_posts(store: Store, plan: Plan) -> set[str]:
    """The ids of a thread's stored posts that the read should find again, unless they have been deleted."""
    if plan.place.kind != "thread":
        return set()
    with store.read() as tx:
        seen = inbox.seen_in(tx, "thread", plan.place.id, plan.since, plan.until).values()
    return {each.post_id for each in seen if each.is_expected}


def read(forum: Forum, plan: Plan, known: set[str]) -> Fetched:
    """Reads the place, and reads further back if a post that a webhook named, or a `known` one, is not found."""

    def back_to(time: float) -> list[Post]:
        return forum.read(place, time) if plan.until is None else forum.read(place, time, plan.until)

    place, since, me = plan.place, plan.since, forum.me().id
    posts = back_to(since)
    if plan.fallback_since < since and plan.announced - {post.id for post in posts}:
        posts = back_to(since := plan.fallback_since)
    if known - {post.id for post in posts}:
        # A known post is missing. Before treating it as deleted, read further back: a post that was dated after the
        # clock was put back can make a read stop too early.
        posts = [post for post in back_to(since - MOST_DRIFT) if post.posted_at >= since]
    written_to = place.kind == "conversation" and any(post.author and post.author.id != me for post in posts)
    members = forum.conversation(place.id).members if written_to else frozenset()
    return Fetched(posts=posts, since=since, me=me, members=members)
