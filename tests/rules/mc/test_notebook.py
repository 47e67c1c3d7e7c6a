"""Clocks and notes are the MC's, until a clock is shown."""

import pytest

from forum_bridge.rules.mc import notebook
from tests.table import Seats, offered


def test_a_clock_is_secret_until_shown_and_then_posted_as_it_changes():
    seats = Seats()
    said = seats.mc("clock The well fails 2/6\ntick well")
    assert not said.public
    assert "●●●○○○ 3 of 6 (was 2 of 6). It is secret" in said.to("mc")
    assert seats.game.last_entry == 0
    assert seats.mc("show clock The well fails").public == "Clock: The well fails ●●●○○○ 3 of 6"
    assert "6 of 6 (was 3 of 6). It is full" in seats.mc("tick 5").public
    assert "The well fails ●●●●●● 6 of 6" in seats.post("ana", "status").public
    assert not seats.mc("hide clock\nuntick").public
    assert "well" not in seats.post("ana", "status").public + seats.post("ana", "clocks").public
    assert not seats.mc("drop clock The well fails").public
    assert not seats.game.clocks


def test_the_mcs_lists_go_to_the_mc_even_when_asked_for_in_the_thread():
    seats = Seats()
    seats.mc("clock Doom\nnote Dremmer: owes Keeler\nnote Rolf: runs the pump")
    for command, secret in (("clocks", "Doom"), ("npcs", "1) runs the pump"), ("sheet Dremmer", "1) owes Keeler")):
        said = seats.post("mc", command)
        assert not said.public
        assert secret in said.to("mc")


@pytest.mark.parametrize(
    "probe",
    [
        "tick Doom 7",
        "clock Doom 7",
        "show clock Doom",
        "clocks",
        "sheet Rolf",
        "notes on Rolf",
        "drop note Rolf",
        "npcs",
    ],
)
def test_a_player_hears_the_same_whatever_the_notebook_holds(probe):
    def heard(secrets):
        seats = Seats()
        seats.mc(secrets)
        said = seats.post("ana", probe)
        return said.public, said.to("ana")

    assert heard('clock "Doom 7"\nnote Rolf: a spy') == heard("queue")


def test_a_name_like_another_clocks_is_asked_about():
    seats = Seats()
    seats.mc("clock Raiders arrive 2/6")
    assert offered(seats.pm("mc", "clock Raiders 3").to("mc")) == ["clock Raiders arrive 3", 'clock "Raiders" 3']
    seats.mc('clock "Raiders" 1/4')
    assert [clock.filled for clock in seats.game.clocks.values()] == [2, 1]
    assert "Say which clock" in seats.pm("mc", "tick").to("mc")
    assert seats.pm("mc", "clock Raiders 5").refused


def test_a_note_outlasts_new_numbers_and_can_be_dropped():
    seats = Seats()
    seats.mc("note rolf: a spy\nnote Rolf: limps\nnpc Rolf: 2-harm")
    page = seats.mc("sheet Rolf").to("mc")
    assert page.endswith("Rolf · 2-harm, 0-armor · 0 harm taken · not seen yet\n1) a spy\n2) limps")
    assert seats.pm("mc", "drop note Rolf").refused
    seats.mc("drop note Rolf 1")
    assert seats.game.notes == {"rolf": ("limps",)}
    seats.mc("drop note Rolf")
    assert not seats.game.notes


def test_the_limits(monkeypatch):
    monkeypatch.setattr(notebook, "CLOCKS", 1)
    monkeypatch.setattr(notebook, "NOTES_EACH", 1)
    seats = Seats()
    seats.mc(f"clock Doom 24/24\nclock Doom 1\nnote Dremmer: {'x' * 500}")
    for command in ("clock Flood", "clock Doom 1/25", "note Dremmer: more", f"note Raiders: {'x' * 501}"):
        assert seats.pm("mc", command).refused
