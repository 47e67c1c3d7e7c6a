"""Replies read as a player would say them."""

from tests.table import Seats, offered


def test_a_name_that_may_be_plural_gets_no_singular_verb():
    said = Seats().mc("harm Raiders 4\nheal Raiders 1\nharm Raiders s-harm\nundo 2\nout Raiders\nundo last").public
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
