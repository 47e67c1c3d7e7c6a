"""Changes to a sheet run only when every item is read."""

import pytest

from tests.table import Seats


def keeler(seats):
    return seats.game.sheets["Keeler"]


def carried(sheet):
    return [thing.name for thing in (*sheet.weapons, *sheet.gear)]


@pytest.mark.parametrize(
    ("typed", "hx"),
    [
        ("sheet: hx Rook +1", {"Rook": 1}),
        ("sheet: hx Mraie +1", {"Marie": 1}),
        ("Hx: Bish +2, everyone else -1", {"Bish": 2, "Marie": -1}),
    ],
)
def test_hx_with_someone_who_is_not_in_the_game_is_asked_about(typed, hx):
    seats = Seats()
    assert not seats.post("ana", typed).public
    seats.pm("ana", "yes")
    assert keeler(seats).hx == hx


def test_hx_with_a_reason_on_each_line_is_offered_as_a_list():
    seats = Seats()
    seats.post("ana", "My Hx, and why:\nMarie - kind to me (+1)\nBish - brave (+2) but late (-3) = -1")
    seats.pm("ana", "yes")
    assert keeler(seats).hx == {"Marie": 1, "Bish": -1}


def test_a_name_in_quotes_needs_no_question():
    seats = Seats()
    seats.post("ana", 'sheet: hx "Rook" +1')
    assert keeler(seats).hx == {"Rook": 1}


@pytest.mark.parametrize(
    "typed",
    [
        "sheet: hard +3 if that is allowed",
        "sheet: 2-armor, and not the rest",
        "sheet: +1 hard",
        "sheet: hrad +3",
        "sheet: shotgun 3-harm, rescinded",
        "sheet: took 2 harm",
        "sheet: healed 1 harm",
        "sheet: sold my shotgun 3-harm",
        "add xp",
        "add rope for Bish",
        "sheet Kelr: 2-armor",
        "add rifle (2-harm) when we get there",
        "drop knife later",
        "drop the subject",
        "give knife to Bish if he asks",
    ],
)
def test_words_that_are_no_item_change_nothing(typed):
    seats = Seats()
    before = seats.game.sheets
    assert seats.post("ana", typed).to("ana") and seats.game.sheets == before


def test_yes_runs_the_part_that_was_read():
    seats = Seats()
    assert "“scope (+1harm)”" in seats.post("ana", "sheet: hard +3, scope (+1harm)").to("ana")
    seats.pm("ana", "yes")
    assert (keeler(seats).stats["hard"], keeler(seats).bonuses) == (3, ())


def test_gear_is_gained_and_lost_with_no_word_sheet():
    seats = Seats()
    seats.post("ana", "I pick up a crowbar (2-harm hand)")
    seats.post("ana", "add rope and a radio to my sheet")
    seats.post("ana", "drop the knife")
    seats.mc("give Keeler a riot shield (+1armor)")
    seats.mc("Keeler loses her shotgun")
    assert (carried(keeler(seats)), keeler(seats).armor) == (["crowbar", "rope", "radio", "riot shield"], 2)


@pytest.mark.parametrize(("answer", "added"), [("yes", ["rifle", "tape"]), ("yes 2", ["rifle"])])
def test_plain_gear_with_no_add_is_asked_about(answer, added):
    seats = Seats()
    assert "Shall I add “tape” as gear?" in seats.post("ana", "sheet: rifle 2-harm, tape").to("ana")
    seats.pm("ana", answer)
    assert carried(keeler(seats)) == ["shotgun", "knife", *added]


@pytest.mark.parametrize("typed", ["add big shot (3-harm)", "I found a big shot (3-harm)", "sheet: big shot 3-harm"])
def test_a_weapon_whose_name_ends_in_a_word_of_play_is_added_after_a_yes(typed):
    seats = Seats()
    assert seats.post("ana", typed).refused
    seats.pm("ana", "yes")
    assert carried(keeler(seats))[-1] == "big shot"


@pytest.mark.parametrize("name", ["sawed off", "9mm silenced", "hook hand", "jerry can", "hand wraps", "butterfly"])
def test_ordinary_gear_is_added_with_no_question(name):
    seats = Seats()
    seats.post("ana", f"add {name} (2-harm)")
    assert carried(keeler(seats))[-1] == name


def test_a_colon_in_a_list_of_hx_makes_no_label():
    seats = Seats()
    seats.post("ana", "sheet: hx Bish: +1, Marie: -1")
    assert (keeler(seats).hx, keeler(seats).notes) == ({"Bish": 1, "Marie": -1}, {})


@pytest.mark.parametrize(
    "words", ["takes 2 harm", "has taken 2-harm", ": 2 harm taken", "eats 2 harm", "loses 1 armor"]
)
def test_an_npc_line_that_may_tell_of_a_wound_changes_no_number(words):
    seats = Seats()
    before = seats.game.npcs
    assert seats.pm("mc", f"npc Dremmer {words}").refused
    assert seats.game.npcs == before


def test_an_npc_that_takes_harm_is_harmed_after_a_yes():
    seats = Seats()
    seats.pm("mc", "npc Dremmer takes 2 harm")
    seats.pm("mc", "yes")
    assert (seats.harm("Dremmer"), seats.game.npcs["Dremmer"].weapon.harm) == (1, 3)


def test_a_name_may_start_with_a_hyphenated_verb():
    seats = Seats()
    seats.post("ana", "sheet: take-down rifle 2-harm, left-handed axe 3-harm")
    assert carried(keeler(seats))[2:] == ["take-down rifle", "left-handed axe"]


@pytest.mark.parametrize("typed", ["sheet: barter +2", "sheet Keeler: +2 barter"])
def test_a_signed_counter_is_offered_as_a_change(typed):
    seats = Seats()
    seats.post("ana", "mark barter +1")
    assert seats.post("ana", typed).refused
    seats.pm("ana", "yes")
    assert keeler(seats).counters == {"barter": 3}
