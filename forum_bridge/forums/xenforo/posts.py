"""The pages of a XenForo thread or conversation, and their posts as typed and as shown."""

import re
from dataclasses import replace
from html import escape, unescape

from forum_bridge.forums.paging import Page, Pager, Shifted
from forum_bridge.forums.protocol import Account, Attachment, Place, Post, ShownPost
from forum_bridge.forums.text import checked_id
from forum_bridge.forums.xenforo.api import Api
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.forums.xenforo.links import read_link
from forum_bridge.forums.xenforo.shapes import PostRow, Posts

_ATTACH = re.compile(r'<span class="attach">Attachment ([0-9]{1,15})(?:\.vB)?</span>')  # an [ATTACH] tag, as HTML
_IMAGE = re.compile(r'<img src="([^"]*)"')


class Pages(Pager[PostRow]):
    """A page's `mark` is the number of posts that the thread had when the page was read."""

    def __init__(self, api: Api) -> None:
        super().__init__()
        self._api = api

    def fetch(self, place: Place, number: int) -> Page[PostRow]:
        path = "/threads/{}/posts" if place.kind == "thread" else "/conversations/{}/messages"
        page = self._api.get(path.format(checked_id(place.id)), {"page": number}).parse(Posts)
        pinned = [row for row in (page.pinned_post, *(page.highlighted_posts or ())) if row]
        return Page(number=number, last=page.last_page, rows=page.rows, mark=page.total, pinned=pinned)

    def catch_up(self, place: Place, page: Page[PostRow], mark: int) -> Page[PostRow]:
        """Each post that the thread has gained since `mark` may have pushed another onto the pages already read."""
        pushed: list[PostRow] = []
        later = page
        while len(pushed) < later.mark - mark and later.number < later.last:
            total, later = later.mark, self.fetch(place, later.number + 1)
            if later.mark < total or not later.rows:  # a deletion may have pulled a post back, past this read
                raise Shifted(place)
            pushed += later.rows
        return replace(page, rows=[*page.rows, *pushed])


def post(home: str, row: PostRow, private: bool = False) -> Post:
    author = row.User.account if row.User else None  # null for a guest or a deleted account
    if "User" not in row.model_fields_set:  # the key may not see it
        author = Account(str(row.user_id), row.username)
    route = "conversations/messages" if private else "posts"
    return Post(
        id=str(row.id),
        author=author if row.user_id else None,
        text=row.message,
        posted_at=row.date,
        url=row.view_url or f"{home}/index.php?{route}/{row.id}/",
        held=row.message_state == "moderated",
    )


def shown_post(home: str, tag: str, row: PostRow) -> ShownPost:
    folder = f"{home}/index.php?attachments/"

    def with_standard_url(image: re.Match[str]) -> str:
        """An [IMG] may hold any of an attachment's URLs. Rewrite it to the one in the post's list of attachments."""
        link = read_link(home, unescape(image[1]))
        return f'<img src="{escape(folder)}{link.id}/"' if link and link.route == "attachments" else image[0]

    html = _IMAGE.sub(with_standard_url, XENFORO.to_html(row.message, tag))
    html = _ATTACH.sub(lambda found: f'<img src="{escape(folder)}{int(found[1])}/" alt="Attachment {found[1]}"/>', html)
    files = [Attachment(str(f.id), f.filename, f"{folder}{f.id}/", f.size) for f in row.Attachments or ()]
    return post(home, row).shown(html, row.username, row.last_edit_date, files, by_date=True)
