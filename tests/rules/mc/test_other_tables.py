"""Harm that counts up, and another name for experience."""

from tests.table import Seats


def test_harm_up_changes_the_words_and_not_the_stored_number():
    seats = Seats()
    seats.mc("set harm up")
    assert "Harm 2 of 6." in seats.mc("harm Keeler 3").public
    assert "Harm 1 of 8 (it was 2)" in seats.post("ana", "sheet: harm 1/8").public
    assert seats.harm("Keeler") == 7 and "left" not in seats.post("ana", "status").public
    seats.post("ana", "sheet: harm 3 left")
    seats.mc("set harm down")
    assert "Harm 3 of 8 left" in seats.post("ana", "status").public


def test_with_harm_up_a_comeback_is_set_as_harm_taken():
    seats = Seats()
    seats.mc("set harm up\nset comeback harm 4")
    assert seats.game.settings.comeback_harm == 2 and seats.pm("mc", "set comeback harm 6").refused


def test_experience_answers_to_its_new_name_and_is_stored_as_xp():
    seats = Seats()
    seats.post("ana", "mark potential +2")
    seats.mc("set xp name potential")
    said = [seats.post("ana", typed).public for typed in ("mark potential", "mark xp", "sheet: potential 5", "status")]
    assert seats.game.sheets["Keeler"].counters == {"xp": 5} and "2 → 3" in said[0]
    assert all("potential" in each and "xp" not in each for each in said)
    assert "marks 1 potential" in seats.mc("new move Dig: Roll+cool. On a hit, mark experience.").to("mc")
    assert all("potential" in seats.pm("ana", f"help {topic}").to("ana") for topic in ("dig", "improve"))
