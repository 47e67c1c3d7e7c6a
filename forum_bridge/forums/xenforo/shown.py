"""A XenForo post as its readers see it."""

import re
from html import escape, unescape

from forum_bridge.forums.protocol import Attachment, ShownPost
from forum_bridge.forums.text import place_attachments
from forum_bridge.forums.xenforo.links import read_link
from forum_bridge.forums.xenforo.shapes import PostRow
from forum_bridge.markup import Dialect

_IMAGE = re.compile(r'<img src="([^"]*)"')


def shown_post(home: str, dialect: Dialect, tag: str, row: PostRow) -> ShownPost:
    folder = f"{home}/index.php?attachments/"

    def with_standard_url(image: re.Match[str]) -> str:
        """An [IMG] may hold any of an attachment's URLs. Rewrite it to the one in the post's list of attachments."""
        link = read_link(home, unescape(image[1]))
        return f'<img src="{escape(folder)}{link.id}/"' if link and link.route == "attachments" else image[0]

    return ShownPost(
        id=str(row.id),
        author_id=str(row.user_id) if row.user_id else None,
        author_name=(row.User and row.User.username) or row.username or "Guest",
        html=place_attachments(_IMAGE.sub(with_standard_url, dialect.to_html(row.message, tag)), folder),
        posted_at=row.date,
        url=row.view_url or f"{home}/index.php?posts/{row.id}/",
        order=(row.date, row.id),
        edited_at=row.last_edit_date or None,
        attachments=tuple(
            Attachment(
                id=str(file.attachment_id),
                name=file.filename,
                url=f"{folder}{file.attachment_id}/",
                size=file.file_size,
            )
            for file in row.Attachments or ()
        ),
    )
