"""Hosted replies were stored as BBCode, and are now documents."""

import sqlite3
from contextlib import closing

from bs4 import BeautifulSoup

from forum_bridge.forums.none.dialect import DIALECT
from forum_bridge.markup import Bold, Copy, Heading, Link, Small, stored
from forum_bridge.store import Store
from tests.store.databases import restored

UNSENT = "[b]#7 A[/b] &#91;b] [size=1]· [url=/p]post[/url][/size]\n\n[b]2[/b]&#91;move&#93;a &#38; b&#91;/move&#93;"


def texts(path, query):
    with closing(sqlite3.connect(path)) as database:
        return [text for (text,) in database.execute(query)]


def words(html):
    return BeautifulSoup(html.replace("<br/>", "\n"), "lxml").text.split()


def with_an_unsent_reply(name, folder):
    path = restored(name, folder)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE outbox SET state = 'queued', text = ? WHERE id = 1", (UNSENT,))
    return path


def test_every_reply_shows_the_same_words_and_peoples_posts_are_untouched(tmp_path):
    path = restored("hosted-8fc6854", tmp_path)
    queries = [f"SELECT text FROM hosted_posts WHERE author_id {who} ORDER BY id" for who in ("= 0", "> 0")]
    replies, typed = (texts(path, query) for query in queries)
    Store(path).close()
    migrated = [words(DIALECT.reply_to_html(text, "move")) for text in texts(path, queries[0])]
    assert len(replies) > 50 and migrated == [words(DIALECT.to_html(text, "move")) for text in replies]
    assert texts(path, queries[1]) == typed


def test_an_unsent_reply_is_converted_only_if_it_is_hosted(tmp_path):
    unsent = []
    for name in ("hosted-8fc6854", "forum-8fc6854"):
        (folder := tmp_path / name).mkdir()
        Store(path := with_an_unsent_reply(name, folder)).close()
        unsent += texts(path, "SELECT text FROM outbox WHERE id = 1")
    first = [Heading("#7 A", 7), " [b] ", Small(("· ", Link("post", "/p")))]
    assert (stored.load(unsent[0]), unsent[1]) == ([first, [], [Bold("2"), Copy("a & b")]], UNSENT)
