import pytest

from forum_bridge.rules.model import events as e
from tests.table import Seats


@pytest.mark.parametrize(
    ("typed", "total"),
    [
        ("act under fire with advantage", 12),
        ("act under fire with disadvantage", 7),
        ("act under fire with advantage and disadvantage", 7),
        ("roll 2d6+1 with advantage", 12),
    ],
)
def test_the_best_or_the_worst_two_of_three_count(typed, total):
    said = Seats().post("ana", typed, 5, 1, 6)
    assert said.totals == [total]
    assert len(said.played.as_json()["rolls"][0]["dice"]) == (2 if " and " in typed else 3)


def test_the_reply_shows_all_three():
    assert "Dice 5 + 6 (advantage: the best of 5, 1, 6), cool +1" in (
        Seats().post("ana", "act under fire with advantage", 5, 1, 6).public
    )


def test_redo_neither_adds_nor_removes_it():
    seats = Seats()
    seats.post("ana", "act under fire with advantage", 5, 1, 6)
    assert "= 13" in seats.mc("redo 1: roll +hard").public
    seats.post("ana", "act under fire", 1, 1)
    for meant in ("redo 1: act under fire with disadvantage", "redo 2: act under fire with advantage"):
        assert "can't change once the dice are known" in seats.pm("mc", meant).to("mc")


def test_the_sides_of_a_conflict_share_no_die():
    seats = Seats()
    steps = (seats.post("ana", "seize by force vs Bish with advantage"), seats.pm("ben", "contest with disadvantage"))
    drawn = [event.fact for said in steps for event in said.played.events if isinstance(event.fact, e.Drawn)]
    assert [(each.place, len(each.values)) for each in drawn] == [(0, 3), (3, 3)]


def test_a_call_carries_it():
    assert "act under fire, with disadvantage" in Seats().mc("call Keeler: act under fire with disadvantage").public
