"""One game's trouble stays in that game, and nothing waits unseen. Hangs are in tests/faults/test_hangs.py."""

import pytest

from forum_bridge.store import meta
from tests.bridge.board import STATS, Board, tags
from tests.bridge.xenforo import on_xenforo, pages_read, restart, run_for
from tests.forums.xenforo.standin import HTML

HOUR = 3600
ROLL = tags("roll 1d6")


@pytest.fixture
def board():
    board = Board(webhooks=False)
    with on_xenforo(board) as board.site:
        board.start()
        yield board


def unreadable(board):
    with board.store.read() as tx:
        return meta.get(tx, "unreadable") or ""


def test_a_long_thread_is_reread_in_small_steps_within_the_budget(board):
    dust = board.start("Dust Town", mc="cy", players=())
    posts = []
    for _ in range(2000):
        board.clock.now += 60
        posts.append(board.write("ana", "Story."))
    board.wait()
    board.forum.edit(*posts[3], ROLL)
    board.write("cy", tags("roll 2d6"), dust)
    board.site.requests.clear()
    board.clock.now += 60
    while not (rolls := board.heard().rolls):
        board.bridge.work()
    assert rolls == [2] and pages_read(board.site, board.thread) <= 8

    board.site.requests.clear()
    for minute in range(1, 11):
        rolls += run_for(board, 60, tick=20).rolls
        assert pages_read(board.site, board.thread) <= 60 * (minute + 1)
    assert rolls == [2, 1], "the sweep reaches the oldest post, and takes none for new"

    board.site.requests.clear()
    assert run_for(board, 600, tick=20).nothing
    assert pages_read(board.site, board.thread) <= 50


def test_a_sweep_finds_each_deleted_post_and_no_other(board):
    posts = []
    for _ in range(100):
        board.clock.now += 5
        posts.append(board.write("ana", ROLL))
    board.wait()
    for post in posts[::9]:
        board.forum.delete(*post)
    assert run_for(board, HOUR, tick=300).to("mc").count("A post by ana is gone") == len(posts[::9])


def test_a_lookup_that_keeps_failing_is_refused_and_holds_up_only_its_author(board):
    broken = board.new_thread("cy")
    board.site.before = lambda _, path, __: (500, {}, HTML) if path == f"/threads/{broken.id}/" else None
    board.post("cy", f"start game X {board.url(broken)}")
    assert board.post("ana", "roll 1d6", gap=1).rolls == [1]
    restart(board)
    assert board.post("ben", "roll 2d6", gap=1).rolls == [2]
    assert "keeps failing" in run_for(board, 90).to("cy")
    assert board.counts()["waiting"] == 0


@pytest.mark.parametrize("other_games", [False, True])
@pytest.mark.parametrize("status", [403, 500])
def test_a_reply_that_a_firewall_stops_is_parked_within_two_minutes(board, status, other_games):
    dust = board.start("Dust Town", mc="cy", players=())
    board.site.before = lambda _, __, fields: (status, {}, HTML) if "7d6" in fields.get("message", "") else None
    board.post("ana", "roll 7d6")
    board.post("ben", "roll 2d6", gap=1)
    told = public = ""
    for _ in range(11):
        if other_games:
            board.write("cy", ROLL, dust)
            board.bridge.intake.poller.next_poll = 0
        heard = run_for(board, 9, tick=1)
        told, public = told + heard.to("mc"), public + heard.at(board.thread)
    assert board.counts()["parked"] == 1 and told.count("could not be sent") == 1 and "2d6" in public


def test_a_message_that_a_firewall_stops_is_not_blamed_on_its_reader(board):
    board.site.before = lambda _, __, fields: (500, {}, HTML) if "tango" in fields.get("message", "") else None
    board.post("ana", "dance the tango")
    heard = run_for(board, 120)
    assert board.counts()["parked"] == 1 and "could not be sent" in heard.to("mc")
    assert "keeps failing a private message" in heard.public and "let me write" not in heard.public


@pytest.mark.parametrize("methods", [("POST",), ("GET", "POST")], ids=["writes", "everything"])
def test_an_outage_parks_nothing_and_blames_no_place(board, methods):
    dust = board.start("Dust Town", mc="cy", players=())
    board.write("ana", ROLL)
    board.write("cy", ROLL, dust)
    board.bridge.intake.poller.next_poll = 0
    while board.bridge.work():
        pass
    board.site.before = lambda method, *_: (403, {}, HTML) if method in methods else None
    run_for(board, 900)
    board.site.before = None
    heard = run_for(board, 600)
    assert heard.at(board.thread) and heard.at(dust) and "can't read" not in heard.to("mc")
    assert not any(board.counts().values()) and "thread" not in unreadable(board)


def test_a_sub_forum_that_is_gone_stops_nothing_else_and_is_caught_up_with():
    board = Board(webhooks=False, forums=("1", "2"))
    with on_xenforo(board) as site:
        board.start()
        site.hidden_forums.add("2")
        hidden = board.new_thread("cy", tags("start game Hidden"), forum_id="2")
        for _ in range(3):
            board.write("mc", "status", board.own("mc")[-1])
            board.write("ana", ROLL)
            heard = run_for(board, 120)
            assert "Keeler" in heard.to("mc") and heard.rolls == [1]
        assert "sub-forum 2" in unreadable(board)
        restart(board)
        site.hidden_forums.clear()
        run_for(board, 70)
        assert board.game(hidden) and "sub-forum" not in unreadable(board)


@pytest.mark.parametrize("answer", [(500, {}, HTML), (503, {"Retry-After": "10"}, HTML)], ids=["500", "503"])
def test_a_thread_that_stays_unreadable_is_reported_once_and_holds_no_other_game(board, answer):
    dust = board.start("Dust Town", mc="cy", players=())
    board.site.before = lambda _, path, __: answer if path == f"/threads/{board.thread.id}/posts" else None
    board.post("ana", "roll 1d6")
    board.write("cy", tags("roll 2d6"), dust)
    assert board.wait(10).rolls + board.wait(10).rolls == [2]
    told = run_for(board, 300).to("mc")
    restart(board)
    told += run_for(board, 600).to("mc")
    assert told.count(f"can't read thread {board.thread.id}") == 1 and f"thread {board.thread.id}" in unreadable(board)
    assert "Keeler" in board.pm("mc", "status").to("mc")
    board.site.before = None
    assert run_for(board, 70).rolls == [1] and "thread" not in unreadable(board)


def test_a_game_waits_for_its_own_place_only_so_long(board):
    own = board.own("mc")[-1]
    board.site.before = lambda _, path, __: (500, {}, HTML) if path == f"/conversations/{own.id}/messages" else None
    board.write("mc", "set start harm 4", own)
    assert board.post("cy", f"join as Marie: {STATS}").nothing
    assert "Marie" in run_for(board, 25).public


def test_six_huge_cyrillic_posts_do_not_stop_their_thread(board):
    """JSON spends six bytes on each letter, and XenForo sends each post as HTML too."""
    plain = board.site._post
    board.site._post = lambda place, post: plain(place, post) | {"message_parsed": post.text}
    for _ in range(6):
        board.write("ana", "ж" * 490_000)
    board.write("ben", ROLL)
    assert run_for(board, 70).rolls == [1]
