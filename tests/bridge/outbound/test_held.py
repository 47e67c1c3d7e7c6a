"""A reply that waits for a moderator is sent once, and does not wait unseen."""

from dataclasses import replace

import pytest

from forum_bridge.bridge.outbound import held
from tests.bridge.board import Board, playing
from tests.bridge.xenforo import on_xenforo, run_for


def hold_replies(board, holding):
    send = type(board.forum).send
    board.forum.send = lambda place, text: replace(
        send(board.forum, place, text), held=holding and place.kind == "thread"
    )


def held_threads(board):
    with board.deps.store.read() as tx:
        return held.threads(tx)


def test_the_mc_is_told_once_until_a_reply_shows_again(caplog):
    board = playing()
    hold_replies(board, True)
    assert "waits for a moderator" in board.post("ana", "roll 1d6").to("mc")
    assert not board.post("ana", "roll 1d6").to("mc")
    assert caplog.text.count("held for a moderator's approval") == 2
    assert held_threads(board) == [board.thread.id] and not any(board.counts().values())

    hold_replies(board, False)
    assert not board.post("ana", "roll 1d6").to("mc") and held_threads(board) == []
    hold_replies(board, True)
    assert "waits for a moderator" in board.post("ana", "roll 1d6").to("mc")


@pytest.mark.parametrize("read_first", [False, True], ids=["by the sender", "by a read of the thread"])
def test_the_mc_is_told_of_one_that_is_found_after_a_timeout(read_first):
    board = Board()
    with on_xenforo(board) as site:
        board.start()
        site.holds_replies, faults = True, [(504, {}, "")]
        site.after = lambda method, *_: faults.pop() if method == "POST" and faults else None
        board.forum.on_change = None
        board.post("ana", "roll 1d6")
        if read_first:
            board.write("ben", "Story.")
        told = board.wait().to("mc") + run_for(board, 30).to("mc")
    assert told.count("waits for a moderator") == 1 and held_threads(board) == [board.thread.id]
