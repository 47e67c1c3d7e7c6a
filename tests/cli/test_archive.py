import json
import shutil
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main, wiring
from forum_bridge.forums.memory import MemoryForum
from tests.bridge.board import Board

SAMPLE = Path(__file__).parents[2] / "fixtures/archives/version-1.json"
SETTINGS = {"FORUM_BRIDGE_FORUM": "xenforo", "FORUM_BRIDGE_URL": "https://forum.example", "FORUM_BRIDGE_API_KEY": "k"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "a.json")
    Path("login.html").write_text("<html><title>Log in</title><body><form></form></body></html>")


@pytest.fixture
def forum(monkeypatch):
    forum = MemoryForum(time.time)
    forum.start_thread(forum.register("Ada"), "Salt", "It [b]begins[/b].")
    monkeypatch.setattr(wiring, "connect", lambda found, open_store=None: forum)
    return forum


def run(*arguments):
    return CliRunner().invoke(main, ["archive", *arguments], env=SETTINGS, catch_exceptions=False)


def names():
    return {file.name for file in Path().iterdir()} - {"a.json", "login.html"}


@pytest.mark.parametrize(
    ("options", "start"),
    [(["b.MD"], b"# the salt"), (["b.epub"], b"pk"), (["b"], b"<!doctype"), (["b.md", "--format", "json"], b"{")],
)
def test_the_format_follows_the_suffix_unless_given(options, start):
    result = run("a.json", "-o", *options)
    assert result.exit_code == 0 and "Page 2 is missing." in result.stderr
    assert Path(options[0]).read_bytes().lower().startswith(start)


def test_a_suffix_that_is_no_format_is_warned_of():
    assert ".pdf is not a format, so the file is HTML" in run("a.json", "-o", "b.pdf").stderr


@pytest.mark.parametrize("out", ["-", "/dev/stdout"])
def test_standard_output_gets_only_the_archive(out):
    assert json.loads(run("a.json", "--format", "json", "-o", out).stdout)["title"] == "The Salt Road"
    assert not names()


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("login.html -o b.html", 1, "login.html"),
        ("lost.html -o b.html", 1, "lost.html"),
        ("a.json -o ./a.json", 1, "one of the files being read"),
        (". -o login.html", 1, "one of the files being read"),
        ("a.json -o lost/b.md", 1, "folder does not exist"),
        ("a.json -o .", 1, "is a folder"),
        ("a.json login.html -o b.md", 2, "JSON archive alone"),
        ("a.json --lock -o b.md", 2, "needs a thread's URL"),
        ("https://forum.example/members/1 -o b.md", 1, "not the address of a thread"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(forum, arguments, code, message):
    result = run(*arguments.split())
    assert (result.exit_code, names()) == (code, set())
    assert message in result.stderr


def test_a_url_is_only_read(forum):
    assert run(forum.threads()[0].url, "-o", "b.json").exit_code == 0
    assert [post["text"] for post in json.loads(Path("b.json").read_bytes())["posts"]] == ["It begins."]
    assert names() == {"b.json"} and not forum.threads()[0].locked


def test_lock_closes_the_thread(forum):
    assert run(forum.threads()[0].url, "--lock", "-o", "b.json").exit_code == 0
    assert forum.threads()[0].locked and "b.json" in names()


def test_a_played_game_verifies_only_once_it_is_locked(monkeypatch):
    board = Board(database="forum-bridge.db")
    board.start()
    board.post("ana", "seize vs Dremmer, pick 1, 2, 3")
    monkeypatch.setattr(wiring, "connect", lambda found, open_store=None: board.forum)

    def verified():
        return CliRunner().invoke(main, ["verify", "b.json"])

    assert run(board.url(board.thread), "-o", "b.json").exit_code == 0
    assert (verified().exit_code, "still live" in verified().output) == (1, True)
    data = json.loads(Path("b.json").read_bytes())
    data["game"]["seeds"].clear()
    Path("b.json").write_text(json.dumps(data))
    assert "a seed that the record lacks" in verified().output

    assert run(board.url(board.thread), "--lock", "-o", "b.json").exit_code == 0
    assert (verified().exit_code, "not in the archive" in verified().output) == (0, False)
    board.store.close()
