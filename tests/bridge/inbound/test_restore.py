"""A database restored from a backup that is older than the thread."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from forum_bridge.bridge import Bridge
from forum_bridge.forums.misago.dialect import MISAGO
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.store import Store
from tests.bridge.board import Board, playing, tags


def back_up(board, file):
    with closing(sqlite3.connect(board.store.path)) as live, closing(sqlite3.connect(file)) as copy:
        live.backup(copy)


def restore(board, file):
    board.clock.now += 300
    board.store = Store(str(file))
    board.deps = replace(board.deps, store=board.store)
    board.bridge, board._logged = Bridge(board.deps), {}
    board._rolls()
    return board.wait()


@pytest.fixture(params=[XENFORO, MISAGO], ids=lambda dialect: dialect.name)
def board(tmp_path, request):
    return playing(database=str(tmp_path / "live.db"), dialect=request.param)


def test_nothing_is_answered_twice_and_the_mc_is_told_what_to_enter_again(board, tmp_path):
    board.post("ana", "seize vs Bish")
    old_seed = board.game().threads[board.thread.id].seed_hash
    back_up(board, tmp_path / "old.db")
    board.pm("ana", "pick frighten, control, little harm")
    board.post("ben", "seize vs Dremmer, pick 1, 2, 3")
    board.post("ben", "roll 2d6", "roll 2d6")
    board.post("ben", "sieze")
    board.clock.now += 10
    board.write("ben", tags("act under fire"))  # while the service is down

    heard = restore(board, tmp_path / "old.db")
    told = heard.to("mc")
    assert all(text in told for text in ("seize vs Dremmer, pick", "roll 2d6", "ana sent a private message"))
    assert "frighten" not in told
    assert (heard.rolls, heard.to("ana"), heard.to("ben")) == ([2], "", "")
    assert ("Dremmer" not in heard.public, "act under fire" in heard.public) == (True, True)
    game = board.game()
    assert (game.last_entry > 4, game.threads[board.thread.id].seed_hash != old_seed) == (True, True)
    assert game.threads[board.thread.id].seed_hash in heard.public
    assert board.wait(3600).nothing
    board.bridge = Bridge(board.deps)
    assert board.wait(60).nothing

    board.pm("ana", "pick 1, 2, 3")
    board.pm("ben", "pick 1, 2, 3")
    assert "Bish suffers" in board.pm("mc", "approve 1").public


def test_a_repair_that_was_answered_does_not_roll_again(board, tmp_path):
    assert board.post("ana", "xyzzy vs Dremmer, pick 1, 2, 3").refused
    back_up(board, tmp_path / "old.db")
    assert board.edit(tags("seize vs Dremmer, pick 1, 2, 3")).rolls
    assert restore(board, tmp_path / "old.db").rolls + board.wait(3600).rolls == []


@pytest.mark.parametrize("command", ["roll 2d6", "sieze", "seize vs Bish"])
def test_a_reply_that_was_queued_in_the_backup_is_not_sent_again(board, tmp_path, command):
    board.write("ana", tags(command))
    while board.bridge.work():
        pass
    back_up(board, tmp_path / "old.db")
    assert board.wait().replies
    board.clock.now += 60
    board.store = Store(str(tmp_path / "old.db"))
    board.bridge = Bridge(replace(board.deps, store=board.store))
    while board.bridge.send():  # the sender may run before anything has been read
        pass
    assert (board.wait().replies, board.counts()["queued"]) == ([], 0)


def test_a_backup_that_is_up_to_date_just_goes_on(board, tmp_path):
    board.post("ana", "roll 2d6")
    back_up(board, tmp_path / "old.db")
    assert restore(board, tmp_path / "old.db").nothing
    assert "#2 Keeler" in board.post("ana", "roll 2d6").public.replace("&#35;", "#")


def test_whoever_started_a_lost_game_is_told(tmp_path):
    board = Board(database=str(tmp_path / "live.db"))
    back_up(board, tmp_path / "old.db")
    board.start()
    heard = restore(board, tmp_path / "old.db")
    assert ("Start that game again" in heard.to("mc"), heard.public, heard.to("ana")) == (True, "", "")


def test_a_game_from_a_newer_release_is_moved_on_after_the_upgrade_and_the_others_at_once(board, tmp_path):
    dust = board.start("Dust", mc="cy")
    old_seed = board.game().threads[board.thread.id].seed_hash
    back_up(board, tmp_path / "old.db")
    board.post("ana", "roll 2d6")
    board.post("ana", "roll 3d6", place=dust)
    board.write("ana", tags("roll 4d6"))
    board.write("ana", tags("roll 5d6"), dust)
    board.clock.now += 300

    def restart_with(kind):
        board.store = Store(str(tmp_path / "old.db"))
        with board.store.write() as tx:
            tx.exec_driver_sql(f"UPDATE events SET kind = '{kind}' WHERE game_id = 1 AND seq = 1")
        board.bridge = Bridge(replace(board.deps, store=board.store))
        return board.wait(60)

    board._rolls = list  # it could not read that game either
    heard = restart_with("Blessed")
    assert "roll 3d6" in heard.to("cy") and "5d6" in heard.at(dust) and not heard.at(board.thread)
    heard = restart_with("AccountNamed")
    assert "roll 2d6" in heard.to("mc") and not heard.to("cy")
    assert "4d6" in heard.at(board.thread) and "2d6" not in heard.at(board.thread)
    assert board.game().threads[board.thread.id].seed_hash != old_seed


def test_a_move_that_was_confirmed_after_the_backup_cannot_be_confirmed_again(board, tmp_path):
    assert board.post("ana", "act under fyre now perhaps").rolls == []
    back_up(board, tmp_path / "old.db")
    assert board.pm("ana", "yes").rolls
    restore(board, tmp_path / "old.db")
    again = board.pm("ana", "yes")
    assert again.rolls == [] and "no question open" in again.to("ana")
