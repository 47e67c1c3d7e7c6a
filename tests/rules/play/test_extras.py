import pytest

from tests.table import Seats


@pytest.fixture
def seats():
    seats = Seats()
    seats.post("ana", "mark barter +4")
    seats.post("ana", "new move Bribe: Roll+barter spent (max roll+3). On a hit, you are in.")
    return seats


def barter(seats):
    return seats.game.sheets["Keeler"].counters.get("barter", 0)


@pytest.mark.parametrize(("line", "cause"), [("bribe", "Say how much"), ("bribe, spend 4 barter", "at most 3")])
def test_what_is_spent_is_settled_before_the_dice(seats, line, cause):
    said = seats.post("ana", line, 3, 3)
    assert (said.totals, barter(seats)) == ([], 4)
    assert cause in said.to("ana")


def test_nobody_spends_more_than_they_have(seats):
    seats.post("ana", "bribe, spend 3 barter", 3, 3)
    assert "only 1 barter" in seats.post("ana", "bribe, spend 2 barter", 3, 3).to("ana")
    seats.post("ana", "new move Feast: Spend 2-barter. Everyone eats.")
    assert "only 1 barter" in seats.post("ana", "feast").to("ana")
    assert seats.post("ana", "bribe, spend 0 barter", 3, 3).totals == [6]


def test_redo_spends_once_and_undo_gives_it_back(seats):
    seats.post("ana", "bribe, spend 2 barter", 3, 3)
    seats.mc("redo last")
    assert barter(seats) == 2
    seats.mc("undo last")
    assert barter(seats) == 4


def test_harm_suffered_is_the_last_blow_that_stands(seats):
    seats.post("ana", "new move Reel: When you suffer harm, roll+harm suffered. On a 10+, you are out.")
    assert seats.post("ana", "reel", 3, 3).totals == [6]
    seats.mc("harm Keeler 3\nharm Keeler 2\nharm Bish 4")
    assert seats.post("ana", "reel", 3, 3).totals == [7]
    seats.mc("undo 3")
    assert seats.post("ana", "reel", 3, 3).totals == [8]


def test_a_forward_can_be_named_in_the_roll_that_takes_it(seats):
    seats.post("ana", "new move Pray: When you pray, take +1 forward.")
    assert seats.post("ana", "act under fire (pray)", 3, 3).totals == [8]
    seats.post("ana", "pray")
    assert seats.post("ana", "act under fire (pray)", 3, 3).totals == [8]
    assert seats.post("ana", "act under fire", 3, 3).totals == [7]
