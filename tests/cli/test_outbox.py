"""`forum-bridge outbox`, beside a referee that is at work."""

import pytest

from forum_bridge.forums import MaybeSent, Rejected, TryLater
from forum_bridge.store import outbox
from tests.bridge.board import playing
from tests.cli.test_backup import run


@pytest.fixture
def board(tmp_path):
    return playing(database=str(tmp_path / "live.db"))


def admin(board, *arguments):
    return run(board.store.path, "outbox", *arguments)


def failed(board, error, after=False):
    board.watched.fail("send", error, after=after)
    board.post("ana", "seize by force vs Dremmer", dice=(3, 3))
    with board.store.read() as tx:
        (reply,) = outbox.listed(tx, outbox.UNSENT)
    return reply.ref


def test_the_list_names_the_cause_and_never_the_text(board):
    assert admin(board).output == "No reply is waiting.\nPosts set aside: 0\n"
    ref = failed(board, Rejected("locked\x1b[2J"))
    for shown in (admin(board).output, admin(board, "list").output):
        assert all(part in shown for part in (ref, "1 Rust Valley", f"thread {board.thread.id}", "parked", "locked"))
        assert "Keeler" not in shown and "\x1b" not in shown


@pytest.mark.parametrize("posted", [False, True])
def test_a_parked_reply_is_sent_again_only_if_it_is_absent(board, posted):
    ref = failed(board, Rejected("locked"), after=posted)
    assert admin(board, "retry", f"ref {ref.upper()}").exit_code == 0
    board.bridge.send()
    assert sum(ref in post.text for post in board.forum.posts(board.thread)) == 1
    again = admin(board, "retry", ref)
    assert again.exit_code == 1 and "sent already" in again.output


@pytest.mark.parametrize(("error", "goes"), [(TryLater("down"), True), (MaybeSent("timed out"), False)])
def test_retrying_ends_a_wait_unless_the_reply_may_yet_show(board, error, goes):
    ref = failed(board, error)
    assert ref in admin(board, "retry", "--all").output
    assert any(ref in text for _, _, text in board.wait().replies) == goes


def test_a_dropped_reply_never_goes_and_a_slip_drops_nothing(board):
    ref = failed(board, TryLater("down"))
    assert "No reply has the reference nope" in admin(board, "drop", ref, "nope").output
    assert admin(board, "drop").exit_code == admin(board, "retry").exit_code == 2
    assert board.counts()["queued"] == 1
    assert admin(board, "drop", ref).exit_code == 0
    assert "dropped already" in admin(board, "retry", ref).output
    assert board.wait(600).nothing


def test_the_settings_file_may_be_named_before_or_after_the_verb(board, tmp_path):
    (config := tmp_path / "other.toml").write_text('database = "live.db"')
    for words in (["--config", config, "list"], ["list", "--config", config], ["--config", config]):
        assert run("", "outbox", *words).exit_code == 0


def test_a_missing_database_is_not_created(tmp_path):
    assert "no database" in run(tmp_path / "typo.db", "outbox").output
    assert not list(tmp_path.iterdir())
