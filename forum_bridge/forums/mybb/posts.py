"""MyBB's threads: their addresses, their posts as typed, and their pages as shown."""

import re
from html import escape
from math import ceil
from urllib.parse import parse_qs

from forum_bridge.forums.addresses import page_under
from forum_bridge.forums.mybb import shapes
from forum_bridge.forums.mybb.api import Api
from forum_bridge.forums.mybb.dialect import MYBB
from forum_bridge.forums.protocol import Attachment, Post, Rejected, ShownPage, ShownPost, TryLater

MERGE_SECONDS = 3600  # MyBB by default merges a double post into the earlier one, up to this age

_NUMBER = "([0-9]{1,10})"
_FRIENDLY = re.compile(rf"(?:archive/index\.php/)?(thread|post)-{_NUMBER}(?:-[a-z0-9-]+)?\.html")
_PLACED = re.compile(r"\[attachment=([0-9]{1,15})\]", re.I)


def thread(api: Api, thread_id: str) -> shapes.ThreadRow:
    return _same(api.thread(tid=_tid(thread_id)), thread_id)


def read(api: Api, thread_id: str, since: float, until: float) -> list[Post]:
    """The posts from `since` to `until`. The result may also include some later ones."""
    rows: list[shapes.PostRow] = []
    after, more = 0, True
    while more:
        page = _page(api, thread_id, since=max(0, ceil(since) - MERGE_SECONDS), after=after)
        rows += page.posts
        before, after, more = after, max((row.pid for row in page.posts), default=0), page.more
        if more and after <= before:
            raise TryLater("the plugin's pages of posts do not advance")
        more = more and page.posts[-1].dateline < until + MERGE_SECONDS
    rows.sort(key=lambda row: (row.dateline, row.pid))
    older = [row for row in rows if row.dateline < since]
    wanted = rows[len(older) :]
    # MyBB merges a double post into the thread's last post, which keeps its old time. So include that post if it was
    # edited after `since`.
    if older and since <= older[-1].edittime and (not wanted or older[-1].edittime <= wanted[0].dateline):
        wanted.insert(0, older[-1])
    return [row.post for row in wanted]


def shown_page(api: Api, thread_id: str, tag: str, before: ShownPage | None) -> ShownPage:
    """Pages by post id, so that pages never shift: each page is the posts before the previous page's lowest id."""
    page = _page(api, thread_id, before=before.mark if before else 0)
    earlier = 0
    if page.more and page.posts:
        earlier = max(1, before.earlier - 1 if before else ceil(page.total / len(page.posts)) - 1)
    posts = tuple(_shown(api.client.home, tag, row) for row in page.posts if row.visible == 1)
    return ShownPage(posts, earlier, min((row.pid for row in page.posts), default=0))


def _page(api: Api, thread_id: str, **params: int) -> shapes.Posts:
    page = api.get("posts", tid=_tid(thread_id), **params).parse(shapes.Posts)
    _same(page.thread, thread_id)
    return page


def _tid(thread_id: str) -> int:
    if not (match := re.fullmatch(rf"{_NUMBER}-[0-9]{{1,12}}", thread_id)):
        raise Rejected("that is not the id of a MyBB thread")
    return int(match[1])


def _same(row: shapes.ThreadRow, thread_id: str) -> shapes.ThreadRow:
    """The row, unless it is a newer thread that has reused the number."""
    if row.id != thread_id:
        raise Rejected(f"thread {thread_id} is gone, and another has its number")
    return row


def pointed_at(home: str, url: str) -> dict[str, int]:
    """The `tid` or `pid` that a pasted link names, as the plugin takes it. Empty if it names neither."""
    page, _, query = (page_under(home, url) or "").partition("?")
    if match := _FRIENDLY.fullmatch(f"{page}/{query}" if page == "archive/index.php" else page):
        return {"tid" if match[1] == "thread" else "pid": int(match[2])}
    params = parse_qs(query) if page in ("showthread.php", "printthread.php") else {}
    for name in ("tid", "pid"):
        if re.fullmatch(_NUMBER, value := params.get(name, [""])[-1]):
            return {name: int(value)}
    return {}


def _shown(home: str, tag: str, row: shapes.PostRow) -> ShownPost:
    folder = f"{home}/attachment.php?aid="
    files = {f.aid: Attachment(str(f.aid), f.name, f"{folder}{f.aid}", f.size) for f in row.attachments}

    def placed(match: re.Match[str]) -> str:
        """As on MyBB, the tag shows only a file that is attached to this post."""
        file = files.get(int(match[1]))
        return f'<img src="{escape(file.url)}" alt="Attachment {file.id}"/>' if file else match[0]

    # Replace [attachment=N] only in text, and not inside an HTML tag, such as in a link's address.
    parts = re.split(r"(<[^>]*>)", MYBB.to_html(row.message, tag))
    parts[::2] = [_PLACED.sub(placed, part) for part in parts[::2]]
    return row.post.shown("".join(parts), row.name, row.edittime, files.values(), by_date=True)
