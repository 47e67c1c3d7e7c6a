import pytest

from tests.table import Seats, offered


def with_xp(xp):
    seats = Seats()
    seats.post("ana", f"mark xp +{xp}")
    return seats


def test_each_highlight_replaces_only_its_own_kind():
    seats = Seats()
    for by, line, highlights in (
        ("mc", "highlight cool for Keeler", ("cool",)),
        ("ben", "highlight hard for Keeler", ("hard", "cool")),
        ("cy", "highlight cool for Keeler", ("cool",)),
        ("mc", "highlight hot for Keeler", ("cool", "hot")),
        ("ana", "sheet: highlight sharp and weird", ("sharp", "weird")),
        ("mc", "highlight hard for Keeler", ("sharp", "hard")),
        ("dee", "highlight hot for Keeler", ("sharp", "hard")),
    ):
        seats.post(by, line)
        assert seats.game.sheets["Keeler"].highlights == highlights, line


def test_an_improvement_is_due_at_the_games_cost():
    seats = with_xp(3)
    assert "improvement" not in seats.post("ana", "mark xp").public + seats.post("ana", "status").public
    seats.mc("set improve at 4")
    assert "improvement due" in seats.post("ana", "status").public
    assert "An improvement is due" in seats.post("ana", "mark xp").public
    seats.post("ana", "improve: +1 cool")
    assert (seats.game.sheets["Keeler"].counters, seats.game.last_entry) == ({"xp": 1}, 0)


def test_too_little_xp_offers_the_sheet_line():
    assert offered(with_xp(4).post("ana", "improve: +1 hard").to("ana")) == ["sheet: hard +3"]


@pytest.mark.parametrize(
    "line", ["improve: +1 hard (max +2)", "improve: 1-armor", "improve: +1 hrad", "improve my aim", "improve: xp 9"]
)
def test_a_refused_improvement_costs_nothing(line):
    seats = with_xp(5)
    before = seats.game.sheets
    assert seats.post("ana", line).refused
    assert seats.game.sheets == before


def test_the_sheet_lists_improvements_and_one_can_be_dropped():
    seats = with_xp(20)
    lines = ("+1 hard", "+1 hard", "add magnum (3-harm loud)", "a new move")
    assert [seats.post("ana", f"improve: {line}").refused for line in lines] == [False, True, False, False]
    seats.post("ana", "sheet: drop improvement 2")
    said = seats.post("ben", "sheet Keeler").public
    assert "xp 5" in said and "magnum 3-harm (loud)" in said and "Improvements taken: 1) +1 hard; 2) a new move" in said
