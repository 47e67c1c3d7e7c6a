import pytest

from tests.table import Seats


def fight(first, second, opening="seize the truck by force"):
    seats = Seats()
    seats.post("ana", f"{opening} vs Bish", 3, 3)
    seats.pm("ana", first)
    seats.pm("ben", second, 3, 3)
    return seats


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("control, frighten", "keep hold, pick keep control, frighten", "still contested"),
        ("control, frighten", "assault, pick force way in, frighten", "still contested"),
        ("control, frighten", "pick 1, 2", "Keeler has the truck"),
        ("1, 2", "pick 1, 2", "nothing changes hands"),
        ("control, frighten", "fight free, pick get away, frighten", "Bish picks get away. The MC narrates"),
    ],
)
def test_claims_cancel_and_other_aims_are_reported(first, second, verdict):
    assert verdict in fight(first, second).mc("approve").public


def test_a_complete_set_is_replaced_and_an_incomplete_one_added_to():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 3, 3)
    for picks in ("terrible harm", "control", "little harm, frighten"):
        seats.pm("ana", f"pick {picks}")
    seats.pm("ben", "pick control", 1, 1)
    assert seats.pm("ana", "pick terrible harm, control").refused
    assert "Picks little harm and frighten" in seats.mc("approve").public


def test_picks_in_the_thread_are_ignored():
    seats = Seats()
    assert "ignored" in seats.post("ana", "seize vs Bish, pick 1, 2", 3, 3).to("ana")
    said = seats.post("ben", "pick 1, 2", 3, 3)
    assert (said.refused, said.totals, seats.waiting) == (True, [], ["ana", "ben"])


def test_seeing_the_roll_rules_out_yielding_and_rolling_again():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 3, 3)
    seats.pm("ben", "contest", 1, 1)
    for again in ("yield", "contest", "seize +2"):
        said = seats.pm("ben", again, 6, 6)
        assert (said.refused, said.totals) == (True, [])
    said = seats.pm("ben", "keep hold, pick keep control", 6, 6)
    assert (said.refused, said.totals, seats.waiting) == (False, [], ["ana"])


def test_single_combat_answered_by_seizing_is_seizing_for_both():
    seats = fight("terrible harm", "keep hold, pick 1, 2", "single combat")
    assert seats.waiting == ["ana"]
    seats.pm("ana", "control, little harm")
    assert "Keeler, seize by force: dice 3 + 3" in seats.mc("approve").public
    assert seats.waiting == []


def test_a_miss_in_single_combat_gives_the_opponent_a_pick_that_stacks():
    seats = Seats()
    seats.post("ana", "single combat vs Bish", 3, 3)
    seats.pm("ana", "pick terrible harm")
    seats.pm("ben", "contest", 1, 1)
    assert seats.waiting == ["ana"]
    seats.pm("ana", "pick terrible harm")
    seats.mc("approve")
    assert (seats.harm("Bish"), seats.harm("Keeler"), seats.waiting) == (2, 5, ["ana", "ben"])


def test_ending_single_combat_is_sealed_too():
    seats = fight("pick terrible harm, then fight on", "pick little harm", "single combat")
    assert "fights on" not in seats.mc("approve").public
    assert seats.waiting == ["ben"]
    assert "Bish would end it, but Keeler will fight on" in seats.pm("ben", "end").public
    assert "submit" in seats.post("ben", "submit").public
    assert seats.waiting == []


def test_the_mc_answers_for_an_absent_player_and_it_shows():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 3, 3)
    seats.pm("ana", "pick 1, 2")
    assert seats.pm("mc", "as Bish, pick little harm", 1, 1).totals == [3]
    assert "The MC picks little harm" in seats.mc("approve").public


def test_nobody_learns_of_a_miss_until_their_own_picks_are_final():
    def told(marie_rolls):
        seats = Seats()
        seats.post("cy", "single combat vs Keeler", *marie_rolls)
        return seats, seats.pm("ana", "contest", 3, 3).to("ana") + seats.pm("ana", "status").to("ana")

    seats, after_a_miss = told((1, 1))
    assert after_a_miss == told((6, 6))[1]
    assert "The other side missed" in seats.pm("ana", "pick little harm").to("ana")
    assert seats.pm("ana", "single combat, pick terrible harm").refused
    seats.pm("ana", "pick terrible harm")
    revealed = seats.mc("approve").public
    assert "Picks little harm" in revealed and "Keeler picks terrible harm" in revealed


def test_a_further_pick_does_not_reopen_picks_while_the_other_owes_one():
    seats = Seats()
    seats.mc("give Keeler +1choice")
    seats.post("ana", "single combat vs Bish", 1, 1)
    seats.pm("ana", "pick little harm")
    seats.pm("ben", "contest", 1, 1)
    seats.pm("ana", "pick little harm")
    assert seats.waiting == ["ben"]
    assert "final" in seats.pm("ana", "pick terrible harm").to("ana")


def test_another_mc_rules_on_an_mcs_conflict():
    seats = Seats()
    seats.mc("add mc ana")
    seats.post("ana", "seize vs Bish", 1, 1)
    seats.pm("ana", "pick 1")
    said = seats.pm("ben", "pick 1", 1, 1)
    assert ("would suffer" in said.to("mc"), said.to("ana")) == (True, "")
    assert seats.pm("ana", "approve 1").refused
    assert seats.mc("approve").public


def test_retiring_closes_a_conflict_and_hand_waits_for_it():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 1, 1)
    assert seats.pm("mc", "hand Bish to dee").refused
    seats.mc("retire Bish")
    assert (seats.waiting, seats.game.entries) == ([], {})


def test_an_invitation_names_every_other_way_to_answer():
    assert "answer with seize by force, assault" in Seats().post("ana", "single combat vs Bish", 3, 3).to("ben")
    assert "answer with assault, keep hold" in Seats().post("ana", "assault vs Bish", 3, 3).to("ben")
