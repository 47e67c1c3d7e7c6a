"""Two `serve` processes on one PostgreSQL database: one leads, the other takes over, and each reply goes out once."""

import threading
from contextlib import ExitStack

import pytest

from forum_bridge.forums import Place
from tests.bridge.board import STATS, tags
from tests.live.http_forum import HttpForum
from tests.live.process import PATIENCE, Process, eventually
from tests.store import databases

pytestmark = pytest.mark.live
TOKEN = "a-token-for-the-metrics"
UNFINISHED = """SELECT (SELECT count(*) FROM hints) + (SELECT count(due_at) FROM inbox)
    + (SELECT count(*) FROM outbox WHERE state <> 'sent')"""


def metric(service, name):
    _, text = service.request("GET", "/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    return float(dict(line.rsplit(" ", 1) for line in text.splitlines())[f"forum_bridge_{name}"])


class Pair:
    """Started at once on an empty database, with a game under way. Polls are a day apart, so hints must do."""

    def __init__(self, stack, folder, cluster):
        self.database, self.forum = databases.create(cluster.url()), stack.enter_context(HttpForum())
        settings = {**self.forum.settings, "database": self.database, "metrics_token": TOKEN, "poll_seconds": 86400}
        self.services = [stack.enter_context(Process(folder, **settings)).launch() for _ in range(2)]
        self.until(lambda: all("Refereeing" in service.log for service in self.services), "both to start")
        self.leader, self.standby = self.roles()
        self.forum.deliver_to(self.standby.url)
        memory, self.rolls = self.forum.memory, []
        self.thread = Place("thread", memory.start_thread(memory.register("mc"), "Rust", tags("start game Rust")).id)
        memory.post(memory.register("ana"), self.thread, tags(f"join as Keeler: {STATS}"))
        self.assert_each_answered_once()

    def until(self, find, what):
        return eventually(find, what, lambda: "\n".join(service.log for service in self.services))

    def roles(self):
        def settled():
            leading = [metric(service, "leading") for service in self.services]
            return sorted(leading) == [0, 1] and self.services[:: 1 if leading[0] else -1]

        return self.until(settled, "one leader")

    def roll(self, times):
        """Each has a die of its own, by which its reply is known."""
        for _ in range(times):
            self.rolls.append(f"2d{101 + len(self.rolls)}")
            self.forum.memory.post(self.forum.memory.register("ana"), self.thread, tags(f"roll {self.rolls[-1]}"))

    def hold_next_reply(self, delivered):
        """The forum gives no answer until `release` is set. `delivered` says whether it has taken the post."""
        reached, release, send = threading.Event(), threading.Event(), self.forum.memory.send

        def held(*arguments):
            self.forum.memory.send = send
            sent = send(*arguments) if delivered else None
            reached.set()
            release.wait(PATIENCE)
            if not delivered:
                raise ConnectionError
            return sent

        self.forum.memory.send = held
        return reached, release

    def assert_each_answered_once(self):
        def done():
            enough = len(self.forum.replies(self.thread)) >= 2 + len(self.rolls)
            return enough and databases.run(self.database, UNFINISHED) == [(0,)]

        self.until(done, "every reply")
        replies = self.forum.replies(self.thread)[2:]
        assert len(replies) == len(self.rolls)
        assert all(roll in reply for roll, reply in zip(self.rolls, replies, strict=True))
        assert databases.run(self.database, "SELECT count(*) FROM events WHERE kind = 'Drawn'") == [(len(self.rolls),)]
        assert not any("Traceback" in service.log for service in self.services)


@pytest.fixture
def pair(tmp_path, cluster):
    with ExitStack() as stack:
        yield Pair(stack, tmp_path, cluster)


@pytest.mark.parametrize("delivered", [True, False], ids=["forum took it", "forum lost it"])
def test_the_standby_only_takes_webhooks_until_the_leader_is_killed_in_mid_reply(pair, delivered):
    reached, release = pair.hold_next_reply(delivered)
    pair.roll(5)
    assert reached.wait(PATIENCE)
    assert set(pair.forum.statuses) == {200} and pair.standby.request("GET", "/healthz")[0] == 200
    assert [metric(pair.standby, name) for name in ("leading", "posts_handled_total", "replies_sent_total")] == [0] * 3
    pair.leader.kill()
    release.set()
    pair.roll(3)
    pair.assert_each_answered_once()
    assert metric(pair.standby, "leading") == 1


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_database_restart_in_mid_reply_loses_and_doubles_nothing(pair, cluster, mode):
    reached, release = pair.hold_next_reply(delivered=True)
    pair.roll(5)
    assert reached.wait(PATIENCE)
    cluster.halt(mode)
    try:
        release.set()
        pair.roll(2)
        assert pair.forum.statuses[-2:] == [503, 503]
        pair.until(lambda: "The lease is lost" in pair.leader.log, "the leader to notice")
    finally:
        cluster.resume()
    pair.assert_each_answered_once()  # the refused webhooks are not repeated: a new leader's first poll finds them
    pair.roll(1)
    pair.assert_each_answered_once()
    assert metric(pair.leader, "posts_handled_total") >= 2
    assert all(service.request("GET", "/healthz")[0] == 200 for service in pair.roles())
