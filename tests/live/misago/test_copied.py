"""What "Copy for my forum" gives, pasted on a real Misago."""

import re

import pytest
from bs4 import BeautifulSoup

from tests.live.misago.members import member
from tests.webhook.hosted.table import loaded_host
from tests.webhook.hosted.test_copying import NAMES, URL, result, shown_lines
from webhook.hosted.copying import FORMATS

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def paste():
    place = member("mc").start_thread("Pasted results", "First post")

    def shown(text):
        """The lines, the bold text and the links."""
        html = member("ana").call("POST", f"/api/threads/{place.id}/posts/", {"post": text})["content"]
        page = BeautifulSoup(re.sub(r"\s*<br ?/?>\s*", "\n", html), "lxml").body
        assert {each.name for each in page.find_all()} <= {"p", "b", "strong", "a"}
        lines = [" ".join(line.split()) for line in page.text.replace("\u2060", "").strip().split("\n")]
        return lines, [each.text for each in page.select("b, strong")], [each["href"] for each in page.select("a")]

    return shown


def test_a_fight_reads_the_same_in_bbcode_and_markdown_as_in_plain_text(paste):
    host = loaded_host(public_url="https://referee.example")
    mc = host.start()
    ana = mc.invite("ana", "Keeler")
    mc.send("npc Dremmer: 3-harm, 1-armor", "private")
    host.roll([3, 3])
    ana.send("seize by force vs Dremmer, pick control, little harm")
    copied = {}
    for name in FORMATS:
        ana.post("copy-as", format=name)
        copied[name] = ana.copied()
    words, _, url = copied["plain"].rpartition(": ")
    for name in ("bbcode", "markdown"):
        lines, bold, links = paste(copied[name])
        assert (lines, bold[:2], links) == (words.split("\n"), ["#1 Keeler", "8, weak hit"], [url])


@pytest.mark.parametrize("name", NAMES)
def test_any_name_stays_text_in_markdown(paste, name):
    lines, bold, links = paste(FORMATS["markdown"].write(result(name)))
    assert (lines, len(bold), links) == (shown_lines(name), 1, [URL])
