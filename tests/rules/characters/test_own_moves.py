import pytest

from tests.table import Seats, offered

WIRES = "When you listen to the wires, roll+weird. On a 10+, hold 3. On 7-9, hold 1. On a miss, take 1-harm (ap)."
CACHE = "When you dig, roll+sharp. On a hit, choose 1:\n• It is all there.\n• Nobody saw you.\nOn a miss, take 2-harm."


@pytest.fixture
def seats():
    return Seats()


def test_the_reply_shows_what_was_understood(seats):
    said = seats.post("mc", f"new move Dig: {CACHE}")
    assert said.public.rstrip(".") == "Everyone has a new move, “dig”. “help dig” shows how I read it"
    assert said.to("mc").splitlines() == [
        "dig · new move, for everyone · roll+sharp",
        "When you dig, roll+sharp.",
        "10+: Pick 1.",
        "7–9: Pick 1.",
        "Miss: The roller suffers 2-harm. “Take 2-harm.”",
        "1) it is all there",
        "2) nobody saw you",
        "I apply only what is in bold. Left to the table: what option 1 or 2 does.",
        "To make it: [move]dig, pick it is all there[/move]",
    ]


def test_armor_counts_against_a_pasted_moves_harm(seats):
    seats.mc(f"new move Dig: {CACHE}")
    seats.post("ana", "dig", 1, 1)
    assert seats.harm("Keeler") == 6 - (2 - seats.game.sheets["Keeler"].armor)


def test_only_what_changes_a_character_is_posted(seats):
    assert not seats.mc(f"new move Dig: {CACHE}").public
    assert "Keeler has a new move" in seats.mc(f"new move Wires for Keeler: {WIRES}").public
    assert "Bish has a new move" in seats.pm("ben", f"new move Wires: {WIRES}").public


def test_two_characters_may_each_have_a_move_of_one_name(seats):
    seats.post("ana", "new move Brood: Roll+hard. On a hit, you glower.")
    seats.post("ben", "new move Brood: Roll+sharp. On a hit, you sulk.")
    assert "glower" in seats.post("ana", "brood", 4, 4).public
    assert "sulk" in seats.post("ben", "brood", 4, 4).public
    assert seats.post("cy", "brood", 4, 4).refused
    assert "sulk" in seats.post("ben", "help brood").public
    assert "Keeler's own: brood\nBish's own: brood" in seats.post("cy", "moves").public
    assert offered(seats.pm("mc", "drop move brood").to("mc")) == ["drop move brood for Keeler"]


def test_one_players_characters_do_not_share_their_moves(seats):
    seats.post("ben", "join as Snow: cool 0, hard 0, hot 0, sharp 0, weird 0")
    assert seats.post("ben", f"new move Wires: {WIRES}").refused
    seats.post("ben", f"new move Wires for Snow: {WIRES}")
    assert seats.post("ben", "as Bish, wires", 4, 4).refused
    assert seats.post("ben", "as Snow, wires", 4, 4).totals == [8]


@pytest.mark.parametrize("name", ["Seize by Force", "seize", "Dig", "Letter"])
def test_a_player_cannot_replace_or_drop_what_they_have_from_the_game(seats, name):
    seats.mc(f"new move Dig: {CACHE}\nnew move Letter for Bish: {WIRES}")
    assert "from the game" in seats.post("ben", f"new move {name}: {WIRES}").to("ben")
    assert seats.post("ben", f"drop move {name}").refused


def test_a_player_pastes_only_for_their_own_character(seats):
    assert "not your character" in seats.post("ben", f"new move Wires for Keeler: {WIRES}").to("ben")
    assert "no character" in seats.post("dee", f"new move Wires: {WIRES}").to("dee")


def test_a_players_move_cannot_change_what_others_words_mean(seats):
    seats.post("ben", "new move Heal Keeler: You feel fine.")
    seats.mc("harm Keeler 3 ap")
    seats.mc("heal Keeler 1")
    assert seats.harm("Keeler") == 4


def test_the_mc_may_replace_a_built_in_until_it_is_dropped(seats):
    seats.mc("new move Act Under Fire for Bish: Roll+sharp. On a hit, you duck.")
    assert "duck" in seats.post("ben", "act under fire", 4, 4).public
    assert "duck" not in seats.post("ana", "act under fire", 4, 4).public
    assert "is back" in seats.mc("drop move act under fire for Bish").public
    assert "duck" not in seats.post("ben", "act under fire", 4, 4).public


def test_an_open_move_and_hold_keep_the_definition_they_were_rolled_with(seats):
    seats.mc(f"new move Dig: {CACHE}\nnew move Wires: {WIRES}")
    seats.post("ana", "dig", 4, 4)
    seats.post("ben", "wires", 6, 6)
    seats.mc("new move Dig: Roll+hard. On a hit, you dig.\ndrop move wires")
    assert "nobody saw you" in seats.post("ana", "pick nobody").public
    seats.post("ben", "spend hold")
    assert len(seats.game.hold("Bish")) == 2


def test_redo_finds_a_characters_own_move(seats):
    seats.post("ben", f"new move Wires: {WIRES}")
    seats.post("ben", "act under fire", 6, 6)
    seats.mc("redo last: wires")
    assert len(seats.game.hold("Bish")) == 3


def test_a_roll_may_add_a_counter_that_someone_has(seats):
    patch = "new move Patch Up: Roll+stock. On a hit, it holds."
    assert "not one of the game's stats" in seats.post("mc", patch).to("mc")
    seats.post("ben", "mark stock +2")
    seats.post("mc", patch)
    assert seats.post("ben", "patch up", 3, 3).totals == [8]


def test_the_admins_files_still_reach_a_game_with_pasted_moves():
    seats = Seats([("house.toml", '[moves.wager]\nstat = "hot"\nweak.text = "Evens."')])
    seats.mc(f"new move Dig: {CACHE}")
    assert "Evens" in seats.post("ana", "wager", 4, 4).public


def test_limits(seats):
    most = "Wait. " * 666 + "Go!!"
    assert not seats.post("mc", f"new move Wait: {most}").refused
    assert "4,000" in seats.post("mc", f"new move Wait: {most}!").to("mc")
    names = [f"trick {a}{b}x" for a in "bcdfghjklm" for b in "bcdfghjklmnpqrtvwxyz"]
    for start in range(1, 200, 50):
        seats.wait(1)
        seats.mc("\n".join(f"new move {name}: Nothing." for name in names[start : start + 50]))
    seats.wait(1)
    assert "at most 200" in seats.post("ben", "new move One More: Nothing.").to("ben")
    seats.mc("new move Wait: Replaced.")


@pytest.mark.parametrize(
    "name",
    [
        "Choose Your Ground",
        "Cut & Run, Fast!",
        "Eye for Trouble",
        "One Foot in Front of the Other Till the Road Ends",
        "Take the Long Way",
        "Hunt",
        "Hard as Nails",
        "Set a Snare",
        "Über Alles Hinweg",
        "Not Today",
        "In the Dark",
        "Two for One",
        "Roll with It",
    ],
)
def test_odd_names_can_be_typed(seats, name):
    said = seats.post("mc", f"new move {name}: Roll+cool. On a hit, choose 1:\n- Who, me?\n- Run for it, then hide!")
    assert "run for it" in seats.post("ana", f"{name}, pick hide", 4, 4).public
    assert "who, me?" in seats.post("ana", offered(said.to("mc"))[0], 4, 4).public


def test_a_picked_question_gets_no_full_stop(seats):
    seats.mc("new move Peer: Roll+cool. On a hit, ask 1:\n- Who is there?\n- What is that?")
    assert seats.post("ana", "peer, pick 1", 4, 4).public.endswith("Picks who is there?")


@pytest.mark.parametrize("name", ["Recover", "Strike", "Resist"])
def test_a_move_may_take_a_commands_spare_word(seats, name):
    seats.mc(f"new move {name}: Roll+cool. On a hit, it works.")
    assert "It works" in seats.post("ana", f"{name} vs Dremmer", 4, 4).public


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Choose", "the command “choose”"),
        ("Heal", "the command “heal”"),
        ("Pick a Card", "would be read as a command"),
        ("Going Aggro", "the move go aggro"),
        ("Keeler", "names a character"),
        ("Very " * 13 + "Long", "at most 60"),
        ("When you run, roll+cool. On a hit", "no name"),
        ("Wires for Keelr", "Did you mean Keeler"),
    ],
)
def test_a_name_that_could_not_be_typed_is_refused(seats, name, cause):
    assert cause in seats.post("mc", f"new move {name}: {WIRES}").to("mc")


def test_a_move_follows_its_character_through_a_new_name(seats):
    seats.post("ben", f"new move Wires: {WIRES}")
    seats.post("ben", "rename Snow")
    assert "Snow · wires" in seats.post("ben", "wires", 4, 4).public
