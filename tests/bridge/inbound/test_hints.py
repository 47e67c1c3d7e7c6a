import threading

import pytest

from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.forums import Hint, Place
from forum_bridge.store import StoreUnavailable, places
from tests.bridge.board import Board


@pytest.mark.parametrize("failing", [False, True])
def test_no_delivery_is_accepted_before_its_hint_is_stored(tmp_path, monkeypatch, failing):
    board, add, calls, accepted = Board(database=str(tmp_path / "hints.db")), places.add_hints, [], []
    hints = Hints(board.deps)

    def sometimes_full(tx, changes):
        calls.append(len(changes))
        if failing and len(calls) % 3 == 0:
            raise StoreUnavailable("full")
        add(tx, changes)

    def deliver(client):
        for number in range(25):
            try:
                hints.store([Hint(Place("thread", "1"), f"{client}-{number}")])
            except StoreUnavailable:
                continue
            accepted.append(f"{client}-{number}")

    monkeypatch.setattr(places, "add_hints", sometimes_full)
    clients = [threading.Thread(target=deliver, args=(client,)) for client in range(8)]
    for client in clients:
        client.start()
    for client in clients:
        client.join()
    with board.store.read() as tx:
        stored = [change.post_id for change in places.pending_hints(tx, 1000)]
    assert set(accepted) <= set(stored)
    assert len(stored) == len(set(stored))
    assert (len(accepted) < 200) == failing
