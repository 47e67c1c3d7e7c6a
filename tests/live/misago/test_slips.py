"""What careless players do, on a real Misago: broken and dead tags, refusals, edits and deletions."""

import re

import pytest

from tests.live.misago.members import member, setting
from tests.live.misago.test_battle import Table, offered
from tests.live.process import Process

pytestmark = pytest.mark.live
STATS = "cool +1, hard +2, hot -1, sharp +1, weird 0"


@pytest.fixture
def table(tmp_path):
    login = {"username": "referee", "password": setting("PASSWORD")}
    with Process(tmp_path, forum="misago", url=setting("URL"), poll_seconds=1, **login) as service:
        table = Table(service.start())
        table.thread = member("mc").start_thread(table.name, f"[mvoe]start game {table.name}[/move]")
        assert table.name in table.next_post()
        assert "Keeler joins" in table.play(member("ana"), f"[move]join as Keeler: {STATS}[\\move]")
        yield table


def dice(reply):
    return re.search(r"Dice (\d \+ \d)", reply)[1]


def test_slips_are_mended_or_explained_and_no_edit_rolls_again(table):
    mc, ana = member("mc"), member("ana")

    # A refusal is private, and mending the tag runs it.
    first = ana.post(table.thread, "She ducks.\n\n[move]dance the tango[/move]")
    table.message(ana, "dance the tango")
    assert len(table.public()) == table.posts
    ana.edit(table.thread, first, "She ducks.\n\n[move]act under fire[move] And runs.")
    roll = table.next_post()
    assert "#1 Keeler · act under fire" in roll

    # A second edit rolls nothing, but the MC's line works it on the same dice.
    ana.edit(table.thread, first, "She looks.\n\n[move]open your brain[/move]")
    with_mc, notice = table.message(mc, "ana edited a post")
    table.message(ana, "never a second try")
    mc.post(with_mc, offered(notice, "redo"))
    redone = table.next_post()
    assert "#1 Keeler · open your brain" in redone and dice(redone) == dice(roll)

    member("mod").delete(table.thread, first)
    assert offered(table.message(mc, "A post by ana is gone")[1], "undo") == "[move]undo 1[/move]"

    # Markdown kills a tag straight under a quote.
    ana.post(table.thread, "> Who goes there?\n[move]act under fire[/move]")
    _, why = table.message(ana, "counts as quoted")
    assert "#2 Keeler · act under fire" in table.play(ana, offered(why, "act"))
    assert len(table.public()) == table.posts
    assert "ERROR" not in table.service.log
