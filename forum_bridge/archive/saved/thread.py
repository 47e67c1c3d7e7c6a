"""Makes an archive from a thread's pages as saved from a browser. Nothing is fetched."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from forum_bridge.archive.model import Archive, Post
from forum_bridge.archive.saved.files import PageError, Pictures, find, load
from forum_bridge.archive.saved.page import Page, parse

__all__ = ["PageError", "read"]


def read(
    paths: Sequence[Path], made_at: datetime, progress: Callable[[int, int], None] = lambda done, total: None
) -> Archive:
    """Reads files and folders, in any order. `progress` is told the files done, and how many there are."""
    files = find(paths)
    pictures = Pictures()
    pages: list[Page] = []
    for file in files:
        page = parse(load(file), pictures)
        if pages and not _same_thread(pages[0], page):
            raise PageError(f"{file}: this page is of a different thread from {pages[0].path}. Archive one at a time.")
        pages.append(page)
        progress(len(pages), len(files))
    # Of two copies of a page, the one that reaches the newer post was saved later.
    pages.sort(key=lambda page: (page.number, max((int(post.id) for post in page.posts), default=0)))
    posts = _merge(pages)
    used = {key for post in posts for key in re.findall(r'src="image:(\w+)"', post.html)}
    return Archive(
        title=pages[0].title,
        url=next((page.url for page in pages if page.url), None),
        language=pages[0].language,
        made_at=made_at,
        posts=posts,
        images={key: image for key, image in pictures.images.items() if key in used},
        gaps=_missing(pages) + _incomplete(pages),
    )


def _same_thread(one: Page, other: Page) -> bool:
    if one.host and other.host and one.host != other.host:
        return False
    return one.thread_id == other.thread_id if one.thread_id and other.thread_id else one.title == other.title


def _merge(pages: list[Page]) -> list[Post]:
    order: list[str] = []
    best: dict[str, tuple[tuple[bool, bool, datetime, int], Post]] = {}
    for page in pages:
        new: list[str] = []
        for post in page.posts:
            edited_at = post.edited_at or datetime.min.replace(tzinfo=UTC)
            rank = (post.id != page.cut_post, post.edited, edited_at, post.html.count('src="image:'))
            if post.id not in best:
                new.append(post.id)
            elif new and post.id not in new:
                # Posts that an earlier copy lacked go before the next one that it had.
                at = order.index(post.id)
                order[at:at], new = new, []
            if post.id not in best or rank >= best[post.id][0]:
                best[post.id] = (rank, post)
        order += new
    deleted = {post_id for page in pages for post_id in page.deleted}
    return [best[post_id][1] for post_id in order if post_id not in deleted]


def _missing(pages: list[Page]) -> list[str]:
    last = max(page.last for page in pages)
    gaps, before = [], 0
    for number in [*sorted({page.number for page in pages}), last + 1]:
        if number == before + 2:
            gaps.append(f"Page {before + 1} of {last} was not saved.")
        elif number > before + 2:
            gaps.append(f"Pages {before + 1} to {number - 1} of {last} were not saved.")
        before = number
    return gaps


def _incomplete(pages: list[Page]) -> list[str]:
    last = max(page.last for page in pages)
    settled = {page.number for page in pages if not page.cut_off and (page.last > page.number or page.number == last)}
    gaps = {}
    for page in pages:
        if page.number in settled:
            continue
        if page.cut_off:
            where = f" in post {page.cut_post}" if page.cut_post else ""
            cause = f"({page.path.name}) is cut off{where}"
        else:
            cause = "was saved while it was the last page"
        gaps[page.number] = f"Page {page.number} {cause}, so its later posts may be missing."
    return list(gaps.values())
