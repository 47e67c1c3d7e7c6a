"""One attempt to post one reply.

Forums have no idempotency key. So if an earlier attempt may have worked, the reply is searched for before it is sent
again. Such a reply is "in doubt", and its state in the outbox is "unsure".
"""

import logging
import math
from contextlib import suppress
from dataclasses import replace

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound import held
from forum_bridge.bridge.outbound.address import NO_GAME_TITLE, Address
from forum_bridge.bridge.outbound.retries import Retries
from forum_bridge.forums import Account, Place, Rejected, Sent, TryLater
from forum_bridge.replies.service import reference
from forum_bridge.store import StoreUnavailable, Tx, log, outbox, places
from forum_bridge.store.outbox import Reply

SETTLE_SECONDS = 10  # how long a reply in doubt is given to appear before the search. It doubles at each attempt
MOST_DOUBTS = 10  # a reply is parked after this many attempts that ended in doubt and posted nothing
LOOK_BACK = 3600  # a search starts this many seconds before the reply was queued, in case a clock has been changed
logger = logging.getLogger(__name__)


def mark_sent(deps: Dependencies, tx: Tx, reply: Reply, sent: Sent) -> None:
    """Records that a reply is on the forum. It is safe to repeat: a read may find the reply before its send returns."""
    if outbox.change(tx, reply, state="sent", text=None, place_id=sent.place.id, sent_at=sent.posted_at, error=None):
        if (address := Address.of(reply.address)).kind == "person":
            places.keep_conversation(tx, sent.place.id, address.target, address.game_id)
        held.note(deps, tx, reply, sent)


class Poster:
    """Runs on several threads at once, each with a different reply."""

    def __init__(self, deps: Dependencies, retries: Retries) -> None:
        self.deps, self._retries = deps, retries
        self._started = deps.clock()

    def deliver(self, reply: Reply) -> bool:
        """Tries to post the reply. Returns whether it is now known to be on the forum."""
        self._retries.trying(reply)
        try:
            # A reply queued before this start may come from a restored backup, and so may have been sent already.
            in_doubt = reply.state == "unsure" or reply.queued_at <= self._started
            if in_doubt and (found := self._look_for(reply)):
                return self._done(reply, found)
            if reply.attempts >= MOST_DOUBTS:
                self._retries.park(reply, "it never appeared, though the forum did not say why")
                return False
            return self._send(reply)
        except StoreUnavailable:
            raise
        except Exception as error:
            self._retries.failed(reply, error)
            return False

    def _look_for(self, reply: Reply) -> Sent | None:
        """Searches the referee's own posts for the reply's reference."""
        forum, since = self.deps.forum, math.floor(self.deps.forum_time(reply.queued_at) - LOOK_BACK)
        me = forum.me().id
        for place in self._where_it_may_be(reply, since):
            with suppress(Rejected):
                for post in forum.read(place, since):
                    if post.author and post.author.id == me and reply.ref in reference.find(post.text):
                        return Sent(place, post.posted_at, post.held)
        return None

    def _where_it_may_be(self, reply: Reply, since: float) -> list[Place]:
        address = Address.of(reply.address)
        if address.kind != "person":
            return [Place(address.kind, address.target)]
        if reply.place_id:
            return [Place("conversation", reply.place_id)]
        with self.deps.store.read() as tx:
            known = places.conversation_with(tx, address.target, address.game_id)
        new = [c.id for c in self.deps.forum.conversations(since) if address.target in c.members or len(c.members) < 2]
        return [Place("conversation", each) for each in dict.fromkeys((*new, known)) if each]

    def _destination(self, address: Address) -> Place | None:
        """Where to post, or None to start a new conversation. One that a third person has joined is not used again."""
        if address.kind != "person":
            return Place(address.kind, address.target)
        with self.deps.store.read() as tx:
            known = places.conversation_with(tx, address.target, address.game_id)
        with suppress(Rejected):
            if known and self.deps.forum.conversation(known).members == {address.target, self.deps.forum.me().id}:
                return Place("conversation", known)
        return None

    def _send(self, reply: Reply) -> bool:
        forum, address = self.deps.forum, Address.of(reply.address)
        assert reply.text is not None
        place = self._destination(address)
        now, settle = self.deps.clock(), SETTLE_SECONDS * 2**reply.attempts
        # Mark it as in doubt before sending. After a crash at any later point, it is then searched for before a resend.
        doubt = {"sent_at": math.floor(now), "next_at": now + settle, "attempts": reply.attempts + 1}
        with self.deps.store.write() as tx:
            if not outbox.change(tx, reply, state="unsure", place_id=place.id if place else None, **doubt):
                return False
        tried = replace(reply, state="unsure")
        try:
            sent = (
                forum.send(place, reply.text)
                if place
                else forum.open_conversation(Account(address.target, reply.name), reply.title, reply.text)
            )
        except TryLater as error:  # nothing was posted, but any doubt about an earlier attempt remains
            self._retries.failed(tried, error, state=reply.state, attempts=reply.attempts)
        except Rejected as error:
            if place and address.kind == "person":  # try again, in a new conversation
                with self.deps.store.write() as tx:
                    places.retire_conversation(tx, address.target, address.game_id)
                    outbox.change(tx, tried, state="queued", next_at=0, attempts=reply.attempts)
            elif address.kind == "conversation" and (reader := self._only_reader(address.target)):
                self._readdress(tried, reader)
            else:
                self._retries.park(tried, str(error), refused=True)
        except Exception as error:
            self._retries.failed(tried, error, "may have been sent", next_at=self.deps.clock() + settle)
        else:
            return self._done(tried, sent)
        return False

    def _only_reader(self, conversation_id: str) -> Account | None:
        """The person who started a conversation, if it is between them and the referee alone."""
        forum = self.deps.forum
        try:
            found = forum.conversation(conversation_id)
        except Rejected:
            return None
        starter = found.starter_id
        return forum.account(starter) if starter and found.members - {forum.me().id} == {starter} else None

    def _readdress(self, reply: Reply, reader: Account) -> None:
        """Requeue the reply for the conversation that the referee keeps with this reader.

        If the forum refuses that too, a notice goes to the `fallback` thread.
        """
        with self.deps.store.write() as tx:
            game = log.load(tx, reply.game_id).game if reply.game_id else None
            changed = {
                "address": Address("person", reader.id, reply.game_id).key,
                "name": reader.name,
                "title": game.name if game else NO_GAME_TITLE,
                "fallback": (game.current_thread or None) if game else None,
            }
            outbox.change(tx, reply, state="queued", place_id=None, next_at=0, attempts=0, **changed)

    def _done(self, reply: Reply, sent: Sent) -> bool:
        with self.deps.store.write() as tx:
            mark_sent(self.deps, tx, reply, sent)
        self._retries.got_through(reply)
        logger.debug("%s sent to %s=%s", reply.label, sent.place.kind, sent.place.id)
        return True
