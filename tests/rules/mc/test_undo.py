from tests.table import Seats


def test_later_entries_stand_and_the_mc_hears_which_leaned():
    seats = Seats()
    seats.post("ben", "help Keeler", 6, 6)
    seats.post("cy", "act under fire", 1, 1)
    seats.post("ana", "seize vs Dremmer, pick 1, 2", 2, 2)
    assert "#3 leaned" in seats.mc("undo 1").to("mc")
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
