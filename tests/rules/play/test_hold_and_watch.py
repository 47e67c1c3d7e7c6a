from tests.table import Seats, offered

SCOUT = '[moves.scout]\nstat = "cool"\nstrong.hold = 2\noptions = [{ name = "shortcut" }]'


def test_hold_from_different_moves_is_counted_apart():
    seats = Seats([("house.toml", SCOUT)])
    seats.post("ben", "keep an eye out", 6, 6)
    assert "Bish has 2 hold from scout" in seats.post("ben", "scout", 6, 6).public
    assert "hold 3 (keep an eye out) · hold 2 (scout)" in seats.post("ben", "status").public
    assert "Bish has 1 hold left from scout" in seats.post("ben", "spend hold: shortcut").public


def test_hold_is_never_spent_on_a_guess():
    seats = Seats([("house.toml", SCOUT + '\n[moves.listen]\nstat = "cool"\nstrong.hold = 2')])
    for move in ("keep an eye out", "scout", "listen"):
        seats.post("ben", move, 6, 6)
    assert all("Say whose hold" in seats.post("ben", line).to("ben") for line in ("spend hold", "spend hold: 1"))
    assert "1 hold left from scout" in seats.post("ben", "spend hold: scout, 1").public
    assert "1 hold left from listen" in seats.post("ben", "spend hold: listen").public


def test_the_mc_can_give_hold_when_its_move_has_lost_its_list():
    seats = Seats([("house.toml", '[moves."keep an eye out"]\nstat = "hot"')])
    seats.mc("give Bish hold 2")
    assert offered(seats.post("ben", "spend hold: order for Marie").to("ben"))[0] == "spend hold"
    assert "1 hold left" in seats.post("ben", "spend hold").public
