"""Getting each reply onto the forum exactly once. Forums have no idempotency key, so in doubt the sender looks."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from forum_bridge.bridge import faults
from forum_bridge.bridge.calls import Call, Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound import held
from forum_bridge.bridge.outbound.address import NO_GAME_TITLE, Address
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.bridge.outbound.setbacks import Setbacks
from forum_bridge.bridge.outbound.telling import tell_mcs
from forum_bridge.forums import Account, ForumError, KeyRefused, Place, Rejected, Sent, TryLater
from forum_bridge.markup import Document
from forum_bridge.replies import notices, reference
from forum_bridge.store import StoreUnavailable, Tx, log, outbox, places
from forum_bridge.store.outbox import Reply

SETTLE = 10  # seconds for a post that may have been accepted to show, doubled for each further doubt
LOOK_BACK = 3600  # seconds of overlap, in case a clock has been changed since the reply was queued
MOST_DOUBTS = 10  # tries that ended in doubt and left nothing, before the reply is parked
logger = logging.getLogger(__name__)


def _label(reply: Reply) -> str:
    return f"game={reply.game_id or 0} reply={reply.ref}"


def mark_sent(tx: Tx, reply: Reply, place: Place, at: float) -> bool:
    """False if that was known: a read of its place may find it before the sender hears back."""
    address = Address.of(reply.address)
    news = outbox.move(tx, reply, state="sent", text=None, place_id=place.id, sent_at=at, error=None)
    if news and address.kind == "person":
        places.keep_conversation(tx, place.id, address.target, address.game_id)
    return news


def confirm(deps: Dependencies, tx: Tx, reply: Reply, sent: Sent) -> None:
    """Mark it as sent, and warn if the forum holds it for approval."""
    if mark_sent(tx, reply, sent.place, sent.posted_at):
        held.note(deps, tx, reply, sent)


class Sender:
    """One reply is under way for an address at most, so each is only ever in the hands of one call."""

    def __init__(self, deps: Dependencies, calls: Calls, may_send: Callable[[], bool] = lambda: True) -> None:
        self.deps, self._calls, self._may_send = deps, calls, may_send
        self._started = deps.clock()
        self.sent = 0
        self.key_refused = False
        self._quiet_until = 0.0
        self._setbacks = Setbacks(deps.clock)
        self._under_way: dict[str, tuple[Reply, Call[bool]]] = {}  # by address
        self._store_failed = False
        self._served: dict[int | None, int] = {}  # how many replies had been sent when each game last sent one

    def step(self) -> bool:
        """Start one reply for each game that has one, first for the game that has waited longest for its turn."""
        worked = sum(map(self._collect, list(self._under_way))) > 0
        if self.deps.clock() < self._quiet_until:
            return worked
        for reply in self._next_replies():
            if self.deps.clock() < self._quiet_until or not self._may_send():
                break
            call = self._calls.start(reply, partial(self._deliver, reply), spare=self._setbacks.count(reply) > 0)
            if call:
                self._under_way[reply.address] = reply, call
                if self._store_failed:  # so that the step fails for as long as the database does
                    call.wait()
                worked |= self._collect(reply.address)
        return worked

    def finish(self, deadline: float) -> bool:
        """Wait for the replies under way, up to this `time.monotonic`. Whether all have ended."""
        return all(call.wait(max(0, deadline - time.monotonic())) for _, call in list(self._under_way.values()))

    def _next_replies(self) -> list[Reply]:
        # The calls outlive a term of the lease, so the last term's sender may still be sending.
        busy = {*self._under_way, *(call.about.address for call in self._calls.open if isinstance(call.about, Reply))}
        with self.deps.store.read() as tx:
            heads = outbox.heads(tx, self.deps.clock())
        sending = {reply.game_id for reply, call in self._under_way.values() if not call.slow}
        games = sending | {reply.game_id for reply in heads}
        self._served = {game: turn for game, turn in self._served.items() if game in games}
        firsts: dict[int | None, Reply] = {}
        for reply in sorted(heads, key=self._setbacks.stubborn):
            if reply.address not in busy and reply.game_id not in sending:
                firsts.setdefault(reply.game_id, reply)
        return sorted(firsts.values(), key=lambda r: (self._setbacks.stubborn(r), self._served.get(r.game_id, 0)))

    def _collect(self, address: str) -> bool:
        reply, call = self._under_way[address]
        if not call.done:
            return False
        del self._under_way[address]
        self._store_failed = True
        if call.result():
            self.sent += 1
            self._served[reply.game_id] = self.sent
        self._store_failed = False
        return True

    def _deliver(self, reply: Reply) -> bool:
        """The work of one call. Whether the reply is known to be on the forum."""
        began = self.deps.clock()
        self._setbacks.trying(reply)
        try:
            # What was queued before this start may be from a backup, and have gone out since.
            if (reply.state == "unsure" or reply.queued_at <= self._started) and (found := self.look_for(reply)):
                return self._done(reply, found)
            if reply.attempts >= MOST_DOUBTS:
                self._park(reply, "it never appeared, though the forum did not say why")
                return False
            return self._send(reply, began)
        except StoreUnavailable:
            raise
        except Exception as error:
            self._later(reply, error, reply.state, began)
            return False

    def look_for(self, reply: Reply) -> Sent | None:
        forum, address = self.deps.forum, Address.of(reply.address)
        since = math.floor(self.deps.forum_time(reply.queued_at) - LOOK_BACK)
        me = forum.me().id
        for place in self._where_it_may_be(reply, address, since):
            try:
                posts = forum.read(place, since)
            except Rejected:
                continue
            for post in posts:
                if post.author and post.author.id == me and reply.ref in reference.find(post.text):
                    return Sent(place, post.posted_at, post.held)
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

    def _send(self, reply: Reply, began: float) -> bool:
        forum, address = self.deps.forum, Address.of(reply.address)
        assert reply.text is not None
        place = self._destination(address)
        now = self.deps.clock()
        # Written first, so that a crash at any later moment ends in a look and never in a blind resend.
        doubt = {
            "sent_at": math.floor(now),
            "next_at": now + SETTLE * 2**reply.attempts,
            "attempts": reply.attempts + 1,
        }
        with self.deps.store.write() as tx:
            if not outbox.move(tx, reply, state="unsure", place_id=place.id if place else None, **doubt):
                return False
        tried = replace(reply, state="unsure")
        try:
            sent = (
                forum.send(place, reply.text)
                if place
                else forum.open_conversation(Account(address.target, reply.name), reply.title, reply.text)
            )
        except TryLater as error:
            self._later(tried, error, reply.state, began)  # an earlier try that was in doubt may yet show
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
            cause = faults.cause(error)
            logger.warning("%s may have been sent: %s", _label(reply), cause)
            with self.deps.store.write() as tx:
                outbox.move(tx, tried, next_at=self.deps.clock() + SETTLE * 2**reply.attempts, error=cause)
            self._setbacks.add(reply, began)
            self._judge(tried, cause)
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

    def _done(self, reply: Reply, sent: Sent) -> bool:
        with self.deps.store.write() as tx:
            confirm(self.deps, tx, reply, sent)
            for warning in outbox.by_ref(tx, refs) if (refs := self._setbacks.warnings(reply)) else ():
                if warning.state == "queued":  # it would only say what is not true any more
                    outbox.drop(tx, warning)
        self._setbacks.got_through(reply)
        self.key_refused = False
        logger.debug("%s sent to %s=%s", _label(reply), sent.place.kind, sent.place.id)
        return True

    def _later(self, reply: Reply, error: Exception, state: str, began: float) -> None:
        wait, cause = getattr(error, "wait", None), faults.cause(error)
        self.key_refused = isinstance(error, KeyRefused)
        for_all = wait is not None or self.key_refused  # flood control is on the account, so every reply waits
        until = self.deps.clock() + self._setbacks.add(reply, began, wait, its_own=not for_all)
        if for_all:
            self._quiet_until = until
        logger.warning("%s waits: %s", _label(reply), cause)
        with self.deps.store.write() as tx:
            outbox.move(tx, reply, state=state, next_at=until, attempts=reply.attempts, error=cause)
        if not for_all:
            self._judge(replace(reply, state=state), cause)

    def _judge(self, reply: Reply, cause: str) -> None:
        """Park a reply that keeps failing while others get through.

        If there are no others, a warning to the MC is one. Should that fail too, it is the forum that is down.
        """
        cause = cause.partition("\n")[0]
        if self._setbacks.hopeless(reply):
            self._park(reply, cause)
        elif self._setbacks.worth_a_warning(reply) and not reply.notice and self._forum_answers():
            with self.deps.store.write() as tx:
                refs = self._tell_mcs(tx, reply, notices.failing, cause)
            self._setbacks.warned(reply, refs)

    def _forum_answers(self) -> bool:
        try:
            self.deps.forum.account(self.deps.forum.me().id)
        except ForumError as error:
            return isinstance(error, Rejected)
        return True

    def _park(self, reply: Reply, cause: str) -> None:
        """Keep the reply for the admin, and say so to the MC and to whoever should have had it."""
        logger.error("%s parked: %s", _label(reply), cause)
        with self.deps.store.write() as tx:
            if outbox.move(tx, reply, state="parked", error=cause) and not reply.notice:
                if not self._setbacks.warnings(reply):
                    self._tell_mcs(tx, reply, notices.parked, cause)
                if reply.fallback:
                    replies, person = ReplyBatch(self.deps, self._occasion(reply)), Address.of(reply.address).target
                    replies.add(Address("thread", reply.fallback), notices.undeliverable(person, reply.name))
                    replies.queue(tx, notice=True)
        self._setbacks.forget(reply)

    def _tell_mcs(self, tx: Tx, reply: Reply, notice: Callable[[str, str, str], Document], cause: str) -> list[str]:
        address = Address.of(reply.address)
        where = {"thread": "the thread", "conversation": "a conversation", "person": reply.name}[address.kind]
        reader = address.target if address.kind == "person" else None
        return tell_mcs(self.deps, tx, reply.game_id, self._occasion(reply), notice(reply.ref, where, cause), reader)

    def _occasion(self, reply: Reply) -> str:
        return f"trouble {reply.ref} {self.deps.clock()}"
