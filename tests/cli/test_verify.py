import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main

SAMPLE = Path(__file__).parents[2] / "fixtures/archives/version-1.json"


@pytest.fixture
def data():
    return json.loads(SAMPLE.read_bytes())


def run(tmp_path, data):
    (tmp_path / "a.json").write_text(json.dumps(data), "utf-16")
    result = CliRunner().invoke(main, ["verify", str(tmp_path / "a.json")], catch_exceptions=False)
    return result.exit_code, result.output


def test_the_hash_and_digest_are_printed(tmp_path, data):
    seed = data["game"]["seeds"][0]
    code, output = run(tmp_path, data)
    assert code == 0 and seed["hash"] in output and seed["digest"] in output and "Verified 4 rolls." in output


def test_a_changed_roll_exits_1(tmp_path, data):
    data["game"]["seeds"][0]["rolls"][0]["dice"][0] += 1
    code, output = run(tmp_path, data)
    assert code == 1 and "Entry #2" in output


@pytest.mark.parametrize(("rolls", "expected"), [(4, 1), (0, 0)])
def test_a_live_seed_fails_only_if_it_has_rolls(tmp_path, data, rolls, expected):
    seed = data["game"]["seeds"][0]
    seed.update(seed=None, digest=None, rolls=seed["rolls"][:rolls])
    data["posts"].pop()
    code, output = run(tmp_path, data)
    assert code == expected and "still live" in output


def test_no_game_is_nothing_to_verify(tmp_path, data):
    data.update(game=None, posts=[])
    assert run(tmp_path, data) == (0, "This archive has no game's dice, so there is nothing to verify.\n")


def test_another_file_is_named(tmp_path):
    code, output = run(tmp_path, {})
    assert code == 1 and "a.json" in output and "not an archive" in output


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(2_000_000_000)
    result = CliRunner().invoke(main, ["verify", file.name], catch_exceptions=False)
    assert result.exit_code == 1 and "over the limit of 500 MB" in result.output


def test_running_out_of_memory_is_explained(tmp_path, data, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("forum_bridge.archive.json_file.load", exhausted)
    code, output = run(tmp_path, data)
    assert code == 1 and "too large for the memory" in output
