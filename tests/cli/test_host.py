"""`forum-bridge host` as its user runs it, in an empty folder."""

import logging
import re

import pytest
import requests
from click.testing import CliRunner

from forum_bridge.cli import main, webserver
from tests.live.process import FORKED, Process, environment, eventually
from tests.store.databases import restored

LINK = re.compile(r"http://\S+/play/\w{16}/\w{40}")


def mc_link(process):
    return eventually(lambda: LINK.search(process.log), "the MC's address", lambda: process.log)[0]


def opens(link):
    with requests.Session() as browser:
        browser.trust_env = False
        return browser.post(link, timeout=60).status_code == 200


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **settings: CliRunner(env=environment(**settings)).invoke(main, arguments)


def test_one_command_starts_a_game_and_later_resumes_it(tmp_path, run):
    with Process(tmp_path, "host", "Rust Valley", program=FORKED) as service:
        first = mc_link(service.start())
        assert opens(first)

        def beside(*arguments):
            with Process(tmp_path, "host", *arguments, program=FORKED, port=service.port) as second:
                assert second.launch().wait() == 0, second.log
            return LINK.search(second.log)[0]

        second_game, renewed = beside("Dust", "and", "Ash"), beside("rust valley", "--new-link")
        assert service.stop() == 0
        service.start()
        eventually(lambda: "Also served" in service.log, "it to resume")
        assert [opens(link) for link in (first, renewed, second_game)] == [False, True, True]
        assert LINK.findall(service.log) == [first]
        assert "Also served: Dust and Ash." in service.log
    assert (tmp_path / "forum-bridge.toml").stat().st_mode & 0o777 == 0o600
    assert run("backup", "copy.db").exit_code == run("doctor").exit_code == 0
    assert run("archive", renewed[:-40], "-o", "game.json").exit_code == 0
    assert (
        "holds games that are played with no forum" in run("serve", forum="mybb", url="127.0.0.1", api_key="k").output
    )


@pytest.mark.parametrize(
    ("arguments", "settings", "told"),
    [
        (["x" * 200], {}, "can't name a game"),
        ([" "], {}, "can't name a game"),
        (["Rust Vally", "--new-link"], {}, "has no game called Rust Vally"),
        (["Rust Valley"], {"forum": "mybb", "url": "127.0.0.1"}, "are for a forum at"),
    ],
)
def test_a_slip_is_named(run, arguments, settings, told):
    result = run("host", *arguments, **settings)
    assert (result.exit_code, told in result.output) == (1, True), result.output


def test_a_real_forums_database_is_refused(run, tmp_path):
    assert "holds a real forum's games" in run("host", "Rust Valley", database=restored("0003", tmp_path)).output


def test_waitress_logs_no_path(caplog):
    (logger := logging.getLogger("waitress")).addFilter(webserver._without_path)
    logger.error("Exception while serving /play/slug/key")
    logger.error("Client disconnected while serving /play/slug/key")
    assert caplog.messages == ["Exception while serving a request", "Client disconnected while serving a request"]
