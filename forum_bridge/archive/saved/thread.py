"""Makes an archive from a thread's pages as saved from a browser. Nothing is fetched."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from forum_bridge.archive.model import Archive, Post
from forum_bridge.archive.saved import dates, gaps
from forum_bridge.archive.saved.files import PageError, Pictures, find, load
from forum_bridge.archive.saved.page import Copy, Page, parse

__all__ = ["PageError", "read"]


def read(
    paths: Sequence[Path],
    made_at: datetime,
    progress: Callable[[int, int], None] = lambda done, total: None,
    date_order: dates.Order | None = None,
    tag: str = "move",
) -> Archive:
    """Reads files and folders, in any order. `progress` is told the files done, and how many there are."""
    files = find(paths)
    pictures = Pictures()
    pages: list[Page] = []
    for file in files:
        page = parse(load(file), pictures, tag)
        if pages and not _same_thread(pages[0], page):
            raise PageError(f"{file}: this page is of a different thread from {pages[0].path}. Archive one at a time.")
        pages.append(page)
        progress(len(pages), len(files))
    # Of two copies of a page, the one that reaches the newer post was saved later.
    pages.sort(key=lambda page: (page.place.number, max((int(copy.post.id) for copy in page.copies), default=0)))
    copies = _merge(pages)
    order, doubts = (date_order, []) if date_order else _date_order(pages, copies, made_at)
    posts = [_dated(copy, order) for copy in copies]
    used = {key for post in posts for key in re.findall(r'src="image:(\w+)"', post.html)}
    return Archive(
        title=pages[0].title,
        url=next((page.place.url for page in pages if page.place.url), None),
        language=pages[0].language,
        made_at=made_at,
        posts=posts,
        images={key: image for key, image in pictures.images.items() if key in used},
        gaps=gaps.find(pages, copies) + doubts,
    )


def _same_thread(one: Page, other: Page) -> bool:
    here, there = one.place, other.place
    if here.host and there.host and here.host != there.host:
        return False
    return here.thread_id == there.thread_id if here.thread_id and there.thread_id else one.title == other.title


def _merge(pages: list[Page]) -> list[Copy]:
    order: list[str] = []
    best: dict[str, tuple[tuple[bool, bool, datetime, int], Copy]] = {}
    for page in pages:
        new: list[str] = []
        for copy in page.copies:
            post = copy.post
            edited_at = post.edited_at or datetime.min.replace(tzinfo=UTC)
            rank = (post.id != page.cut_post, post.edited, edited_at, post.html.count('src="image:'))
            if post.id not in best:
                new.append(post.id)
            elif new and post.id not in new:
                # Posts that an earlier copy lacked go before the next one that it had.
                at = order.index(post.id)
                order[at:at], new = new, []
            if post.id not in best or rank >= best[post.id][0]:
                best[post.id] = (rank, copy)
        order += new
    deleted = {post_id for page in pages for post_id in page.deleted}
    return [best[post_id][1] for post_id in order if post_id not in deleted]


def _date_order(pages: list[Page], copies: list[Copy], made_at: datetime) -> tuple[dates.Order, list[str]]:
    """The order to read dates in, and a warning if it matters and the pages don't settle it."""
    readings = [copy.readings for copy in copies]
    orders = dates.settle(readings, (allowed for page in pages for allowed in page.date_orders), made_at)
    customary = dates.customary(pages[0].language)
    order = customary if customary in orders else orders[0]
    for each in readings:
        if order in each and (others := [other for other in orders if each.get(other, each[order]) != each[order]]):
            parts = "Days, months and years" if "year-first" in (order, *others) else "Days and months"
            return order, [
                f"{parts} may be swapped: the pages don't show which comes first. Dates were read {order}, the first "
                f"in doubt as {each[order].day} {each[order]:%B %Y}. If that is wrong, archive again with "
                f"{' or '.join(f'--dates {other}' for other in others)}."
            ]
    return order, []


def _dated(copy: Copy, order: dates.Order) -> Post:
    when = copy.readings.get(order) or next(iter(copy.readings.values()), None)
    return copy.post.model_copy(update={"posted_at" if when and when.tzinfo else "local_time": when})
