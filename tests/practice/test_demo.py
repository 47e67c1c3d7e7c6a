"""`forum-bridge demo` as a process."""

import signal
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from forum_bridge.cli.commands import demo as demo_command
from tests.live.process import FORKED, Process
from tests.practice.demo_process import running_demo


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as response:
        return response.read().decode()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP], ids=lambda stop: stop.name)
def test_it_starts_with_nothing_and_leaves_nothing(tmp_path, stop):
    # Under nohup a hang-up is ignored, and the demo would inherit that.
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    with running_demo(tmp_path) as demo:
        signal.signal(signal.SIGHUP, inherited)
        assert demo.url.startswith("http://127.0.0.1:")
        assert "The last peaches in the world" in fetch(demo.url)
        assert list(demo.temporary.glob("*/practice.db"))
        demo.process.send_signal(stop)
        assert (demo.process.wait(30), demo.process.stderr.read()) == (0, "")
    assert [*demo.home.iterdir(), *demo.temporary.iterdir()] == []


def test_it_needs_no_browser(tmp_path):
    with running_demo(tmp_path, ("--port", "0"), BROWSER=str(tmp_path / "absent"), PATH="") as demo:
        assert "Keeler" in fetch(demo.url)


def test_with_the_usual_port_taken_it_finds_another(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(demo_command, "USUAL_PORT", usual := taken.getsockname()[1])
        with demo_command._listen(None) as listener:
            assert listener.getsockname()[1] != usual
    with demo_command._listen(None) as listener:
        assert listener.getsockname() == ("127.0.0.1", usual)


def test_a_port_that_was_asked_for_and_is_taken_is_named(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        Process(tmp_path, "demo", "--no-browser", program=FORKED, port=taken.getsockname()[1]) as demo,
    ):
        assert demo.launch().wait() == 1
    assert demo.log.startswith(f"Error: Can't listen on 127.0.0.1:{demo.port}")
