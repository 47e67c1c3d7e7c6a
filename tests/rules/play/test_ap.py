import pytest

from tests.table import Seats

AMMO = "sheet: add ap ammo"


@pytest.mark.parametrize("words", ["", ", ap", " with shotgun, ap", " with ap ammo"])
def test_ap_counts_if_a_move_names_it_or_the_weapon_is_a_gun(words):
    seats = Seats()
    seats.post("ana", AMMO)
    seats.post("ana", f"seize vs Dremmer{words}, pick control", 1, 1)
    assert seats.harm("Dremmer") == 3


@pytest.mark.parametrize(("answer", "taken"), [("yes", 3), ("yes 2", 2)])
def test_ammunition_is_asked_about_before_the_dice_if_the_weapon_may_be_no_gun(answer, taken):
    seats = Seats()
    seats.post("ana", f"{AMMO}, add Old Faithful (3-harm)")
    asked = seats.post("ana", "seize vs Dremmer with Old Faithful, pick control")
    assert "Is it in use" in asked.to("ana") and not asked.totals
    seats.pm("ana", answer, 1, 1)
    assert seats.harm("Dremmer") == taken


def test_ammunition_is_not_asked_about_where_it_cannot_count():
    seats = Seats()
    seats.post("ana", AMMO)
    assert seats.post("ana", "act under fire", 3, 3).totals
    assert seats.post("ana", "seize vs Dremmer with unarmed, pick control", 1, 1).totals
