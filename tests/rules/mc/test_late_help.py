"""Help after the roll: the same dice, one try each, and no look at anything sealed."""

import pytest

from tests.table import Seats, offered

SEIZE = "seize by force vs Dremmer, pick terrible harm, little harm, control"


def missed(move=SEIZE):
    seats = Seats()
    seats.post("ana", move, 2, 2)
    return seats


def test_it_works_the_entry_again_with_the_same_dice_and_leaves_nothing_for_the_next_roll():
    seats = missed()
    said = seats.post("ben", "help Keeler on #1", 4, 4)
    assert "Dice 2 + 2, hard +2, Bish's help +1 = 7, weak hit" in said.public
    assert (seats.harm("Keeler"), seats.harm("Dremmer"), seats.effects("Keeler")) == (5, 3, [])
    assert not said.to("mc")


@pytest.mark.parametrize("first", ["help Keeler on #1", "interfere with Keeler on #1"])
@pytest.mark.parametrize("again", ["help Keeler on #1", "help Keeler on her last roll", "help #1"])
def test_a_character_gets_one_try_at_an_entry(first, again):
    seats = missed()
    seats.post("ben", first, 1, 1)
    said = seats.post("ben", again, 6, 6)
    assert said.refused and not said.totals


def test_help_before_the_roll_was_that_characters_try():
    seats = Seats()
    seats.post("ben", "help Keeler", 1, 1)
    seats.post("ana", SEIZE, 2, 2)
    assert seats.post("ben", "help Keeler on #2", 6, 6).refused


def test_only_the_best_help_counts_even_through_redo_and_undo():
    seats = missed()
    seats.post("ben", "help Keeler on #1", 4, 4)
    assert "hard +2, Marie's help +2 = 8" in seats.post("cy", "help Keeler on #1", 6, 6).public
    assert "hard +2, Marie's help +2 = 8" in seats.mc("redo 1").public
    assert "#1 depended on this" in seats.mc("undo 3").to("mc")
    assert "hard +2, Bish's help +1 = 7" in seats.mc("redo 1").public
    assert not seats.effects("Keeler")


def test_lesser_help_is_not_kept_for_the_next_roll():
    seats = missed()
    seats.post("ben", "help Keeler on #1", 6, 6)
    assert "only the best counts" in seats.post("cy", "help Keeler on #1", 4, 4).public
    assert not seats.effects("Keeler")


def test_a_bonus_given_since_stays_for_the_next_roll():
    seats = missed()
    seats.mc("give Keeler +3 forward")
    assert "hard +2, Bish's help +1 = 7" in seats.post("ben", "help Keeler on #1", 4, 4).public
    assert 3 + 3 + 1 + 3 in seats.post("ana", "act under fire", 3, 3).totals


@pytest.mark.parametrize(
    ("move", "by", "since"),
    [
        (SEIZE, "ana", "read a sitch"),
        (SEIZE, "ana", "sheet: hard +3"),
        (SEIZE, "ana", "sheet: 3-armor"),
        (SEIZE, "mc", "adjust 1: Keeler suffers 0"),
        (SEIZE, "mc", "out Dremmer"),
        (SEIZE, "mc", "heal Keeler 1"),
        (SEIZE, "cy", "seize by force vs Keeler"),
        ("keep an eye out", "ana", "spend hold: order for Bish"),
        ("read a sitch", "ana", "ask 2"),
        ("go aggro on Bish +1", "ben", "suck it up"),
    ],
)
def test_once_the_game_has_gone_on_from_it_the_mc_decides(move, by, since):
    seats = missed(move)
    assert not seats.post(by, since, 3, 3).refused
    before = seats.harm("Keeler")
    said = seats.post("ben", "help Keeler on #1", 6, 6)
    assert "Worked again" not in said.public
    assert offered(said.to("mc")) == ["redo 1"]
    assert ("roll", 2) in seats.effects("Keeler")
    assert seats.harm("Keeler") == before


def test_late_interference_always_waits_for_the_mc():
    seats = missed()
    assert offered(seats.post("ben", "interfere with Keeler on #1", 6, 6).to("mc")) == ["redo 1"]
    assert "Bish's interfere −2 = 4" in seats.mc("redo 1").public


@pytest.mark.parametrize(("dice", "lines"), [((2, 2), ["redo 1"]), ((1, 1), [])])
def test_plain_help_is_mentioned_to_the_mc_if_it_would_change_the_band(dice, lines):
    seats = Seats()
    seats.post("ana", SEIZE, *dice)
    assert offered(seats.post("ben", "help Keeler", 4, 4).to("mc")) == lines
    assert seats.effects("Keeler") == [("roll", 1)]


@pytest.mark.parametrize("command", ["help Bish", "help Bish on #1", "help Bish on his last roll"])
def test_nobody_hears_anything_that_depends_on_a_sealed_roll(command):
    def heard(dice):
        seats = Seats()
        seats.post("ana", "seize by force vs Bish", 3, 3)
        if dice:
            seats.pm("ben", "contest", *dice)
        said = seats.post("cy", command, 4, 4)
        return said.public, said.to("cy"), said.to("mc"), said.to("ana")

    assert heard(None) == heard((3, 3)) == heard((4, 3)) == heard((6, 6))


@pytest.mark.parametrize("command", ["help Marie on #1", "help Marie on her last roll", "help Keeler on #9"])
def test_with_no_such_roll_it_costs_no_dice(command):
    said = missed().post("ben", command, 6, 6)
    assert said.refused and not said.totals


@pytest.mark.parametrize(("first", "bonus"), [((6, 6), 2), ((4, 4), 1), ((1, 1), 0)])
def test_one_helper_has_one_try_at_the_next_roll(first, bonus):
    seats = Seats()
    seats.post("ben", "help Keeler", *first)
    second = seats.post("ben", "help Keeler", 6, 6)
    assert second.totals == [12] and "adds nothing" in second.public and "+2 on the next" not in second.public
    seats.post("cy", "help Keeler", 4, 4)
    assert seats.post("ana", "act under fire", 3, 3).totals == [8 + bonus]
    assert "+2 on the next roll" in seats.post("ben", "help Keeler", 6, 6).public


def test_a_second_help_adds_nothing_when_it_is_redone_unless_the_first_is_undone():
    seats = Seats()
    seats.post("ben", "help Keeler", 4, 4)
    seats.post("ben", "help Keeler", 6, 6)
    assert "It adds nothing" in seats.mc("redo 2").public and seats.effects("Keeler") == [("roll", 1)]
    seats.post("ana", "act under fire", 3, 3)
    seats.mc("redo 2")
    assert seats.effects("Keeler") == []
    seats.mc("undo 3\nundo 1\nredo 2")
    assert seats.effects("Keeler") == [("roll", 2)]


def test_late_help_that_was_not_the_best_adds_nothing_when_it_is_redone():
    seats = missed()
    seats.post("ben", "help Keeler on #1", 6, 6)
    seats.post("cy", "help Keeler on #1", 4, 4)
    assert "It adds nothing" in seats.mc("redo 3").public and seats.effects("Keeler") == []
