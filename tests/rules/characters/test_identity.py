import re
from dataclasses import replace

import pytest

from forum_bridge.store import codec
from tests.table import Seats


def entangled():
    """Keeler's name is in every part of the state that can hold one."""
    seats = Seats()
    seats.post("ana", "sheet: gang 2-harm 1-armor small, highlight hard")
    seats.post("ben", "sheet: hx Keeler +3")
    seats.post("ana", "new move Glare: roll+hard. On a 10+, hold 2.")
    seats.mc("harm Bish from Keeler\nnote Keeler: owes a truck")
    seats.post("ana", "go aggro on Marie", 5, 5)
    seats.post("ben", "overwatch for Keeler, pick 1", 5, 5)
    seats.post("ana", "single combat vs Dremmer with gang, pick 1, then end", 3, 3)
    seats.post("ana", "keep an eye out", 5, 5)
    seats.post("ana", "seize vs Raiders", 5, 5)
    seats.mc("call Keeler: act under fire\ncall Bish: defend Keeler")
    return seats


def test_no_part_of_the_state_keeps_the_old_name():
    seats = entangled()
    assert not seats.post("ana", "rename Snow").refused
    state = codec.dump(replace(seats.game, former_names={}))
    # A blow that has landed keeps the words of its sum.
    assert "Keeler" not in re.sub(r'''("reason"|"weapon":{"name"):"Keeler's gang"''', "", state)


def test_play_goes_on_under_the_new_name():
    seats = entangled()
    seats.post("ana", "rename Snow")
    for by, line in (("ana", "pick 1, 2, 3"), ("cy", "suck it up"), ("mc", "end"), ("ana", "glare"), ("ana", "status")):
        assert not seats.post(by, line).refused, line
    assert seats.game.sheets["Marie"].hx == {"Snow": 3}


def test_older_entries_can_be_undone_and_redone_and_keep_their_titles():
    seats, plain = entangled(), entangled()
    seats.post("ana", "rename Snow")
    seats.post("ana", "rename Frost")
    assert "#1 MC · harm Bish from Keeler" in seats.mc("adjust 1: Bish suffers 1").public
    plain.mc("adjust 1: Bish suffers 1")
    for ruling in ("redo 4", "redo 2", "undo 5", "undo 4", "undo 3", "undo 2", "undo 1", "undo 6"):
        seats.mc(ruling)
        plain.mc(ruling)
    seats.post("ana", "rename Keeler")
    assert seats.game.sheets == plain.game.sheets
    assert (seats.game.npcs, seats.game.effects) == (plain.game.npcs, plain.game.effects)


def test_the_old_name_still_means_them_and_nobody_else_can_take_it():
    seats = Seats()
    seats.post("ana", "rename Snow")
    assert "Snow suffers" in seats.mc("harm Keeler 2").public
    assert "conflict" in seats.post("ben", "seize vs Keeler", 3, 3).public
    assert seats.post("dee", "join as Keeler: cool 0, hard 0, hot 0, sharp 0, weird 0").refused
    assert seats.post("cy", "rename keeler").refused
    assert seats.pm("mc", "npc Keeler: 2-harm").refused


@pytest.mark.parametrize("name", ["Bish", "dremmer", "Rook", "last", "Keeler", "Bish's gang"])
def test_a_name_that_is_in_use_is_refused(name):
    seats = Seats()
    seats.post("ana", "seize vs Rook", 3, 3)
    assert seats.post("ana", f"rename {name}").refused


def test_a_character_has_at_most_ten_former_names():
    seats = Seats()
    assert [seats.post("ana", f'rename "Kay {n}"').refused for n in range(11)] == [False] * 10 + [True]
    assert not seats.post("ana", "rename Keeler").refused


@pytest.mark.parametrize("line", ["rename Snow", "leave game"])
def test_both_wait_for_an_open_conflict(line):
    seats = Seats()
    seats.post("ana", "seize vs Bish", 3, 3)
    assert "is in a conflict, #1" in seats.post("ben", line).to("ben")
    seats.pm("ben", "yield")
    assert not seats.post("ben", line).refused


def test_leaving_closes_ones_moves_and_can_be_undone():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer", 3, 3)
    seats.post("ana", "leave game")
    assert (seats.game.sheets["Keeler"].status, seats.waiting) == ("retired", [])
    seats.mc("undo 2")
    assert seats.game.sheets["Keeler"].status == "active"


def test_the_sheet_of_one_who_has_left_can_still_be_read():
    seats = Seats()
    seats.post("ana", "leave game")
    assert "retired" in seats.post("ben", "sheet Keeler").public
