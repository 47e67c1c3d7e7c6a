import pytest

from tests.table import Seats


def two_beat_bish(first, second):
    seats = Seats()
    for player, prize in (("ana", first), ("cy", second)):
        seats.post(player, f"seize {prize} by force vs Bish", 1, 1)
        seats.pm(player, "pick control")
    seats.pm("ben", "pick #1 frighten", 1, 1)
    return seats


@pytest.mark.parametrize("second", ["the peaches", "Bish's Peaches", ""])
def test_two_who_beat_a_third_are_told_only_that(second):
    seats = two_beat_bish("the peaches", second)
    first = seats.mc("approve").public
    seats.pm("ben", "pick frighten", 1, 1)
    last = seats.mc("approve").public
    assert "Keeler beats Bish" in first and "Marie beats Bish" in last
    assert " has " not in first + last + seats.mc("redo 1").to("mc")


def test_a_yield_leaves_a_claim_too():
    seats = two_beat_bish("the peaches", "the peaches")
    seats.pm("ben", "yield #2")
    assert "Keeler beats Bish" in seats.mc("approve").public


def test_a_fight_for_something_else_is_no_rival():
    assert "Keeler has the peaches" in two_beat_bish("the peaches", "the truck").mc("approve").public
