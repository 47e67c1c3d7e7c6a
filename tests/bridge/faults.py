"""A scene played through the XenForo adapter, on a forum that misbehaves and a service that dies, both by chance."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

from requests.exceptions import ReadTimeout

from forum_bridge.bridge import Bridge
from forum_bridge.bridge.calls import Calls
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums import Place
from forum_bridge.forums.xenforo.adapter import XenForo
from forum_bridge.replies.service import reference
from forum_bridge.scenes.stage import Stage
from forum_bridge.store import Store, inbox, outbox, places
from tests.bridge.simulation import DOWN, STEP, Crash, MortalForum, Simulation
from tests.forums.xenforo.standin import HTML, KEY, StandIn

SECRET = "the-webhooks-secret"
HANG = 30  # seconds
SKEWS = (-9 * 3600, -900, -120, 180, 3600)
TICK = 10  # seconds between two tries of a service that has something left to do
RATES = {  # each time that the fault could happen
    "crash": 0.02,
    "webhook dropped": 0.2,
    "webhook repeated": 0.2,
    "webhook late": 0.2,
    "429": 0.03,
    "5xx": 0.03,
    "HTML": 0.03,
    "timeout before a post": 0.08,
    "timeout after a post": 0.15,
    "5xx after a post": 0.08,
    "HTML after a post": 0.08,
    "post held": 0.25,
    "reply held": 0.25,
    "pages shift": 0.1,
    "third person": 0.2,
    "call hangs": 0.03,
    "clock put back": 0.15,
    "clock wrong": 0.7,  # once for the whole game, as is the next
    "thread never answers": 0.6,
}
CLOSINGS = ("thread locked", "thread merged", "thread deleted")
GONE = 404, {}, json.dumps({"errors": [{"code": "requested_thread_not_found"}]})


@dataclass(frozen=True)
class Outcome:
    events: list
    game: object
    replies: dict  # for the thread and for each reader, in order and without references; parked ones come last
    parked: list  # their references
    told: list  # (the reader's id, the text) of each notice that a reply is parked
    overheard: list  # what the referee wrote in a conversation after a third person had joined it
    warned: list  # the references of replies that failed for so long that the MC heard of it
    waited: float  # seconds, in all, for which a post or a reply was left waiting


class FaultyPlay(Simulation):
    """With no `rates`, the members do the same and nothing fails. `closing` strikes at the last step's reply."""

    def __init__(self, scene, seed=0, rates=None, closing=None):
        self.chance, self.rates, self.closing, self.fired = random.Random(seed), rates or {}, closing, Counter()
        super().__init__(scene, fatal=lambda: self._strikes("crash"))
        self.site, self.stage = StandIn(self.forum, self._forum_clock), Stage(self.forum, scene.title)
        self.site.per_page, self.site.before, self.site.after = 4, self._before, self._after
        self.bystander = self.forum.register("A bystander")
        self.chatter, self.deliveries, self.late, self.joined = [], [], [], {}
        self.begun = self.last_step = self.deleted = False
        self.skew = self.chance.choice(SKEWS) if self._strikes("clock wrong") else 0
        self.forum._clock = self._forum_clock
        self.dead, self.hanging, self.waited = set(), [], 0

    def _forum_clock(self):
        return self.clock() + self.skew

    def play(self):
        due = self.clock.now
        with self.site:
            self._settle()
            for number, step in enumerate(self.scene.steps, 1):
                due += step.wait or STEP
                assert self.clock.now < due, "recovery took longer than the gap between two steps"
                self.clock.now, self.last_step = due, number == len(self.scene.steps)
                # Links and references hold a post's id, which must not depend on how many replies came before.
                self.forum._post_ids = count(1000 * number)
                # Back to before the last step's posts, and put right once this one is over.
                back = STEP + 20 if number > 1 and not step.wait and self._strikes("clock put back") else 0
                self.skew -= back
                self._perform(step)
                self.skew += back
                if number == 1:
                    self._start_other_threads()
        return self._outcome()

    def _perform(self, step):
        self.dice.load(step.dice)
        may_hold = self.stage.thread and step.post is not None and step.target is None
        self.stage.perform(step)
        post = self.forum.posts(self.stage.thread)[-1]
        self.clock.now += 1
        if not self.begun:
            # A refusal starts the MC's own conversation, which a notice of trouble would otherwise start by chance.
            self.forum.post(post.author, self.stage.thread, "[move]xyzzy[/move]")
            self.begun = True
        self.chatter.append(self.forum.post(self.bystander, self.stage.thread, "Go on!").id)
        if may_hold and self._strikes("post held"):
            self.site.states[post.id], before = "moderated", self._ending(self.stage).events
            self._settle()
            assert self._ending(self.stage).events == before, "a post ran while it was held"
            del self.site.states[post.id]
            self.clock.now += 300  # the next reread is due by then
        self._settle()

    def _start_other_threads(self):
        """More of them than there are calls at once. They have a tag, so the referee tries to read them."""
        if self._strikes("thread never answers"):
            for _ in range(6):
                self.dead.add(Place("thread", self.forum.start_thread(self.bystander, "Dead", "[move]help[/move]").id))

    def _run(self, call):
        """In place of the service's threads. A call that hangs is made late, and others go on meanwhile."""
        if self._is_dead(call) or self._strikes("call hangs"):
            self.hanging.append((self.clock.now + HANG, call))
        else:
            call.run()

    def _is_dead(self, call):
        return isinstance(call.about, Place) and call.about in self.dead

    def _settle(self):
        self._post_webhooks()
        for _ in range(200):
            try:
                if not self.bridge:
                    self.adapter = XenForo(self.forum.url, KEY)
                    deps = replace(self.deps, forum=MortalForum(self.adapter, self.moments))
                    self.bridge = Bridge(deps, Calls(deps.config.calls_at_once, self._run, self.clock))
                while self.hanging and self.hanging[0][0] <= self.clock.now:
                    self.hanging.pop(0)[1].run()
                while self.deliveries:  # the forum delivers a webhook again until it is answered
                    Hints(self.bridge.deps).store(self.adapter.hints(SECRET, *self.deliveries[0]))
                    del self.deliveries[0]
                self.bridge.drain()
            except Crash:
                self.bridge, self.hanging = None, []
                self.clock.now += DOWN
                continue
            if self._at_rest():
                return
            self.clock.now += TICK
        raise AssertionError("the service never came to rest")

    def _at_rest(self):
        """Whether only the dead threads are left. An admin sends again what was parked by ill luck."""
        with self.store.read() as tx:
            unread = {Place(hint.kind, hint.place_id) for hint in places.pending_hints(tx, 1000)} - self.dead
            waiting, rereads = unread or inbox.due(tx, 1), places.due_rereads(tx, self.clock.now, 1)
            unsent = outbox.listed(tx, outbox.UNSENT)
        if self.fired[self.closing]:
            unsent = [reply for reply in unsent if reply.state != "parked" or not reply.address.startswith("thread")]
        for reply in unsent:
            if reply.state == "parked":
                with Store.write(self.store) as tx:  # the admin does not crash
                    outbox.retry(tx, reply)
        hanging = [call for _, call in self.hanging if not self._is_dead(call)]
        self.waited += TICK if waiting or unsent else 0
        intake = self.bridge.intake  # reminders wait while it catches up
        return intake.poller.next_poll and not (waiting or unsent or rereads or hanging or intake.catching_up)

    def _post_webhooks(self):
        """One that is late comes after those of the next step."""
        late, self.late = self.late, []
        for delivery in [self.site.delivery(hint, SECRET) for hint in self.hints if hint.place.kind == "thread"]:
            if not self._strikes("webhook dropped"):
                queue = self.late if self._strikes("webhook late") else self.deliveries
                queue.extend([delivery] * (1 + self._strikes("webhook repeated")))
        self.deliveries += reversed(late)
        self.hints.clear()

    def _strikes(self, fault):
        struck = self.chance.random() < self.rates.get(fault, 0)
        self.fired[fault] += struck
        return struck

    def _before(self, method, path, fields):
        if any(path.startswith(f"/threads/{place.id}/") for place in self.dead):
            raise ReadTimeout
        if path == "/posts/" and self.last_step and self.closing and not self.fired[self.closing]:
            self._close(self.stage.thread)
        if self.deleted and re.match(r"/posts/|/threads/\d", path):
            return GONE
        if path == "/conversation-messages/" and self._third_person_joins(fields["conversation_id"]):
            return 502, {}, HTML
        turning = path.endswith("/posts") and fields["page"] != "1"
        if turning and self.chatter and self._strikes("pages shift"):
            self.forum.delete(self.stage.thread, self.chatter.pop(0))
        if self._strikes("429"):
            return 429, self.chance.choice([{}, {"Retry-After": "30"}]), ""
        if self._strikes("5xx"):
            return self.chance.choice([500, 502, 503]), {}, HTML
        if self._strikes("HTML"):
            return 200, {}, HTML
        if method == "POST" and self._strikes("timeout before a post"):
            raise ReadTimeout
        self.site.holds_replies = path == "/posts/" and self._strikes("reply held")
        return None

    def _after(self, method, path, fields):
        if method != "POST" or (path == "/posts/" and self.fired[self.closing]):
            return None
        if self._strikes("timeout after a post"):
            raise ReadTimeout
        if self._strikes("5xx after a post"):
            return 504, {}, HTML
        return (200, {}, HTML) if self._strikes("HTML after a post") else None

    def _third_person_joins(self, conversation_id):
        """While a reply for that conversation is in doubt, which is the worst moment."""
        place, ours = Place("conversation", conversation_id), self.forum.conversation(conversation_id).starter_id
        if ours != self.forum.me().id or place in self.joined or not self._strikes("third person"):
            return False
        self.forum.invite(place, self.bystander)
        self.joined[place] = len(self.forum.posts(place))
        return True

    def _close(self, thread):
        self.fired[self.closing] += 1
        self.forum.lock(thread.id)
        if self.closing == "thread merged":
            self.site.merged.add(thread.id)
        if self.closing == "thread deleted":
            self.site.unlisted.update(post.id for post in self.forum.posts(thread))
            self.deleted = True

    def _outcome(self):
        forum, me, replies, told, warned = self.forum, self.forum.me(), {}, [], []
        where = [("thread", self.stage.thread)]
        for each in forum.conversations_of(me):
            (reader,) = each.members - {me.id, self.bystander.id}
            where.append(((reader, each.title), Place("conversation", each.id)))
        for key, place in where:
            for text in [post.text for post in forum.posts(place) if post.author == me]:
                if failing := re.search(r"keeps failing reply (\w+)", text):
                    warned.append(failing[1])
                elif re.search("I can't read|A reply waits for a moderator|keeps failing a private message", text):
                    continue
                elif "A reply could not be sent" in text:
                    told.append((key[0], text))
                else:
                    replies.setdefault(key, []).append(_unstamped(text))
        with self.store.read() as tx:
            parked = outbox.listed(tx, outbox.UNSENT)
        replies["thread"] += [_unstamped(reply.text) for reply in parked]
        overheard = [post.text for place, seen in self.joined.items() for post in forum.posts(place)[seen:]]
        ending = self._ending(self.stage)
        return Outcome(
            events=ending.events,
            game=ending.game,
            replies=replies,
            parked=[reply.ref for reply in parked],
            told=told,
            overheard=overheard,
            warned=warned,
            waited=self.waited,
        )


def _unstamped(text):
    """A reference depends on a conversation's id, and that on how many were started before it."""
    for ref in reference.find(text):
        text = text.replace(ref, "")
    return text
