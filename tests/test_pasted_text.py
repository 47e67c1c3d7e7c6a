"""A pasted move's words stay words in every reply, on the table page and in every archive."""

import zipfile

import pytest
from bs4 import BeautifulSoup

from forum_bridge import bbcode
from forum_bridge.archive import files
from forum_bridge.bridge import archive_now
from forum_bridge.forums import registry
from tests.bridge.board import playing
from tests.table import Seats
from tests.webhook.test_table import read

HOSTILE = "<script>alert(1)</script> <img src=x onerror=y> {who} {0} [/quote] [url=javascript:z]go"
TAG = "[move]roll 9d6[/move]"
WORDS = f"{HOSTILE} {TAG} end."
MOVE = f"Say {WORDS} Roll+cool. On a hit, choose 1. Then {WORDS}\n\n- First {WORDS}\n- Second. Also {WORDS}"
PLAY = ("echo", "pick 1", "echo, pick 2", "help echo", "moves", "status")


def visible(text):
    return text.replace("\u2060", "")


@pytest.mark.parametrize("forum", registry.NAMES)
def test_in_replies(forum):
    dialect = registry.kind(forum).dialect
    seats = Seats(dialect=dialect)
    said = [seats.story("ben", f"[move=new move Echo]{MOVE}[/move]")]
    said += [seats.post("ben", command, 4, 4) for command in PLAY]
    assert [len(each.totals) for each in said] == [0, 1, 0, 1, 0, 0, 0]
    for index, each in enumerate(said[:5]):
        (post,) = each.played.posts if index else [text for _, text in each.played.messages]
        shown = BeautifulSoup(dialect.reply_to_html(post, "move"), "lxml")
        assert forum == "none" or not bbcode.find_tags(post, "move", dialect.syntax).tags  # it stores documents
        assert not shown.select("script, img, a[href^=javascript]")
        assert "<script>alert(1)</script>" in visible(shown.text), index
        assert "{who} {0}" in visible(shown.text), index


@pytest.fixture(scope="module")
def board():
    board = playing()
    assert not board.say("ben", f"[move=new move Echo]{MOVE}[/move]").refused
    assert not board.post("ben", "echo, pick 1", dice=(4, 4)).refused
    assert not board.post("ben", "echo", dice=(4, 4)).refused
    return board


def test_on_the_table_page(board):
    page = read(board, "?character=Bish&move=echo")
    assert all("<script>alert(1)</script>" in page.select_one(part).text for part in ("#moves", "#waiting", ".entries"))
    assert [script.get("src") for script in page.select("script")] == ["static/table.js"]
    assert not page.select("[onerror], a[href^=javascript]")


@pytest.mark.parametrize("kind", ["html", "epub", "md"])
def test_in_archives(board, kind, tmp_path):
    file = tmp_path / f"thread.{kind}"
    files.save(archive_now.snapshot(board.deps.forum, board.store, board.thread.id, "move"), kind, file)
    if kind == "epub":
        with zipfile.ZipFile(file) as book:
            saved = " ".join(book.read(name).decode() for name in book.namelist() if name.endswith("html"))
    else:
        saved = file.read_text("utf-8")
    assert "onerror=y" in saved
    assert not any(live in saved.replace("\\<", "") for live in ("<script>alert", "<img src=x", '="javascript:'))
