from tests.table import Seats

SCOUT = '[moves.scout]\nstat = "cool"\nstrong.hold = 2\noptions = [{ name = "shortcut" }]'


def test_hold_from_different_moves_is_counted_apart():
    seats = Seats([("house.toml", SCOUT)])
    seats.post("ben", "keep an eye out", 6, 6)
    assert "Bish has 2 hold from scout" in seats.post("ben", "scout", 6, 6).public
    assert "hold 3 (keep an eye out) · hold 2 (scout)" in seats.post("ben", "status").public
    assert "Bish has 1 hold left from scout" in seats.post("ben", "spend hold: shortcut").public
