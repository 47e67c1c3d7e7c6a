import pytest

from tests.table import Seats, offered


@pytest.mark.parametrize(
    ("first", "second", "refused"),
    [
        ("seize vs Dremmer", "assault vs Dremmer", True),
        ("seize vs Dremmer", "go aggro vs Dremmer", True),
        ("seize vs Dremmer", "seize", True),
        ("seize vs Dremmer", "lay down fire, pick opportune shot vs Dremmer", True),
        ("seize vs Dremmer", "seize vs Raiders", False),
        ("seize vs Dremmer", "act under fire", False),
        ("seize vs Stranger, pick 1, 2", "seize vs Raiders", True),
        ("seize, pick 1, 2", "keep an eye out", True),
        ("seize, pick 1, 2", "read a sitch", False),
        ("lay down fire", "lay down fire", True),
        ("seize vs Bish", "single combat vs Bish", True),
        ("seize vs Bish", "seize vs Marie", False),
    ],
)
def test_an_unfinished_move_allows_no_second_try(first, second, refused):
    seats = Seats()
    seats.post("ana", first, 3, 3)
    said = seats.post("ana", second, 6, 6)
    assert (said.refused, bool(said.totals)) == (refused, not refused)


@pytest.mark.parametrize(
    ("dice", "band"), [((2, 2), "miss"), ((2, 3), "weak hit"), ((3, 4), "weak"), ((4, 4), "strong")]
)
def test_the_bands_part_at_seven_and_ten(dice, band):
    assert f"= {sum(dice) + 2}, {band}" in Seats().post("ana", "roll +hard", *dice).public


def test_a_refusal_does_not_move_the_dice_on():
    plain, refused = Seats(), Seats()
    assert refused.post("ana", "seize vs Bsh").refused
    assert refused.post("ana", "roll 10d100").totals == plain.post("ana", "roll 10d100").totals


def test_moves_are_made_in_the_thread_only():
    seats = Seats()
    for command in ("seize vs Dremmer", "roll 2d6", "roll +cool"):
        said = seats.pm("ana", command, 6, 6)
        assert (said.refused, said.totals) == (True, [])


def test_forward_is_used_once_and_ongoing_until_cleared():
    seats = Seats()
    seats.mc("give Keeler +1 forward\ngive Keeler +1 ongoing")
    assert seats.post("ana", "roll 2d6", 3, 3).totals == [6]
    assert [seats.post("ana", "roll +weird", 3, 3).totals for _ in range(2)] == [[8], [7]]
    seats.mc("end battle")
    assert seats.post("ana", "roll +weird", 3, 3).totals == [7]
    seats.mc("clear Keeler")
    assert seats.post("ana", "roll +weird", 3, 3).totals == [6]


def test_a_highlighted_stat_marks_experience_even_when_swapped_in():
    seats = Seats()
    seats.post("ana", "sheet: highlight cool, use cool for battle moves")
    assert seats.post("ana", "seize vs Dremmer, pick 1", 1, 1).totals == [3]
    seats.post("ana", "go aggro", 1, 1)
    assert seats.game.sheets["Keeler"].counters == {"xp": 1}


def test_a_missing_enemy_is_named_by_the_mc():
    seats = Seats()
    seats.post("ana", "seize by force, pick terrible harm", 1, 1)
    assert seats.waiting == ["mc"]
    seats.mc("enemy 1: Dremmer")
    assert (seats.harm("Dremmer"), seats.harm("Keeler"), seats.waiting) == (3, 4, [])


def test_a_wrong_enemy_is_mended_with_the_same_dice():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer, pick terrible harm", 1, 1)
    assert seats.mc("enemy last: Raiders").totals == []
    assert (seats.harm("Dremmer"), seats.harm("Raiders"), seats.harm("Keeler")) == (0, 2, 4)


def test_an_enemy_who_turns_out_to_be_a_pc_opens_a_conflict():
    seats = Seats()
    seats.post("ana", "seize vs Rook, pick terrible harm", 1, 1)
    seats.post("dee", "join as Rook: cool 0, hard 0, hot 0, sharp 0, weird 0")
    assert seats.waiting == ["ana", "dee"]


def test_numbers_in_other_capitals_release_the_exchange():
    seats = Seats()
    seats.post("ana", 'seize vs "tum tum", pick terrible harm', 1, 1)
    seats.mc("npc Tum Tum: 2-harm")
    assert (seats.harm("Tum Tum"), seats.waiting) == (4, [])


def test_only_harm_needs_an_enemys_numbers():
    seats = Seats()
    seats.post("ben", "hunt prey vs Stranger", 1, 1)
    assert seats.waiting == []
    seats.post("ana", "lay down fire, pick opportune shot vs Stranger", 1, 1)
    assert seats.waiting == ["mc"]


def test_dan_is_not_daniel():
    seats = Seats()
    seats.mc("npc Daniel: 1-harm\nnpc Dan: 1-harm")
    seats.post("ana", "seize vs Dan, pick 3", 1, 1)
    assert (seats.harm("Dan"), seats.harm("Daniel")) == (3, 0)


def test_the_next_post_closes_a_say_where():
    seats = Seats()
    seats.post("ben", "hunt prey vs Dremmer", 6, 6)
    seats.story("ana", "Keeler reloads.")
    assert seats.waiting == ["ben"]
    assert seats.story("ben", "He corners Dremmer in the pump house.").public == ""
    assert seats.waiting == []


@pytest.mark.parametrize("name", ["Dremmer's gang", "Keeler's gang", "gang", "last", "Mr [X] @home"])
def test_any_enemy_that_a_player_can_name_can_be_given_numbers(name):
    seats = Seats()
    asked = seats.post("ben", f'seize vs "{name}", pick 3', 1, 1).to("mc")
    seats.mc(offered(asked)[0])
    assert (seats.harm(name), seats.waiting) == (1, [])


def test_naming_the_enemy_of_a_move_that_still_needs_picks_is_confirmed():
    seats = Seats()
    seats.post("ana", "seize by force", 1, 1)
    said = seats.mc("enemy 1: Dremmer")
    assert ("The enemy is now Dremmer" in said.to("mc"), said.public, seats.waiting) == (True, "", ["ana"])


BRAWL = [("brawl.toml", 'moves.brawl = { stats = ["hard", "cool"], exchange = true }')]


@pytest.mark.parametrize("words", ["with cool with knife", "with knife, +cool", "with my knife, using cool"])
def test_a_move_with_several_stats_takes_a_weapon_too(words):
    said = Seats(BRAWL).post("ana", f"brawl vs Dremmer {words}", 4, 4)
    assert said.totals == [9]
    assert "(knife 2" in said.public


def test_two_of_its_stats_roll_neither():
    assert Seats(BRAWL).post("ana", "brawl vs Dremmer with hard, with cool", 4, 4).refused
