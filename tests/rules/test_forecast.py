"""A forecast against what the referee then does."""

import pytest

from forum_bridge.bridge import Rulebooks
from forum_bridge.rules.forecast import forecast
from forum_bridge.rules.model.state import Pick, Side, Term
from forum_bridge.rules.view import view
from tests.table import Seats

MOVES = Rulebooks().of("").moves
RANKING = (Pick("terrible harm"), Pick("little harm"), Pick("control"), Pick("frighten"))
SEIZE = "seize by force vs {}{}, pick terrible harm, little harm, control, frighten"


def bands(seats, move="seize by force", enemy="Dremmer", who="Keeler", **more):
    side = Side(who, MOVES[move], enemy, **more)
    return {each.band: each for each in forecast(view(seats.game, None), side).prospects}


def met():
    """Both NPCs have shown their numbers."""
    seats = Seats()
    for enemy in ("Dremmer", "Raiders"):
        seats.post("ben", SEIZE.format(enemy, ""), 6, 6)
    return seats


@pytest.mark.parametrize(("modifier", "throws"), [(0, [15, 15, 6]), (-2, [6, 15, 15]), (10, [36, 0, 0])])
def test_odds_count_the_throws_of_two_dice(modifier, throws):
    assert [each.throws for each in bands(Seats(), modifiers=(Term("luck", modifier),)).values()] == throws


@pytest.mark.parametrize("dice", [(1, 1), (3, 3), (6, 6)])
@pytest.mark.parametrize(
    ("setup", "enemy", "weapon"),
    [
        ("sheet Keeler: use hot for battle moves", "Dremmer", "knife"),
        ("give Keeler +1choice", "Dremmer", "shotgun"),
        ("give Keeler -2 forward", "Raiders", "shotgun"),
        ("sheet Keeler: rifle 2-harm ap", "Raiders", "rifle"),
        ("sheet Keeler: gang 3-harm 0-armor medium", "Raiders", "gang"),
    ],
)
def test_the_referee_does_what_was_forecast(setup, enemy, weapon, dice):
    seats = met()
    seats.mc(setup)
    side = Side("Keeler", MOVES["seize by force"], enemy, weapon=weapon, ranking=RANKING)
    told = forecast(view(seats.game, None), side)
    before = seats.harm(enemy)
    said = seats.post("ana", SEIZE.format(enemy, f" with {weapon}"), *dice)
    assert said.totals == [sum(dice) + sum(term.amount for term in told.terms)]
    prospect = told.prospects[0 if said.totals[0] >= 10 else 1 if said.totals[0] >= 7 else 2]
    suffered = seats.harm("Keeler's gang") if weapon == "gang" else 6 - seats.harm("Keeler")
    assert [hit.amount for hit in prospect.cases[0].hits] == [seats.harm(enemy) - before, suffered]
    picked = said.public.partition("Picks")[2].partition(".")[0]
    assert prospect.picks == tuple(pick.option for pick in RANKING if pick.option in picked)


@pytest.mark.parametrize("given", ["terrible harm", "little harm"])
def test_each_pick_that_the_enemy_could_make_is_a_case(given):
    seats = met()
    case = next(case for case in bands(seats, "single combat")["miss"].cases if case.given == (given,))
    before = seats.harm("Dremmer")
    seats.post("ana", "single combat vs Dremmer", 1, 1)
    seats.mc(f"pick {given}")
    assert [hit.amount for hit in case.hits] == [seats.harm("Dremmer") - before, 6 - seats.harm("Keeler")]


def test_numbers_that_were_never_shown_are_not_guessed():
    seats = Seats()
    hidden = bands(seats)
    assert [hit.amount for hit in hidden["weak"].cases[0].hits] == [None, None]
    seats.mc("npc Dremmer: 5-harm ap, 3-armor, large gang, picks little harm")
    assert bands(seats) == hidden


def test_armor_stays_unknown_after_a_blow_that_ignored_it():
    seats = Seats()
    seats.post("cy", SEIZE.format("Dremmer", ""), 6, 6)
    out, back = bands(seats)["weak"].cases[0].hits
    assert (out.amount, out.unknown, back.amount) == (None, ("Dremmer's armor",), 2)
    assert bands(seats, who="Marie")["weak"].cases[0].hits[0].amount == 1


def test_a_conflict_has_only_odds():
    assert [(p.throws, p.picks, p.cases) for p in bands(Seats(), enemy="Bish", ranking=RANKING).values()] == [
        (15, (), ()),
        (15, (), ()),
        (6, (), ()),
    ]
