"""Putting the new, edited and deleted posts of one read in the inbox."""

import hashlib

from forum_bridge.bbcode import might_have_marks
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound.polling import MOST_DRIFT
from forum_bridge.bridge.inbound.reading import Fetched, Plan
from forum_bridge.forums import Place, Post
from forum_bridge.store import Tx, inbox, places


def _storable(text: str) -> str:
    """Removes NUL and replaces lone surrogates, since a database can't store them."""
    return text if text.isascii() and "\0" not in text else text.replace("\0", "").encode(errors="replace").decode()


def _digest(post: Post, text: str) -> str:
    whole = f"{post.author and post.author.id} {post.posted_at} {text}"
    return hashlib.blake2b(whole.encode(), digest_size=16).hexdigest()


def _in_order(fetched: Fetched, now: float) -> list[tuple[float, Post]]:
    """Orders the posts, and gives each the time to use for it. If the clock was put back, their ids set the order.

    Post 7 is dated 12:00:30 and post 8 is dated 12:00:10: both get 12:00:30, and 7 runs first. No post is moved later
    than `now`. Otherwise one post from a fast clock would give all later ones the same time, and trip the rate limit.
    """
    timed, latest = [], 0.0
    for post in sorted(fetched.posts, key=lambda post: post.number):
        latest = max(latest, min(post.posted_at, now))
        timed.append((latest if latest - post.posted_at <= MOST_DRIFT else post.posted_at, post))
    return sorted(timed, key=lambda pair: pair[0])


def as_item(place: Place, post: Post, due_at: float, one_to_one: bool) -> inbox.Item:
    assert post.author is not None
    text = _storable(post.text)
    return inbox.Item(
        kind=place.kind,
        post_id=post.id,
        place_id=place.id,
        author_id=post.author.id,
        author_name=_storable(post.author.name),
        staff=post.author.staff,
        one_to_one=one_to_one,
        url=post.url,
        posted_at=post.posted_at,
        digest=_digest(post, text),
        due_at=due_at,
        text=text,
    )


def take_in(deps: Dependencies, tx: Tx, plan: Plan, fetched: Fetched) -> bool:
    """Stores what a read found, and returns whether the place is followed, which means that its posts are stored.

    A thread with no game is followed only from its first post with a move tag.
    """
    place, me, followed = plan.place, fetched.me, plan.followed
    known = inbox.seen_in(tx, place.kind, place.id, fetched.since, plan.until)
    for due_at, post in _in_order(fetched, deps.forum_time()):
        seen = known.pop(post.id, None)
        if post.author is None or post.author.id == me:
            continue
        followed = followed or might_have_marks(post.text, deps.config.tag)
        if not followed:
            continue
        item = as_item(place, post, due_at, place.kind == "conversation" and fetched.members <= {me, post.author.id})
        seen = seen or inbox.seen(tx, place.kind, post.id)
        if seen is None:
            if item.one_to_one and plan.newest is None and not places.own_conversation(tx, place.id):
                # The author has started a conversation, perhaps because they left the referee's. Some forums silently
                # drop messages to someone who has left, so the referee's next message starts a new conversation.
                places.retire_conversations(tx, item.author_id)
            # A moderator's copy has a new id, but the author, time and text of a post elsewhere.
            is_copy = place.kind == "thread" and inbox.has_same_post_elsewhere(tx, item.digest, place.id)
            inbox.add(tx, item, is_copy)
        elif place.kind == "thread" and seen.place_id == place.id and not seen.is_copy and seen.digest != item.digest:
            edit_due_at = max(deps.forum_time(), due_at) if seen.version else due_at
            inbox.change(tx, seen.id, item.text, item.digest, edit_due_at)
    if place.kind == "thread":
        for seen in known.values():
            if seen.is_expected:
                inbox.mark_gone(tx, seen, deps.forum_time())
    return followed
