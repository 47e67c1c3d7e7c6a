import tomllib

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main
from tests.table import FIXTURES, Seats

FERRY = (FIXTURES / "moves" / "ferry.txt").read_text(encoding="utf-8")


def parse(data, *options):
    return CliRunner().invoke(main, ["parse", "-", *options], input=data)


@pytest.mark.parametrize(
    ("name", "typed"), [("Ferry", "ferry"), ("Row, Bail & Pray!", "row bail and pray"), ("hunt", "hunt")]
)
def test_what_is_printed_loads_and_plays(name, typed):
    file = parse(FERRY, "--move", name).output
    assert list(tomllib.loads(file)["moves"]) == [name]
    said = Seats([("ferry.toml", file)]).post("ben", f"{typed}, pick dry, curfew", 4, 4)
    assert "the cargo stays dry and you land before the curfew bell" in said.public


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_reads_the_same(encoding):
    saved = FERRY.replace("\n", "\r\n").encode(encoding)
    assert parse(saved, "--move", "ferry").output == parse(FERRY, "--move", "ferry").output


def test_other_stats_bring_a_game_table():
    file = tomllib.loads(parse("Roll+WITS. On a hit, go.", "--move", "go on", "--stats", "Nerve, Wits").output)
    assert (file["game"], file["moves"]["go on"]["stat"]) == ({"stats": ["nerve", "wits"]}, "wits")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--move", "ferry", "--stats", "nerve,wits"], "rolls +sharp, which is not one of the game's stats"),
        (["--move", "ferry", "--stats", "sharp,sharp"], "sharp twice"),
        (["--move", "ferry", "--stats", ""], "from 1 to 8 stats"),
        (["--move", "heal"], "“heal” would be read as a command"),
        (["--move", ""], "because of its name"),
        (["--stats", "sharp"], "--stats goes with --move"),
    ],
)
def test_mistakes_are_named(options, cause):
    result = parse(FERRY, *options)
    assert result.exit_code
    assert cause in result.output
