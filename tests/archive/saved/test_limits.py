"""A page within the limits on size and tags is still refused if reading it takes too much time or memory."""

import multiprocessing

import pytest
from click.testing import CliRunner

from forum_bridge.archive.saved import limits, thread
from forum_bridge.cli import main
from tests.archive.saved.test_thread import NOW, PAGES, page, write

# Each paragraph gets its own copy of the 400 unclosed tags.
MULTIPLYING = "<p>" + "".join(f"<b id={n}>" for n in range(400)) + "<p>x" * 20_000
# The end tags close nothing, so this is 140,000 deep.
DEEP = "<div></x>" * 140_000


@pytest.mark.parametrize(
    ("text", "limit", "value", "words"),
    [(MULTIPLYING, "MAX_MEGABYTES", 50, "50 MB of memory"), (DEEP, "MAX_SECONDS", 0.5, "0.5 seconds")],
    ids=["memory", "time"],
)
def test_a_costly_page_is_named_and_its_reader_is_stopped(tmp_path, monkeypatch, text, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    write(tmp_path / "1.html", page(1, 2, [1]))
    write(tmp_path / "2.html", page(2, 2, [2], text=text))
    result = CliRunner().invoke(main, ["archive", str(tmp_path), "-o", str(tmp_path / "out.json")])
    assert result.exit_code == 1
    assert f"2.html: reading it takes over the limit of {words}." in result.stderr
    assert not (tmp_path / "out.json").exists()
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_an_ordinary_page_gives_the_same_archive_however_the_process_is_started(monkeypatch, method):
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context(method).Process)
    paths, reported = [PAGES / "xf2.html"], []
    assert limits.read(paths, NOW, lambda *counts: reported.append(counts), None, "move") == thread.read(paths, NOW)
    assert reported == [(1, 1)]


def test_a_reader_that_dies_is_reported(tmp_path):
    def kill_the_reader(done, total):
        for child in multiprocessing.active_children():
            child.kill()

    paths = [write(tmp_path / "1.html", page(1, 2, [1])), write(tmp_path / "2.html", page(2, 2, [2], text=DEEP))]
    with pytest.raises(thread.PageError, match=r"2\.html: the process that was reading it crashed"):
        limits.read(paths, NOW, kill_the_reader, None, "move")
