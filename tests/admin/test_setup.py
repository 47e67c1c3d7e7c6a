"""`forum-bridge init` and the file that it writes."""

from pathlib import Path

import pytest
import responses
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from forum_bridge.admin.setup import render
from forum_bridge.cli import main
from forum_bridge.cli.commands import init
from forum_bridge.cli.wiring import read_settings
from forum_bridge.settings import FILE, load, reveal

HOME, KEY = "https://forum.example", "hunter2"
FLAGS = ("--url", "forum.example/threads/a.1/", "--api-key", KEY)
file = Path(FILE)


@pytest.fixture
def web(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        mock.get(f"{HOME}/api/index/", json={"errors": [{"code": "no_api_key_in_request"}]}, status=400)
        mock.get(f"{HOME}/api/me/", json={"me": {"user_id": 7, "username": "Referee"}})
        yield mock


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(init, "at_terminal", lambda: True)


def run(*flags, status=0, **options):
    result = CliRunner().invoke(main, ["init", *flags], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    assert KEY not in result.output
    return result.output


def test_flags_are_enough_and_the_file_is_private(web, terminal):
    output = run(*FLAGS)
    found = read_settings(None)
    assert (found.forum, found.url, reveal(found.api_key)) == ("xenforo", HOME, KEY)
    assert "Logged in as Referee." in output
    assert reveal(found.webhook_secret) not in output
    assert (file.stat().st_mode & 0o777, list(Path().iterdir())) == (0o600, [file])
    assert [call.request.headers.get("XF-Api-Key") for call in web.calls][:2] == [None, KEY]


def test_what_is_missing_is_asked_for_until_it_is_usable(web, terminal):
    assert "must be a web address" in run(input=f"no such\n{HOME}/api\n{KEY}\nreferee.example\n3 14\nZoë Day, 12\n")
    found = read_settings(None)
    assert (found.public_url, found.moderators) == ("https://referee.example", ("Zoë Day", "12"))
    assert found.forums == ("3", "14")


def test_moderators_can_be_skipped_or_given_as_a_flag_and_are_then_kept(web, terminal):
    assert "Who may archive" in run(input=f"{HOME}\n{KEY}\n\n\n\n")
    assert read_settings(None).moderators == ()
    run(*FLAGS, "--moderators", "mod", "--force")
    assert "Who may archive" not in run("--force", input="\n\n\n\n")
    assert read_settings(None).moderators == ("mod",)


def test_it_says_whom_the_referee_will_trust(web):
    assert "not set, so only an administrator" in run(*FLAGS)
    web.get(f"{HOME}/api/users/12/", json={"user": {"user_id": 12, "username": "Zoë"}})
    web.get(f"{HOME}/api/users/find-name", json={"exact": None})
    output = run(*FLAGS, "--moderators", "12, Zoe", "--force")
    assert "12 is Zoë (id 12), who can archive" in output
    assert "Warning: MODERATORS: the forum shows no account Zoe" in output


def test_on_xenforo_it_says_why_to_name_the_sub_forums_until_they_are_named(web):
    assert 'hidden from "New posts"' in run(*FLAGS)
    assert "New posts" not in run(*FLAGS, "--forums", "3,14", "--force")
    assert read_settings(None).forums == ("3", "14")


def test_a_version_that_the_referee_cannot_serve_is_named(web):
    web.get("https://new.example/api/auth/", json={"id": 1, "username": "referee", "acl": {"categories": []}})
    web.get("https://new.example/api/threads/", "<html>", status=404)
    output = run("--url", "new.example", "--forum", "misago", "--username", "referee", "--password", KEY)
    assert "Warning: Version: this Misago has no /api/threads/, so it is 0.40 or later" in output


def test_a_cloudflare_challenge_is_named(web):
    web.get("https://guarded.example/api/index/", "<html>", status=403, headers={"cf-mitigated": "challenge"})
    assert "IP Access rule" in run("--url", "guarded.example", status=1)


def test_with_no_terminal_the_missing_flag_is_named(web):
    assert "--api-key" in run(status=1, env={"FORUM_BRIDGE_URL": HOME})
    assert "--forum" in run("--url", "down.example", status=1)
    assert not file.exists()


def test_at_the_end_of_input_the_missing_flag_is_named(web, terminal):
    assert "--url" in run(status=1, input="")


def test_a_named_forum_is_written_while_it_is_unreachable(web):
    assert "Could not log in" in run("--url", "down.example/api", "--forum", "XenForo", "--api-key", KEY)
    assert read_settings(None).url == "https://down.example"


@pytest.mark.parametrize("asked", [True, False])
def test_a_file_is_not_overwritten_unasked(web, monkeypatch, asked):
    monkeypatch.setattr(init, "at_terminal", lambda: asked)
    file.write_text("# mine")
    assert "--force" in run(*FLAGS, status=1, input="n\n")
    assert (file.read_text(), len(web.calls)) == ("# mine", 0)


OLD = f'forum = "xenforo"\nurl = "{HOME}"\napi_key = "{KEY}"\nWEBHOOK-SECRET = "s"\ndatabase = \'a\\b.db\'\n'


def test_overwriting_keeps_the_other_settings(web):
    file.write_text(OLD + 'forums = [3]\npoll_seconds = 2.5\n[game_moves]\n12 = ["a.toml"]', encoding="utf-16")
    before = read_settings(None)
    run("--force")
    assert (read_settings(None), file.stat().st_mode & 0o777) == (before, 0o600)


def test_a_damaged_file_is_copied_and_its_good_lines_are_kept(web):
    file.write_text(OLD + f"password = {KEY}")
    assert "line 6" in run(*FLAGS, "--force")
    assert reveal(read_settings(None).webhook_secret) == "s"
    assert Path(f"{FILE}.old").read_text() == OLD + f"password = {KEY}"


def test_old_credentials_never_go_to_another_forum(web):
    file.write_text(OLD)
    assert "--api-key" in run("--force", "--url", "other.example", "--forum", "xenforo", status=1)


@given(st.text())
def test_any_password_reads_back(text):
    password = text + "\x7f\"\\\r\n“'"
    assert reveal(load(render({"forum": "misago", "url": HOME, "password": password}), file, {}).password) == password
