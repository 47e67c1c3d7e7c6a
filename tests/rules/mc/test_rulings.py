"""The MC's calls, blows and gifts, and a player's own harm, bonus and healing."""

import pytest

from tests.table import Seats, offered


def test_a_call_waits_with_a_reminder_until_any_move_and_returns_if_that_is_undone():
    seats = Seats()
    said = seats.mc("call Keeler: act under fire with weird, -1 (smoke)")
    (line,) = offered(said.public)
    assert offered(seats.wait(49).to("ana")) == [line]
    assert offered(seats.wait(49).to("mc")) == ["reject 1"]
    assert "(in place of cool), smoke −1" in seats.post("ana", line, 3, 3).public
    seats.mc("redo 2")
    assert not seats.waiting
    seats.mc("undo 2")
    assert seats.waiting == ["ana"]
    seats.post("ana", "read a sitch")
    assert not seats.waiting


@pytest.mark.parametrize("end", ["undo 1", "reject 1", "retire Keeler"])
def test_a_call_can_be_ended_without_a_move(end):
    seats = Seats()
    seats.mc("call Keeler: act under fire")
    seats.mc(end)
    assert not seats.waiting


def test_a_sealed_answer_does_not_show_by_closing_a_call():
    seats = Seats()
    seats.post("ana", "seize by force vs Bish")
    seats.mc("call Bish: act under fire")
    before = seats.post("cy", "status").public
    seats.pm("ben", "contest")
    assert seats.post("cy", "status").public == before


def test_harm_with_a_named_weapon_or_after_armor():
    seats = Seats()
    assert "(knife 2 − armor 1)" in seats.mc("harm Dremmer from Keeler with knife").public
    seats.mc("give Keeler +1harm")
    assert "2 (after armor)" in seats.mc("harm Raiders 2 after armor from Keeler").public
    assert seats.game.npcs["Raiders"].known.armor is None
    assert "(shotgun 3 − armor 1 + the MC 1)" in seats.mc("harm Dremmer from Keeler").public
    assert not seats.effects("Keeler")
    assert seats.pm("mc", "harm Keeler from Dremmer with axe").refused


def test_taking_harm_or_a_bonus_is_an_entry_that_can_be_undone():
    seats = Seats()
    assert seats.pm("ana", "take 2 harm").public.startswith("#1 Keeler · take 2 harm")
    seats.post("ana", "take +1 forward (bonefeel)")
    assert (seats.harm("Keeler"), seats.effects("Keeler")) == (4, [("roll", 1)])
    seats.mc("undo 1\nundo 2")
    assert (seats.harm("Keeler"), seats.effects("Keeler")) == (6, [])
    assert seats.post("ana", "Bish takes 2 harm").refused
    assert seats.post("ana", "give Bish +1 forward").refused


@pytest.mark.parametrize(("ruling", "left"), [("approve", 4), ("adjust 2: Marie heals 1", 3), ("reject", 2)])
def test_a_players_healing_waits_for_the_mc(ruling, left):
    seats = Seats()
    seats.mc("harm Marie 4")
    assert "waits for the MC" in seats.post("ben", "heal Marie 2").public
    assert (seats.harm("Marie"), seats.waiting) == (2, ["mc"])
    seats.mc(ruling)
    assert (seats.harm("Marie"), seats.waiting) == (left, [])
    assert seats.game.sheets["Bish"].hx.get("Marie", 0) == left - 2


def test_a_player_cannot_find_an_unseen_npc_by_healing():
    seats = Seats()
    known, unknown = (seats.post("ben", f"heal {name} 1").to("ben") for name in ("Dremmer", "Quibble"))
    assert known == unknown.replace("Quibble", "Dremmer")


@pytest.mark.parametrize(
    ("typed", "gone"),
    [
        ("+1 forward", ("roll", 1)),
        ("+2 forward (scope)", ("roll", 2)),
        ("ongoing", ("roll", -1)),
        ("+1harm", ("inflict", 1)),
        ("1 hold", ("hold", 1)),
    ],
)
def test_clearing_one_effect(typed, gone):
    seats = Seats()
    for gift in ("+1 forward", "+1 forward", "+2 forward (scope)", "-1 ongoing", "+1harm", "hold 2"):
        seats.mc(f"give Keeler {gift}")
    left = seats.effects("Keeler")
    left.remove(gone)
    assert "say which" in seats.pm("mc", "clear Keeler: forward").to("mc")
    seats.mc(f"clear Keeler: {typed}")
    assert seats.effects("Keeler") == left
