import pytest

from tests.table import Seats


def bond(seats, name="Bish", other="Keeler"):
    sheet = seats.game.sheets[name]
    return sheet.hx.get(other, 0), sheet.counters.get("xp", 0)


def starting_at(hx):
    seats = Seats()
    seats.post("ben", f"sheet: hx Keeler {hx:+d}")
    return seats


@pytest.mark.parametrize(
    ("start", "shift", "after"),
    [(2, 1, (3, 0)), (3, 1, (1, 1)), (2, 5, (1, 1)), (-1, -1, (-2, 0)), (-2, -1, (0, 1)), (-3, 1, (-2, 0))],
)
def test_a_shift_rolls_over_and_loses_what_is_left(start, shift, after):
    seats = starting_at(start)
    seats.post("ben", f"{shift:+d} hx with Keeler")
    assert bond(seats) == after


def test_harm_moves_only_the_victims_hx():
    seats = Seats()
    assert "Bish's Hx with Keeler, for the harm: 0 → +2" in seats.mc("harm Bish from Keeler").public
    assert (bond(seats), seats.game.sheets["Keeler"].hx) == ((2, 0), {})


@pytest.mark.parametrize(
    "ruling", ["harm Bish from Dremmer", "harm Bish 3", "harm Bish from Bish", "harm Bish 1 from Keeler"]
)
def test_other_harm_moves_none(ruling):
    seats = Seats()
    assert "Hx" not in seats.mc(ruling).public


@pytest.mark.parametrize("start", range(-3, 4))
@pytest.mark.parametrize("amounts", [(0,), (1,), (5,), (5, 1), (0, 4)])
def test_adjusting_ends_where_that_blow_would_have_and_undoing_where_it_began(start, amounts):
    seats = starting_at(start)
    seats.mc("harm Bish from Keeler")
    for amount in amounts:
        seats.mc(f"adjust 1: Bish suffers {amount}")
    assert bond(seats) == ((1, 1) if start + amounts[-1] > 3 else (start + amounts[-1], 0))
    seats.mc("undo 1")
    assert bond(seats) == (start, 0)


def test_a_blow_of_nothing_that_is_adjusted_upwards_moves_hx():
    seats = Seats()
    seats.mc("harm Bish 1 from Keeler\nadjust 1: Bish suffers 2")
    assert bond(seats) == (2, 0)


def test_a_later_shift_stands_and_takes_the_roll_over():
    seats = starting_at(3)
    seats.mc("harm Bish from Keeler")
    seats.post("ben", "+1 hx with Keeler")
    seats.mc("undo 1")
    assert bond(seats) == (1, 1)


def test_the_mc_is_told_of_a_later_roll_over_that_leaned_on_the_entry():
    seats = Seats()
    seats.mc("harm Bish from Keeler\nharm Bish from Keeler")
    assert "#2 depended on this" in seats.mc("undo 1").to("mc")


def test_harm_that_was_counted_by_hand_stays_so():
    seats = Seats()
    seats.mc("set hx manual\nharm Bish from Keeler\nset hx auto\nadjust 1: Bish suffers 3")
    assert bond(seats) == (0, 0)


def fight(seats, dice, picks):
    seats.post("ana", "seize vs Bish", *dice)
    seats.pm("ana", f"pick {picks}")
    seats.pm("ben", "pick control, frighten, terrible harm", 1, 1)


def test_redo_works_hx_again_from_where_it_began():
    seats = starting_at(2)
    fight(seats, (1, 1), "control")
    seats.mc("approve 1")
    assert bond(seats) == (1, 1)
    seats.post("ben", "sheet: 2-armor")
    assert "Bish's Hx with Keeler, for the harm: +2 → +3" in seats.mc("redo 1\napprove 1").public
    assert bond(seats) == (3, 0)


def test_nothing_on_a_sheet_gives_a_sealed_conflict_away():
    def heard(dice, picks):
        seats = starting_at(1)
        seats.post("ana", "sheet: highlight hard and cool, xp 4")
        fight(seats, dice, picks)
        asks = (
            "status",
            "sheet Bish",
            "sheet Keeler",
            "+1 hx with Bish",
            "improve: +1 hot",
            "rename Kay",
            "leave game",
        )
        said = [seats.post("ana", ask) for ask in asks] + [seats.mc("start session"), seats.mc("end session")]
        return [(each.public, each.to("ben"), each.to("cy"), each.refused) for each in said]

    assert heard((6, 6), "terrible harm, control, frighten") == heard((1, 1), "little harm")


def test_an_adjustment_tells_of_a_roll_over_only_if_there_is_one():
    seats = Seats()
    seats.mc("harm Bish 4 from Keeler")
    assert "Hx with Keeler: +3 → +1." in seats.mc("adjust 1: Bish suffers 1").public
    assert "rolls over" not in seats.mc("adjust 1: Bish suffers 2").public
    assert "rolls over to +1.\nBish marks xp" in seats.mc("adjust 1: Bish suffers 4").public
