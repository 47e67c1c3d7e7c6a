import pytest

from tests.table import Seats

FIGHT = "seize by force vs Dremmer, pick control"


@pytest.fixture
def seats():
    return Seats()


def learn(seats, name, text, by="ana"):
    asked = seats.post(by, f"new move {name}: {text}")
    assert not asked.public
    return asked.to(by), seats.pm(by, "yes")


def test_a_standing_effect_is_shown_and_waits_for_yes(seats):
    asked = seats.post("ana", "new move Brute: When you deal harm, deal +1 harm. Your car gets +1 armor.").to("ana")
    assert "By itself: +1harm on every blow dealt." in asked
    assert "Left to the table: “Your car gets +1 armor”" in asked
    assert not seats.game.moves
    assert len(seats.pm("ana", "yes").public.splitlines()) == 1


def test_it_is_named_in_the_sum_until_its_move_is_dropped(seats):
    learn(seats, "Brute", "When you deal harm, deal +1 harm.")
    assert "+ brute 1" in seats.post("ana", FIGHT, 1, 1).public
    seats.post("ana", "drop move brute")
    assert "brute" not in seats.post("ana", FIGHT, 1, 1).public


def test_a_swap_is_named_in_the_roll_and_gives_way_to_a_typed_stat(seats):
    learn(seats, "Grit", "When you act under fire, roll+hard instead of roll+cool.")
    assert "hard +2 (grit, in place of cool)" in seats.post("ana", "act under fire", 3, 3).public
    assert seats.post("ana", "act under fire with cool", 3, 3).totals == [7]


def test_a_move_that_is_also_on_the_sheet_or_typed_counts_once(seats):
    seats.post("ana", "sheet: brute +1harm")
    learn(seats, "Brute", "When you deal harm, deal +1 harm.")
    learn(seats, "Steady", "Take +1 when you act under fire.")
    seats.post("ana", FIGHT, 1, 1)
    assert seats.harm("Dremmer") == 3
    assert seats.post("ana", "act under fire +1 (steady)", 3, 3).totals == [8]


def test_a_bigger_bonus_replaces_the_usual_one_and_no_other(seats):
    learn(seats, "Keen", "When you act on an answer, take +2 instead of +1.")
    assert seats.post("ana", "act under fire (keen) +1 (sitch)", 3, 3).totals == [9]
    assert seats.post("ana", "act under fire (keen) +1 (rope)", 3, 3).totals == [10]


def test_a_stat_is_raised_once_and_lowered_by_what_was_added(seats):
    for name in ("Tough", "Tough", "Tougher"):
        learn(seats, name, "You get +1hard (hard+3).")
        assert seats.game.sheets["Keeler"].stats["hard"] == 3
    seats.post("ana", "drop move tougher")
    assert seats.game.sheets["Keeler"].stats["hard"] == 3
    seats.post("ana", "drop move tough")
    assert seats.game.sheets["Keeler"].stats["hard"] == 2


def test_undoing_a_paste_lowers_its_stat(seats):
    learn(seats, "Tough", "You get +1hard (hard+3).")
    seats.pm("ana", "undo")
    seats.pm("ana", "yes")
    assert seats.game.sheets["Keeler"].stats["hard"] == 2


def test_armor_stops_at_its_limit_and_ap_ignores_it(seats):
    learn(seats, "Padding", "You get +2 armor (max 2-armor).")
    seats.mc("harm Keeler 3")
    assert seats.harm("Keeler") == 5
    seats.mc("harm Keeler 3 ap")
    assert seats.harm("Keeler") == 2


def test_the_mc_can_name_a_condition_in_a_ruling(seats):
    learn(seats, "Dug In", "If you hold a doorway, you get +1armor.")
    seats.mc("harm Keeler 3 (dug in)")
    assert seats.harm("Keeler") == 5


def test_a_move_for_everyone_stands_for_every_character(seats):
    seats.pm("mc", "new move Hardy: You get +1 armor.")
    seats.pm("mc", "yes")
    seats.mc("harm Marie 2")
    assert seats.harm("Marie") == 5


def test_naming_a_move_that_changes_no_number_rolls_nothing(seats):
    seats.post("ana", "new move Big Swing: You deal +1d4 damage.")
    said = seats.post("ana", "act under fire (big swing)", 3, 3)
    assert not said.totals
    assert "I apply no number for big swing" in said.to("ana")
    assert seats.post("ana", "act under fire +1 (big swing)", 3, 3).totals == [8]


def test_a_bonus_that_is_typed_with_its_moves_name_counts_once(seats):
    learn(seats, "Lurk", "When you attack from hiding, inflict +1harm and take +1.")
    assert seats.post("ana", "act under fire +1 (lurk)", 3, 3).totals == [8]
    seats.post("ana", "seize by force vs Dremmer +1harm (lurk), pick control", 1, 1)
    assert seats.harm("Dremmer") == 3


def test_a_standing_choice_adds_a_pick_to_battle_moves(seats):
    learn(seats, "Drilled", "In battle, you get +1choice.")
    said = seats.post("ana", "seize by force vs Dremmer, pick control, terrible harm", 1, 1)
    assert "with +1choice" in said.public
    assert seats.harm("Dremmer") == 3


def test_a_gang_has_the_effects_that_its_leaders_move_gives_it(seats):
    seats.post("ana", "sheet: gang 2-harm, 0-armor")
    learn(seats, "Drill", "Your gang inflicts +1harm.")
    assert "drill" not in seats.post("ana", FIGHT, 1, 1).public
    assert "+ drill 1" in seats.post("ana", "seize by force vs Dremmer with gang, pick control", 1, 1).public


def test_a_result_is_lifted_to_what_the_move_promises_and_never_lowered(seats):
    learn(seats, "Steady", "When you act under fire, treat a miss as a 7-9.")
    assert "cool +1, steady +4 = 7, weak hit" in seats.post("ana", "act under fire", 1, 1).public
    assert seats.post("ana", "act under fire", 6, 5).totals == [12]
    assert seats.post("ana", "read a sitch", 1, 1).totals < [7]


def test_a_result_that_needs_a_hit_leaves_a_miss_alone(seats):
    learn(seats, "Deft", "When you act under fire, treat a 7-9 as a 10+.")
    assert [seats.post("ana", "act under fire", die, die).totals for die in (1, 3)] == [[3], [10]]


def test_naming_a_move_pays_its_price_and_is_refused_without_it(seats):
    learn(seats, "Bribe", "Spend 1 barter to take a 10+ instead of rolling.")
    assert "has no barter" in seats.post("ana", "act under fire (bribe)", 1, 1).to("ana")
    seats.post("ana", "mark barter +2")
    assert seats.post("ana", "act under fire (bribe)", 1, 1).totals == [10]
    assert seats.game.sheets["Keeler"].counters["barter"] == 1


def test_another_move_gives_one_more_question(seats):
    learn(seats, "Nosy", "When you read a sitch, ask 1 extra question.")
    seats.post("ana", "read a sitch", 6, 6)
    assert [offer.left for offer in seats.game.offers.values()] == [4]


def test_advantage_from_a_move_is_cancelled_by_a_typed_disadvantage(seats):
    learn(seats, "Slippery", "You have advantage when you act under fire.")
    assert seats.post("ana", "act under fire", 1, 5, 6).totals == [12]
    assert seats.post("ana", "act under fire with disadvantage", 1, 5).totals == [7]


def test_a_second_level_of_armor_is_picked_and_then_carried(seats):
    learn(seats, "Bare", "If you are naked, 3-armor; if you are dressed, 2-armor.")
    assert "− bare 3" in seats.post("ana", "seize by force vs Dremmer (bare), pick control", 1, 1).public
    seats.post("ana", "bare, pick dressed")
    assert "− bare 2" in seats.post("ana", FIGHT, 1, 1).public


def test_the_prices_of_two_named_moves_add_up(seats):
    seats.post("ana", "mark barter +1")
    learn(seats, "Bribe", "Spend 1 barter to take a 10+ instead of rolling.")
    learn(seats, "Grease", "Spend 1 barter to roll with advantage.")
    assert "That spends 2 barter" in seats.post("ana", "act under fire (bribe) (grease)", 1, 1, 1).to("ana")


def test_a_redo_can_neither_add_nor_drop_a_move_that_gives_advantage(seats):
    learn(seats, "Sly", "Mark xp to roll with advantage.")
    seats.post("ana", "act under fire", 1, 1)
    seats.post("ana", "read a sitch (sly)", 1, 1, 6)
    for redo in ("redo 1: act under fire (sly)", "redo 2: read a sitch"):
        assert "can't change once the dice are known" in seats.pm("mc", redo).to("mc")


def test_the_mc_can_name_a_leaders_move_for_their_gang(seats):
    seats.post("ana", "sheet: gang 2-harm, 0-armor")
    learn(seats, "Cover", "When you dig in, your gang gets +1armor.")
    assert "− cover 1" in seats.mc("harm Keeler's gang 3 (cover)").public


@pytest.mark.parametrize("roll", ["roll +cool", "2d6+cool"])
def test_a_move_can_be_named_on_a_roll_of_a_bare_stat(seats, roll):
    learn(seats, "A Sly One", "When you lie, take +2 to your roll.")
    assert seats.post("ana", f"{roll} (a sly one)", 2, 2).totals == [7]
