"""A scene played on a service that dies at chosen moments, and is started afresh on the same database.

A moment is the instant before or after a commit or a call to the forum. Play once with no crash to list them.
"""

from contextlib import contextmanager
from dataclasses import dataclass, replace

from forum_bridge.bridge import Bridge, Dependencies, Rulebooks
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums import Changes, Place
from forum_bridge.scenes.stage import Clock, LoadedDice, Stage, fixed_entropy
from forum_bridge.store import Store, log, outbox
from forum_bridge.store.database import MEMORY
from tests.forums.memory.rigged import RiggedForum

STEP = 3000  # seconds from one step to the next: room for many restarts, and too little to put a reminder off
DOWN = 7  # seconds from a crash to the restart: less than the sender waits before it looks


class Crash(BaseException):
    """Like the end of the process, nothing in the service can catch it."""


class Moments:
    def __init__(self, at_each_step=None, fatal=lambda: False):
        self._offset, self._fatal = at_each_step, fatal
        self.steps, self.crashes = [[]], []

    def reach(self, name):
        self.steps[-1].append(name)
        if len(self.steps[-1]) - 1 == self._offset or self._fatal():
            self.crashes.append(name)
            raise Crash(name)


class MortalStore(Store):
    """In memory, since a file would only show that SQLite rolls back. tests/faults kills real processes, on a file."""

    def __init__(self, moments):
        super().__init__(MEMORY)
        self.moments = moments

    @contextmanager
    def write(self):
        with super().write() as tx:
            yield tx
            self.moments.reach("before commit")
        self.moments.reach("after commit")


class MortalForum:
    def __init__(self, forum, moments):
        self.dialect, self._forum, self._moments = forum.dialect, forum, moments

    def __getattr__(self, name):
        method = getattr(self._forum, name)

        def call(*arguments):
            self._moments.reach(f"before {name}")
            result = method(*arguments)
            self._moments.reach(f"after {name}")
            return result

        return call


@dataclass(frozen=True)
class Ending:
    """What must not depend on crashes."""

    replies: dict  # for each thread, and each conversation's title and members: the referee's posts there, in order
    events: list  # every event of the log, the dice among them
    game: object
    unsent: dict

    @property
    def reply_count(self):
        return sum(len(posts) for places in self.replies.values() for posts in places)


class Simulation:
    def __init__(self, scene, webhooks=True, polling=True, **when):
        """The service dies at moment number `at_each_step` of every step, and at any moment when `fatal()` is true."""
        self.scene, self.moments = scene, Moments(**when)
        self.steps, self.fatal_moments = self.moments.steps, self.moments.crashes
        self.clock, self.dice, self.hints = Clock(), LoadedDice(), []
        self.forum = RiggedForum(self.clock)
        self.forum.on_change = self.hints.append if webhooks else None
        if not polling:
            self.forum.changes = lambda *_: Changes((), "", self.clock())
        self.store = MortalStore(self.moments)
        forum, books = MortalForum(self.forum, self.moments), Rulebooks(scene.moves)
        self.deps = Dependencies(
            self.store, forum, rulebooks=books, clock=self.clock, entropy=fixed_entropy, die=self.dice
        )
        self.bridge = None

    def play(self):
        stage, due = Stage(self.forum, self.scene.title), self.clock.now
        self._settle()
        for step in self.scene.steps:
            due += step.wait or STEP
            assert self.clock.now < due, "the restarts took longer than the gap between two steps"
            self.clock.now = due
            self.steps.append([])
            self.dice.load(step.dice)
            stage.perform(step)
            self._settle()
        return self._ending(stage)

    def _settle(self):
        while True:
            try:
                self.bridge = self.bridge or Bridge(self.deps)
                if self.hints:  # the forum delivers a webhook again until it is answered
                    Hints(self.bridge.deps).store(self.hints)
                    self.hints.clear()
                self.bridge.drain()
                self.bridge.drain()  # polls past the replies, so that the next step starts alike, crash or none
            except Crash:
                self.bridge = None
                self.clock.now += DOWN
                continue
            with self.store.read() as tx:
                pending = outbox.listed(tx, outbox.PENDING)
            if not pending:
                return
            self.clock.now = max(self.clock.now + 1, *(reply.next_at for reply in pending))

    def _ending(self, stage):
        forum, me, replies = self.forum, self.forum.me(), {}
        places = [(each.id, Place("thread", each.id)) for each in forum.threads()]
        places += [((each.title, each.members), Place("conversation", each.id)) for each in forum.conversations_of(me)]
        for key, place in places:
            replies.setdefault(key, []).append([post.text for post in forum.posts(place) if post.author == me])
        with self.store.read() as tx:
            game_id = log.thread(tx, stage.thread.id).game_id
            events = [_timeless(logged.event) for logged in log.since(tx, game_id)]
            game = log.load(tx, game_id).game
            game.questions = {key: replace(question, asked_at=0) for key, question in game.questions.items()}
            return Ending(replies, events, game, outbox.counts(tx))


def _timeless(logged):
    """An edit has no timestamp of its own, so a question that it raises is dated when the service saw it."""
    question = getattr(logged.fact, "question", None)
    return replace(logged, fact=replace(logged.fact, question=replace(question, asked_at=0))) if question else logged
