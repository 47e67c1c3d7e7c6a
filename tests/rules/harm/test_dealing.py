import pytest

from tests.table import Seats


@pytest.mark.parametrize(
    ("ruling", "name", "harm"),
    [
        ("harm Keeler 3", "Keeler", 4),
        ("harm Keeler 3 ap", "Keeler", 3),
        ("harm Keeler 0", "Keeler", 6),
        ("harm Keeler 20", "Keeler", 0),
        ("harm Keeler from Raiders", "Keeler", 4),
        ("harm Keeler 4 from Raiders", "Keeler", 2),
        ("harm Keeler from Marie", "Keeler", 5),
        ("harm Raiders from Keeler", "Raiders", 1),
        ("harm Dremmer from Raiders", "Dremmer", 2),
        ("harm Dremmer 40", "Dremmer", 39),
        ("npc Horde: 2-harm, large gang\nharm Raiders from Horde", "Raiders", 3),
        ("npc Horde: 2-harm, large gang\nharm Horde from Raiders", "Horde", 0),
        ("sheet Keeler: counts as small gang\nharm Keeler from Raiders", "Keeler", 5),
        ("harm Keeler 4\nheal Keeler 9", "Keeler", 6),
        ("sheet Keeler: harm 4/8\nheal Keeler 9", "Keeler", 8),
        ("harm Dremmer 3\nheal Dremmer 9", "Dremmer", 0),
    ],
)
def test_harm_is_weapon_less_armor_and_size(ruling, name, harm):
    seats = Seats()
    seats.mc(ruling)
    assert seats.harm(name) == harm
    assert seats.waiting == ["ana"] * (name == "Keeler" and harm == 0)


def test_the_floor_is_applied_once_at_the_end():
    seats = Seats()
    seats.mc("npc Tank: 0-harm, 4-armor")
    seats.post("ana", "seize vs Tank, pick terrible harm", 1, 1)
    assert (seats.harm("Tank"), seats.harm("Keeler")) == (0, 6)


def test_s_harm_stuns_whatever_the_pluses():
    seats = Seats()
    seats.post("ana", "sheet: stun gun s-harm")
    said = seats.post("ana", "seize vs Dremmer with stun gun, pick terrible harm", 1, 1)
    assert "Stunned: Dremmer" in said.public
    assert (seats.harm("Dremmer"), seats.effects("Dremmer")) == (0, [("stunned", 0)])


def test_with_no_weapon_a_pc_is_unarmed():
    seats = Seats()
    seats.post("cy", "sheet: drop needle")
    assert "unarmed 1 − armor 1 + terrible harm 1" in seats.post("cy", "seize vs Dremmer, pick 1", 1, 1).public
    assert seats.harm("Dremmer") == 1


def test_an_exchange_is_worked_from_the_state_before_it():
    seats = Seats()
    seats.mc("sheet Keeler: harm 1")
    seats.post("ana", "seize vs Dremmer, pick terrible harm", 1, 1)
    assert (seats.harm("Keeler"), seats.harm("Dremmer")) == (0, 3)
