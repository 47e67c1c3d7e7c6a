"""Each option of each move, in each band, and what it does to the state.

Keeler has a 3-harm shotgun and 1-armor; Dremmer has 3-harm and 1-armor. A bare exchange is 2 each way.
"""

import pytest

from forum_bridge.built_in import built_in
from tests.table import Seats, seats_after

DICE = {"strong": (5, 5), "weak": (4, 4), "miss": (2, 2)}
BANDS = list(DICE)
THIRD = {
    "seize by force": "control",
    "assault": "force way in",
    "keep hold": "keep control",
    "fight free": "get away",
    "defend": "protect",
}
BASIC = [
    "act under fire",
    "go aggro",
    "sucker",
    "seduce",
    "manipulate",
    "read a sitch",
    "read a person",
    "open your brain",
]


def level():
    """With every stat at 0, the dice alone choose the band."""
    return seats_after(("ana", "sheet: cool 0, hard 0, hot 0, sharp 0, weird 0"))


def roll(command, band):
    seats = level()
    said = seats.post("ana", command, *DICE[band])
    assert said.totals == [sum(DICE[band])], said.to("ana")
    return seats, said


def ranked(first, options):
    return [first, *(option for option in options if option != first)]


def test_every_move_is_covered_here():
    others = [
        "single combat",
        "lay down fire",
        "stand overwatch",
        "keep an eye out",
        "bait a trap",
        "hunt prey",
        "escape",
    ]
    assert {*THIRD, *BASIC, *others, "turn the tables", "help", "interfere"} == set(built_in().moves)


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize("first", range(4))
@pytest.mark.parametrize("move", THIRD)
def test_seizing(move, first, band):
    options = ["frighten", THIRD[move], "little harm", "terrible harm"]
    ranking = ranked(options[first], options)
    taken = ranking[: {"strong": 3, "weak": 2, "miss": 1}[band]]
    seats, said = roll(f"{move} vs Dremmer, pick {', '.join(ranking)}", band)
    assert seats.harm("Dremmer") == (3 if "terrible harm" in taken else 2)
    assert seats.harm("Keeler") == (5 if "little harm" in taken else 4)
    picked = next(line for line in said.public.splitlines() if "Picks" in line)
    assert [option for option in ranking if option in picked] == taken
    assert (seats.waiting, seats.game.effects) == ([], {})


@pytest.mark.parametrize(
    ("option", "band", "dremmer", "keeler"),
    [
        ("terrible harm", "strong", 3, 5),
        ("little harm", "strong", 3, 5),
        ("terrible harm", "weak", 3, 4),
        ("little harm", "weak", 2, 5),
        ("terrible harm", "miss", 2, 3),
        ("little harm", "miss", 1, 4),
    ],
)
def test_single_combat(option, band, dremmer, keeler):
    seats, _ = roll(f"single combat vs Dremmer, pick {option}", band)
    if band == "miss":
        assert (seats.waiting, seats.harm("Keeler")) == (["mc"], 6)
        seats.mc(f"pick {option}")
    assert (seats.harm("Dremmer"), seats.harm("Keeler"), seats.waiting) == (dremmer, keeler, ["ana", "mc"])


@pytest.mark.parametrize(
    ("keeler", "dremmer", "then_by", "then", "says"),
    [
        ("end", "end", None, None, "the fight is over"),
        ("fight on", "fight on", None, None, "make the move again"),
        ("end", "fight on", "ana", "flee", "Keeler will flee"),
        ("end", "fight on", "ana", "fight on", "Keeler will fight on after all"),
        ("fight on", "end", "mc", "submit", "Dremmer will submit"),
    ],
)
def test_ending_single_combat(keeler, dremmer, then_by, then, says):
    seats, _ = roll(f"single combat vs Dremmer, then {keeler}", "strong")
    said = seats.mc(dremmer)
    if then:
        assert seats.waiting == [then_by]
        said = seats.pm(then_by, then)
    assert says in said.public
    assert (seats.waiting, seats.game.entries) == ([], {})


def test_nobody_is_asked_to_end_once_a_pc_is_untenable():
    seats = level()
    seats.mc("sheet Keeler: harm 1")
    seats.post("ana", "single combat vs Dremmer", 5, 5)
    assert [question.kind for question in seats.game.questions.values()] == ["untenable"]


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize("first", range(4))
def test_laying_down_fire(first, band):
    options = ["covering fire", "suppressing fire", "supporting fire for Bish", "opportune shot vs Dremmer"]
    ranking = ranked(options[first], options)
    taken = ranking[: {"strong": 3, "weak": 2, "miss": 1}[band]]
    seats, said = roll(f"lay down fire, pick {', '.join(ranking)}", band)
    assert seats.effects("Bish") == [("picks", 1)] * (options[2] in taken)
    assert (seats.harm("Dremmer"), seats.harm("Keeler"), seats.waiting) == (int(options[3] in taken), 6, [])
    picked = next(line for line in said.public.splitlines() if "Picks" in line)
    assert [option for option in ranking if option in picked] == taken


@pytest.mark.parametrize(
    ("option", "band", "harm"),
    [
        ("harm first", "strong", 2),
        ("terrible harm", "strong", 3),
        ("harm first", "weak", 2),
        ("terrible harm", "weak", 2),
        ("harm first", "miss", 0),
        ("terrible harm", "miss", 0),
    ],
)
def test_overwatch(option, band, harm):
    seats, _ = roll(f"stand overwatch for Marie, pick {option}", band)
    assert "Keeler is on overwatch" in seats.mc("harm Marie 1").public
    shots = [seats.post("ana", "fire overwatch vs Dremmer"), seats.pm("mc", "fire overwatch vs Dremmer")]
    assert [shot.refused for shot in shots] == [band == "miss"] * 2
    assert (option in shots[0].public) == (band == "strong")
    assert (seats.harm("Dremmer"), seats.harm("Keeler")) == (2 * harm, 6)


@pytest.mark.parametrize(
    ("by", "command"), [("ben", "interfere with Marie"), ("ben", "seize vs Marie"), ("cy", "seize vs Raiders, pick 1")]
)
def test_the_watcher_is_named_whenever_the_ally_is_set_upon(by, command):
    seats, _ = roll("stand overwatch for Marie", "weak")
    assert "Keeler is on overwatch" in seats.post(by, command, 1, 1).public


def test_a_watch_ends_with_the_next_watch_or_the_battle():
    seats, _ = roll("stand overwatch for Marie", "weak")
    seats.post("ana", "stand overwatch for Bish", 4, 4)
    assert "overwatch" not in seats.mc("harm Marie 1").public
    seats.mc("end battle")
    assert seats.post("ana", "fire overwatch vs Dremmer").refused


@pytest.mark.parametrize(("band", "hold"), [("strong", 3), ("weak", 2), ("miss", 1)])
@pytest.mark.parametrize(
    ("option", "total", "dremmer", "bish", "left"),
    [
        ("+1choice for Bish vs Dremmer", 3, 2, 4, []),
        ("order for Bish", 4, 1, 4, [("roll", 1)]),
        ("+1harm for Bish vs Dremmer", 3, 2, 4, []),
        ("-1harm for Bish vs Dremmer", 3, 1, 5, []),
    ],
)
def test_keeping_an_eye_out(option, total, dremmer, bish, left, band, hold):
    seats, _ = roll("keep an eye out", band)
    assert len(seats.game.hold("Keeler")) == hold
    assert "what is coming" in seats.post("ana", f"spend hold: {option}").to("mc")
    assert (len(seats.game.hold("Keeler")), seats.waiting) == (hold - 1, [])
    assert seats.post("ben", "seize vs Dremmer, following orders, pick control, terrible harm", 1, 1).totals == [total]
    assert (seats.harm("Dremmer"), seats.harm("Bish"), seats.effects("Bish")) == (dremmer, bish, left)


def test_hold_can_help_an_npc_and_guard_against_any_danger():
    seats, _ = roll("keep an eye out", "strong")
    said = seats.post("ana", "spend hold: +1harm for Raiders vs Dremmer, -1harm for Marie vs the Fire")
    assert len(said.played.messages) == 1 and not said.refused
    seats.mc("harm Dremmer from Raiders\nharm Marie 3 from the Fire\nharm Marie 1 from the Fire")
    assert (seats.harm("Dremmer"), seats.harm("Marie")) == (3, 3)
    assert seats.post("ana", "spend hold: order for Dremmer").refused


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize("first", range(3))
def test_baiting_a_trap(first, band):
    options = ["all the way in", "unsuspected", "no extra risk"]
    ranking = ranked(options[first], options)
    taken = ranking[: 2 if band == "strong" else 1]
    seats, said = roll(f"bait a trap vs Dremmer, pick {', '.join(ranking)}", band)
    if band == "miss":
        assert seats.waiting == ["mc"]
        said = seats.mc(f"pick {options[first]}")
    assert ("only approaches" in said.public, "wary" in said.public) == (
        options[0] not in taken,
        options[1] not in taken,
    )
    seats.mc("harm Marie 1 from Dremmer\nharm Marie 1 from Dremmer\nend battle\nharm Marie 1 from Dremmer")
    assert seats.harm("Marie") == (3 if options[2] in taken else 1)


@pytest.mark.parametrize(
    ("move", "band", "against_npc", "against_pc"),
    [
        ("hunt prey", "strong", ["ana"], ["ana"]),
        ("hunt prey", "weak", ["mc"], ["ben"]),
        ("hunt prey", "miss", [], []),
        ("escape", "strong", [], []),
        ("escape", "weak", ["ana"], ["ana"]),
        ("escape", "miss", ["mc"], ["mc"]),
    ],
)
def test_who_says_where_in_a_chase(move, band, against_npc, against_pc):
    for enemy, waiting in (("Dremmer", against_npc), ("Bish", against_pc)):
        seats, _ = roll(f"{move} vs {enemy}", band)
        assert seats.waiting == waiting
        for account in waiting:
            assert "the roof" in seats.pm(account, "say the roof").public
        assert seats.game.entries == {}


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize("option", ["cat", "mouse"])
def test_turning_the_tables(option, band):
    seats, said = roll(f"turn the tables vs Dremmer, pick {option}", band)
    assert ("is the mouse" if band == "miss" else f"Picks {option}") in said.public
    assert seats.post("ana", "act under fire vs Dremmer", 1, 1).totals == [2]
    assert seats.post("ana", "hunt prey vs Raiders", 1, 1).totals == [2]
    assert seats.post("ana", "hunt prey vs Dremmer", 1, 1).totals == [3 if band == "strong" else 2]
    seats.mc("end battle")
    assert seats.game.effects == {}


@pytest.mark.parametrize(("band", "amount"), [("strong", 2), ("weak", 1), ("miss", 0)])
@pytest.mark.parametrize(("move", "sign"), [("help", 1), ("interfere with", -1)])
def test_helping_and_interfering(move, sign, band, amount):
    seats, _ = roll(f"{move} Marie", band)
    assert [seats.post("cy", "act under fire", 3, 3).totals for _ in range(2)] == [[6 + sign * amount], [6]]


def test_help_rolls_hx():
    seats = Seats()
    seats.post("ana", "sheet: hx Bish +2")
    assert [seats.post("ana", f"help {name}", 1, 1).totals for name in ("Bish", "Marie")] == [[4], [2]]


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize(
    ("move", "stat"), list(zip(BASIC, ["cool", "hard", "hard", "hot", "hot", "sharp", "sharp", "weird"], strict=True))
)
def test_a_basic_move_names_its_band_and_changes_nothing(move, stat, band):
    seats, said = roll(move, band)
    _, dice, gist, *_ = said.public.splitlines()
    assert (f", {stat} 0 = " in dice, band in dice, len(gist) > 10) == (True, True, True)
    assert (seats.game.effects, seats.waiting) == ({}, [])
    if move.startswith("read"):
        assert ("3 questions" if band == "strong" else "1 question") in said.public


@pytest.mark.parametrize(
    ("command", "band", "used", "check"),
    [
        ("seize vs Dremmer", "strong", True, lambda seats: seats.harm("Dremmer") == 3),
        ("single combat vs Dremmer", "strong", False, lambda seats: seats.harm("Dremmer") == 3),
        ("single combat vs Dremmer", "weak", True, lambda seats: seats.harm("Keeler") == 5),
        ("single combat vs Dremmer", "miss", True, lambda seats: seats.waiting == ["ana", "mc"]),
        (
            "stand overwatch for Bish, pick terrible harm",
            "weak",
            True,
            lambda seats: ("fire", 1) in seats.effects("Keeler"),
        ),
        ("stand overwatch for Bish", "miss", False, lambda seats: seats.waiting == []),
        ("keep an eye out", "strong", True, lambda seats: len(seats.game.hold("Keeler")) == 4),
        ("turn the tables vs Dremmer, pick cat", "weak", False, lambda seats: seats.waiting == []),
        ("escape vs Dremmer", "strong", False, lambda seats: seats.waiting == []),
        ("act under fire", "strong", False, lambda seats: seats.waiting == []),
    ],
)
def test_plus_one_choice_is_used_only_where_it_adds_something(command, band, used, check):
    seats = level()
    seats.mc("give Keeler +1choice")
    seats.post("ana", command, *DICE[band])
    assert check(seats)
    free = [effect for effect in seats.game.effects.values() if effect.on == "picks" and effect.aside is None]
    assert len(free) == (not used)


def test_plus_one_choice_goes_to_an_open_move_and_stacks():
    seats, _ = roll("seize vs Dremmer", "weak")
    seats.mc("give Keeler +1choice")
    assert [question.count for question in seats.game.questions.values()] == [3]
    seats.post("ben", "lay down fire, pick supporting fire for Keeler", 1, 1)
    assert (seats.waiting, seats.harm("Dremmer"), seats.harm("Keeler"), seats.game.effects) == ([], 3, 5, {})


@pytest.mark.parametrize(
    ("option", "status", "harm", "weird", "hard"),
    [
        ("die", "dead", 0, 0, 2),
        ("new playbook", "active", 2, 0, 2),
        ("weird", "active", 2, 1, 2),
        ("hard", "active", 2, 0, 1),
    ],
)
def test_when_life_becomes_untenable(option, status, harm, weird, hard):
    seats = Seats()
    seats.mc("set comeback harm 2\nharm Keeler 9")
    seats.post("ana", option)
    sheet = seats.game.sheets["Keeler"]
    assert (sheet.status, sheet.harm_left, sheet.stats["weird"], sheet.stats["hard"]) == (status, harm, weird, hard)
    assert seats.waiting == []


def test_hard_stops_at_minus_three_and_the_dead_make_room():
    seats = Seats()
    seats.mc("harm Marie, Bish 9")
    seats.post("cy", "pick hard")
    seats.post("ben", "pick die")
    seats.post("ben", "join as Rook: cool +3, hard 0, hot 0, sharp 0, weird 0")
    assert (seats.game.sheets["Marie"].stats["hard"], seats.post("ben", "roll +cool", 1, 1).totals) == (-3, [5])


def test_turning_the_tables_adds_to_every_roll_of_that_chase():
    seats = Seats()
    seats.post("ben", "turn the tables vs Dremmer, pick cat", 4, 4)
    rolls = [seats.post("ben", f"hunt prey vs {prey}", 1, 1).totals for prey in ("Dremmer", "Dremmer", "Raiders")]
    seats.mc("end battle")
    assert [*rolls, seats.post("ben", "hunt prey vs Dremmer", 1, 1).totals] == [[5], [5], [4], [4]]


def test_help_calls_the_victim_of_interference_its_target():
    seats = Seats()
    assert "10+: The target has −2 on the next roll." in seats.post("ana", "help interfere").public
    assert "10+: The ally has +2 on the next roll." in seats.post("ana", "help help").public


def test_a_pick_is_read_whole_though_another_open_move_has_the_end_of_its_name():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer", 4, 3)
    seats.post("ana", "keep hold vs Raiders", 4, 3)
    assert "picks keep control and little harm" in seats.post("ana", "pick #2 keep control, little harm").public
    assert "picks control and little harm" in seats.post("ana", "pick #1 take control, little harm").public
