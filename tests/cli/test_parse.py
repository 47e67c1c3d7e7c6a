import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main

POST = "“Go.” [move]help Zoë[/move]"
FOUND = {"tags": [{"text": "help Zoë", "start": 6, "end": 27}]}
PROGRAM = [sys.executable, "-m", "forum_bridge"]


def parse(data, *options, env=None):
    return CliRunner().invoke(main, ["parse", "-", *options], input=data, env=env)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_usual_encoding_reads_the_same(tmp_path, encoding):
    file = tmp_path / "post.txt"
    file.write_bytes(POST.encode(encoding))
    assert json.loads(CliRunner().invoke(main, ["parse", str(file), "--json"]).output) == FOUND


def test_trapped_tags_are_explained():
    assert parse("[quote][move]a[/move]").output == (
        "No live tags.\nDead: [move]a[/move]. A [quote] before it is never closed, so it counts as quoted.\n"
    )


def test_the_forum_and_tag_can_be_chosen():
    result = parse("`[aw]a[/aw]` [aw]b[/aw]", "--forum", "misago", env={"FORUM_BRIDGE_TAG": "aw"})
    assert result.output == "[aw]b[/aw]\n"


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"a" * 1_000_001, [], "limit of 1 MB"),
        (b"a" * 5_000_000, [], "limit of 1 MB"),
        (b"PK\x03\x04\x00\x00 and more", [], "not a text file"),
        ("[move]".encode("utf-16")[:-1], [], "not a text file"),
        (b"", ["--tag", "quote"], "already use [quote]"),
    ],
    ids=["long", "very long", "binary", "cut short", "tag"],
)
def test_bad_input_is_refused_with_its_cause(data, options, cause):
    result = parse(data, *options)
    assert result.exit_code != 0
    assert cause in result.output


def test_a_post_at_the_limit_is_read():
    assert parse(("a" * 1_000_000).encode("utf-16")).output == "No live tags.\n"


def test_a_missing_file_is_named(tmp_path):
    result = CliRunner().invoke(main, ["parse", str(tmp_path / "lost.txt")])
    assert result.exit_code == 1
    assert "lost.txt: No such file" in result.output


def test_output_survives_a_narrow_console():
    env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*PROGRAM, "parse", "-"], input="[move]−1".encode(), capture_output=True, env=env)
    assert done.stdout.strip() == rb"[move]\u22121[/move]"


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "parse", "-"], input=b"[move]a", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_help_lists_the_commands_without_importing_them():
    script = "import sys, forum_bridge.cli as cli; cli.main(['--help'], standalone_mode=False); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"parse", "play", "demo", "serve"} <= set(output.split())
    assert "forum_bridge.cli." not in output


def test_version_is_shown():
    assert CliRunner().invoke(main, ["--version"]).output.startswith("forum-bridge, version ")
