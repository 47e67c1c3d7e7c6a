"""What the Misago dialect writes, as a real Misago shows it."""

import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from forum_bridge import bbcode
from forum_bridge.forums.misago.dialect import MISAGO
from forum_bridge.markup import Bold, Copy, Link, Mention
from tests.live.misago.members import member

pytestmark = pytest.mark.live

NAMES = json.loads(
    (Path(__file__).parents[3] / "fixtures/forums/misago/hostile-names.json").read_text(encoding="utf-8")
)


class Shown(HTMLParser):
    """A document after the referee posts it: the text on the page, its elements, and where its links lead."""

    def __init__(self, place, document):
        super().__init__()
        self.text, self.elements, self.links = "", [], []
        source = MISAGO.render(document, "move")
        self.feed(member("referee").call("POST", f"/api/threads/{place.id}/posts/", {"post": source})["content"])
        self.close()
        self.lines = [" ".join(line.split()) for line in self.text.replace("\u2060", "").strip().split("\n")]

    def handle_starttag(self, tag, attrs):
        if tag in ("br", "p"):
            self.text += "\n"
        else:
            self.elements.append(tag)
        if tag == "a":
            self.links.append(dict(attrs)["href"])

    def handle_endtag(self, tag):
        if tag == "p":
            self.text += "\n"

    def handle_data(self, data):
        self.text += data.replace("\n", " ")


@pytest.fixture(scope="module")
def place():
    return member("mc").start_thread("Odd names", "First post")


@pytest.mark.parametrize("name", NAMES)
def test_a_name_shows_as_it_is_with_no_link_or_mention(place, name):
    document = [[name], [name], [f"Then {name} and ", name, " fight."], [], [name], [Bold(name), name]]
    shown, bare = Shown(place, document), name.strip()
    lines = [name, name, f"Then {name} and {name} fight.", "", name, bare + name]
    assert shown.lines == [" ".join(line.split()) for line in lines]
    assert shown.elements == ["b"]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_a_link_leads_only_where_the_link_does(place, name):
    shown = Shown(place, [["See ", Link(name, "https://forum.example/t/a_b_c/1/"), "."]])
    assert shown.lines == [" ".join(f"See {name}.".split())]
    assert (shown.elements, shown.links) == (["a"], ["https://forum.example/t/a_b_c/1/"])


@pytest.mark.parametrize("name", NAMES)
def test_a_line_to_copy_is_dead_in_the_reply_and_live_once_pasted(place, name):
    command = f"seize by force vs {name} now"
    document = [["Send:"], [Copy(command)]]
    assert not bbcode.find_tags(MISAGO.render(document, "move"), "move", bbcode.MISAGO).tags
    shown = Shown(place, document)
    assert shown.elements == []
    ana = member("ana")
    pasted = ana.raw(place, ana.post(place, shown.text.strip().split("\n")[1].strip()))
    tags = bbcode.find_tags(pasted, "move", bbcode.MISAGO).tags
    assert [tag.text.replace("\u2060", "") for tag in tags] == [" ".join(command.split())]


def test_a_mention_links_to_that_account(place):
    ana = member("ana")
    shown = Shown(place, [["Next, ", Mention(ana.id, "ana"), "s turn"]])
    assert (shown.lines, shown.links) == (["Next, @anas turn"], [f"/u/ana/{ana.id}/"])
