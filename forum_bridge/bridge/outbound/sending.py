"""Getting each reply onto the forum exactly once. Forums have no idempotency key, so in doubt the sender looks."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound import held
from forum_bridge.bridge.outbound.address import NO_GAME_TITLE, Address
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.forums import Account, ForumError, KeyRefused, Place, Rejected, Sent, TryLater
from forum_bridge.replies import notices, reference
from forum_bridge.store import StoreUnavailable, Tx, log, outbox, places
from forum_bridge.store.outbox import Reply

SETTLE = 10  # seconds for a post that may have been accepted to show, doubled for each further doubt
LOOK_BACK = 3600  # more than the forum's clock could differ from ours
MOST_DOUBTS = 10  # tries that ended in doubt and left nothing, before the reply is parked
logger = logging.getLogger(__name__)


def _label(reply: Reply) -> str:
    return f"game={reply.game_id or 0} reply={reply.ref}"


def mark_sent(tx: Tx, reply: Reply, place: Place, at: float) -> None:
    address = Address.of(reply.address)
    if (
        outbox.move(tx, reply, state="sent", text=None, place_id=place.id, sent_at=at, error=None)
        and address.kind == "person"
    ):
        places.keep_conversation(tx, place.id, address.target, address.game_id)


class Sender:
    def __init__(self, deps: Dependencies, may_send: Callable[[], bool] = lambda: True) -> None:
        self.deps, self._may_send = deps, may_send
        self._started = deps.clock()
        self.sent = 0
        self.key_refused = False
        self._quiet_until = 0.0
        self._failures: dict[int, int] = {}
        self._turn = 0
        self._served: dict[int | None, int] = {}  # the turn in which each game last sent

    def step(self) -> bool:
        """Send one reply for each game that has one, starting with the game that has waited longest for its turn."""
        if self.deps.clock() < self._quiet_until:
            return False
        with self.deps.store.read() as tx:
            firsts: dict[int | None, Reply] = {}
            for reply in outbox.heads(tx, self.deps.clock()):
                firsts.setdefault(reply.game_id, reply)
        self._served = {game: turn for game, turn in self._served.items() if game in firsts}
        for reply in sorted(firsts.values(), key=lambda reply: self._served.get(reply.game_id, 0)):
            if self.deps.clock() < self._quiet_until or not self._may_send():
                return False
            self._deliver(reply)
        return bool(firsts)

    def _deliver(self, reply: Reply) -> None:
        try:
            # What was queued before this start may be from a backup, and have gone out since.
            if (reply.state == "unsure" or reply.queued_at <= self._started) and (found := self.look_for(reply)):
                self._done(reply, found)
            elif reply.attempts >= MOST_DOUBTS:
                self._park(reply, "it never appeared, though the forum did not say why")
            else:
                self._send(reply)
        except StoreUnavailable:
            raise
        except Exception as error:
            self._later(reply, error, reply.state)

    def look_for(self, reply: Reply) -> Sent | None:
        forum, address, since = self.deps.forum, Address.of(reply.address), math.floor(reply.queued_at - LOOK_BACK)
        me = forum.me().id
        for place in self._where_it_may_be(reply, address, since):
            try:
                posts = forum.read(place, since)
            except Rejected:
                continue
            for post in posts:
                if post.author and post.author.id == me and reply.ref in reference.find(post.text):
                    return Sent(place, post.posted_at)
        return None

    def _where_it_may_be(self, reply: Reply, address: Address, since: float) -> list[Place]:
        if address.kind != "person":
            return [Place(address.kind, address.target)]
        if reply.place_id:
            return [Place("conversation", reply.place_id)]
        with self.deps.store.read() as tx:
            known = places.conversation_with(tx, address.target, address.game_id)
        new = [c.id for c in self.deps.forum.conversations(since) if address.target in c.members or len(c.members) < 2]
        return [Place("conversation", each) for each in dict.fromkeys((*new, known)) if each]

    def _destination(self, address: Address) -> Place | None:
        """None if a conversation must be started. One that anyone else has joined is never used again."""
        if address.kind != "person":
            return Place(address.kind, address.target)
        with self.deps.store.read() as tx:
            known = places.conversation_with(tx, address.target, address.game_id)
        try:
            if known and self.deps.forum.conversation(known).members == {address.target, self.deps.forum.me().id}:
                return Place("conversation", known)
        except Rejected:
            return None
        return None

    def _send(self, reply: Reply) -> None:
        forum, address, now = self.deps.forum, Address.of(reply.address), self.deps.clock()
        assert reply.text is not None
        place = self._destination(address)
        # Written first, so that a crash at any later moment ends in a look and never in a blind resend.
        doubt = {
            "sent_at": math.floor(now),
            "next_at": now + SETTLE * 2**reply.attempts,
            "attempts": reply.attempts + 1,
        }
        with self.deps.store.write() as tx:
            if not outbox.move(tx, reply, state="unsure", place_id=place.id if place else None, **doubt):
                return
        tried = replace(reply, state="unsure")
        try:
            sent = (
                forum.send(place, reply.text)
                if place
                else forum.open_conversation(Account(address.target, reply.name), reply.title, reply.text)
            )
        except TryLater as error:
            self._later(tried, error, reply.state)  # an earlier try that was in doubt may yet show
        except Rejected as error:
            if place and address.kind == "person":
                with self.deps.store.write() as tx:
                    places.retire_conversation(tx, address.target, address.game_id)
                    outbox.move(tx, tried, state="queued", next_at=0, attempts=reply.attempts)
            elif address.kind == "conversation" and (reader := self._only_reader(address.target)):
                self._readdress(tried, reader)
            else:
                self._park(tried, str(error))
        except Exception as error:
            cause = str(error) if isinstance(error, ForumError) else faults.describe(error)
            logger.warning("%s may have been sent: %s", _label(reply), cause)
            with self.deps.store.write() as tx:
                outbox.move(tx, tried, next_at=self.deps.clock() + SETTLE * 2**reply.attempts, error=cause)
        else:
            self._done(tried, sent)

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
        """Queue it for their own conversation. If that is refused too, the thread gets the one-line notice."""
        with self.deps.store.write() as tx:
            game = log.load(tx, reply.game_id).game if reply.game_id else None
            changed = {
                "address": Address("person", reader.id, reply.game_id).key,
                "name": reader.name,
                "title": game.name if game else NO_GAME_TITLE,
                "fallback": (game.current_thread or None) if game else None,
            }
            outbox.move(tx, reply, state="queued", place_id=None, next_at=0, attempts=0, **changed)

    def _done(self, reply: Reply, sent: Sent) -> None:
        with self.deps.store.write() as tx:
            mark_sent(tx, reply, sent.place, sent.posted_at)
            held.note(self.deps, tx, reply, sent)
        self._failures.pop(reply.id, None)
        self._turn += 1
        self._served[reply.game_id] = self._turn
        self.sent += 1
        self.key_refused = False
        logger.debug("%s sent to %s=%s", _label(reply), sent.place.kind, sent.place.id)

    def _later(self, reply: Reply, error: Exception, state: str) -> None:
        failures = self._failures[reply.id] = self._failures.get(reply.id, 0) + 1
        wait = getattr(error, "wait", None)
        until = self.deps.clock() + faults.pause(failures, wait)
        self.key_refused = isinstance(error, KeyRefused)
        if wait is not None or self.key_refused:
            self._quiet_until = until  # flood control is on the account, so every reply waits
        cause = str(error) if isinstance(error, ForumError) else faults.describe(error)
        logger.warning("%s waits: %s", _label(reply), cause)
        with self.deps.store.write() as tx:
            outbox.move(tx, reply, state=state, next_at=until, attempts=reply.attempts, error=cause)

    def _park(self, reply: Reply, cause: str) -> None:
        """Keep the reply for the admin, and say so to the MC and to whoever should have had it."""
        logger.error("%s parked: %s", _label(reply), cause)
        self._failures.pop(reply.id, None)
        address = Address.of(reply.address)
        with self.deps.store.write() as tx:
            if not outbox.move(tx, reply, state="parked", error=cause) or reply.notice:
                return
            replies = ReplyBatch(self.deps, f"parked {reply.ref} {reply.attempts}")
            if reply.game_id:
                game = replies.games[reply.game_id] = log.load(tx, reply.game_id).game
                where = {"thread": "the thread", "conversation": "a conversation", "person": reply.name}[address.kind]
                for mc in game.mcs:
                    if (address.kind, address.target) != ("person", mc):
                        replies.add(Address("person", mc, reply.game_id), notices.parked(reply.ref, where, cause))
            if reply.fallback:
                replies.add(Address("thread", reply.fallback), notices.undeliverable(address.target, reply.name))
            replies.queue(tx, notice=True)
