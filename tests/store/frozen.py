"""The databases in fixtures/databases, opened with the forum or the links that they were left with."""

import json

from forum_bridge.forums import Place
from tests.bridge.board import Board
from tests.store.databases import restored
from tests.table import FIXTURES

THREAD = Place("thread", "1")


def recorded(name):
    """What the release that made a database said of it: its numbers and, if it is hosted, its links."""
    return json.loads((FIXTURES / f"databases/{name}.json").read_text("utf-8"))


def frozen_board(name, folder):
    board = Board(webhooks=False, database=restored(name, folder))
    for line in (FIXTURES / f"databases/{name}.posts.jsonl").read_text("utf-8").splitlines():
        _repost(board, json.loads(line))
    board.thread = THREAD
    board.heard()
    return board


def _repost(board, post):
    forum, author, place = board.forum, board.account(post["by"]), Place(*post["in"])
    board.clock.now = post["at"]
    if post["id"] == "1":
        forum.start_thread(author, "A thread", post["text"])
    elif "to" in post:
        forum.open_conversation(board.account(post["to"]), post["title"], post["text"])
    elif "title" in post:
        forum.start_conversation(author, post["title"], post["text"])
    else:
        forum.post(author, place, post["text"])
