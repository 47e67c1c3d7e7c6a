"""Reads a forum's thread into an archive, with the images attached to it."""

import sys
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import cache, partial
from time import sleep
from typing import TypeVar

from forum_bridge.archive.clean import clean, xml_safe
from forum_bridge.archive.dom import attr, new, parse
from forum_bridge.archive.images import Embedded
from forum_bridge.archive.model import Archive, Post
from forum_bridge.forums import Attachment, Forum, ForumError, KeyRefused, ShownPage, ShownPost, TryLater

RETRY_SECONDS = (0.2, 1.0, 3.0)
LONGEST_WAIT_SECONDS = 10.0  # if the forum asks for a longer wait, the error is raised for the caller to retry

Result = TypeVar("Result")


def read(
    forum: Forum,
    thread_id: str,
    tag: str,
    made_at: datetime,
    progress: Callable[[int, int], None] = lambda done, total: None,
    with_replies: bool = True,
) -> Archive:
    """`progress` is called with the number of pages read and the total.

    Raises ForumError if the thread can't be read. An image that can't be fetched becomes a link. If `with_replies` is
    false, the referee's posts are left out.
    """
    referee = _with_retries(forum.me).id
    thread = _with_retries(partial(forum.thread, thread_id))
    pages = _pages(forum, thread_id, tag, progress)
    wanted = (post for page in pages for post in page.posts if with_replies or post.author_id != referee)
    shown = sorted({post.id: post for post in wanted}.values(), key=lambda post: post.order, reverse=True)
    # Only the attachments of visible posts are fetched, and each only once.
    files = {file.url: file for post in shown for file in post.attachments}
    embedded = Embedded()
    embed = cache(partial(_embed, forum, embedded))
    posts = []
    while shown:
        post = shown.pop()  # frees each raw post once it is converted
        html = clean(_with_files(post, files, embed), post.url)
        posts.append(
            Post(
                id=post.id,
                author=sys.intern(xml_safe(post.author_name)),
                posted_at=datetime.fromtimestamp(post.posted_at, UTC),
                html=html,
                url=post.url,
                edited=post.edited_at is not None,
                edited_at=None if post.edited_at is None else datetime.fromtimestamp(post.edited_at, UTC),
                by_referee=post.author_id == referee,
            )
        )
    return Archive(title=thread.title, url=thread.url, made_at=made_at, posts=posts, images=embedded.images)


def _pages(forum: Forum, thread_id: str, tag: str, progress: Callable[[int, int], None]) -> Iterator[ShownPage]:
    """The thread's pages, from last to first. Pages may overlap."""
    page: ShownPage | None = None
    total = 0
    while page is None or page.earlier:
        page = _with_retries(partial(forum.shown_page, thread_id, tag, page))
        total = total or page.earlier + 1
        progress(total - page.earlier, total)
        yield page


def _with_retries(call: Callable[[], Result]) -> Result:
    for pause in RETRY_SECONDS:
        try:
            return call()
        except TryLater as error:
            if isinstance(error, KeyRefused) or (error.wait or 0) > LONGEST_WAIT_SECONDS:
                raise
            sleep(max(pause, error.wait or 0))
    return call()


def _embed(forum: Forum, embedded: Embedded, file: Attachment) -> str | None:
    """Downloads an attachment, and returns its key in the archive's images. None if it can't be embedded."""
    if (file.size or 1) > embedded.room:
        return None
    try:
        data = _with_retries(partial(forum.attachment, file, embedded.room))
    except ForumError:
        return None
    return embedded.add(data, file.url) if data else None


def _with_files(post: ShownPost, files: dict[str, Attachment], embed: Callable[[Attachment], str | None]) -> str:
    """The post's HTML, with each image embedded or made a link. Attachments that it does not show go at the end."""
    if not post.attachments and "<img" not in post.html:
        return post.html
    body = parse(post.html)
    placed = {attr(image, "src") for image in body.css("img")}
    if unplaced := [file.url for file in post.attachments if file.url not in placed]:
        items = [new(body, "li", new(body, "img", src=url)) for url in unplaced]
        body.insert_child(new(body, "p", "Attached:"), move=True)
        body.insert_child(new(body, "ul", *items), move=True)
    links_around = {image.mem_id: link for link in body.css("a") for image in link.css("img")}
    for image in body.css("img"):
        source = attr(image, "src")
        file = files.get(source)
        name = file.name if file else attr(image, "alt") or source
        if file and (key := embed(file)):
            image.replace_with(new(body, "img", src=f"image:{key}", alt=name))
        elif around := links_around.get(image.mem_id):
            image.replace_with(name)  # a link can't hold another, so the image's own link goes after it
            if attr(around, "href") != source:
                around.insert_after(new(body, "a", "(image)", href=source))
                around.insert_after(" ")
        else:
            image.replace_with(new(body, "a", name, href=source))
    return body.inner_html or ""
