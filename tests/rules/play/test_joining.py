"""Conflicts of more than two. The scenes in fixtures/scenes/crowds have the rulings' arithmetic."""

from dataclasses import replace

import pytest

from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Approve
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Context, Person
from forum_bridge.scenes.script import Step
from forum_bridge.store import log
from tests.table import offered, opening, seats_after

STATS = "cool 0, hard 0, hot 0, sharp 0, weird 0"


def two(first="seize the case by force", moves=()):
    seats = seats_after(("dee", f"join as Rook: {STATS}, machete 3-harm"), moves=moves)
    seats.post("ana", f"{first} vs Bish", 1, 1)
    return seats


def three():
    """Keeler and Marie have each missed against Bish, who has not answered."""
    seats = two()
    seats.post("cy", "seize by force vs Bish", 1, 1)
    return seats


def all_pick(seats, pick="frighten"):
    for player in seats.waiting:
        said = seats.pm(player, f"pick {pick}", 1, 1)
    return said


def sides(seats):
    return {number: [side.character for side in entry.sides] for number, entry in seats.game.entries.items()}


@pytest.mark.parametrize(
    "move",
    [
        "seize the case by force vs Bish",
        "seize Bish's Case by force vs Keeler",
        "assault vs Bish",
        "fight free vs Keeler",
        "defend Bish vs Keeler",
        "seize by force #1 vs Bish",
    ],
)
def test_any_seize_move_at_any_side_joins(move):
    seats = two()
    assert "Marie joins" in seats.post("cy", move, 1, 1).public
    assert sides(seats) == {1: ["Keeler", "Bish", "Marie"]}


@pytest.mark.parametrize(
    ("first", "move"),
    [
        ("seize the case by force", "seize the truck by force"),
        ("seize by force", "seize the truck by force"),
        ("seize the case by force", "single combat"),
        ("single combat", "seize by force"),
    ],
)
def test_another_prize_or_single_combat_makes_another_conflict(first, move):
    seats = two(first)
    seats.post("cy", f"{move} vs Bish", 1, 1)
    assert sides(seats) == {1: ["Keeler", "Bish"], 2: ["Marie", "Bish"]}


def test_single_combat_that_became_a_seizing_in_secret_still_stays_between_two():
    seats = two("single combat")
    seats.pm("ben", "keep hold", 1, 1)
    seats.post("cy", "seize by force vs Bish", 1, 1)
    assert list(sides(seats)) == [1, 2]


def test_an_answer_that_names_a_prize_is_for_that_conflict():
    seats = two()
    seats.post("cy", "seize the truck by force vs Bish", 1, 1)
    assert seats.pm("ben", "keep hold of the truck", 1, 1).to("ben").startswith("#2 Marie")


def test_where_two_conflicts_fit_the_player_is_asked_which():
    seats = two()
    seats.post("cy", "seize the truck by force vs Bish", 1, 1)
    said = seats.post("dee", "seize by force vs Bish", 6, 6)
    assert said.totals == [] and "#1 (the case) or #2 (the truck)" in said.to("dee")
    seats.pm("dee", "yes 2", 1, 1)
    assert sides(seats)[2] == ["Marie", "Bish", "Rook"]


@pytest.mark.parametrize(
    ("by", "move"),
    [
        ("ana", "seize by force vs Marie"),
        ("ana", "seize the case by force vs Rook"),
        ("cy", "assault vs Bish"),
        ("cy", "seize the truck by force vs Bish"),
        ("ben", "go aggro on Marie"),
        ("dee", "seize by force #1"),
        ("dee", "seize the truck by force #1 vs Bish"),
        ("dee", "single combat #1 vs Bish"),
    ],
)
def test_no_side_gets_a_second_roll_and_no_miswritten_join_rolls(by, move):
    seats = three()
    said = seats.post(by, move, 6, 6)
    assert (said.refused, said.totals, list(sides(seats))) == (True, [], [1])


@pytest.mark.parametrize(
    "look", ["queue", "status", "as Keeler, pick frighten", "as Bish, contest", "reminder", "ruling"]
)
def test_an_mc_who_has_been_shown_anything_cannot_join(look):
    seats = two()
    if look == "reminder":
        seats.wait(100)
    elif look == "ruling":
        all_pick(seats)
    else:
        seats.mc(look)
    seats.post("mc", f"join as Vega: {STATS}")
    said = seats.post("mc", "seize by force vs Bish", 6, 6)
    assert said.totals == [] and "You have been shown" in said.to("mc")


def test_an_mc_who_joins_unshown_is_only_a_player():
    seats = two()
    seats.post("mc", f"join as Vega: {STATS}")
    seats.post("mc", "status")
    assert seats.post("mc", "seize by force vs Bish", 1, 1).totals == [2]
    assert "Keeler, seize" not in seats.mc("queue").to("mc")
    assert seats.pm("mc", "reject 1").refused and seats.pm("mc", "as Bish, yield").refused
    assert "Bish suffers 0 from Vega" in all_pick(seats).public


@pytest.mark.parametrize("player", ["ana", "ben"])
def test_a_sides_player_cannot_join_with_another_character(player):
    seats = two()
    seats.post(player, f"join as Vega: {STATS}")
    said = seats.post(player, "as Vega, seize by force vs Keeler", 6, 6)
    assert (said.refused, said.totals) == (True, [])


def test_nobody_joins_a_conflict_that_was_revealed_and_is_being_redone():
    seats = two()
    all_pick(seats)
    seats.mc("approve")
    seats.mc("redo 1")
    assert seats.post("cy", "seize by force vs Bish", 6, 6).refused


def test_an_mc_cannot_approve_a_result_that_replaced_the_one_they_read():
    seats = two()
    all_pick(seats)
    read_up_to = seats.game.last_id
    seats.post("cy", "seize by force vs Bish", 1, 1)
    all_pick(seats)
    deps = seats.table.bridge.deps

    class Behind:
        def seen(self):
            return read_up_to

        def history(self, entry):
            with deps.store.read() as tx:
                return log.of_entry(tx, 1, entry)

    context = Context(Person(seats.game.mcs[0], "mc"), "private", None, "", 0, deps.rulebooks.common, Behind())
    with pytest.raises(Refusal, match="Someone joined #1"):
        decide(seats.game, context, Approve(1))
    assert seats.mc("approve 1").public


@pytest.mark.parametrize(
    "answers",
    [
        ["keep hold vs Marie, pick frighten"],
        ["pick frighten vs Marie"],
        ["contest vs Marie", "pick frighten"],
        ["contest", "keep hold vs Marie", "pick frighten"],
        ["pick little harm", "contest #1 vs Marie"],
        ["keep hold vs Marie, pick little harm", "fight free, pick frighten"],
    ],
)
def test_the_one_drawn_in_may_name_another_side_until_all_are_in(answers):
    seats = three()
    for answer in answers:
        said = seats.pm("ben", answer, 1, 1)
    assert "Bish strikes Marie" in said.to("ben")
    all_pick(seats)
    assert seats.pm("ben", "contest vs Keeler").refused
    seats.mc("approve")
    assert (seats.harm("Keeler"), seats.harm("Marie")) == (6, 4)


@pytest.mark.parametrize("answer", ["seize by force vs Marie, pick frighten", "pick frighten vs Marie"])
def test_one_who_named_an_enemy_keeps_to_it(answer):
    assert "Keeler named Bish" in three().pm("ana", answer).to("ana")


def test_a_choice_against_one_side_goes_with_the_aim():
    seats = three()
    seats.post("dee", "keep an eye out", 1, 1)
    seats.post("dee", "spend hold: +1choice for Bish vs Marie")
    assert "you pick 1 of" in seats.pm("ben", "contest", 1, 1).to("ben")
    assert "you pick 2 of" in seats.pm("ben", "contest vs Marie").to("ben")
    assert "used a bonus against Marie" in seats.pm("ben", "contest vs Keeler").to("ben")


def test_each_sides_dice_are_its_own_whoever_answers_first():
    def dice(*steps):
        seats, drawn = two(), {}
        for step in steps:
            for event in seats.step(step).played.events:
                if isinstance(event.fact, e.Drawn):
                    drawn[step.by] = event.fact.place
        return drawn

    bish = Step("", "ben", pm="contest")
    marie = Step("", "cy", post="[move]seize by force vs Bish[/move]")
    rook = replace(marie, by="dee")
    assert dice(bish, marie, rook) == dice(marie, rook, bish) == {"ben": 2, "cy": 6, "dee": 9}
    assert dice(marie, Step("", "ben", pm="yield"), Step("", "dee", post="[move]seize vs Marie[/move]"))["dee"] == 9


@pytest.mark.parametrize(("gone", "harm"), [("Keeler", {"Bish": 5, "Marie": 6}), ("Marie", {"Bish": 4, "Keeler": 5})])
def test_the_others_go_on_when_a_side_leaves_the_game(gone, harm):
    seats = three()
    assert "go on" in seats.mc(f"retire {gone}").public
    seats.mc("redo 1")
    all_pick(seats)
    seats.mc("approve")
    assert {name: seats.harm(name) for name in harm} == harm


def test_late_help_for_a_joiner_is_for_the_conflict_and_goes_on_with_a_redo():
    seats = two()
    seats.post("cy", "act under fire", 1, 1)
    seats.post("cy", "seize by force vs Bish", 4, 4)
    all_pick(seats)
    assert "redo 1" in seats.post("dee", "help Marie on her last roll", 6, 6).to("mc")
    seats.mc("redo 1")
    assert seats.waiting == ["cy"]
    assert seats.pm("ana", "pick control").refused
    assert "7, weak hit. Picks frighten and control" in seats.pm("cy", "pick control").to("mc")


def test_help_before_a_join_is_that_helpers_one_try():
    seats = two()
    seats.post("dee", "help Marie", 4, 4)
    assert seats.post("cy", "seize by force vs Bish", 4, 4).totals == [6]
    assert seats.post("dee", "help Marie on #1", 6, 6).refused


def test_the_mc_can_redo_a_joiners_move_as_it_was_meant():
    seats = three()
    all_pick(seats)
    assert seats.pm("mc", "redo 1: seize by force vs Rook").refused
    proposal = seats.mc("redo 1: as Marie, assault vs Keeler, pick terrible harm").to("mc")
    assert proposal.startswith("#1 Keeler · seize the case by force vs Bish")
    assert "Keeler would suffer 2 from Marie" in proposal


def test_an_edited_join_is_offered_to_the_mc_as_the_joiners_move():
    seats = two()
    seats.post("cy", "seize by force vs Bish", 1, 1)
    said = seats.step(Step("", "cy", post="[move]assault vs Bish[/move]", target=len(opening()) + 2))
    assert said.totals == [] and "redo 1: as Marie, assault vs Bish" in offered(said.to("mc"))


def test_two_who_miss_a_tables_own_move_each_give_their_enemy_a_pick():
    brawl = '[moves.brawl]\nlike = "seize by force"\nmiss = { picks = 0, enemy_picks = 1 }\n'
    seats = two("brawl", [("own", brawl)])
    seats.post("cy", "brawl vs Bish", 1, 1)
    seats.pm("ben", "pick frighten", 1, 1)
    for _ in range(2):
        assert seats.waiting == ["ben"]
        seats.pm("ben", "pick little harm")
    seats.mc("approve")
    assert seats.harm("Bish") == 5


@pytest.mark.parametrize("stepping_down", [["remove mc cy"], ["undo", "yes"]])
def test_a_former_mc_cannot_join_a_conflict_that_was_open_to_them(stepping_down):
    seats = two()
    seats.mc("add mc cy")
    seats.wait(200)  # the MCs' reminder says how many picks Keeler's roll allows
    for line in stepping_down:
        seats.pm("mc", line)
    assert len(seats.game.mcs) == 1
    said = seats.post("cy", "seize by force vs Bish")
    assert said.totals == [] and "You have been shown" in said.to("cy")


@pytest.mark.parametrize("answer", ["contest", "pick 1, 2, 3"])
def test_one_who_is_in_two_conflicts_can_choose_the_second_when_asked(answer):
    seats = two()
    seats.post("cy", "seize the gun by force vs Bish", 1, 1)
    assert seats.pm("ben", answer).totals == []
    seats.pm("ben", "yes 2", 3, 3)
    assert [entry.side("Bish").roll is not None for entry in seats.game.entries.values()] == [False, True]


def test_a_join_is_still_the_last_roll_once_its_conflict_has_ended():
    seats = two()
    seats.post("cy", "act under fire", 3, 3)
    seats.post("cy", "seize by force vs Bish", 1, 1)
    all_pick(seats)
    seats.mc("approve")
    said = seats.post("dee", "help Marie on her last roll", 6, 6)
    assert "act under fire" not in said.public and "redo 1" in offered(said.to("mc"))


def test_help_after_a_join_is_for_the_next_roll_and_no_second_try():
    seats = two()
    seats.post("dee", "help Marie", 6, 6)
    seats.post("cy", "seize by force vs Bish", 1, 1)
    seats.post("dee", "help Marie", 6, 6)
    assert seats.post("cy", "act under fire", 3, 3).totals == [8]
