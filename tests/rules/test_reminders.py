import pytest

from tests.table import Seats


def test_a_nudge_sends_the_reminder_now_and_then_not_for_twelve_hours():
    seats = Seats()
    seats.post("ana", "seize by force vs Dremmer", 3, 3)
    said = seats.pm("ben", "nudge Keeler")
    assert "A reminder" in said.to("ana") and "reminded ana" in said.to("ben") and not said.public
    seats.wait(11)
    again = seats.pm("mc", "nudge ana")
    assert again.refused and not again.to("ana")
    seats.wait(1)
    assert "A reminder" in seats.post("mc", "nudge").to("ana")
    assert "A reminder" in seats.wait(37).to("ana")


def test_the_mc_can_be_nudged_and_so_can_the_target_of_an_offer():
    seats = Seats()
    seats.post("ana", "seize by force vs Tum Tum, pick 1", 1, 1)
    assert "Tum Tum" in seats.pm("ana", "nudge the MC").to("mc")
    seats.post("cy", "go aggro on Bish", 6, 6)
    assert "suck it up" in seats.pm("cy", "nudge Bish").to("ben")


@pytest.mark.parametrize(("by", "text"), [("ben", "nudge Marie"), ("ben", "nudge Nobody"), ("dee", "nudge Keeler")])
def test_only_the_table_can_nudge_and_only_someone_who_is_waited_on(by, text):
    seats = Seats()
    seats.post("ana", "seize by force vs Dremmer", 3, 3)
    said = seats.post(by, text)
    assert said.refused and not said.to("ana") + said.to("cy")


@pytest.mark.parametrize("whom", ["Keeler", "mc", ""])
def test_in_a_sealed_conflict_the_answer_is_the_same_whether_or_not_they_have_picked(whom):
    def answers(picks):
        seats = Seats()
        seats.post("ana", "seize by force vs Bish", 6, 6)
        for by in picks:
            seats.pm(by, "pick 1, 2, 3")
        return [seats.pm("cy", f"nudge {whom}").to("cy") for _ in range(2)]

    assert answers([]) == answers(["ana"]) == answers(["ana", "ben"])
    assert "I have reminded" in answers([])[0]
