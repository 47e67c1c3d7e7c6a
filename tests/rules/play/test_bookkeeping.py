import pytest

from tests.table import Seats, offered

STITCH = "new move Stitch: When you treat someone's wounds, roll+sharp. On a hit, heal 2. On a miss, they take 1-harm."


@pytest.fixture
def seats():
    seats = Seats()
    seats.mc("harm Marie 4\nharm Bish 3")
    seats.post("ben", STITCH)
    return seats


def test_healing_another_waits_for_the_mc_who_may_change_it(seats):
    assert "healing waits" in seats.post("ben", "stitch for Marie", 4, 4).public
    assert seats.harm("Marie") == 2
    seats.mc("adjust last: Marie 1")
    assert (seats.harm("Marie"), seats.harm("Bish")) == (3, 4)


def test_harm_to_another_pc_waits_for_the_mc(seats):
    seats.post("ben", "stitch for Marie", 1, 1)
    assert seats.harm("Marie") == 2
    seats.mc("approve")
    assert seats.harm("Marie") == 1


def test_the_patient_must_be_named_and_may_be_the_roller(seats):
    assert not seats.post("ben", "stitch", 4, 4).totals
    seats.mc("set approval off")
    seats.post("ben", "stitch for Bish", 4, 4)
    assert seats.harm("Bish") == 6


def test_healing_someone_with_no_numbers_is_said_not_to_be_applied(seats):
    assert "Not applied" in seats.post("ben", "stitch for Rook", 4, 4).public


def test_a_victim_with_no_name_is_asked_of_the_mc(seats):
    seats.post("cy", "new move Pry: When you pry at someone, roll+weird. On a miss, you inflict 2-harm (ap).")
    seats.post("cy", "pry", 1, 1)
    seats.mc("enemy last: Dremmer")
    assert seats.harm("Dremmer") == 2


@pytest.mark.parametrize(
    ("effect", "by"),
    [
        ("take 2-harm (ap)", "mc"),
        ("take -1 forward", "ana"),
        ("take -1 ongoing", "mc"),
        ("mark experience", "ana"),
        ("they take 2-harm", "mc"),
        ("take +1 Hx with them", "ana"),
        ("they hold 1", "mc"),
        ("the MC holds 1", "mc"),
        ("take a String on them", "ana"),
    ],
)
def test_a_number_that_is_not_applied_comes_with_a_line_that_applies_it(seats, effect, by):
    seats.post("ana", f"new move Leap: When you leap at someone, roll+cool. On a miss, if it is high, {effect}.")
    before = seats.game.sheets, seats.game.effects
    said = seats.post("ana", "leap vs Bish", 1, 1).public
    assert f"Not applied: “if it is high, {effect}”" in said
    assert (seats.game.sheets, seats.game.effects) == before
    assert not seats.post(by, offered(said)[0]).refused
    assert (seats.game.sheets, seats.game.effects) != before


def test_what_hold_buys_is_applied(seats):
    seats.post(
        "ana", "new move Jinx: When you jinx someone, hold 2. Spend your hold to:\n- Inflict 1-harm ap.\n- Mark xp."
    )
    seats.post("ana", "jinx")
    seats.post("ana", "spend hold 1 vs Dremmer")
    seats.post("ana", "spend hold 2")
    assert (seats.harm("Dremmer"), seats.game.sheets["Keeler"].counters) == (1, {"xp": 1})


def test_a_move_may_cost_another_moves_hold(seats):
    seats.post("ana", "new move Blink: Spend 1 hold to vanish.")
    assert "has no hold" in seats.post("ana", "blink").to("ana")
    seats.mc("give Keeler hold 2")
    assert "Keeler has 1 hold left" in seats.post("ana", "blink").public


def test_a_further_condition_is_asked_about_and_applied_when_picked(seats):
    seats.post("cy", "new move Dare: When you dare someone, name the deed. If they do it, mark experience.")
    seats.post("cy", "dare")
    assert seats.game.sheets["Marie"].counters.get("xp", 0) == 0
    seats.post("cy", "pick if they do it")
    seats.post("cy", "dare, pick otherwise")
    assert (seats.game.sheets["Marie"].counters["xp"], seats.waiting) == (1, [])


def test_fortune_is_rolled_as_a_counter(seats):
    seats.post("cy", "new move Flock: At dawn, roll+fortune. On a hit, they eat.")
    seats.post("cy", "mark fortune +2")
    assert seats.post("cy", "flock", 3, 3).totals == [8]


def test_hold_that_buys_only_one_thing_needs_no_pick(seats):
    seats.post("cy", "new move Nap: When you nap, hold 1. Spend your hold to heal 2 harm.")
    seats.post("cy", "nap")
    seats.post("cy", "spend hold")
    assert seats.harm("Marie") == 4


def test_hold_over_the_roller_goes_to_a_pc_and_is_a_counter_for_anyone_else(seats):
    text = "When you charm someone, roll+hot. On a hit, hold 2. On a miss, they hold 2 over you."
    seats.post("ana", f"new move Charm: {text}")
    seats.post("ana", "charm vs Bish", 1, 1)
    seats.post("ana", "charm vs Dremmer", 1, 1)
    assert (len(seats.game.hold("Bish")), seats.game.sheets["Keeler"].counters["mc hold"]) == (2, 2)
    assert not seats.post("ben", "spend hold").refused
    seats.mc("Keeler spends 1 mc hold")
    assert (len(seats.game.hold("Bish")), seats.game.sheets["Keeler"].counters["mc hold"]) == (1, 1)


def test_a_counter_may_be_kept_for_each_person(seats):
    seats.post("ana", "new move Pry: When you pry at someone, roll+hot. On a miss, they gain a String on you.")
    seats.post("ana", "pry vs Bish", 1, 1)
    assert seats.game.sheets["Bish"].counters == {"strings on Keeler": 1}
    seats.post("ben", "spend 1 strings on Keeler")
    assert not seats.game.sheets["Bish"].counters


def test_a_condition_of_the_players_choice_comes_with_a_line_for_each(seats):
    seats.mc("condition afraid: -2 on weird\ncondition angry: -2 on cool")
    seats.post("ana", "new move Crack: Roll+cool. On a hit, mark Angry. On a miss, mark a condition.")
    assert offered(seats.post("ana", "crack", 1, 1).public) == ["mark afraid", "mark angry"]
    seats.post("ana", "crack", 5, 5)
    assert seats.game.sheets["Keeler"].conditions == ("angry",)


def test_a_bonus_for_a_group_counts_for_any_other_pc_who_names_it(seats):
    seats.post("ana", "new move Charge: When you lead the way, those who follow take +1 forward.")
    seats.post("ana", "charge")
    plain, named = (seats.post("ben", f"act under fire{name}", 3, 3).totals[0] for name in ("", " (charge)"))
    assert (named - plain, seats.effects("Keeler"), seats.effects("Marie")) == (1, [], [("roll", 1)])


def test_a_counter_for_a_person_must_be_held_to_be_spent_and_outlasts_their_name(seats):
    seats.post("ana", "new move Hook: When you charm someone, take a String on them.")
    seats.post("ana", "new move Lean: When you lean on someone, spend a String on them to take +1 forward.")
    assert "has no strings on Bish" in seats.post("ana", "lean vs Bish").to("ana")
    seats.post("ana", "hook vs Bish")
    seats.post("ben", "rename Rook")
    seats.post("ana", "hook vs Rook")
    seats.post("ana", "lean vs Rook")
    assert (list(seats.game.sheets["Keeler"].counters.values()), seats.effects("Keeler")) == ([1], [("roll", 1)])


def test_a_stat_that_a_move_took_past_the_usual_limit_is_not_lowered_by_a_raise(seats):
    seats.post("ben", "new move Ascend: When you ascend, take +1 weird (max +4).")
    seats.post("ben", "ascend")
    seats.mc("undo last")
    assert seats.game.sheets["Bish"].stats["weird"] == 3
    seats.post("ben", "ascend")
    seats.mc("harm Bish 9 ap")
    seats.post("ben", "pick weird")
    assert (seats.game.sheets["Bish"].stats["weird"], seats.game.sheets["Bish"].status) == (4, "active")


def test_dropping_a_move_never_takes_a_stat_below_its_limit(seats):
    seats.post("ana", "new move Tough: You get +1hard (hard+3).")
    seats.pm("ana", "yes")
    seats.mc("sheet Keeler: hard -3")
    seats.post("ana", "drop move tough")
    assert seats.game.sheets["Keeler"].stats["hard"] == -3
