"""A reply that waits for a moderator is sent once, and does not wait unseen."""

from dataclasses import replace

from forum_bridge.bridge.outbound import held
from tests.bridge.board import playing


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
