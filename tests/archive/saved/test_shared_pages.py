"""Real saved pages, and small ones that each show one thing that real pages do."""

import codecs
import json
import os
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from forum_bridge.archive.saved import thread
from forum_bridge.cli.commands.archive import command

pytestmark = pytest.mark.shared
NOW = datetime(2025, 1, 1, tzinfo=UTC)


def shared(name):
    return Path(os.environ["SHARED_FILES"]) / name


def small(name):
    return shared("acceptance/archives") / f"{name}.html"


def read(path):
    return thread.read([path], NOW)


@pytest.mark.parametrize("folder", ["saved-pages", "saved-pages/more"])
@pytest.mark.parametrize(("bom", "newline"), [(b"", None), (codecs.BOM_UTF8, None), (b"", b"\r\n")])
def test_real_pages_give_the_expected_posts(tmp_path, folder, bom, newline):
    cases = json.loads((shared(folder) / "expected.json").read_text(encoding="utf-8"))
    assert set(cases) == {file.name for file in shared(folder).glob("*.html")} != set()
    for name, expected in cases.items():
        data = (shared(folder) / name).read_bytes()
        file = tmp_path / name
        file.write_bytes(bom + (newline.join(data.splitlines()) if newline else data))
        if expected.get("refused"):
            with pytest.raises(thread.PageError, match=name):
                read(file)
            continue
        archive = read(file)
        assert archive == read(shared(folder) / name)
        assert archive.title == expected["title"]
        for post, want in zip(archive.posts, expected["posts"], strict=True):
            assert (post.id, post.author) == (want["id"] or post.id, want["author"])
            assert (post.posted_at and post.posted_at.isoformat()) == want["posted_at"]
            assert "day" not in want or f"{post.local_time:%F}" == want["day"]
            assert want["starts"] is None or want["starts"] in " ".join(post.text.split())
            assert "Click to expand" not in post.text


@pytest.mark.parametrize("format", ["html", "md", "json"])
def test_folded_replies_are_warned_of_in_the_output_and_the_archive(tmp_path, format):
    out = tmp_path / f"out.{format}"
    result = CliRunner().invoke(command, [str(small("01-folded-replies")), "-o", str(out)])
    assert "Warning: Posts are missing: the forum counts 3, and what was saved holds 2." in result.output
    assert "Posts are missing" in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "when"),
    [
        ("02-date-german-long", datetime(2019, 5, 3, 8, 15)),
        ("03-date-german-short", datetime(2019, 5, 3, 8, 15)),
        ("04-date-plain-xf2", datetime(2024, 3, 1, 17, 10)),
        ("05-date-plain-xf1", datetime(2019, 5, 3, 8, 15)),
    ],
)
def test_a_shown_date_is_kept_as_local_time(name, when):
    archive = read(small(name))
    assert ([post.local_time for post in archive.posts], archive.gaps) == ([when], [])


def test_a_threadmark_is_kept_and_its_date_is_not_the_posts():
    (post,) = read(small("06-threadmark")).posts
    assert (post.threadmark, post.posted_at) == ("Chapter 2: The Pump House", datetime(2024, 3, 1, 10, tzinfo=UTC))


def test_a_protected_address_is_restored():
    assert read(small("07-protected-address")).posts[0].text == "Radio handle Rook@Tower calling"
