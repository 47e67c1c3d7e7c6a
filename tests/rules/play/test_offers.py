from dataclasses import replace

import pytest

from forum_bridge.bridge import Bridge
from forum_bridge.rules.decide import happen
from forum_bridge.rules.mc import sessions
from forum_bridge.rules.turn import Context, Person
from tests.table import Seats, offered


def test_sucking_it_up_lands_the_named_weapon_with_no_approval():
    seats = Seats()
    said = seats.post("ana", "go aggro on Bish with knife", 5, 5)
    assert "@ben may answer for Bish" in said.public and "You may answer for Bish" in said.to("ben")
    assert seats.waiting == [] and not seats.wait(200).to("ben")
    seats.table.bridge = Bridge(seats.table.bridge.deps)
    assert "ben may answer for Bish (suck it up · cave)" in seats.post("cy", "status").public
    assert seats.post("cy", "pick suck it up").refused
    assert "Bish suffers 1 (knife 2 − armor 1)" in seats.post("ben", "suck it up").public
    assert seats.post("ben", "pick suck it up").refused
    assert "may answer" in seats.mc("redo 1").public
    assert seats.harm("Bish") == 6
    seats.mc("undo 1")
    assert seats.game.offers == {}


def test_there_is_no_caving_to_a_sucker():
    seats = Seats()
    assert "cave" not in seats.post("ana", "sucker Bish", 3, 3).public
    assert seats.post("ben", "pick cave").refused


@pytest.mark.parametrize(("move", "mend"), [("go aggro on Rook", "npc Rook: 1-harm"), ("go aggro", "enemy 1: Dremmer")])
def test_harm_to_a_stranger_waits_for_the_mc(move, mend):
    seats = Seats()
    seats.post("ana", move, 5, 5)
    seats.mc("suck it up")
    assert seats.waiting == ["mc"]
    assert " suffers " in seats.mc(mend).public
    assert (seats.game.offers, seats.game.entries) == ({}, {})


@pytest.mark.parametrize(
    ("by", "line"), [("ana", "go aggro on Bish"), ("mc", "end battle"), ("mc", "out Dremmer"), ("mc", "retire Keeler")]
)
def test_an_offer_lapses_and_undo_brings_it_back(by, line):
    seats = Seats()
    seats.post("ana", "go aggro on Dremmer", 5, 5)
    offers = seats.game.offers
    seats.post(by, line, 1, 1)
    assert seats.game.offers == {}
    seats.mc("undo 2")
    assert seats.game.offers == offers != {}


def test_an_answer_goes_to_a_question_first_and_needs_a_number_among_offers():
    seats = Seats()
    seats.post("ana", "go aggro on Bish", 5, 5)
    seats.post("cy", "go aggro on Bish", 6, 6)
    seats.post("ben", "seize vs Dremmer", 1, 1)
    assert "picks terrible harm" in seats.post("ben", "pick 1").public
    assert "#1 or #2" in seats.post("ben", "cave").to("ben")
    assert "The MC answers for Bish" in seats.mc("as Bish, pick #2 cave").public
    assert list(seats.game.offers) == [1]


@pytest.mark.parametrize(("pick", "xp"), [("carrot", {"xp": 1}), ("stick", {})])
def test_going_along_is_paid_only_for_a_carrot(pick, xp):
    seats = Seats()
    seats.post("cy", "manipulate Keeler", 3, 3)
    assert seats.waiting == ["cy"]
    assert ("mark xp" in seats.post("cy", f"pick {pick}").public) == bool(xp)
    seats.post("ana", "go along")
    assert seats.game.sheets["Keeler"].counters == xp


def test_an_npc_is_offered_no_carrot():
    seats = Seats()
    said = seats.post("cy", "manipulate Dremmer", 3, 3).public
    assert "proof" in said and "carrot" not in said
    assert (seats.waiting, seats.game.offers) == ([], {})


@pytest.mark.parametrize(("answer", "lost", "kept"), [("refuse", "cool", "hard"), ("refuse hard", "hard", "cool")])
def test_refusing_a_stick_suspends_a_highlight_until_the_session_ends(answer, lost, kept):
    seats = Seats()
    seats.post("ana", "sheet: highlight cool and hard")
    seats.post("cy", "manipulate Keeler", 5, 5)
    assert all(seats.post("ana", line).refused for line in ("hard", "refuse weird"))
    seats.post("ana", answer)
    seats.mc("end battle")
    assert ["xp" in seats.post("ana", f"roll +{stat}", 1, 1).public for stat in (lost, kept)] == [False, True]
    assert f"highlight {lost} suspended" in seats.post("ben", "read a sitch[/move][move]status", 1, 1).public
    context = Context(Person("", ""), "private", None, "", 0, seats.table.bridge.deps.rulebooks.common, None)
    assert happen(seats.game, context, sessions.lapse_with_session)[0] == replace(seats.game, effects={}, offers={})


def test_questions_are_asked_at_once_or_later_until_they_run_out():
    seats = Seats()
    said = seats.post("ben", "read a sitch, pick worst threat", 5, 5)
    assert "Bish asks “worst threat” (2 left)" in said.public and "may ask 2 questions" in said.public
    assert "worst threat" in said.to("mc") and seats.waiting == []
    assert "only 2" in seats.post("ben", "pick 1, 2, 4").to("ben")
    assert "(none left)" in seats.post("ben", "pick 1, who is in charge").public
    assert seats.post("ben", "pick 2").refused


def test_a_ranking_of_questions_is_cut_to_the_roll():
    seats = Seats()
    said = seats.post("ben", "read a person Keeler, pick their plan, real feelings", 1, 1).public
    assert "their plan" in said and "feelings" not in said and seats.game.offers == {}


def test_ask_takes_a_number_a_label_or_ones_own_words():
    seats = Seats()
    seats.post("ben", "read a sitch", 5, 5)
    assert seats.post("ben", "ask 9").refused
    asked = [seats.post("ben", f"ask {text}").to("mc") for text in ("2", "worst threat", "Is the roof safe?", "1")]
    assert [text.partition("Bish asks “")[2].partition("”")[0].rstrip("?") for text in asked] == [
        *("weakest enemy", "worst threat", "Is the roof safe", "")
    ]


@pytest.mark.parametrize("typed", ["ask real feelings?", "pick feelings", "ask feelings"])
def test_one_question_spends_one(typed):
    seats = Seats()
    seats.post("ana", "read Bish", 5, 5)
    assert seats.post("ana", typed).public.endswith("Keeler asks “real feelings” (2 left).")


def test_ones_own_question_is_never_swapped_for_a_listed_one():
    seats = Seats()
    seats.post("ana", "read a sitch", 5, 5)
    assert "“is it the worst?” (2 left)" in seats.post("ana", "ask is it the worst?").public
    assert offered(seats.post("ana", "what does he intend?").to("ana"))[0] == "ask #1 what does he intend?"


def test_a_question_can_follow_its_move_in_one_tag():
    said = Seats().post("ana", "read a sitch, ask is the roof safe?", 5, 5).public
    assert said.index("“is the roof safe?” (2 left)") < said.index("may ask 2 questions")


def test_a_pc_who_is_read_has_their_player_told():
    seats = Seats()
    said = seats.post("ana", "read Bish, pick their plan", 3, 3)
    assert "their plan" in said.to("ben") and "their plan" in said.to("mc") and not said.to("cy")


def test_the_mc_answers_in_the_name_of_one_npc_among_several():
    seats = Seats()
    seats.post("ana", "go aggro on Dremmer", 5, 5)
    assert seats.post("mc", "Raiders cave").refused
    seats.post("ben", "go aggro on Raiders", 5, 5)
    seats.post("mc", "Dremmer sucks it up")
    assert seats.harm("Dremmer") == 2 and list(seats.game.offers) == [2]


def test_an_untagged_line_takes_up_an_offer_only_if_it_says_pick():
    seats = Seats()
    seats.post("ana", "go aggro on Bish", 3, 3)
    assert not seats.story("ben", "Back off.\nHe picks a barricade.\nPick on someone else.").played.events
    assert "back off" in seats.story("ben", "Pick back off.").public
