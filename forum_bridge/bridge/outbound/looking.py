"""Finding a reply that is in doubt among the referee's own posts, by its reference."""

import math

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.forums import Place, Rejected, Sent
from forum_bridge.replies.service import reference
from forum_bridge.store import places
from forum_bridge.store.outbox import Reply

LOOK_BACK = 3600  # seconds of overlap, in case a clock has been changed since the reply was queued


def look_for(deps: Dependencies, reply: Reply) -> Sent | None:
    forum, address = deps.forum, Address.of(reply.address)
    since = math.floor(deps.forum_time(reply.queued_at) - LOOK_BACK)
    me = forum.me().id
    for place in _where_it_may_be(deps, reply, address, since):
        try:
            posts = forum.read(place, since)
        except Rejected:
            continue
        for post in posts:
            if post.author and post.author.id == me and reply.ref in reference.find(post.text):
                return Sent(place, post.posted_at, post.held)
    return None


def _where_it_may_be(deps: Dependencies, reply: Reply, address: Address, since: float) -> list[Place]:
    if address.kind != "person":
        return [Place(address.kind, address.target)]
    if reply.place_id:
        return [Place("conversation", reply.place_id)]
    with deps.store.read() as tx:
        known = places.conversation_with(tx, address.target, address.game_id)
    new = [c.id for c in deps.forum.conversations(since) if address.target in c.members or len(c.members) < 2]
    return [Place("conversation", each) for each in dict.fromkeys((*new, known)) if each]
