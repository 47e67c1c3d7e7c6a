"""A Misago thread as its readers see it, from the HTML that its pages hold."""

import re

from bs4 import BeautifulSoup

from forum_bridge.forums.misago.posts import Shifted, read_page
from forum_bridge.forums.misago.session import Session
from forum_bridge.forums.misago.shapes import PostRow, PostSet
from forum_bridge.forums.misago.urls import link
from forum_bridge.forums.protocol import Attachment, ShownPage, ShownPost, TryLater
from forum_bridge.forums.text import show_move_tags

_ATTACHMENT = re.compile(r"(/(?:[^/?]+/)*?a/)(?:thumb/)?([^/?]+/[0-9]+/)(?:\?shva=1)?")


def shown_page(session: Session, path: str, tag: str, before: ShownPage | None) -> ShownPage:
    try:
        number, page = _page_or_last(session, path, before.earlier if before else None)
        rows = _posts(page)
        # Each page ends with the first post of the next. If this page no longer reaches the posts that the last call
        # returned, read the following pages too.
        following = number
        while rows and following < page.pages and (before is None or rows[-1].id < before.mark):
            following += 1
            page = read_page(session, path, following).post_set
            more = _posts(page)
            if not more or more[0].id > rows[-1].id:
                raise Shifted
            rows += [row for row in more if row.id > rows[-1].id]
    except Shifted:
        raise TryLater(f"GET {path}posts/: the thread kept changing while it was read") from None
    visible = (_shown(session.client.home, tag, row) for row in rows if not (row.is_hidden or row.is_unapproved))
    return ShownPage(tuple(visible), number - 1, rows[0].id if rows else 0)


def attachment(session: Session, file: Attachment, limit: int) -> bytes | None:
    found = session.client.download(file.url, limit)
    # Misago refuses by redirecting to a placeholder image, which is not under /attachments/.
    if found and "/attachments/" in found.path:
        return found.data
    session.check()  # the refusal may only mean that the session has expired
    return None


def neutral(html: str, home: str) -> str:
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


def _page_or_last(session: Session, path: str, number: int | None) -> tuple[int, PostSet]:
    """The page with this number. If `number` is None or past the end, the last page."""
    if number is not None:
        try:
            return number, read_page(session, path, number).post_set
        except Shifted:
            pass
    first = read_page(session, path, 1).post_set
    number = min(number or first.pages, first.pages)
    return number, first if number == 1 else read_page(session, path, number).post_set


def _posts(page: PostSet) -> list[PostRow]:
    return [row for row in page.results if not row.is_event]


def _shown(home: str, tag: str, row: PostRow) -> ShownPost:
    files = sorted(row.attachments or (), key=lambda file: file.id)
    return ShownPost(
        id=str(row.id),
        author_id=str(row.poster.id) if row.poster else None,
        author_name=row.poster.username if row.poster else row.poster_name or "Guest",
        html=show_move_tags(neutral(row.content or "", home), tag),
        posted_at=row.posted_on.timestamp(),
        url=link(home, row.url.index),
        order=(row.id,),
        edited_at=(row.updated_on or row.posted_on).timestamp() if row.edits else None,
        attachments=tuple(
            Attachment(id=str(f.id), name=f.filename, url=link(home, f.url.index), size=f.size) for f in files
        ),
    )
