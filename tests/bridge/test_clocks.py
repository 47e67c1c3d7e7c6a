"""The forum's clock is not the machine's, and may be changed while a game goes on."""

from dataclasses import replace

import pytest

from forum_bridge.forums import TryLater
from forum_bridge.store import Store, meta
from tests.bridge.board import STATS, Board, tags
from tests.bridge.inbound.test_restore import back_up
from tests.bridge.xenforo import on_xenforo, restart, run_for

HOUR = 3600
BOTH_WAYS = pytest.mark.parametrize("webhooks", [True, False], ids=["webhooks", "polling"])


@BOTH_WAYS
@pytest.mark.parametrize("skew", [-120, -900, -9 * HOUR, 180, 9 * HOUR])
def test_the_first_post_after_the_first_start_runs_and_the_last_before_it_does_not(webhooks, skew):
    board = Board(webhooks=webhooks, skew=skew)
    old = board.new_thread(text=tags("start game Old"))
    board.clock.now += 10
    board.store = Store(":memory:")
    board.deps = replace(board.deps, store=board.store)
    with on_xenforo(board):
        run_for(board, 5)
        board.write("ana", "Talk.", old)
        board.new_thread(text=tags("start game Test", "roll 2d6"))
        assert run_for(board, 70).rolls == [2] and board.game(old) is None


@pytest.mark.parametrize("proxy", [False, True], ids=["it tells its time", "a proxy tells the right time"])
def test_start_game_is_seen_on_a_forum_that_is_fifteen_minutes_slow(proxy):
    board = Board(webhooks=False, skew=-900)
    board.new_thread(text="An old thread.")
    board.clock.now += 10
    board.store = Store(":memory:")
    board.deps = replace(board.deps, store=board.store)
    with on_xenforo(board) as site:
        site.clock = board.clock if proxy else site.clock
        for pause in (5, HOUR):
            run_for(board, pause, tick=min(pause, 60))
            thread = board.new_thread(text=tags(f"start game After {pause}"))
            run_for(board, 70)
            assert board.game(thread)


@BOTH_WAYS
@pytest.mark.parametrize(("back", "down"), [(20, False), (20, True), (600, False), (HOUR, True)])
def test_sealed_picks_are_not_lost_when_the_clock_is_put_back(webhooks, back, down):
    board = Board(webhooks=webhooks)
    with on_xenforo(board):
        board.start()
        board.post("ana", "seize by force vs Bish")
        board.wait(1)
        board.skew -= back
        if down:
            restart(board)
        for name in ("ana", "ben"):
            board.write(name, "pick 1, 2, 3", board.own(name)[-1])
        board.write("ben", tags("roll 3d6"))
        heard = run_for(board, 70)
        assert "approve" in heard.to("mc") and heard.rolls[-1:] == [3]
        assert run_for(board, 2 * HOUR, tick=600).nothing


def test_a_post_dated_before_its_game_by_a_clock_put_back_runs_after_it():
    board = Board()
    board.wait(HOUR)
    board.thread = board.new_thread(text=tags("start game Dust"))
    board.skew -= 20
    board.write("ana", tags(f"join as Keeler: {STATS}"))
    assert not board.wait().refused and list(board.game().sheets) == ["Keeler"]


@pytest.mark.parametrize(("skew", "later"), [(180, 180), (-180, -180), (180, 0)], ids=["fast", "slow", "put right"])
def test_after_a_restore_no_post_is_rolled_twice(tmp_path, skew, later):
    board = Board(database=str(tmp_path / "live.db"), skew=skew)
    with on_xenforo(board):
        board.start()
        back_up(board, tmp_path / "old.db")
        assert board.post("ana", "roll 2d6").rolls == [2]
        board.clock.now += 30
        board.skew, board.store = later, Store(str(tmp_path / "old.db"))
        board.deps, board._logged = replace(board.deps, store=board.store), {}
        board._rolls()
        restart(board)
        heard = run_for(board, 300)
        assert heard.rolls == [] and "roll 2d6" in heard.to("mc")


@pytest.mark.parametrize("skew", [-9 * HOUR, 9 * HOUR])
def test_a_reminder_comes_after_48_hours_by_either_clock(skew):
    board = Board(skew=skew)
    board.wait()
    board.start()
    board.post("ana", "seize by force vs Dremmer")
    assert board.wait(47 * HOUR).nothing
    assert board.wait(2 * HOUR).to("ana")


def test_a_reply_in_doubt_is_found_on_a_forum_that_is_hours_slow():
    board = Board(skew=-9 * HOUR)
    with on_xenforo(board) as site:
        board.wait()
        board.start()
        site.holds_replies, faults = True, [(504, {}, "")]  # a held reply is in no list, so only a look finds it
        site.after = lambda method, *_: faults.pop() if method == "POST" and faults else None
        board.forum.on_change = None
        replies = board.post("ana", "roll 1d6").replies + run_for(board, 120).replies
        assert [place for place, _, _ in replies].count(board.thread) == 1


@pytest.mark.parametrize("skew", [-900, 0, 900])
def test_the_times_that_an_older_release_stored_keep_their_meaning(skew):
    """It kept its first start and its last poll by the machine's clock, and nothing of the forum's."""
    board = Board(webhooks=False, skew=skew)
    with on_xenforo(board):
        board.wait()
        board.start()
        board.wait(HOUR)
        with board.store.write() as tx:
            tx.exec_driver_sql("DELETE FROM meta WHERE key NOT IN ('first start', 'cursor', 'polled')")
            assert meta.get(tx, "cursor")
        board.write("ana", tags("roll 1d6"))
        new = board.new_thread(text=tags("start game Dust"))
        board.clock.now += HOUR
        restart(board)
        assert run_for(board, 70).rolls == [1] and board.game(new)


def test_polling_goes_on_when_the_machines_own_clock_is_put_right():
    board = Board(webhooks=False, skew=-9 * HOUR)
    with on_xenforo(board):
        board.wait()
        board.start()
        board.clock.now, board.skew = board.forum_clock(), 0
        for _ in range(2):
            board.write("ana", tags("roll 1d6"))
            heard = run_for(board, 70)
            assert heard.rolls == [1] and "1d6" in heard.public


@BOTH_WAYS
@pytest.mark.parametrize("fast", [HOUR, 24 * HOUR])
def test_a_game_that_began_while_the_forums_clock_was_fast_goes_on_when_it_is_put_right(webhooks, fast):
    board = Board(webhooks=webhooks, skew=fast)
    board.wait()
    board.start()
    board.skew = 0
    board.wait(60)
    for _ in range(4):
        assert board.post("ana", *["roll 1d6"] * 20, gap=120).rolls == [1] * 20


def test_a_retry_that_was_set_by_a_fast_clock_does_not_wait_for_that_time():
    board = Board()
    board.start()
    board.clock.now, board.skew = board.clock.now + 24 * HOUR, -24 * HOUR
    board.watched.fail("send", TryLater("flood control", wait=30))
    assert not board.post("ana", "roll 1d6").public
    board.clock.now, board.skew = board.forum_clock(), 0
    assert "1d6" in board.wait(1).public + board.wait(61).public


def test_a_question_asked_by_a_fast_clock_has_its_reminder_on_time():
    board = Board()
    board.start()
    board.skew = 24 * HOUR
    board.post("ana", "seize by force vs Dremmer")
    board.skew = 0
    assert board.wait(60).nothing and board.wait(47 * HOUR).nothing
    assert "A reminder" in board.wait(2 * HOUR).to("ana")
