"""MyBB's threads: their addresses, their posts as typed, and their pages as shown."""

import re
from contextlib import suppress
from html import escape
from math import ceil
from urllib.parse import parse_qs, urlsplit

from forum_bridge.forums.addresses import without_login
from forum_bridge.forums.mybb import shapes as shapes
from forum_bridge.forums.mybb.api import Api
from forum_bridge.forums.protocol import Attachment, Post, Rejected, ShownPage, ShownPost, TryLater
from forum_bridge.markup import Dialect

MERGE_SECONDS = 3600  # MyBB's default for how old a post may be and still take in its author's next one

_NUMBER = "([0-9]{1,10})"
_FRIENDLY = re.compile(rf"(?:archive/index\.php/)?(thread|post)-{_NUMBER}(?:-[a-z0-9-]+)?\.html")
_PLACED = re.compile(r"\[attachment=([0-9]{1,15})\]", re.I)


class Threads:
    def __init__(self, api: Api) -> None:
        self._api = api

    def _numbered(self, **number: int) -> shapes.ThreadRow:
        """The thread that now has this `tid`, or holds this `pid`."""
        return self._api.get(shapes.OneThread, "thread", **number).thread

    def row(self, thread_id: str) -> shapes.ThreadRow:
        return _same(self._numbered(tid=_tid(thread_id)), thread_id)

    def locate(self, url: str) -> str | None:
        if number := _pointed_at(self._api.client.home, url):
            with suppress(Rejected):
                return self._numbered(**number).id
        return None

    def _page(self, thread_id: str, **params: int) -> shapes.Posts:
        page = self._api.get(shapes.Posts, "posts", tid=_tid(thread_id), **params)
        _same(page.thread, thread_id)
        return page

    def read(self, thread_id: str, since: float, until: float) -> list[Post]:
        """And perhaps some from `until` on."""
        rows: list[shapes.PostRow] = []
        after, more = 0, True
        while more:
            page = self._page(thread_id, since=max(0, ceil(since) - MERGE_SECONDS), after=after)
            rows += page.posts
            before, after, more = after, max((row.pid for row in page.posts), default=0), page.more
            if more and after <= before:
                raise TryLater("the plugin's pages of posts do not advance")
            more = more and page.posts[-1].dateline < until + MERGE_SECONDS
        rows.sort(key=lambda row: (row.dateline, row.pid))
        older = [row for row in rows if row.dateline < since]
        wanted = rows[len(older) :]
        # A double post is new text under the time of the thread's last post, which may be before `since`.
        if older and since <= older[-1].edittime and (not wanted or older[-1].edittime <= wanted[0].dateline):
            wanted.insert(0, older[-1])
        return [
            Post(
                id=row.id,
                author=row.account,
                text=row.message,
                posted_at=row.dateline,
                url=row.url,
                held=row.visible == 0,
            )
            for row in wanted
        ]

    def shown_page(self, thread_id: str, dialect: Dialect, tag: str, before: ShownPage | None) -> ShownPage:
        """Pages are cut by post number, so they never shift."""
        page = self._page(thread_id, before=before.mark if before else 0)
        earlier = 0
        if page.more and page.posts:
            earlier = max(1, before.earlier - 1 if before else ceil(page.total / len(page.posts)) - 1)
        public = without_login(self._api.client.home)
        posts = tuple(_shown(public, dialect, tag, row) for row in page.posts if row.visible == 1)
        return ShownPage(posts, earlier, min((row.pid for row in page.posts), default=0))


def _tid(thread_id: str) -> int:
    if not (match := re.fullmatch(rf"{_NUMBER}-[0-9]{{1,12}}", thread_id)):
        raise Rejected("that is not the id of a MyBB thread")
    return int(match[1])


def _same(row: shapes.ThreadRow, thread_id: str) -> shapes.ThreadRow:
    if row.id != thread_id:
        raise Rejected(f"thread {thread_id} is gone, and another has its number")
    return row


def _pointed_at(home: str, url: str) -> dict[str, int]:
    url = url.strip().replace("&amp;", "&")
    try:
        ours, theirs = urlsplit(home), urlsplit(url if "//" in url.partition("?")[0] else f"//{url}")
        if len({((parts.hostname or "").removeprefix("www."), parts.port) for parts in (ours, theirs)}) > 1:
            return {}
    except ValueError:
        return {}
    if not theirs.path.startswith(f"{ours.path}/"):
        return {}
    page = theirs.path.removeprefix(f"{ours.path}/")
    if match := _FRIENDLY.fullmatch(f"{page}/{theirs.query}" if page == "archive/index.php" else page):
        return {"tid" if match[1] == "thread" else "pid": int(match[2])}
    query = parse_qs(theirs.query) if page in ("showthread.php", "printthread.php") else {}
    for name in ("tid", "pid"):
        if re.fullmatch(_NUMBER, value := query.get(name, [""])[-1]):
            return {name: int(value)}
    return {}


def _shown(home: str, dialect: Dialect, tag: str, row: shapes.PostRow) -> ShownPost:
    files = {
        file.aid: Attachment(
            id=str(file.aid), name=file.name, url=f"{home}/attachment.php?aid={file.aid}", size=file.size
        )
        for file in row.attachments
    }

    def placed(match: re.Match[str]) -> str:
        """MyBB places only a post's own files."""
        file = files.get(int(match[1]))
        return f'<img src="{escape(file.url)}" alt="Attachment {file.id}"/>' if file else match[0]

    # Within a tag, such as a link's address, the same characters are not a placing.
    parts = re.split(r"(<[^>]*>)", dialect.to_html(row.message, tag))
    parts[::2] = [_PLACED.sub(placed, part) for part in parts[::2]]
    return ShownPost(
        id=row.id,
        author_id=str(row.uid) if row.uid > 0 else None,
        author_name=row.name or "Guest",
        html="".join(parts),
        posted_at=row.dateline,
        url=row.url,
        order=(row.dateline, row.pid),
        edited_at=row.edittime or None,
        attachments=tuple(files.values()),
    )
