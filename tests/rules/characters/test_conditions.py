import pytest

from tests.table import Seats


@pytest.fixture
def seats():
    seats = Seats()
    seats.mc("condition afraid: -2 on act under fire, hard")
    return seats


def totals(seats, *moves):
    return [seats.post("ana", move, 3, 3).totals[0] for move in moves]


def test_it_counts_on_its_moves_and_its_stats_while_it_is_marked(seats):
    assert "Keeler marks afraid (−2 on act under fire and hard rolls)" in seats.post("ana", "mark afraid").public
    assert totals(seats, "act under fire", "roll +hard", "roll +cool", "act under fire with hard") == [5, 6, 7, 6]
    assert "afraid" in seats.post("ben", "status").public
    seats.post("ana", "clear afraid")
    assert totals(seats, "act under fire") == [7]


def test_with_no_moves_it_is_on_every_roll_and_a_new_definition_counts_at_once(seats):
    seats.post("ana", "mark afraid")
    seats.mc("condition afraid: -1")
    assert totals(seats, "roll +sharp") == [6]


def test_players_keep_only_their_own_and_the_mc_anyones(seats):
    seats.post("ben", "as Keeler, mark afraid")
    seats.post("ben", "mark afraid for Keeler")
    assert not seats.game.sheets["Keeler"].conditions
    seats.mc("Keeler marks afraid")
    assert seats.post("ana", "mark afraid").refused
    seats.mc("clear Keeler: afraid")
    assert not seats.game.sheets["Keeler"].conditions


def test_dropping_it_clears_it_and_all_of_that_can_be_undone(seats):
    seats.post("ana", "mark afraid")
    seats.mc("drop condition afraid")
    assert totals(seats, "act under fire") == [7]
    seats.mc(f"undo c{seats.game.last_change}")
    assert totals(seats, "act under fire") == [5]


def test_a_player_can_take_a_mark_back(seats):
    seats.post("ana", "mark afraid")
    assert "conditions afraid → none" in seats.post("ana", "undo").public


def test_clear_ends_a_gift_of_the_same_name_too(seats):
    seats.mc("give Keeler -2 ongoing on act under fire (afraid)\ngive Keeler afraid")
    assert totals(seats, "act under fire") == [5]
    seats.mc("clear Keeler: afraid")
    assert totals(seats, "act under fire") == [7]


@pytest.mark.parametrize("name", ["xp", "cool", "Keeler"])
def test_its_name_must_mean_nothing_else(seats, name):
    assert "can't name a condition" in seats.pm("mc", f"condition {name}: -1").to("mc")


def test_a_gift_can_be_on_one_stat(seats):
    seats.mc("give Keeler -1 ongoing on cool (dazed)")
    assert totals(seats, "act under fire", "roll +cool", "act under fire with hard") == [6, 6, 8]


@pytest.mark.parametrize("typed", ["condition Keeler afraid", "condition afraid for Keeler", "Keeler is afraid"])
def test_an_mc_who_names_a_character_marks_it_and_defines_nothing(seats, typed):
    before = seats.game.settings
    seats.mc(typed)
    assert (seats.game.sheets["Keeler"].conditions, seats.game.settings) == (("afraid",), before)


@pytest.mark.parametrize("typed", ["condition afraid", "condition list", "pool add team 1"])
def test_no_condition_or_pool_is_made_or_emptied_by_accident(seats, typed):
    before = seats.game.settings
    assert seats.pm("mc", typed).refused
    assert (seats.game.settings, seats.game.pools) == (before, {})


def test_several_characters_or_conditions_change_at_once(seats):
    seats.mc("condition angry\nKeeler and Bish mark afraid and angry\neveryone clears afraid")
    seats.post("ana", "clear all conditions")
    assert [sheet.conditions for sheet in seats.game.sheets.values()] == [(), ("angry",), ()]
