import pytest
from click.testing import CliRunner

from forum_bridge.bridge import Rulebooks
from forum_bridge.cli.commands import play
from tests.table import FIXTURES, Seats

MOVE = '[moves."dig in"]\nstat = "cool"\n'


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (MOVE + "miss.suffer = 1", "key `miss.suffer`: does nothing, because the move has no `exchange`"),
        (MOVE + "weak.inflict = 1", "key `weak.inflict`: does nothing"),
        (MOVE + 'weak.hold = 1\noptions = [{ name = "lunge", inflict = 1 }]', "key `options[1].inflict`: does nothing"),
        (MOVE + 'weak.enemy_picks = 1\noptions = [{ name = "lunge", harm = 1 }]', "key `options[1].harm`"),
        (MOVE + 'on_spend = "Tell them."', "key `on_spend`"),
        (MOVE + 'name = "dig out"', "key `name`"),
        (
            MOVE + 'like = "assault"\nstrong.text = "Yes."',
            "key `strong`: replaces that whole band of “assault”",
        ),
        (MOVE + 'like = "seduce"\nweak.hold = 1\noptions = [{ name = "wink" }]', "loses the answers of “seduce”"),
        (MOVE + 'like = "read a sitch"\nweak.picks = 1\noptions = [{ name = "why" }]', "loses the questions"),
        (MOVE + 'like = "read a person"\nweak.hold = 0', "loses its `asks`"),
        (MOVE + 'like = "go aggro"\nexchange = true\nflow = "conflict"', "loses the answers"),
    ],
)
def test_a_key_that_would_mislead_loads_with_a_warning(text, warning):
    (found,) = Rulebooks(by_game={"dust": [("house.toml", text)]}).warnings
    assert found.startswith("house.toml: move “dig in”, ") and warning in found


def test_the_built_in_moves_and_the_example_draw_no_warning():
    assert Rulebooks([("example", (FIXTURES / "moves" / "rust-valley.toml").read_text("utf-8"))]).warnings == []


def test_help_does_not_promise_what_does_nothing():
    assert "Miss: Nothing more." in Seats([("house.toml", MOVE + "miss.suffer = 1")]).post("ana", "help dig in").public


def test_play_shows_warnings(tmp_path):
    (tmp_path / "house.toml").write_text(MOVE + "miss.suffer = 1")
    scene = 'title = "A"\nmoves = "house.toml"\n[[step]]\nby = "mc"\npost = "[move]start game Dust[/move]"'
    (tmp_path / "scene.toml").write_text(scene)
    result = CliRunner().invoke(play.command, [str(tmp_path / "scene.toml")])
    assert result.exit_code == 0 and "key `miss.suffer`" in result.stderr
