"""Reads a forum's thread into an archive, with the images attached to it."""

import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from html import escape
from time import sleep
from typing import TypeVar

from forum_bridge.archive import images
from forum_bridge.archive.clean import clean
from forum_bridge.archive.model import Archive, Post
from forum_bridge.forums import ArchivableForum, Attachment, ForumError, KeyRefused, ShownPage, ShownPost, TryLater

RETRY_SECONDS = (0.2, 1.0, 3.0)
LONGEST_WAIT_SECONDS = 10.0  # if the forum asks for a longer wait, the error is raised for the caller to retry

Result = TypeVar("Result")


def read(
    forum: ArchivableForum,
    thread_id: str,
    tag: str,
    made_at: datetime,
    progress: Callable[[int, int], None] = lambda done, total: None,
    with_replies: bool = True,
) -> Archive:
    """`progress` is called with the number of pages read and the total.

    A forum error is raised, except that an image which can't be fetched becomes a link. If `with_replies` is false, the
    referee's posts are left out.
    """
    referee = _with_retries(forum.me).id
    thread = _with_retries(partial(forum.thread, thread_id))
    pages = _pages(forum, thread_id, tag, progress)
    wanted = (post for page in pages for post in page.posts if with_replies or post.author_id != referee)
    shown = sorted({post.id: post for post in wanted}.values(), key=lambda post: post.order, reverse=True)
    files = _Files(forum, (file for post in shown for file in post.attachments))
    posts = []
    while shown:
        post = shown.pop()  # frees each raw post once it is converted
        html = clean(_with_files(post, files), post.url)
        posts.append(
            Post(
                id=post.id,
                author=sys.intern(post.author_name),
                posted_at=datetime.fromtimestamp(post.posted_at, UTC),
                html=html,
                url=post.url,
                edited=post.edited_at is not None,
                edited_at=None if post.edited_at is None else datetime.fromtimestamp(post.edited_at, UTC),
                by_referee=post.author_id == referee,
            )
        )
    return Archive(title=thread.title, url=thread.url, made_at=made_at, posts=posts, images=files.embedded.images)


def _pages(
    forum: ArchivableForum, thread_id: str, tag: str, progress: Callable[[int, int], None]
) -> Iterator[ShownPage]:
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


class _Files:
    """The attachments of the visible posts, by address. Nothing else is ever fetched, and each only once."""

    def __init__(self, forum: ArchivableForum, attachments: Iterable[Attachment]) -> None:
        self.by_url = {file.url: file for file in attachments}
        self.embedded = images.Embedded()
        self._forum = forum
        self._keys: dict[str, str | None] = {}

    def key(self, file: Attachment) -> str | None:
        """The file's key among the archive's images, or None if it is only linked to."""
        if file.url not in self._keys:
            self._keys[file.url] = self._embed(file)
        return self._keys[file.url]

    def _embed(self, file: Attachment) -> str | None:
        room = self.embedded.room
        if (file.size or 1) > room:
            return None
        try:
            data = _with_retries(partial(self._forum.attachment, file, room))
        except ForumError:
            return None
        return self.embedded.add(data, file.url) if data else None


def _with_files(post: ShownPost, files: _Files) -> str:
    """Each image is embedded or becomes a link, and attachments that the text does not show are listed after it."""
    if not post.attachments and "<img" not in post.html:
        return post.html
    from bs4 import BeautifulSoup  # large, and many threads have no image

    soup = BeautifulSoup(post.html, "html.parser")
    placed = set()
    for image in soup.select("img"):
        source = str(image.get("src", ""))
        placed.add(source)
        file = files.by_url.get(source)
        name = file.name if file else str(image.get("alt") or source)
        if file and (key := files.key(file)):
            image.attrs = {"src": f"image:{key}", "alt": name}
            continue
        link = soup.new_tag("a", href=source, string=name)
        if around := image.find_parent("a"):
            # Links don't nest, and both addresses matter.
            image.replace_with(name)
            if around.get("href") != source:
                link.string = "(image)"
                around.insert_after(" ", link)
        else:
            image.replace_with(link)
    rest = "".join(f"<li>{_listed(file, files)}</li>" for file in post.attachments if file.url not in placed)
    return f"{soup}<p>Attached:</p><ul>{rest}</ul>" if rest else str(soup)


def _listed(file: Attachment, files: _Files) -> str:
    if key := files.key(file):
        return f'<img src="image:{key}" alt="{escape(file.name)}">'
    return f'<a href="{escape(file.url)}">{escape(file.name)}</a>'
