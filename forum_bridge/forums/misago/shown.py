"""A Misago post as its readers see it, from the HTML that its pages hold."""

import re

from bs4 import BeautifulSoup

from forum_bridge.forums.misago.shapes import PostRow
from forum_bridge.forums.misago.urls import link
from forum_bridge.forums.protocol import Attachment, ShownPost
from forum_bridge.forums.text import show_move_tags

_ATTACHMENT = re.compile(r"(/(?:[^/?]+/)*?a/)(?:thumb/)?([^/?]+/[0-9]+/)(?:\?shva=1)?")


def to_common_html(html: str, home: str) -> str:
    """Rewrites quotes, spoilers and mentions as `Dialect.to_html` writes them, and thumbnails as the full images."""
    if not any(sign in html for sign in ("<aside", "<img", "data-quote")):
        return html
    soup = BeautifulSoup(html, "html.parser")
    for control in soup.select("div.quote-heading, div.spoiler-overlay"):
        control.extract()
    for body in soup.select("aside > blockquote"):
        if body.parent:
            body.parent.unwrap()
        if "spoiler-body" in body.get_attribute_list("class"):
            body.name = "details"
            body.insert(0, soup.new_tag("summary", string="Spoiler"))
        elif author := body.get("data-author"):
            body.insert(0, soup.new_tag("cite", string=str(author)))
        body.attrs = {}
    for mention in soup.select("a[data-quote]"):
        mention.wrap(soup.new_tag("span", attrs={"class": "mention"}))
    for image in soup.select("img[src]"):
        if found := _ATTACHMENT.fullmatch(str(image["src"])):
            image["src"] = link(home, found[1] + found[2])
    return str(soup)


def shown_post(home: str, tag: str, row: PostRow) -> ShownPost:
    files = sorted(row.attachments or (), key=lambda file: file.id)
    return ShownPost(
        id=str(row.id),
        author_id=str(row.poster.id) if row.poster else None,
        author_name=row.poster.username if row.poster else row.poster_name or "Guest",
        html=show_move_tags(to_common_html(row.content or "", home), tag),
        posted_at=row.date,
        url=link(home, row.path),
        order=(row.id,),
        edited_at=(row.updated_on or row.date) if row.edits else None,
        attachments=tuple(
            Attachment(id=str(f.id), name=f.filename, url=link(home, f.path), size=f.size) for f in files
        ),
    )
