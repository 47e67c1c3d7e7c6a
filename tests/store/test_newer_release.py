"""A game that a newer release has written to waits for that release, and takes no other game with it."""

import pytest
from sqlalchemy import update

from forum_bridge.bridge import Bridge
from forum_bridge.store import archives, schema
from tests.bridge.board import Board, playing, tags


def restart_with(board, kind):
    """Give the first game's first event this kind, and forget what was in memory."""
    events = schema.events
    with board.store.write() as tx:
        tx.execute(update(events).where(events.c.game_id == 1, events.c.seq == 1).values(kind=kind))
    board.bridge = Bridge(board.deps)


@pytest.mark.parametrize("posts", [2, 60], ids=["few", "crowded"])
def test_its_posts_wait_and_run_after_the_upgrade(posts, caplog):
    board = playing()
    other = board.start("Dust")
    restart_with(board, "Blessed")
    for _ in range(posts):
        board.clock.now += 61
        board.write("ana", tags("mark xp"))
    assert not board.wait().replies
    assert "Keeler's barter" in board.post("ana", "mark barter", place=other).public
    (logged,) = [record.message for record in caplog.records if record.levelname == "ERROR"]
    assert "thread=1 waits" in logged and "Blessed. It is from a newer release" in logged
    assert (board.counts()["waiting"], board.counts()["set_aside"]) == (posts, 0)

    restart_with(board, "AccountNamed")
    assert len(board.wait().replies) == posts
    assert board.game().sheets["Keeler"].counters == {"xp": posts}


def test_a_conversation_does_not_wait_with_the_thread_of_the_same_number():
    board = Board()
    place, _ = board.open("cy", "help")
    board.start()
    board.start("Dust", mc="cy", players=())
    restart_with(board, "Blessed")
    assert board.post("ana", "mark xp").nothing
    heard = board.say("cy", "npc Rolfball: 2-harm", place)
    assert place.id == board.thread.id and "New NPC: Rolfball" in heard.to("cy")


def test_locking_its_thread_is_refused_with_the_cause():
    board = playing()
    restart_with(board, "Blessed")
    with board.store.write() as tx:
        job = archives.add(tx, archives.Job(board.thread.id, 1, "asked"))
    board.wait()
    with board.store.read() as tx:
        job = archives.get(tx, job)
    assert job.stage == "refused" and "newer release" in job.warning


def one_of_each():
    """Ana plays in both games, and only Dust can be read."""
    board = playing()
    dust = board.start("Dust")
    restart_with(board, "Blessed")
    return board, dust


@pytest.mark.parametrize(
    ("command", "refused"),
    [("add mc ana", False), ("start game New {new}", False), ("add thread {old}", True), ("remove thread {old}", True)],
)
def test_no_command_makes_another_games_thread_wait_with_it(command, refused):
    board, dust = one_of_each()
    command = command.format(new=board.url(board.new_thread()), old=board.url(board.thread))
    heard = board.post("mc", command, place=dust)
    assert heard.replies and heard.refused == refused
    assert "Keeler's barter" in board.post("ana", "mark barter", place=dust).public


@pytest.mark.parametrize("text", ["mark barter", "in Rust Valley: mark barter", "in Rust Valey: mark barter"])
def test_a_message_that_may_be_for_it_is_refused_and_not_given_to_another_game(text):
    board, dust = one_of_each()
    place, heard = board.open("ana", text)
    assert heard.refused and not heard.public and "in Dust" not in heard.to("ana")
    assert "Keeler's barter" in board.say("ana", "in Dust: mark barter", place).at(dust)


def test_a_message_from_someone_who_is_in_no_other_game_waits_for_it():
    board = playing()
    restart_with(board, "Blessed")
    assert board.open("ana", "mark barter")[1].nothing
    restart_with(board, "AccountNamed")
    assert "Keeler's barter" in board.wait().public
