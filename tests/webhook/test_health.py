"""/healthz, /metrics and the time of the last webhook, with a clock that the test turns."""

import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families

from forum_bridge.bridge import Service, faults
from forum_bridge.bridge import service as loops
from forum_bridge.forums import KeyRefused, TryLater, WrongSecret
from forum_bridge.store import StoreUnavailable, meta, outbox
from forum_bridge.store.lease import Lease
from tests.bridge.board import Board, playing, tags
from tests.bridge.xenforo import on_xenforo
from tests.live.process import eventually
from webhook import create_app

BEARER = {"Authorization": "Bearer token"}


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr(loops, "IDLE_SECONDS", 0.01)
    monkeypatch.setattr(faults, "retry_delay", lambda *_, **__: 0.01)
    board = playing(database=str(tmp_path / "live.db"))
    board.service = Service(board.deps, timer=board.clock)
    board.client = create_app(board.service, "secret", "token").test_client()
    yield board
    board.service.stop()


def becomes(board, status):
    eventually(lambda: board.client.get("/healthz").status_code == status, f"status {status}")


def down():
    raise StoreUnavailable("gone")


def readings(board):
    families = text_string_to_metric_families(board.client.get("/metrics", headers=BEARER).text)
    return {
        " ".join([s.name.removeprefix("forum_bridge_"), *s.labels.values()]): s.value
        for f in families
        for s in f.samples
    }


def test_a_long_step_is_stuck_only_while_it_makes_no_progress(board):
    service, go, paused = board.service, threading.Semaphore(0), threading.Semaphore(0)

    def long_archive():
        service.bridge.archive_jobs.step = lambda: False
        with on_xenforo(elsewhere := Board()):
            for _ in range(2):
                elsewhere.bridge.deps.forum.thread(elsewhere.new_thread().id)
                paused.release()
                go.acquire()

    service.bridge.archive_jobs.step = long_archive
    service.start()
    assert paused.acquire(timeout=30)
    board.clock.now += loops.STUCK_SECONDS
    eventually(lambda: service.ages() == {"referee": 0, "sender": 0, "archivist": 600}, "the other loops")
    assert (board.client.get("/healthz").status_code, board.client.get("/healthz").json) == (503, {"status": "failing"})
    go.release()
    assert paused.acquire(timeout=30) and service.healthy()
    go.release()


@pytest.mark.parametrize("leading", [True, False])
def test_a_database_that_keeps_failing_is_unhealthy_even_for_a_standby(board, monkeypatch, caplog, leading):
    monkeypatch.setattr(Lease, "take", lambda self: leading)
    board.service.start()
    board.clock.now += loops.STUCK_SECONDS
    becomes(board, 200)
    with monkeypatch.context() as patch:
        patch.setattr(board.store, "read", down)
        eventually(lambda: "The referee will try again" in caplog.text, "a failure")
        assert board.service.healthy()
        board.clock.now += loops.FAILING_SECONDS
        assert not board.service.healthy()
        assert readings(board)["leading"] == leading and "inbox_depth waiting" not in readings(board)
    becomes(board, 200)


@pytest.mark.parametrize(("call", "drop"), [("changes", False), ("send", False), ("send", True)])
def test_a_refused_key_is_unhealthy_until_nothing_is_refused(board, call, drop):
    board.watched.fail(call, KeyRefused("no"))
    board.write("ana", tags("status"))
    board.service.start()
    becomes(board, 503)
    assert readings(board)["key_refused"] == 1
    if drop:
        with board.store.write() as tx:
            assert outbox.drop(tx, outbox.listed(tx, outbox.UNSENT)[0])
    else:
        board.clock.now += 1
    becomes(board, 200)


@pytest.mark.parametrize("given", ["", "token", "Basic token", "Bearer", "Bearer toke", "Bearer tokens", "Bearer é"])
def test_metrics_are_off_without_a_token_and_refuse_a_wrong_one(board, given):
    assert create_app(board.service, "secret").test_client().get("/metrics", headers=BEARER).status_code == 404
    assert board.client.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_metrics_follow_a_post_and_name_no_game(board):
    board.write("ana", tags("status"))
    bridge = board.service.bridge
    eventually(lambda: bridge.work() and bridge.referee.handled, "the post")
    assert (readings(board)["posts_handled_total"], readings(board)["outbox_depth queued"]) == (1, 1)
    eventually(lambda: bridge.send() and bridge.sender.sent, "the reply")
    assert (readings(board)["replies_sent_total"], readings(board)["outbox_depth queued"]) == (1, 0)
    assert "Rust" not in board.client.get("/metrics", headers=BEARER).text


def test_deliveries_are_counted_and_the_last_good_one_is_noted_once_a_minute(board):
    def deliver(after):
        board.clock.now += after
        board.client.post("/webhook")
        with board.store.read() as tx:
            return meta.get(tx, "last webhook")

    board.forum.hints = lambda *_: []
    board.watched.fail("hints", WrongSecret())
    start = int(board.clock.now)
    assert [deliver(after) for after in (0, 0, 59, 1)] == [None, str(start), str(start), str(start + 60)]
    assert [readings(board)[f"deliveries_total {result}"] for result in ("accepted", "wrong_secret")] == [3, 1]


def test_a_place_that_stays_unreadable_shows_but_is_no_reason_to_restart(board):
    def shown():
        board.clock.now += 30
        answer = board.client.get("/healthz")
        return answer.status_code, answer.json["status"], readings(board)["unreadable_places"]

    def broken(place, since):
        if place == board.thread:
            raise TryLater("the forum answered 500")
        return read(place, since)

    read, board.forum.read = board.forum.read, broken
    board.write("ana", tags("status"))
    board.service.start()
    eventually(lambda: shown() == (200, "degraded", 1), "the report")
    board.forum.read = read
    eventually(lambda: shown() == (200, "ok", 0), "its end")
