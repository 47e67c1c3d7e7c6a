"""Polling finds a game's posts in any sub-forum, though XenForo's list for the whole board may leave some out."""

import json
from dataclasses import replace

import pytest

from tests.bridge.board import Board, tags
from tests.bridge.xenforo import on_xenforo, restart, run_for
from tests.forums.xenforo.standin import DAY, HTML


def dormant_game(**config):
    """In sub-forum 1, and too old to be reread."""
    board = Board(webhooks=False, **config)
    board.clock.now = int(board.clock.now)
    board.start()
    board.wait(3 * DAY)
    return board


def move_to(board, forum_id):
    board.forum._threads[board.thread.id] = replace(board.forum.thread(board.thread.id), forum_id=forum_id)


def a_roll_is_answered(board):
    board.write("ana", tags(f"roll 1d6 # at {board.clock.now:.0f}"))
    return run_for(board, 65).rolls == [1]


def test_a_game_goes_on_in_a_sub_forum_that_is_hidden_from_new_posts():
    board = dormant_game()
    with on_xenforo(board) as site:
        site.unlisted_forums = {"1"}
        run_for(board, 120)
        assert a_roll_is_answered(board)
        board.clock.now += 3 * DAY
        restart(board)
        other = board.new_thread("cy", tags("start game Dust Town"))
        run_for(board, 65)
        assert board.game(other)


@pytest.mark.parametrize("forums", [(), ("1",)])
def test_a_game_goes_on_when_its_thread_is_moved_out_of_every_polled_list(forums):
    board = dormant_game(forums=forums)
    with on_xenforo(board) as site:
        site.unlisted_forums = {"2"}
        run_for(board, 120)
        move_to(board, "2")
        assert a_roll_is_answered(board)
        run_for(board, 120)
        assert any(path == "/forums/2/threads" for _, path, _ in site.requests)


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/forums/1/threads", (403, {}, json.dumps({"errors": [{"code": "api_scope_missing"}]}))),
        ("/threads/1/", (500, {}, HTML)),
    ],
    ids=["no node:read", "the thread can't be looked up"],
)
def test_the_boards_list_still_serves_when_the_further_requests_fail(path, answer):
    board = dormant_game()
    with on_xenforo(board) as site:
        site.before = lambda _, asked, __: answer if asked == path else None
        run_for(board, 300)
        assert a_roll_is_answered(board)


def test_a_cursor_that_8fc6854_stored_is_kept_to():
    board = dormant_game()
    with on_xenforo(board):
        mark = [board.clock.now, 0, []]
        assert board.bridge.deps.forum.changes(json.dumps([mark, mark]), since=0).places == ()
        behind = json.dumps([mark, mark, {"": [0, 0, []]}])
        assert board.bridge.deps.forum.changes(behind, since=0).places == (board.thread,)
