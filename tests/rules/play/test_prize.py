import pytest

from tests.table import Seats


def two_fights(first, second, move="seize {} by force"):
    """Keeler beats Bish, which waits for the MC. Marie is after Rook."""
    seats = Seats()
    seats.post("dee", "join as Rook: cool 0, hard 0, hot 0, sharp 0, weird 0")
    for player, prize, enemy in (("ana", first, "Bish"), ("cy", second, "Rook")):
        seats.post(player, f"{move.format(prize)} vs {enemy}", 1, 1)
        seats.pm(player, "pick control")
    seats.pm("ben", "pick frighten", 1, 1)
    return seats


@pytest.mark.parametrize("second", ["the peaches", "Bish's Peaches"])
def test_the_winners_of_two_fights_for_one_prize_are_told_only_that(second):
    seats = two_fights("the peaches", second)
    first = seats.mc("approve").public
    seats.pm("dee", "pick frighten", 1, 1)
    last = seats.mc("approve").public
    assert "Keeler beats Bish" in first and "Marie beats Rook" in last
    assert " has " not in first + last + seats.mc("redo 1").to("mc")


def test_a_yield_leaves_a_claim_too():
    seats = two_fights("the peaches", "the peaches")
    seats.pm("dee", "yield")
    assert "Keeler beats Bish" in seats.mc("approve").public


def test_a_fight_for_something_else_is_no_rival():
    assert "Keeler has the peaches" in two_fights("the peaches", "the truck").mc("approve").public


def test_single_combat_is_no_rival():
    seats = Seats()
    seats.post("cy", "single combat vs Bish", 1, 1)
    seats.post("ana", "seize the peaches by force vs Bish", 1, 1)
    seats.pm("ana", "pick control")
    seats.pm("ben", "pick #2 frighten", 1, 1)
    assert "Keeler has the peaches" in seats.mc("approve").public


def test_forcing_a_way_in_against_an_npc_wins_no_prize():
    said = Seats().post("ana", "assault the bunker vs Dremmer, pick force way in", 1, 1)
    assert "Keeler picks force way in. The MC narrates." in said.public and "has the bunker" not in said.public


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("pick frighten", "Keeler picks force way in. The MC narrates."),
        ("keep hold, pick keep control", "still contested"),
        ("assault, pick force way in", "still contested"),
    ],
)
def test_forcing_a_way_in_cancels_a_claim_and_never_wins(answer, verdict):
    seats = Seats()
    seats.post("ana", "assault the bunker vs Bish", 1, 1)
    seats.pm("ana", "pick force way in")
    seats.pm("ben", answer, 1, 1)
    revealed = seats.mc("approve").public
    assert verdict in revealed and "has the bunker" not in revealed
