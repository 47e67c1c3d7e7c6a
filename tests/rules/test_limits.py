import pytest

from forum_bridge.rules import limits
from tests.table import Seats

SHEET = "cool 0, hard 0, hot 0, sharp 0, weird 0"


def post(seats, by, text, *dice):
    seats.table.clock.now += 60  # keeps clear of the limit on commands in a minute
    return seats.post(by, text, *dice)


def test_one_member_cannot_take_the_seats_of_the_rest():
    seats = Seats()
    said = [post(seats, "dee", f"join as Extra {n}: {SHEET}") for n in range(11)]
    assert [each.refused for each in said] == [False] * 10 + [True]
    assert "at most 10 characters" in said[-1].to("dee")
    assert not seats.post("ana", f"join as Snow: {SHEET}").refused
    seats.mc("\n".join(f"join as Guest {n} for dee: {SHEET}" for n in range(36)))
    assert "at most 50 characters in play" in seats.post("ben", f"join as Late: {SHEET}").to("ben")
    seats.mc("retire Snow")
    assert not seats.post("ben", f"join as Late: {SHEET}").refused


def test_dying_over_and_over_makes_no_endless_cast(monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS_EVER", 1)
    seats = Seats()
    seats.post("ana", "sheet: harm 0")
    seats.post("ana", "pick die")
    assert "The MC can join for you" in seats.post("ana", f"join as Snow: {SHEET}").to("ana")


def test_a_member_with_too_many_open_moves_holds_up_no_one_else(monkeypatch):
    seats = Seats()
    seats.mc("\n".join(f"npc Foe {n}: 1-harm" for n in range(16)))
    said = [post(seats, "ana", f"seize vs Foe {n}", 3, 3) for n in range(16)]
    assert [each.refused for each in said] == [False] * 15 + [True]
    assert "at most 15 unfinished moves" in said[-1].to("ana") and not said[-1].totals
    assert not seats.post("ben", "seize vs Keeler", 3, 3).refused
    monkeypatch.setattr(limits, "OPEN_MOVES_EACH", 2)  # as for a stored game that is far past it
    assert not seats.pm("ana", "pick #16 1, 2", 3, 3).refused
    assert "Foe 0 suffers" in seats.post("ana", "pick #1 1, 2").public


def test_effects_count_against_whoever_left_them():
    seats = Seats()
    for _ in range(19):
        post(seats, "ben", "keep an eye out", 6, 6)
    for name in ("Snow", "Rook"):
        seats.post("dee", f"join as {name}: {SHEET}")
    for name in ("Marie", "Snow", "Rook"):
        assert not post(seats, "ben", f"help {name}", 6, 6).refused
    assert "60 effects" in seats.post("ben", "help Keeler", 6, 6).to("ben")
    assert not seats.post("ben", "act under fire", 6, 6).refused
    assert not seats.post("ben", "spend hold: order for Marie").refused
    assert not seats.post("cy", "help Keeler", 6, 6).refused
    seats.mc("give Bish hold 3")


def test_the_mcs_gifts_have_a_limit():
    seats = Seats()
    seats.mc("give Bish hold 10\n" * 6)
    assert "at most 60" in seats.pm("mc", "give Bish +1 forward").to("mc")


@pytest.mark.parametrize("limit", ["NPCS", "DEFAULT_NPCS"])
def test_strangers_leave_the_mc_room_for_npcs(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    seats = Seats()
    seats.mc("set default npc 1-harm")
    seats.post("ana", "seize vs Rook, pick 1", 1, 1)
    if limit == "NPCS":
        assert "at most 3 NPCs" in seats.pm("mc", "npc Tum Tum: 2-harm").to("mc")
        seats.mc("npc Rook: 2-harm\nout Rook")
    else:
        assert "asked the MC" in seats.post("ana", "seize vs Tum Tum, pick 1", 1, 1).public
    seats.mc("npc Tum Tum: 2-harm")
