"""Games that have been archived, or have lost their last thread."""

import pytest

from forum_bridge.bridge import archive_now
from tests.bridge.board import Board


@pytest.fixture
def board():
    board = Board(moderators=("mod",))
    board.forum.register("mod")
    board.start()
    board.post("mc", "harm Keeler 2 ap")
    return board


def page(board):
    return board.bridge.referee.cache.heads[1].game.page


def test_the_mc_is_told_whoever_archives_or_reopens_the_game(board):
    url = board.url(board.thread)
    assert "mod has archived a thread of Rust Valley" in board.pm("mod", f"archive {url}").to("mc")
    assert "mod has reopened" in board.pm("mod", f"unarchive {url}").to("mc")
    archive_now.close_now(board.deps, board.thread.id)
    assert "The admin has archived" in board.wait().to("mc")


@pytest.mark.parametrize("where", ["the game's conversation", "a new one", "beside a live game"])
def test_the_page_of_an_archived_game_can_be_turned_off(board, where):
    board.pm("mc", f"archive {board.url(board.thread)}")
    if where == "beside a live game":
        dust = board.start("Dust")
        assert not board.open("mc", "in Rust Valley: set page off")[1].refused and board.game(dust).page
    else:
        heard = board.open("mc", "set page off")[1] if where == "a new one" else board.pm("mc", "set page off")
        assert not heard.refused
    assert page(board) is None


def test_an_archived_games_people_are_told_so_and_nothing_runs_in_their_other_game(board):
    board.pm("mc", f"archive {board.url(board.thread)}")
    status = board.pm("ana", "status").to("ana")
    assert "Rust Valley is archived" in status and "Keeler" in status
    assert "Rust Valley is archived" in board.pm("ana", "mark xp").to("ana")
    dust = board.start("Dust")
    assert "Rust Valley is archived" in board.pm("mc", "harm Keeler 1 ap").to("mc")
    assert board.game(dust).sheets["Keeler"].harm_left == 6


@pytest.mark.parametrize("how", ["post", "message", "unarchive", "another thread"])
def test_a_game_that_lost_its_last_thread_comes_back_with_its_characters(board, how):
    board.pm("mc", "add mc cy")
    board.post("mc", "remove thread")
    assert "add thread" in board.post("ana", "roll 2d6").to("ana")
    assert board.post("ana", "add thread").refused and board.game() is None
    if how == "another thread":
        board.thread = board.new_thread("cy")
    if how in ("post", "another thread"):
        board.post("cy", "add thread")
    else:
        board.open("cy", f"{'add thread' if how == 'message' else how} {board.url(board.thread)}")
    assert board.game().sheets["Keeler"].harm_left == 4
    assert "#2 Keeler" in board.post("ana", "roll 2d6").public


def test_an_mc_with_another_game_is_asked_which_gets_the_thread(board):
    board.post("mc", "remove thread")
    board.start("Dust")
    assert "Which game" in board.post("mc", "add thread").to("mc")
    board.post("mc", "in Rust Valley: add thread")
    assert board.game().name == "Rust Valley"


def test_a_game_that_lost_its_last_thread_can_still_be_archived(board):
    board.post("mc", "remove thread")
    heard = board.pm("mc", f"archive {board.url(board.thread)}")
    assert "now retired" in heard.public and "Keeler" in heard.public
    assert "unarchive" in board.pm("mc", f"add thread {board.url(board.thread)}").to("mc")
