"""Replies read as a player would say them."""

from tests.table import Seats, offered


def test_a_name_that_may_be_plural_gets_no_singular_verb():
    seats = Seats()
    seats.post("mc", "npc Raiders: 1-armor")
    said = seats.mc("harm Raiders 4\nheal Raiders 1\nharm Raiders s-harm\nundo 2\nout Raiders\nundo last").public
    assert "Harm to Raiders: 2" in said
    assert not any(f"Raiders {verb}" in said for verb in ("suffers", "heals", "is", "has"))


def test_pcs_and_npcs_both_count_the_harm_taken():
    seats = Seats()
    seats.mc("harm Keeler, Dremmer 3")
    assert seats.mc("harm Keeler, Dremmer 2").public.count(", 3 harm taken in all.") == 2


def test_a_private_answer_says_you():
    seats = Seats()
    seats.post("ben", "assault vs Raiders", 4, 4)
    assert "Next, you pick 1 more" in seats.pm("ben", "force way in").to("ben")


def test_a_refusal_shows_an_untenable_player_every_choice():
    seats = Seats()
    seats.mc("harm Keeler 9")
    lines = offered(seats.post("ana", "act under fire").to("ana"))
    assert lines == [f"pick #1 {choice}" for choice in ("die", "new playbook", "weird", "hard")]


def test_late_help_is_not_said_to_wait_nor_to_mark_xp_twice():
    seats = Seats()
    seats.post("ana", "sheet: highlight cool")
    seats.post("ana", "act under fire", 2, 3)
    for helper in ("ben", "cy"):
        said = seats.post(helper, "help Keeler on #1", 4, 4).public
        assert "next roll" not in said and "xp" not in said
    assert "It adds nothing" in said


def test_an_improvement_is_due_only_while_the_xp_is_there():
    seats = Seats()
    assert "is due" not in seats.story("ana", "[move]mark 5 xp[/move] [move]improve: +1 hot[/move]").public
    (line,) = offered(seats.post("ana", "mark 10 xp").public)
    assert "is due" in seats.post("ana", line).public
    assert "is due" not in seats.post("ana", line).public


def test_the_last_answer_at_a_sessions_end_is_not_told_to_wait():
    seats = Seats()
    seats.mc("end session\nas Keeler, pick Bish\nas Bish, pick nobody")
    assert "Marie knows Keeler" in seats.story("ana", "Pick Marie.").to("ana")
    said = seats.pm("cy", "pick nobody")
    assert "everyone is in" not in said.to("cy")
    assert "Marie knows Keeler better now. Marie's Hx with Keeler: 0 → +1." in said.public
    assert "No session is ending" in seats.post("cy", "pick Bish").to("cy")


def test_a_game_without_hx_or_barter_hears_of_neither():
    seats = Seats()
    said = seats.mc("set moves own\nstart session\nharm Bish from Keeler\nend session").public
    assert "Bish suffers 2" in said and "Hx" not in said and "barter" not in said
    assert seats.waiting == []


def test_the_queue_names_each_call_and_how_to_end_it():
    seats = Seats()
    seats.mc("call everyone: read a sitch")
    assert seats.waiting == ["ana", "ben", "cy"]
    assert "for Bish (read a sitch). To call it off" in seats.mc("queue").to("mc")


def test_a_whole_sheet_shows_its_gang():
    seats = Seats()
    seats.post("ana", "sheet: gang 2-harm 1-armor small")
    said = seats.post("ana", "my sheet").public
    assert "Gang: 2-harm, 1-armor, small gang" in said and "Bish" not in said


def test_no_harm_adds_no_running_total():
    seats = Seats()
    seats.mc("harm Keeler 3")
    assert "in all" not in seats.mc("harm Keeler 1\nadjust 1: Keeler suffers 1").public
    assert "no harm on Bish to heal" in seats.mc("heal Bish 1").public
