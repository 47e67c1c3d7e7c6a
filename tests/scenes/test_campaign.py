"""Two sessions of play, as they stand on the table page, in the archive and after a restart."""

import pytest
from bs4 import BeautifulSoup

from forum_bridge.bridge import Service, archive_now
from forum_bridge.scenes import script
from forum_bridge.store import log
from tests.table import FIXTURES, Seats
from webhook import create_app

STEPS = script.load(FIXTURES / "scenes" / "lock-nine.toml").steps


@pytest.fixture(scope="module")
def played():
    """The seats, and what was said at each step. Every step starts from the database, as after a restart."""
    seats, said = Seats(fresh=True), []
    for step in STEPS:
        seats.table.bridge.referee.cache.heads.clear()
        said.append(seats.step(step))
    return seats, said


def test_nothing_is_refused_and_a_snapshot_loses_nothing(played):
    seats, said = played
    assert [each.played.step for each in said if each.refused] == []
    with seats.table.bridge.deps.store.read() as tx:
        assert log.load(tx, 1).game == log.load(tx, 1, from_snapshot=False).game == seats.game
    assert seats.game.sheets["Tally"].improvements == ("+1 cool",)


def test_the_page_has_the_sheets_and_no_note(played):
    seats, _ = played
    page = create_app(Service(seats.table.bridge.deps)).test_client().get(f"/table/{seats.game.page}")
    text = " ".join(BeautifulSoup(page.text, "lxml").text.split())
    assert all(words in text for words in ("session 2", "pipe bombs", "+1 cool", "barter 3", "tired eyes"))
    assert "marsh fever" not in text


def test_the_archive_tells_the_story_and_prompts_nobody(played):
    table = played[0].table
    game = archive_now.snapshot(table.forum, table.bridge.deps.store, table.stage.thread.id, "move").game
    text = "\n".join(outcome.text for outcome in game.outcomes)
    assert [session.number for session in game.sessions] == [1, 2]
    told = ("is there a way under the chain?", "suck it up", "rolls over", "The weir fails", "Tally improves")
    assert all(words in text for words in told)
    assert not any(words in text for words in ("marsh fever", "1 of 4", "or example", "[move]"))
