import pytest

from tests.bridge.board import playing
from tests.table import Seats, offered

ROOK = "join as Rook: cool 0, hard 0, hot 0, sharp 0, weird 0"


def test_an_mc_can_be_removed_but_not_the_last():
    seats = Seats()
    assert "no MC" in seats.pm("mc", "remove mc mc").to("mc")
    seats.mc("add mc dee")
    assert not seats.pm("ana", "remove mc dee").public and seats.pm("mc", "remove mc ana").refused
    assert "dee is no longer an MC" in seats.mc("remove mc @Dee").public
    assert seats.post("dee", "harm Keeler 1").refused
    seats.post("ana", "seize by force vs Bish", 6, 6)
    seats.pm("ana", "pick 1, 2, 3")
    assert not seats.pm("ben", "pick 1, 2, 3").to("dee")


def test_an_mc_who_is_a_side_in_a_conflict_cannot_change_who_reads_its_picks():
    seats = Seats()
    seats.mc("add mc dee")
    seats.post("dee", ROOK)
    seats.post("ana", "seize by force vs Rook", 6, 6)
    for command in ("add mc cy", "remove mc mc"):
        assert "Your own character is in #1" in seats.pm("dee", command).to("dee")
    assert "Only you can rule on #1" in seats.pm("mc", "remove mc mc").to("mc")


@pytest.mark.parametrize("command", ["archive", "remove thread"])
def test_open_moves_keep_a_thread_in_its_game_and_the_mc_is_pointed_to_the_queue(command):
    board = playing()
    board.post("ana", "seize vs Bish")
    told = board.pm("mc", f"{command} {board.url(board.thread)}").to("mc")
    assert "Still open there: #1 (Keeler, seize by force)" in told and offered(told) == ["queue"] and "yes" not in told
    assert board.game().threads
