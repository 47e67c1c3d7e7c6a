"""Comparing what a place holds with what the inbox knows: new, edited and deleted posts."""

import hashlib
from collections.abc import Sequence, Set

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.inbound import restore
from forum_bridge.bridge.outbound import sending
from forum_bridge.bridge.tags import might_be_tagged
from forum_bridge.forums import Place, Post
from forum_bridge.replies import reference
from forum_bridge.store import Tx, inbox, outbox

CLOCK_SKEW = 5  # seconds


def storable(text: str) -> str:
    """Without what a database can't hold: NUL, and halves of surrogate pairs."""
    return text if text.isascii() and "\0" not in text else text.replace("\0", "").encode(errors="replace").decode()


def _digest(post: Post, text: str) -> str:
    whole = f"{post.author and post.author.id} {post.posted_at} {text}"
    return hashlib.blake2b(whole.encode(), digest_size=16).hexdigest()


def take_in(
    deps: Dependencies,
    tx: Tx,
    place: Place,
    posts: Sequence[Post],
    since: float,
    me: str,
    followed: bool,
    members: Set[str],
) -> bool:
    """Store what is new or changed. In a thread that is not followed, that starts at the first tag.

    `members` are those who can read a conversation. Returns whether the place is followed from now on.
    """
    known = inbox.seen_in(tx, place.kind, place.id, since)
    for post in posts:
        seen = known.pop(post.id, None)
        if post.author is None or post.author.id == me:
            continue
        followed = followed or might_be_tagged(post.text, deps.config.tag)
        if not followed:
            continue
        text = storable(post.text)
        digest = _digest(post, text)
        seen = seen or inbox.seen(tx, place.kind, post.id)
        if seen is None:
            author = post.author
            one_to_one = place.kind == "conversation" and members <= {me, author.id}
            who = (author.id, storable(author.name), author.staff, one_to_one)
            item = inbox.Item(
                place.kind, post.id, place.id, *who, post.url, post.posted_at, digest, post.posted_at, text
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


def check_replies(tx: Tx, place: Place, posts: Sequence[Post], me: str, started: float) -> None:
    """Match the referee's own posts to the outbox. `started` is when this service became the referee."""
    own = {ref: post for post in posts if post.author and post.author.id == me for ref in reference.find(post.text)}
    for reply in outbox.by_ref(tx, own) if own else ():
        post = own.pop(reply.ref, None)
        # Someone may answer a reply before the sender has learnt that it went out.
        if post and reply.state not in ("sent", "dropped"):
            sending.mark_sent(tx, reply, place, post.posted_at)
    # Restoring a backup takes a restart, so an unknown reply from after that is some other program's.
    if unknown := [post for post in own.values() if post.posted_at <= started + CLOCK_SKEW]:
        restore.note(tx, place, unknown)
