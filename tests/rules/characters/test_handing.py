from tests.table import Seats


def test_a_thing_keeps_its_numbers_and_both_sheets_follow():
    seats = Seats()
    seats.post("ana", "sheet: vest (2-armor)")
    seats.post("ana", "give my vest and knife to Marie")
    keeler, marie = seats.game.sheets["Keeler"], seats.game.sheets["Marie"]
    assert (keeler.armor, [weapon.name for weapon in keeler.weapons]) == (0, ["shotgun"])
    assert (marie.armor, marie.weapons[-1].name, marie.weapons[-1].harm) == (2, "knife", 2)


def test_it_never_replaces_a_thing_of_the_same_name():
    seats = Seats()
    seats.post("cy", "sheet: knife 3-harm")
    before = seats.game.sheets
    assert "has knife already" in seats.post("ana", "hand knife to Marie").to("ana")
    assert seats.game.sheets == before


def test_it_can_be_undone():
    seats = Seats()
    before = seats.game.sheets
    assert seats.post("ana", "give Bish the knife").public
    seats.post("ana", "undo")
    assert seats.game.sheets == before
