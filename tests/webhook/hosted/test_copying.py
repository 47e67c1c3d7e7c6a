"""The copied text, through our parsers."""

import json
import re
from xml.etree import ElementTree

import pytest

from forum_bridge import bbcode
from forum_bridge.markup import Bold, Link
from tests.table import FIXTURES
from webhook.hosted.copying import FORMATS

NAMES = json.loads((FIXTURES / "forums/misago/hostile-names.json").read_text("utf-8"))
URL = "https://referee.example/table/abc?entry=7#entry-7"


def result(name):
    return [[Bold(f"#7 {name}"), f" · seize by force vs {name}"], [name], [Link("Check #7", URL)]]


def shown_lines(name):
    return [" ".join(line.split()) for line in (f"#7 {name} · seize by force vs {name}", name, "Check #7")]


@pytest.mark.parametrize(("name", "syntax"), [("bbcode", "XENFORO"), ("bbcode", "MYBB"), ("markdown", "MISAGO")])
def test_any_name_shows_as_it_is_with_only_our_own_markup(name, syntax):
    for hostile in NAMES:
        text = FORMATS[name].write(result(hostile))
        html = bbcode.to_html(text, "move", getattr(bbcode, syntax))
        page = ElementTree.fromstring(f"<div>{html}</div>".replace("<br/>", "\n"))
        lines = "".join(page.itertext()).replace("\u2060", "").split("\n")
        assert [" ".join(line.split()) for line in lines] == shown_lines(hostile)
        assert [(each.tag, each.get("href")) for each in page] == [("b", None), ("a", URL)]


def test_no_name_pings_smiles_or_holds_a_tag():
    for each in FORMATS.values():
        text = each.write([["@all :) 8) [dohtml]<b> &lt; www.a.com http://a"]])
        assert not re.search(r"@a|[:8]\)|\[d|<b|&lt|\.com|://", text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bbcode", "[b]#1 Keeler[/b] · roll +hard\nDice 3 + 4, hard +2 = [b]9, weak hit[/b].\n"
         "Nobody is being waited on.\n[url=PAGE]Check #1 on the table page[/url]"),
        ("markdown", "**#1 Keeler** · roll +hard  \nDice 3 + 4, hard +2 = **9, weak hit**.  \n"
         "Nobody is being waited on.  \n[Check #1 on the table page](PAGE)"),
        ("plain", "#1 Keeler · roll +hard\nDice 3 + 4, hard +2 = 9, weak hit.\n"
         "Nobody is being waited on.\nCheck #1 on the table page: PAGE"),
    ],
)  # fmt: skip
def test_a_roll_is_copied_with_who_is_waited_on_and_its_link(host, ana, name, text):
    host.roll([3, 4])
    ana.send("roll +hard")
    ana.post("copy-as", format=name)
    assert re.sub(r"http://localhost/table/\w{32}\?entry=1#entry-1", "PAGE", ana.copied()) == text
