"""A battle on a real Misago, with real accounts, real dice, and the service as its own process."""

import html
import re
import secrets
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from tests.live.misago.members import api, member, setting
from tests.live.process import Process, eventually
from tests.live.relay import Relay

pytestmark = pytest.mark.live


def shown(markup):
    """A post's text as a browser shows it."""
    return html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"<br\s*/?>\s*|</p>\s*", "\n", markup))).strip()


def offered(text, verb):
    """The first line to copy that begins with `verb`, exactly as it is displayed."""
    found = re.search(rf"\[move\]{verb}\b.*?\[/move\]", text)
    assert found, f"No `{verb}` is offered in:\n{text}"
    return found[0]


def suffered(text, name):
    return int(re.search(rf"{name} (?:would suffer|suffers) (\d+)", text)[1])


def outbox(service):
    """The state of every reply that the service ever wrote, by its reference."""
    with closing(sqlite3.connect(service.folder / "forum-bridge.db")) as database:
        return dict(database.execute("SELECT ref, state FROM outbox"))


class Table:
    """The game as its members see it on the forum."""

    def __init__(self, service):
        self.service, self.name = service, f"Rust Valley {secrets.token_hex(2)}"
        self.thread = None
        self.posts = 0  # replies that the thread has been due so far

    def replies(self, reader, place):
        return [shown(post.html) for post in reader.posts(place) if post.author == "referee"]

    def public(self):
        return self.replies(member("mc"), self.thread)

    def conversations(self, reader):
        """The private threads titled with this game's name."""
        recent = reader.conversations()[:6]
        return [place for place in recent if self.name in reader.call("GET", api(place))["title"]]

    def wait(self, find, what):
        return eventually(find, what, lambda: "\n\n".join([*self.public(), self.service.log]))

    def next_post(self):
        self.posts += 1
        return self.wait(lambda: self.public()[self.posts - 1 :], f"reply {self.posts} in the thread")[0]

    def play(self, player, text):
        player.post(self.thread, text)
        return self.next_post()

    def message(self, reader, fragment):
        """The referee's conversation with `reader`, and the first message in it that holds `fragment`."""
        place = self.wait(lambda: self.conversations(reader), f"a conversation with {reader.name}")[0]
        found = self.wait(
            lambda: [text for text in self.replies(reader, place) if fragment in text],
            f"a message to {reader.name} with {fragment!r}",
        )
        return place, found[0]


@pytest.fixture
def relay():
    with Relay(setting("URL")) as relay:
        yield relay


@pytest.fixture
def service(tmp_path, relay):
    login = {"username": "referee", "password": setting("PASSWORD")}
    with Process(tmp_path, forum="misago", url=relay.url, poll_seconds=1, **login) as service:
        yield service.start()


def test_a_battle_is_refereed_with_every_reply_once_though_the_service_is_killed(service, relay):
    mc, ana, ben = member("mc"), member("ana"), member("ben")
    table = Table(service)
    table.thread = mc.start_thread(table.name, f"Dust, and a lone truck.\n\n[move]start game {table.name}[/move]")
    assert table.name in table.next_post()
    stats = "cool +1, hot -1, sharp +1, weird 0, 1-armor"
    assert "Keeler" in table.play(ana, f"[move]join as Keeler: hard +2, {stats}, shotgun 3-harm[/move]")
    assert "Bish" in table.play(ben, f"[move]join as Bish: hard +1, {stats}, pistol 2-harm[/move]")

    # An NPC. The service dies with the roll made, and its reply not yet on the forum.
    to_thread = f"{api(table.thread)}posts/"
    lost = relay.hold(to_thread, delivered=False)
    ana.post(table.thread, "Keeler kicks the door in.\n\n[move]seize by force vs Dremmer[/move]")
    table.wait(lost.is_set, "the roll to be sent")
    service.kill()
    assert len(table.public()) == table.posts
    service.start()
    roll = table.next_post()
    first, second, total = map(int, re.search(r"(\d) \+ (\d), hard \+2 = (\d+)", roll).groups())
    assert first + second + 2 == total
    table.play(ana, f"She does not wait for him to stand.\n\n{offered(roll, 'pick')}")
    with_mc, question = table.message(mc, "[move]npc Dremmer")
    mc.post(with_mc, numbers := offered(question, "npc"))
    fight = table.next_post()
    picks = offered(roll, "pick")
    harm, armor = map(int, re.search(r"(\d)-harm, (\d)-armor", numbers).groups())
    assert suffered(fight, "Dremmer") == 3 - armor + ("terrible" in picks)
    assert suffered(fight, "Keeler") == harm - 1 - ("little" in picks)

    # A sealed conflict. Bish's picks are sent while the service is down.
    assert "sealed" in table.play(ana, "Bish has the last tin.\n\n[move]seize the peaches by force vs Bish[/move]")
    with_ana, anas_offer = table.message(ana, "[move]pick #2")
    with_ben, bens_offer = table.message(ben, "[move]pick #2")
    ana.post(with_ana, offered(anas_offer, "pick"))
    table.wait(lambda: table.replies(ana, with_ana)[-1] != anas_offer, "Keeler's picks to be acknowledged")
    service.kill()
    ben.post(with_ben, offered(bens_offer, "pick"))
    service.start()
    _, worked = table.message(mc, "[move]approve 2")
    rolls = re.findall(r"\d \+ \d, hard \+\d = \d+", worked)
    assert len(rolls) == 2
    assert rolls[0] in anas_offer
    assert len(table.public()) == table.posts
    assert not any(rolls[0] in text for text in table.replies(ben, with_ben))
    assert not any(rolls[1] in text for text in table.replies(ana, with_ana))

    # The reveal reaches the forum, and the service dies before it hears so.
    unheard = relay.hold(to_thread, delivered=True)
    mc.post(with_mc, offered(worked, "approve"))
    table.wait(unheard.is_set, "the reveal to be sent")
    service.kill()
    reveal = table.next_post()
    service.start()
    assert all(roll in reveal for roll in rolls)
    for name in ("Keeler", "Bish"):
        assert suffered(reveal, name) == suffered(worked, name)

    # Replies to a thread keep their order, so a doubled reveal would come before this one.
    status = table.play(ben, "[move]status[/move]")
    assert "status" in status.splitlines()[0]
    left = {name: int(re.search(rf"{name}.*?(\d) of 6", status)[1]) for name in ("Keeler", "Bish")}
    assert left == {
        "Keeler": 6 - suffered(fight, "Keeler") - suffered(reveal, "Keeler"),
        "Bish": 6 - suffered(reveal, "Bish"),
    }
    table.wait(lambda: set(outbox(service).values()) == {"sent"}, "the last replies")
    assert service.stop() == 0

    assert len(table.public()) == table.posts
    everything = table.public()
    for reader, place in ((mc, with_mc), (ana, with_ana), (ben, with_ben)):
        assert table.conversations(reader) == [place]
        everything += table.replies(reader, place)
    references = Counter(re.search(r"\bref (\w+)", text)[1] for text in everything)
    assert references == dict.fromkeys(outbox(service), 1)
    assert "ERROR" not in service.log
    assert setting("PASSWORD") not in service.log
