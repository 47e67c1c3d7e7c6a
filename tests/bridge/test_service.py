"""The loops on their threads."""

import threading

import pytest

from forum_bridge.bridge import Service
from forum_bridge.store import StoreError
from tests.bridge.board import Board, tags


def test_a_hinted_post_is_answered_and_stopping_frees_the_database(tmp_path):
    board, answered = Board(database=str(tmp_path / "game.db")), threading.Event()
    service, send = Service(board.deps), board.forum.send
    board.forum.send = lambda *arguments: (send(*arguments), answered.set())[0]
    board.forum.on_change = lambda hint: service.hints.store([hint])
    service.start()
    try:
        with pytest.raises(StoreError, match="already serving"):
            Service(board.deps)
        board.new_thread(text=tags("start game Dust"))
        assert answered.wait(30) and service.healthy()
    finally:
        service.stop()
    assert not service.healthy() and len(board.wait().replies) == 1
    Service(board.deps).stop()
