"""Makes an archive from a thread's pages as saved from a browser. Nothing is fetched."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from forum_bridge.archive.images import Embedded
from forum_bridge.archive.model import Archive, Post
from forum_bridge.archive.saved import dates, gaps
from forum_bridge.archive.saved.files import PageError, find, load
from forum_bridge.archive.saved.page import Page, PostCopy, parse

__all__ = ["PageError", "read"]


def read(
    paths: Sequence[Path],
    made_at: datetime,
    progress: Callable[[int, int], None] = lambda done, total: None,
    date_order: dates.Order | None = None,
    tag: str = "move",
) -> Archive:
    """Reads files and folders, given in any order. `progress` is called with the files read so far, and the total."""
    files = find(paths)
    images = Embedded()
    pages: list[Page] = []
    for file in files:
        page = parse(load(file), images, tag)
        if pages and not _same_thread(pages[0], page):
            raise PageError(f"{file}: this page is of a different thread from {pages[0].path}. Archive one at a time.")
        pages.append(page)
        progress(len(pages), len(files))
    # Of two copies of a page, the one that reaches the newer post was saved later.
    pages.sort(key=lambda page: (page.location.number, max((int(copy.post.id) for copy in page.copies), default=0)))
    copies = _merge(pages)
    post_dates = [copy.possible_dates for copy in copies]
    elsewhere = (orders for page in pages for orders in page.date_orders)
    language = pages[0].language
    order, *rivals = [date_order] if date_order else dates.likely_orders(post_dates, elsewhere, language, made_at)
    posts = [_dated(copy, order) for copy in copies]
    used = {key for post in posts for key in re.findall(r'src="image:(\w+)"', post.html)}
    return Archive(
        title=pages[0].title,
        url=next((page.location.url for page in pages if page.location.url), None),
        language=language,
        made_at=made_at,
        posts=posts,
        images={key: image for key, image in images.images.items() if key in used},
        gaps=gaps.find(pages, copies) + gaps.doubtful_dates(post_dates, order, rivals),
    )


def _same_thread(one: Page, other: Page) -> bool:
    here, there = one.location, other.location
    if here.host and there.host and here.host != there.host:
        return False
    return here.thread_id == there.thread_id if here.thread_id and there.thread_id else one.title == other.title


def _merge(pages: list[Page]) -> list[PostCopy]:
    """One copy of each post, in the thread's order.

    If a post was saved twice, this prefers the copy that is not cut off, then the later edit, then more images.
    """
    order: list[str] = []  # the ids of the posts
    best: dict[str, tuple[tuple[bool, bool, datetime, int], PostCopy]] = {}
    for page in pages:
        new: list[str] = []
        for copy in page.copies:
            post = copy.post
            edited_at = post.edited_at or datetime.min.replace(tzinfo=UTC)
            rank = (post.id != page.cut_post, post.edited, edited_at, post.html.count('src="image:'))
            if post.id not in best:
                new.append(post.id)
            elif new and post.id not in new:
                # The `new` posts were missing from an earlier copy of the page. They belong just before this post.
                at = order.index(post.id)
                order[at:at], new = new, []
            if post.id not in best or rank >= best[post.id][0]:
                best[post.id] = (rank, copy)
        order += new
    deleted = {post_id for page in pages for post_id in page.deleted}
    return [best[post_id][1] for post_id in order if post_id not in deleted]


def _dated(copy: PostCopy, order: dates.Order) -> Post:
    """The post, with its date read in `order`. If that order can't fit, the date is kept only if unambiguous."""
    meanings = {copy.possible_dates[order]} if order in copy.possible_dates else set(copy.possible_dates.values())
    when = meanings.pop() if len(meanings) == 1 else None
    return replace(copy.post, posted_at=when) if when and when.tzinfo else replace(copy.post, local_time=when)
