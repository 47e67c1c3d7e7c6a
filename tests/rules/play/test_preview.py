from tests.table import Seats


def holding():
    seats = Seats()
    seats.mc("set approval all")
    return seats


def test_the_mc_is_told_when_results_that_wait_are_lethal_together():
    seats = holding()
    first = seats.post("cy", "seize vs Dremmer, pick frighten", 1, 1).to("mc")
    assert "Marie would have Harm 3 of 6 left.\n" in first and "untenable" not in first
    second = seats.post("cy", "seize vs Raiders, pick frighten", 1, 1).to("mc")
    assert "Marie would have Harm 3 of 6 left. With #1, which waits too: 0 of 6 left, and untenable." in second
    assert "With #2, which waits too: 0 of 6 left, and untenable." in seats.mc("queue").to("mc")
    seats.mc("approve 1")
    assert "Marie would have Harm 0 of 6 left, and be untenable." in seats.mc("queue").to("mc")


def test_healing_that_waits_counts_too():
    seats = holding()
    seats.mc("sheet Marie: harm 3")
    assert "Marie would have Harm 5 of 6 left." in seats.post("ben", "heal Marie 2").to("mc")
    assert "which waits too: 2 of 6 left." in seats.post("cy", "seize vs Dremmer, pick frighten", 1, 1).to("mc")


def test_a_conflict_is_not_counted_for_an_mc_who_is_in_it():
    seats = holding()
    seats.mc("add mc ana")
    seats.post("ana", "seize vs Marie", 1, 1)
    seats.pm("ana", "pick frighten")
    seats.pm("cy", "pick frighten", 1, 1)
    said = seats.post("cy", "seize vs Dremmer, pick frighten", 1, 1)
    assert "With #1" in said.to("mc")
    assert "Marie would have Harm 3 of 6 left.\n" in said.to("ana")
