from tests.table import Seats


def test_later_entries_stand_and_the_mc_hears_which_leaned():
    seats = Seats()
    seats.post("ben", "help Keeler", 6, 6)
    seats.post("cy", "act under fire", 1, 1)
    seats.post("ana", "seize vs Dremmer, pick 1, 2", 2, 2)
    assert "#3 depended" in seats.mc("undo 1").to("mc")
    assert (seats.harm("Dremmer"), seats.harm("Keeler")) == (3, 5)
    seats.mc("undo 3")
    assert seats.game.effects == {}


def test_undo_takes_back_a_death_and_the_choice_after_it():
    for choice in ("die", "weird"):
        seats = Seats()
        seats.mc("give Keeler hold 2")
        before = (seats.game.sheets, seats.game.effects)
        seats.mc("harm Keeler 9")
        seats.post("ana", choice)
        seats.mc("undo last")
        assert (seats.game.sheets, seats.game.effects, seats.waiting) == (*before, [])


def test_undoing_an_angels_heal_reopens_the_choice():
    seats = Seats()
    seats.mc("harm Keeler 9\nheal Keeler 2\nundo last")
    assert (seats.game.sheets["Keeler"].status, seats.waiting) == ("untenable", ["ana"])
    seats.mc("undo last")
    assert (seats.harm("Keeler"), seats.waiting) == (6, [])


def test_an_entry_is_undone_once():
    seats = Seats()
    seats.mc("harm Keeler 3\nharm Keeler 2\nundo 1")
    assert (seats.pm("mc", "undo 1").refused, seats.harm("Keeler")) == (True, 5)


def test_redo_asks_for_the_picks_that_a_better_band_allows():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer, pick terrible harm", 2, 2)
    seats.mc("give Keeler +1 forward\nredo Keeler")
    assert (seats.harm("Keeler"), seats.waiting) == (6, ["ana"])
    seats.post("ana", "little harm")
    assert (seats.harm("Keeler"), seats.harm("Dremmer")) == (5, 3)


def test_redo_twice_marks_experience_and_uses_help_once():
    seats = Seats()
    seats.post("ana", "sheet: highlight cool")
    seats.post("ana", "act under fire", 2, 2)
    seats.post("ben", "help Keeler", 6, 6)
    for _ in range(2):
        assert "= 7, weak hit" in seats.mc("redo 1").public
    assert (seats.game.sheets["Keeler"].counters, seats.game.effects) == ({"xp": 1}, {})


def test_a_redone_conflict_waits_for_approval_again():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 1, 1)
    seats.pm("ana", "pick 1")
    seats.pm("ben", "pick 1", 1, 1)
    seats.mc("approve\nsheet Bish: 3-armor\nredo Bish")
    assert (seats.harm("Bish"), seats.waiting) == (6, ["mc"])
    seats.mc("approve")
    assert (seats.harm("Bish"), seats.harm("Keeler")) == (5, 4)


def test_a_rejected_conflict_cannot_be_redone_into_the_open():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 1, 1)
    seats.mc("reject 1")
    assert seats.pm("mc", "redo 1").refused


def test_redo_works_the_move_that_was_meant_on_the_same_dice():
    seats = Seats()
    seats.post("ana", "seize by force vs Dremmer, pick control, little harm, frighten", 4, 4)
    seats.mc("redo 1: seize by force vs Dremmer with knife")
    assert (seats.harm("Dremmer"), seats.harm("Keeler"), seats.waiting) == (1, 5, [])
    said = seats.mc("redo 1: act under fire")
    assert "#1 Keeler · act under fire" in said.public and "4 + 4, cool +1 = 9" in said.public
    assert (seats.harm("Dremmer"), seats.harm("Keeler"), said.totals) == (0, 6, [])


def test_redo_turns_two_plain_dice_into_a_move():
    seats = Seats()
    seats.post("ana", "roll 2d6", 5, 4)
    assert "5 + 4, cool +1 = 10" in seats.mc("redo 1: act under fire").public
    seats.post("ana", "roll 2d8", 5, 4)
    assert seats.pm("mc", "redo 2: act under fire").refused


def test_a_move_redone_as_a_conflict_is_sealed_and_keeps_a_target_who_has_rolled():
    seats = Seats()
    seats.post("ana", "act under fire", 4, 4)
    assert "4 + 4" not in seats.mc("redo 1: seize by force vs Marie").public
    seats.mc("redo 1: seize by force vs Bish")
    assert seats.waiting == ["ana", "ben"]
    seats.pm("ben", "contest, pick control, little harm", 4, 4)
    assert "has rolled" in seats.pm("mc", "redo 1: seize by force vs Dremmer").to("mc")
    assert "4 + 4" not in seats.mc("redo 1: seize by force vs Bish with knife").public
    seats.pm("ana", "pick control, little harm, frighten")
    assert "knife" in seats.mc("approve 1").public


def test_a_slip_in_the_move_that_was_meant_is_corrected_within_the_redo():
    seats = Seats()
    seats.post("ana", "act under fire", 4, 4)
    assert "redo 1: seize by force vs Dremmer" in seats.pm("mc", "redo 1: seize by force vs Dremer").to("mc")
    assert seats.pm("mc", "redo 1: status").refused and seats.pm("ana", "redo 1: read a sitch").refused


def test_a_redo_does_not_mark_xp_again_once_it_is_spent():
    seats = Seats()
    seats.post("ana", "sheet: highlight cool, xp 4")
    seats.post("ana", "act under fire", 3, 3)
    seats.post("ana", "improve: +1 hot")
    for line in ("redo 1", "redo 1", "redo 1: open your brain"):
        assert "xp" not in seats.mc(line).public
        assert seats.game.sheets["Keeler"].counters == {}


def test_a_later_blow_lands_whole_once_an_earlier_one_is_undone_or_lessened():
    seats = Seats()
    seats.mc("harm Marie 5\nharm Marie 4\nadjust 1: Marie suffers 4")
    assert (seats.harm("Marie"), seats.waiting) == (0, ["cy"])
    seats.mc("undo 1")
    assert (seats.harm("Marie"), seats.waiting) == (2, [])
    seats.mc("undo 2")
    assert seats.harm("Marie") == 6


def test_healing_that_was_wasted_counts_once_an_earlier_blow_is_made_worse():
    seats = Seats()
    seats.mc("harm Marie 1\nheal Marie 3\nadjust 1: Marie suffers 4")
    assert seats.harm("Marie") == 5


def test_harm_that_was_set_on_the_sheet_holds_until_that_is_undone():
    seats = Seats()
    seats.mc("harm Marie 2\nsheet Marie: harm 4\nharm Marie 1\nundo 1")
    assert seats.harm("Marie") == 3
    seats.mc(f"undo c{seats.game.last_change}")
    assert seats.harm("Marie") == 5


def test_a_redone_entry_keeps_its_place_before_the_healing():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer, pick control", 1, 1)
    seats.mc("heal Keeler 5")
    assert "Harm 6 of 6 left" in seats.mc("redo 1").public and seats.harm("Keeler") == 6


def test_xp_that_was_spent_never_goes_below_nothing():
    seats = Seats()
    seats.post("ana", "sheet: highlight cool, xp 4")
    seats.post("ana", "act under fire", 3, 3)
    seats.post("ana", "improve: +1 hot")
    seats.post("ana", "mark xp +2")
    assert "depended on this" in seats.mc("undo 1").to("mc")
    assert seats.game.sheets["Keeler"].counters == {"xp": 2}


def test_one_reply_ends_with_the_harm_that_is_left():
    said = Seats().mc("harm Marie 1\nharm Marie 2\nundo 1")
    assert said.public.endswith("#1 MC · harm Marie\nUndone by the MC.\nMarie is back to Harm 4 of 6 left.")
