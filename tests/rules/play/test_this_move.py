"""A weapon, more harm or another stat, for one move only."""

import pytest

from tests.table import Seats, offered

ARMS = "with crowbar (2-harm), +1harm (merciless)"


def test_it_is_in_the_sum_and_gone_by_the_next_move():
    seats = Seats()
    said = seats.post("ana", f"seize by force vs Dremmer {ARMS}, pick control", 1, 1)
    assert "(crowbar 2 − armor 1 + merciless 1)" in said.public
    assert "(crowbar 2 − armor 1 + merciless 1)" in seats.mc("redo 1").public
    assert "(shotgun 3 − armor 1)" in seats.post("ana", "seize by force vs Dremmer, pick control", 1, 1).public


def test_it_is_what_a_target_sucks_up():
    seats = Seats()
    seats.post("ana", f"go aggro on Bish {ARMS}", 6, 6)
    assert "(crowbar 2 − armor 1 + merciless 1)" in seats.post("ben", "suck it up").public


@pytest.mark.parametrize("late", ["with weird", "+1harm (merciless)", "with crowbar (2-harm)"])
def test_it_cannot_be_added_once_a_sealed_roll_is_seen(late):
    seats = Seats()
    seats.post("ana", "seize by force vs Bish")
    seats.pm("ben", "contest")
    assert seats.pm("ben", f"seize by force vs Keeler, {late}, pick 1, 2, 3").refused


@pytest.mark.parametrize("typed", ["with weird", "using weird", "with weird instead of cool", "(with weird +3)"])
def test_another_stat(typed):
    assert "weird +3 (in place of cool) = 9" in Seats().post("ben", f"act under fire {typed}", 3, 3).public


def test_a_stat_that_may_be_a_slip_is_asked_about():
    said = Seats().post("ben", "act under fire +weird")
    assert offered(said.to("ben")) == ["act under fire", "act under fire, with weird"]


@pytest.mark.parametrize("typed", ["read a sitch, +1harm (merciless)", "overwatch for Bish with axe (3-harm)"])
def test_harm_with_no_sure_place_costs_no_dice(typed):
    assert Seats().post("ana", typed).refused


def test_a_bonus_that_the_referee_holds_counts_once():
    seats = Seats()
    seats.mc("give Keeler +1harm (scope)")
    said = seats.post("ana", "seize by force vs Dremmer, +1harm (scope), pick control", 1, 1)
    assert "(shotgun 3 − armor 1 + scope 1)" in said.public
