"""Every scene in fixtures/scenes meets its `expect`, and a faulty scene file is explained."""

import json
import re
import tomllib

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main
from forum_bridge.scenes.script import Step
from tests.table import FIXTURES, Seats

SCENES = sorted((FIXTURES / "scenes").rglob("*.toml"))


def play(*arguments):
    return CliRunner().invoke(main, ["play", *map(str, arguments)])


def check(step, key, want):
    state, public = step["state"], "\n".join(step["posts"]).casefold()
    reached = sorted({message["to"] for message in step["messages"]})
    if key in ("harm", "hold", "status"):
        assert {name: state["characters"][name][key] for name in want} == want
    elif key == "stats":
        assert all(stats.items() <= state["characters"][name]["stats"].items() for name, stats in want.items())
    elif key == "taken":
        assert {name: state["npcs"][name]["harm_taken"] for name in want} == want
    elif key in ("says", "never"):
        assert all((text.casefold() in public) == (key == "says") for text in want)
    elif key in ("tells", "never_tells"):
        for to, texts in want.items():
            heard = "\n".join(message["text"] for message in step["messages"] if message["to"] == to).casefold()
            assert all((text.casefold() in heard) == (key == "tells") for text in texts)
    elif key == "to" and want:
        assert set(want) <= set(reached)
    else:
        seen = {
            "rolls": [roll["total"] for roll in step["rolls"]],
            "posts": len(step["posts"]),
            "waiting": sorted({question["on"] for question in state["waiting"]}),
            "to": reached,
            "only_to": reached,
        }
        assert seen[key] == want


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.stem)
def test_a_scene_meets_its_expectations(scene):
    steps = tomllib.loads(scene.read_text("utf-8"))["step"]
    played = json.loads(play(scene, "--json").output)["steps"][-len(steps) :]
    assert any("expect" in step for step in steps)
    for step, result in zip(steps, played, strict=True):
        for key, want in step.get("expect", {}).items():
            check(result, key, want)


def test_the_same_steps_give_the_same_output(tmp_path):
    scene = tmp_path / "seeded.toml"
    table = (FIXTURES / "scenes" / "table.toml").as_posix()
    scene.write_text(f'after = "{table}"\n[[step]]\nby = "ana"\npost = "[move]roll 20d20[/move]"\n')
    first = play(scene).output
    assert re.search(r"Dice (\d+ \+ ){19}\d+ = ", first)
    assert play(scene).output == first


def test_json_names_what_was_rolled_for_and_picked():
    seats = Seats()
    said = seats.post("ana", "seize by force vs Dremmer with knife, pick control, little harm, terrible harm", 3, 3)
    step = said.played.as_json()
    aim = {"move": "seize by force", "enemy": "Dremmer", "ally": None, "weapon": "knife"}
    assert step["rolls"] == [{"character": "Keeler", "dice": [3, 3], "total": 8, **aim}]
    assert step["picks"] == [{"character": "Keeler", "options": ["control", "little harm"]}]
    (sealed,) = seats.post("ana", "single combat vs Bish").played.as_json()["rolls"]
    assert (sealed["move"], sealed["enemy"], sealed["weapon"]) == ("single combat", "Bish", "shotgun")
    (bare,) = seats.post("cy", "roll 1d6").played.as_json()["rolls"]
    assert bare["move"] is bare["weapon"] is None


def test_json_names_the_weapon_of_a_character_who_is_renamed_in_the_same_post():
    seats = Seats()
    seats.step(Step("", "ana", "[move]keep an eye out[/move] [move]rename Snow[/move]"))
    assert "Snow" in seats.game.sheets
    assert [roll["weapon"] for roll in seats.last.as_json()["rolls"]] == ["shotgun"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scene_saved_on_windows_plays_the_same(tmp_path, encoding):
    clean, saved = FIXTURES / "scenes" / "table.toml", tmp_path / "table.toml"
    saved.write_bytes(clean.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert play(saved, "--json").output == play(clean, "--json").output


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[step]\n", "not TOML"),
        ("title = 'x'", "no steps"),
        ("after = 'scene.toml'", "in a circle"),
        ("after = 'gone.toml'", "not there"),
        ("[[step]]\nby = 'a'\npots = 'x'", "step 1: `pots` is not known. Did you mean `post`?"),
        ("[[step]]\npost = 'x'", "`by` must name"),
        ("[[step]]\nby = 'a'\npost = 'x'\npm = 'y'", "one of post, pm"),
        ("[[step]]\nby = 'a'\nedit = 1\npost = 'x'", "not an earlier post"),
        ("[[step]]\nwait = 'soon'", "`wait` must be like"),
        ("[[step]]\nby = 'a'\npost = 'x'\ndice = [0]", "`dice` must be"),
        ("[[step]]\nby = 'a'\npost = '[move]start game G[/move][move]roll 2d6[/move]'\ndice = [7]", "can't show 7"),
        (
            "[[step]]\nby = 'a'\npost = '[move]start game G[/move]'\n"
            "[[step]]\nby = 'a'\npm = 'archive https://forum.example/threads/1/'\n"
            "[[step]]\nby = 'a'\npost = 'x'",
            "step 3: the thread is locked",
        ),
    ],
)
def test_a_faulty_scene_is_explained(tmp_path, text, cause):
    (tmp_path / "scene.toml").write_text(text)
    result = play(tmp_path / "scene.toml")
    assert result.exit_code == 1
    assert cause in result.output


def test_a_wait_brings_the_gathered_refusals_and_the_reminder_of_a_question():
    seats = Seats()
    seats.post("ben", "act under fyre now perhaps")
    for amount in range(1, 23):
        seats.pm("ana", f"harm Bish {amount}")
    assert "harm Bish 22" in seats.wait(1).to("ana")
    assert "act under fyre" in seats.wait(72).to("ben")
