import pytest

from tests.table import Seats


@pytest.fixture
def seats():
    seats = Seats()
    seats.mc("pool team 2")
    return seats


def test_anyone_at_the_table_adds_and_spends(seats):
    assert "Keeler spends 1 from the team pool: 2 → 1" in seats.post("ana", "spend 1 team").public
    seats.post("mc", "mark team +2")
    seats.post("ben", "add 1 team to the pool")
    assert "team pool 4" in seats.post("cy", "status").public
    assert not any(sheet.counters for sheet in seats.game.sheets.values())


@pytest.mark.parametrize(
    ("by", "typed"),
    [("ana", "spend 3 team"), ("dee", "spend 1 team"), ("ana", "pool team 9"), ("ana", "sheet: team 3")],
)
def test_nothing_else_moves_it(seats, by, typed):
    assert not seats.post(by, typed).public and seats.game.pools == {"team": 2}


def test_an_undone_spend_comes_back_and_later_ones_stand(seats):
    seats.post("ana", "spend 1 team")
    first = seats.game.last_change
    seats.post("ben", "mark team +3")
    assert "team" in seats.mc(f"undo c{first}").public
    assert seats.game.pools == {"team": 5}


def test_a_pool_is_set_by_its_plural():
    seats = Seats()
    seats.mc("pool team 2\npool teams 4")
    assert seats.game.pools == {"team": 4}
