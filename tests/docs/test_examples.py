"""Every example in the README and the docs is run. UPDATE_TRANSCRIPTS=1 rewrites the replies that they show."""

import doctest
import re
import shlex
import tomllib
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner

from forum_bridge import settings
from forum_bridge.bridge import Rulebooks
from forum_bridge.cli import main
from forum_bridge.commands import read_all
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.scenes import playing, script
from tests.commands.table import busy, quiet
from tests.docs import reference
from tests.table import FIXTURES
from tests.transcripts import UPDATING, replay

ROOT = FIXTURES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?([\w-]*)\n(.*?)^```$", re.M | re.S)
NO_COMMANDS = {"ap", "with gang", "[plain]", "last", "PUBLIC_URL", "mark", "npc", "set", "harm traitor 2"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(*kinds):
    return [
        pytest.param(body, id=f"{page.name}-{index}")
        for page in PAGES
        for index, (kind, _, body) in enumerate(BLOCK.findall(page.read_text("utf-8")))
        if kind in kinds
    ]


def played(block):
    kind, option, body = block.groups()
    if kind not in ("play", "accepted"):
        return block[0]
    moves = (
        [(option, (FIXTURES / "moves" / f"{option}.toml").read_text("utf-8"))] if option not in ("", "fresh") else []
    )
    body = replay(body, replies=kind == "play", fresh=option == "fresh", moves=moves)
    return f"```{kind}{f' {option}' * bool(option)}\n{body}```"


@pytest.mark.parametrize("page", [p for p in PAGES if re.search("```(play|accepted)", p.read_text("utf-8"))], ids=str)
def test_transcripts_show_what_the_referee_says(page):
    written = page.read_text("utf-8")
    if UPDATING:
        page.write_text(BLOCK.sub(played, written), "utf-8")
    else:
        assert BLOCK.sub(played, written) == written


@pytest.mark.parametrize(
    "name", ["play/players.md", "play/campaign.md", "run-a-game/mc.md", "reference/commands.md", "reference/moves.md"]
)
def test_commands_in_the_text_read(name):
    text = BLOCK.sub("", (ROOT / "docs" / name).read_text("utf-8"))
    spans = set(re.findall(r"`([^`]+)`", text)) - NO_COMMANDS
    assert len(spans) > 15
    assert [span for span in sorted(spans) if not _reads(span)] == []


def _reads(text):
    """Whether it runs at once, as far as the reader goes, for a player, a newcomer or the MC."""
    for table, by in product((quiet(), busy()), ("ana", "eve", "mc")):
        with suppress(Refusal):
            return read_all(text, table.words(by))
    return None


@pytest.mark.parametrize(("name", "made"), [("moves.md", reference.page), ("command-list.md", reference.command_list)])
def test_the_generated_pages_are_current(name, made):
    page = ROOT / "docs" / "reference" / name
    if UPDATING:
        page.write_text(made(), "utf-8")
    assert page.read_text("utf-8") == made()


@pytest.mark.parametrize("body", blocks("toml"))
def test_toml_examples_load(body, tmp_path):
    content = tomllib.loads(body)
    if "step" in content:
        (tmp_path / "scene.toml").write_text(body, "utf-8")
        steps = playing.play(script.load(tmp_path / "scene.toml"))
        assert all(step.posts or step.messages for step in steps)
        assert not any("Not run" in text for step in steps for _, text in step.messages)
    elif isinstance(content.get("moves"), dict):
        assert "game" in content or body == (FIXTURES / "moves" / "rust-valley.toml").read_text("utf-8")
        assert content["moves"].keys() <= Rulebooks([("example", body)]).common.moves.keys()
    else:
        needed = {} if "forum" in content else {"FORUM_BRIDGE_FORUM": "misago", "FORUM_BRIDGE_URL": "forum.example"}
        assert content.keys() <= settings.load(body, Path(settings.FILE), needed).model_fields_set


@pytest.mark.parametrize("body", blocks("python"))
def test_python_examples_run(body):
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(body, {}, "docs", None, 0))
    assert (result.failed, result.attempted > 0) == (0, True)


def command_lines():
    for page in PAGES:
        text = page.read_text("utf-8")
        yield from re.findall(r"`forum-bridge ([a-z][^`]*)`", BLOCK.sub("", text))
        for kind, _, body in BLOCK.findall(text):
            yield from re.findall(r"(?m)^(?:\S*/)?forum-bridge ([^#\n]+)", body) if kind == "sh" else ()


@pytest.mark.parametrize("line", sorted(set(command_lines())))
def test_command_lines_name_real_commands_and_flags(line):
    name, *words = shlex.split(line)
    shown = CliRunner().invoke(main, [name, "--help"] if not name.startswith("-") else [name])
    assert shown.exit_code == 0
    assert all(word.partition("=")[0] in shown.output for word in words if word.startswith("-"))


@each_page
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_files_that_a_page_names_exist(page):
    """A path starts from the checkout or from the package. Others, like `forums/x.json` in SHARED_FILES, are data."""
    text = page.read_text("utf-8")
    named = re.findall(r"`((?:tests|fixtures|benchmarks|forum_bridge|webhook)/[\w./-]*)`", text)
    named += re.findall(r"`(\w+/[\w/]+\.(?:py|toml))`", text)
    assert [name for name in named if not any((top / name).exists() for top in (ROOT, ROOT / "forum_bridge"))] == []
