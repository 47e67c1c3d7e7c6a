import pytest

from tests.table import Seats, offered

STAND = "new move Stand Firm: Roll+nerve. On a hit, you stay. On a miss, take 1-harm."
CUT = "new move Cut and Run: Roll+wits. On a hit, you go."


@pytest.fixture
def school():
    seats = Seats(fresh=True)
    seats.post("mc", "start game Night School")
    return seats


@pytest.fixture
def ash(school):
    school.mc(f"set stats nerve, wits, heart\nset moves own\n{STAND}\n{CUT}")
    school.post("ana", "join as Ash: nerve +2, wits 0, heart -1")
    return school


@pytest.mark.parametrize(
    ("text", "setting", "value"),
    [
        ("Set the stats to Nerve, Wits and Heart.", "stats", ("nerve", "wits", "heart")),
        ("set stats: hunt / help / take", "stats", ("hunt", "help", "take")),
        ("stats are grit", "stats", ("grit",)),
        ("use only our own moves", "own_moves_only", True),
        ("hide the built-in moves", "own_moves_only", True),
        ("set moves to own", "own_moves_only", True),
        ("set moves all", "own_moves_only", False),
        ("set experience on a miss", "experience", "miss"),
        ("set xp on highlights", "experience", "highlights"),
        ("turn off xp", "experience", "none"),
        ("set improve at 7", "improve_at", 7),
        ("improvements cost 8 xp", "improve_at", 8),
        ("please turn harm off", "harm", False),
        ("set harm to on", "harm", True),
    ],
)
def test_settings_take_ordinary_wording(school, text, setting, value):
    assert "no command" not in school.mc(text).to("mc")
    assert getattr(school.game.settings, setting) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("set stats a, b, c, d, e, f, g, h, i", "from 1 to 8"),
        ("set stats grit, Grit", "twice"),
        ("set stats grit, harm", "other than hx"),
        ("set stats grit, with", "another meaning"),
        ("set improve at 0", "from 1"),
    ],
)
def test_bad_settings_are_refused(school, text, cause):
    assert cause in school.pm("mc", text).to("mc")


def test_only_the_mc_sets_rules_and_stats_only_before_anyone_joins(ash):
    assert "Only the MC" in ash.pm("ana", "set harm off").to("ana")
    assert "before anyone has joined" in ash.pm("mc", "set stats grit").to("mc")


def test_moves_and_ways_back_go_with_their_stats(school):
    assert "go aggro" in school.mc("set stats cool, hot, sharp, weird").to("mc")
    school.post("ana", "join as Ash: cool 0, hot 0, sharp 0, weird 0")
    listed = school.post("ana", "moves").public
    assert ("act under fire" in listed, "go aggro" in listed) == (True, False)
    asked = school.mc("harm Ash 6").public
    assert ("weird" in asked, "hard" in asked) == (True, False)


def test_help_and_refusals_speak_of_the_games_own_stats_and_moves(ash):
    said = [ash.post("ben", text) for text in ("moves", "help", "help join", "help roll", "sheet", "stand firm")]
    shown = " ".join(each.public + each.to("ben") for each in said)
    assert "nerve" in shown
    assert not any(word in shown for word in ("cool", "hard", "seize", "aggro"))
    assert not ash.post("ben", offered(said[-1].to("ben"))[0]).refused


def test_with_harm_off_a_pasted_moves_harm_is_text(ash):
    assert "suffers" not in ash.mc(f"set harm off\n{STAND}").to("mc")
    assert "Harm" not in ash.post("ana", "stand firm", 1, 1).public + ash.post("ana", "status").public
    assert ash.harm("Ash") == 6


def test_a_miss_earns_the_improvement_that_the_mc_has_priced(ash):
    ash.mc("set xp on miss\nset improve at 2")
    assert "improvement is due" not in ash.post("ana", "cut and run", 1, 1).public
    assert "improvement is due" in ash.post("ana", "cut and run", 1, 1).public
    ash.post("ana", "improve: +1 wits")
    assert (ash.game.sheets["Ash"].stats["wits"], ash.game.sheets["Ash"].counters) == (1, {})


def test_harm_stays_on_while_a_fight_is_open():
    seats = Seats()
    seats.post("ana", "seize by force vs Dremmer", 4, 4)
    assert "#1 is unfinished" in seats.pm("mc", "set harm off").to("mc")


@pytest.mark.parametrize(
    "text",
    [
        "give Ash -2 ongoing on stand firm, cut and run (afraid)",
        "give Ash -2 ongoing (afraid) to Stand Firm and Cut & Run",
        "give Ash -2 on stand firm or cut and run rolls (afraid)",
        "Ash takes -2 ongoing on stand firm, and cut and run (afraid)",
    ],
)
def test_a_condition_is_on_its_moves_alone(ash, text):
    ash.mc(text)
    totals = [ash.post("ana", move, 4, 4).totals[0] for move in ("stand firm", "cut and run", "roll +nerve")]
    assert totals == [8, 6, 10]


@pytest.mark.parametrize(
    "text",
    ["clear Ash: afraid", "clear Ash's Afraid", "clear afraid from Ash", "remove afraid from Ash", "clear Ash afraid"],
)
def test_clearing_a_condition_leaves_the_rest_and_can_be_undone(ash, text):
    ash.mc("give Ash -2 ongoing on stand firm (afraid)\ngive Ash -1 ongoing on cut and run (guilty)")
    assert "afraid" in ash.mc(text).public.lower()
    assert ash.effects("Ash") == [("roll", -1)]
    ash.mc("undo last")
    assert len(ash.effects("Ash")) == 2


def test_a_slip_in_a_condition_is_offered_its_correction(ash):
    ash.mc("give Ash -2 ongoing on stand frim, cut and run (afraid)")
    assert offered(ash.pm("mc", "clear Ash: afriad").to("mc")) == ["clear Ash: afraid"]


def test_help_tells_of_this_game():
    seats = Seats()
    seats.mc("set moves own\nset xp on miss\nset improve at 7\nset harm off\nnew move Nap: You sleep.")
    said = seats.mc("help\nhelp xp\nhelp join\nhelp call").to("mc")
    assert all(words in said for words in ("A miss marks xp", "costs 7", "call Keeler: nap"))
    assert not any(word in said.lower() for word in ("highlighted", "harm"))
