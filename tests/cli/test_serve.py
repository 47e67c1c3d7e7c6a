"""`forum-bridge serve` as a process: starting, refusing to start, and stopping."""

import os
import signal
import socket

import pytest

from tests.live.postgres import free_port
from tests.live.process import FORKED, PATIENCE, PROGRAM, Process

KEY = "a-key-to-keep-quiet"
STOPS = [signal.SIGTERM, signal.SIGINT]
needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows can't send these signals to one process")


def serve(folder, *arguments, program=FORKED, **settings):
    """By default its forum is down."""
    defaults = {"forum": "xenforo", "url": f"http://127.0.0.1:{free_port()}", "api_key": KEY}
    return Process(folder, "serve", *arguments, program=program, **(defaults | settings))


def refusal(service):
    with service:
        assert service.launch().wait() == 1
    assert "Traceback" not in service.log
    assert KEY not in service.log
    return service.log


@needs_signals
@pytest.mark.parametrize("stop", STOPS)
def test_a_signal_stops_it_cleanly(tmp_path, stop):
    with serve(tmp_path) as service:  # the next test covers Python's own exit
        assert service.start().stop(stop) == 0
    assert service.log.rstrip().endswith("Stopped.")
    assert "Traceback" not in service.log
    assert KEY not in service.log


@needs_signals
@pytest.mark.parametrize("stop", STOPS)
def test_it_stops_without_waiting_for_a_forum_that_hangs(tmp_path, stop):
    with (
        socket.create_server(("127.0.0.1", 0)) as forum,
        serve(tmp_path, program=PROGRAM, url=f"http://127.0.0.1:{forum.getsockname()[1]}") as service,
    ):
        forum.settimeout(PATIENCE)
        service.start()
        with forum.accept()[0]:
            assert service.request("GET", "/healthz")[0] == 200
            service.send(stop)
            assert service.stop(stop) == 0  # people press Ctrl-C twice
    assert "polling failed" not in service.log  # as it would have, had it waited for the call to time out
    assert "Traceback" not in service.log


def test_one_sqlite_file_has_one_service_until_that_one_dies(tmp_path):
    with serve(tmp_path) as first:
        first.start()
        assert "already serving" in refusal(serve(tmp_path))
        assert first.request("GET", "/healthz")[0] == 200
    with serve(tmp_path) as next_one:
        assert next_one.start().request("GET", "/healthz")[0] == 200


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = refusal(serve(tmp_path, port=port))
    assert f"127.0.0.1:{port}" in said
    assert "--port" in said


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"url": ""}, "URL is missing"),
        ({"api_key": ""}, "API_KEY"),
        ({"webook_secret": KEY}, "Did you mean WEBHOOK_SECRET?"),
        ({"tag": "a b"}, "TAG"),
        ({"database": f"mysql://ana:{KEY}@127.0.0.1/games"}, "DATABASE"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, settings, named):
    assert named in refusal(serve(tmp_path, **settings))


def test_the_file_in_its_folder_turns_the_webhook_on_with_its_limit(tmp_path):
    (tmp_path / "forum-bridge.toml").write_text('webhook_secret = "hush"')
    body, right = b'{"content_type": "user"}', {"XF-Webhook-Secret": "hush"}
    with serve(tmp_path) as service:
        service.start()
        assert service.request("POST", "/webhook", body)[0] == 401
        assert service.request("POST", "/webhook", body.ljust(2_000_000), right)[0] == 200
        # No body follows, so the answer shows that none was waited for.
        assert service.request("POST", "/webhook", None, right | {"Content-Length": "2000001"})[0] == 413


def test_a_rulebooks_warning_is_logged(tmp_path):
    (tmp_path / "house.toml").write_text('moves.duck = { stat = "cool", miss.suffer = 1 }')
    (tmp_path / "forum-bridge.toml").write_text('moves = ["house.toml"]')
    with serve(tmp_path) as service:
        service.start()
    assert "move “duck”, key `miss.suffer`: does nothing" in service.log


def test_with_no_secret_it_says_that_webhooks_are_off(tmp_path):
    with serve(tmp_path) as service:
        assert service.start().request("POST", "/webhook", b"{}")[0] == 404
    assert "webhooks off" in service.log
