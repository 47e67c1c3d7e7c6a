"""Finds the threads that have new posts. Misago's lists are sorted by the id of each thread's last post."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from forum_bridge.forums.lists import HungLists, ListReader, Scope
from forum_bridge.forums.misago.session import Session, refused
from forum_bridge.forums.misago.shapes import ThreadList, ThreadRow
from forum_bridge.forums.misago.urls import LISTS
from forum_bridge.forums.protocol import Changes, Place

# A post gets its id before it is committed, so a lower id can appear after a higher one. The cursor therefore lists
# this many of the newest ids, and not only the highest. They fit on a list's first page, so a poll that finds nothing
# new reads one page.
IDS_IN_CURSOR = 8
# For the same reason, a post's date can be earlier than that of a post with a lower id, by up to one request's length.
DISORDER_SECONDS = 30.0

Kind = Literal["thread", "conversation"]


class Mark(BaseModel):
    """The posts that earlier polls have reported: every id up to `floor`, and the ids in `above`."""

    floor: int
    above: list[int]


class Cursor(BaseModel):
    thread: Mark | None = None
    conversation: Mark | None = None


class _News(NamedTuple):
    mark: Mark | None  # for the next poll
    rows: Sequence[ThreadRow] = ()  # the threads that have a new post
    newest: float = 0  # the time of the latest post in the list


def changes(session: Session, hung: HungLists, scope: Scope, cursor: str | None, since: float) -> Changes:
    try:
        old = Cursor.model_validate_json(cursor or "{}")
    except ValidationError:
        old = Cursor()  # it came from another kind of forum. Polling by time misses nothing
    lists = ListReader(hung)
    threads = lists.read("threads", lambda: _news(session, "thread", old.thread, since)) or _News(old.thread)
    # Read this list second. Guests are refused it, so it reveals if the first list was read with an expired session.
    private = lists.read("private threads", lambda: _news(session, "conversation", old.conversation, since))
    private = private or _News(old.conversation)
    places = [Place("thread", str(row.id)) for row in threads.rows if scope.covers(str(row.category), str(row.id))]
    places += [Place("conversation", str(row.id)) for row in private.rows]
    return Changes(
        places=tuple(places),
        cursor=Cursor(thread=threads.mark, conversation=private.mark).model_dump_json(),
        failed=lists.failed(),
        now=session.client.now(),
        newest=max(threads.newest, private.newest) or None,
    )


def listed(
    session: Session, kind: Kind, since: float, floor: int | None = None, which: str = "all"
) -> tuple[list[ThreadRow], int] | None:
    """Reads a list of threads, newest first, back to the post id `floor` or, if that is None, to the time `since`.

    Returns the threads read, and the id of the last post in the next thread down the list (0 if there is none). Returns
    None if the referee may not use private threads.
    """
    rows: dict[int, ThreadRow] = {}
    start = 0
    while True:
        answer = session.get(LISTS[kind], {"list": which, "start": start})
        if kind == "conversation" and answer.status == 403 and refused(answer):
            return None
        if not answer.ok:
            raise answer.unclear("no list of threads")
        page = answer.parse(ThreadList)
        rows |= {row.id: row for row in page.results}
        if not page.next or not page.results:
            return list(rows.values()), 0
        # Pinned threads come first whatever their age, so only a page's last row shows how far back it goes.
        oldest = page.results[-1].last_post_on
        far_enough = oldest < since - DISORDER_SECONDS if floor is None else page.next <= floor
        if far_enough:
            return list(rows.values()), page.next
        if start and page.next >= start:
            raise answer.unclear("the same page again")
        start = page.next


def _news(session: Session, kind: Kind, mark: Mark | None, since: float) -> _News:
    found = listed(session, kind, since, mark.floor if mark else None)
    if found is None:
        return _News(mark)
    rows, first_unread = found
    latest = sorted(((row.last_post, row) for row in rows if row.last_post), key=lambda pair: pair[0])
    if mark is None:
        new = [row for _, row in latest if row.last_post_on >= since]
    else:
        new = [row for post, row in latest if post > mark.floor and post not in mark.above]
    posts = [post for post, _ in latest]
    floor = max([mark.floor if mark else 0, first_unread, *posts[:-IDS_IN_CURSOR]])
    newest = max((row.last_post_on for row in rows), default=0)
    return _News(Mark(floor=floor, above=[post for post in posts if post > floor]), new, newest)
