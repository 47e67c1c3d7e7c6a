from dataclasses import replace

import pytest

from forum_bridge.bridge import Bridge, Rulebooks
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.rulebook import RulebookError
from tests.table import FIXTURES, Seats

EXAMPLE = [("rust-valley.toml", (FIXTURES / "moves" / "rust-valley.toml").read_text("utf-8"))]
MOVE = '[moves."dig in"]\nstat = "cool"\n'


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[moves.", "this is not TOML"),
        ('[move."dig in"]', "`move` is not known"),
        ('[moves."dig in"]', "move “dig in”, key `stat`: is missing"),
        ('[moves."dig in"]\nstat = "grit"', "key `stat`: must be cool, hard"),
        (MOVE + "strong.pics = 1", "key `strong.pics`: is not known. Did you mean `picks`?"),
        (MOVE + 'strong.picks = "2"', "key `strong.picks`: must be a whole number"),
        (MOVE + "strong.picks = 1", "key `strong.picks`: is more than the move's 0 options"),
        (MOVE + 'weak.effects = [{ on = "roll" }]', "key `weak.effects[1].amount`: is missing"),
        (MOVE + 'weak.effects = [{ on = "roll", amount = 11 }]', "from -10 to 10"),
        (MOVE + 'weak.effects = [{ on = "roll", amount = 1, to = "ally" }]', 'needs `ally = "needed"`'),
        (MOVE + 'weak.effects = [{ on = "roll", amount = 1, moves = ["run"] }]', "there is no move “run”"),
        (MOVE + 'weak.text = "{whom} waits"', "key `weak.text`: {whom} is not one of"),
        (MOVE + 'aliases = ["seize"]', "key `aliases`: “seize” already names the move “seize by force”"),
        (MOVE + 'aliases = ["undo"]', "would be read as a command"),
        (MOVE + 'flow = "conflict"', "key `flow`: needs `exchange = true`"),
        (MOVE + 'options = [{ name = "run" }, { name = "Run" }]', "key `options.name`"),
        (MOVE + 'weak.offer = ["duck"]', "key `weak.offer`: the move has no answer “duck”"),
        (MOVE + "weak.asks = 1", "key `weak.asks`"),
        (MOVE + 'no_roll.text = "Done."', "key `no_roll`"),
        ("[game]\nstats = []", "[game], key `stats`"),
        ('[game]\nhold = "go aggro"', "[game], key `hold`"),
        ('[game]\nstats = ["nerve"]\n' + MOVE, "key `stat`: must be nerve, hx or none"),
        (MOVE + 'like = "dig out"', "key `like`: no move “dig out”"),
        (MOVE + 'like = "assault"\noptions = [{ instead_of = "x", name = "y" }]', "has no option “x”"),
    ],
)
def test_a_mistake_is_reported_with_its_file_move_and_key(text, fault):
    with pytest.raises(RulebookError) as error:
        Rulebooks([("house.toml", text)])
    assert str(error.value).startswith("house.toml: ")
    assert fault in str(error.value)


def test_the_worked_example_plays():
    seats = Seats(EXAMPLE)
    said = seats.post("ben", "deadfall vs Dremmer, pick crush, cover for Marie", 4, 4)
    assert "Everyone saw Bish" in said.public
    assert (seats.harm("Dremmer"), seats.harm("Bish"), seats.effects("Marie")) == (1, 6, [("suffer", -1)])
    assert "Scrounger: rig a deadfall" in seats.post("ben", "moves").public
    seats.post("ana", "board a vehicle vs Bish", 1, 1)
    seats.pm("ana", "wheel")
    seats.pm("ben", "control", 1, 1)
    assert "contested" in seats.mc("approve").public


def test_moves_for_one_game_are_unknown_in_others():
    books = Rulebooks(by_game={"rust valley": EXAMPLE})
    assert "rig a deadfall" in books.of(Game("Rust Valley")).moves
    assert "rig a deadfall" not in books.of(Game("Salt Flats")).moves


def restart(seats, moves):
    seats.table.bridge = Bridge(replace(seats.table.bridge.deps, rulebooks=Rulebooks(moves)))


def test_a_changed_rulebook_alters_no_result_and_strands_no_question():
    seats = Seats(EXAMPLE)
    seats.post("ana", "seize vs Raiders, pick terrible harm", 1, 1)
    seats.post("ben", "deadfall vs Dremmer", 3, 3)
    seats.post("ana", "seize vs Dremmer", 1, 1)
    seats.post("cy", "keep an eye out", 1, 1)
    restart(seats, [("new.toml", '[moves."seize by force"]\nstat = "hot"\n[moves."keep an eye out"]\nstat = "hot"')])
    assert seats.post("ben", "deadfall vs Raiders").refused
    seats.post("ben", "pick crush them")
    seats.post("cy", "spend hold: +1harm for Keeler vs Dremmer")
    seats.post("ana", "pick terrible harm")
    assert (seats.harm("Raiders"), seats.harm("Dremmer"), seats.waiting) == (2, 5, [])
    assert seats.post("ana", "seize by force vs Dremmer", 3, 3).totals == [5]
    seats.post("ana", "assault vs Bish", 1, 1)
    seats.pm("ana", "pick 1")
    seats.pm("ben", "pick 1", 1, 1)
    assert "Bish suffers 3" in seats.mc("approve").public


def test_a_file_pasted_from_a_web_page_reads_like_a_clean_one():
    clean = '[moves."dig in"]\nstat = "cool"\nweak.effects = [{ on = "suffer", amount = -1 }]\n'
    pasted = (
        "```toml\r\n[moves.“Dig In”]\r\nstat\u00a0= “cool”\r\nweak.effects = [{ on = “suffer”, amount = −1 }]\r\n```"
    )
    assert Rulebooks([("a", pasted)]).common.moves == Rulebooks([("b", clean)]).common.moves


def test_no_break_spaces_in_a_text_are_spaces():
    book = Rulebooks([("a", MOVE + 'weak.text = "Dig\u00a0deep."')]).common
    assert book.moves["dig in"].weak.text == "Dig deep."


def test_an_options_alias_may_be_a_number():
    book = Rulebooks([("a", MOVE + 'weak.picks = 1\noptions = [{ name = "seven", aliases = ["7"] }]')]).common
    assert book.moves["dig in"].options[0].aliases == ("7",)
