"""Finds what is new in XenForo's lists of threads and conversations, which have no filter by id."""

import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from forum_bridge.forums.lists import SHORT_TIMEOUT, HungLists, ListReader
from forum_bridge.forums.paging import PastTheEnd
from forum_bridge.forums.protocol import Changes, KeyRefused, Place, Rejected, TryLater
from forum_bridge.forums.transport import meter
from forum_bridge.forums.transport.http import Params
from forum_bridge.forums.xenforo.api import Api
from forum_bridge.forums.xenforo.shapes import ConversationRow, Listed, Listing, ThreadRow

# A post is dated when its request starts, so it can appear after one with a later date.
_SLACK_SECONDS = 60
_MOST_SEEN = 50  # a mark lists at most this many ids, so that the cursor stays small
_DAY = 86_400
_BOARD = ""  # used as a sub-forum's id to mean the whole board

_Row = ThreadRow | ConversationRow
_ReadPages = Callable[[], tuple[list[Listed], bool]]


class _Mark(NamedTuple):
    """The posts that earlier polls have reported.

    Those are all posts dated before `horizon` and, of the later ones, those with an id in `seen` or up to `floor`.
    """

    horizon: int
    floor: int
    seen: tuple[int, ...]

    def is_new(self, row: _Row) -> bool:
        return row.last_date >= self.horizon and row.last_id > self.floor and row.last_id not in self.seen

    def after(self, rows: Sequence[_Row], asked_at: float) -> "_Mark":
        """The mark for the next poll, once these rows have been reported."""
        if not rows:
            return self
        # The horizon never passes the newest post. Otherwise a clock that is fast would make later posts look old.
        newest = max(row.last_date for row in rows)
        horizon = max(self.horizon, min(newest + 1, int(asked_at) - _SLACK_SECONDS))
        recent = sorted({row.last_id for row in rows if row.last_date >= horizon})
        return _Mark(horizon, max(recent[:-_MOST_SEEN], default=0), tuple(recent[-_MOST_SEEN:]))


class _Cursor(NamedTuple):
    threads: _Mark
    conversations: _Mark
    behind: Mapping[str, _Mark] = {}  # for each sub-forum whose list is failing, the mark from before it began to fail
    # The board's list leaves out a sub-forum that is hidden from "New posts", so those with games are polled as well.
    game_forums: Mapping[str, str | None] = {}  # by thread id; None for a thread that could not be read


_CURSOR = TypeAdapter(_Cursor)


class Lists:
    def __init__(self, api: Api, forums: Sequence[str]) -> None:
        self._api = api
        self._forums = tuple(forums) or (_BOARD,)
        self._polls = count()
        self._hung: HungLists = {}

    def changes(self, cursor: str | None, since: float, games: Collection[str]) -> Changes:
        try:
            old = _CURSOR.validate_json(cursor or "")
        except ValidationError:
            start = _Mark(horizon=int(since), floor=0, seen=())
            old = _Cursor(start, start)
        lists, began = ListReader(self._hung), time.monotonic()
        messaged = lists.read("conversations", partial(self._conversations, {}, old.conversations.horizon)) or []
        asked_at = self._api.client.now() - (time.monotonic() - began)
        new: list[_Row] = list(filter(old.conversations.is_new, messaged))
        posted: list[_Row] = []
        behind = {}
        for forum in dict.fromkeys([*self._forums, *filter(None, old.game_forums.values())]):
            mark = old.behind.get(forum, old.threads)
            rows = lists.read(f"sub-forum {forum}" if forum else "threads", partial(self._threads, forum, mark.horizon))
            if rows is None:
                behind[forum] = mark
            else:
                new += filter(mark.is_new, rows)
                posted += rows
        failed = lists.failed()  # raises if the forum is down, so that no thread is looked up in vain
        game_forums = self._game_forums(old.game_forums, games)
        new.sort(key=lambda row: (row.last_date, row.last_id))
        # A game's thread that was just added or moved may have posts in a sub-forum that was not being polled.
        arrived = [thread for thread, forum in game_forums.items() if forum not in (None, old.game_forums.get(thread))]
        places = [*(row.place for row in new), *(Place("thread", thread) for thread in arrived)]
        marks = old.threads.after(posted, asked_at), old.conversations.after(messaged, asked_at)
        return Changes(
            places=tuple(dict.fromkeys(places)),
            cursor=_CURSOR.dump_json(_Cursor(*marks, behind, game_forums)).decode(),
            failed=failed,
            now=self._api.client.now(),
            newest=max((row.last_date for row in posted + messaged), default=None),
        )

    def started_by(self, user_id: str, since: float) -> list[ConversationRow]:
        rows = {row.place: row for row in self._conversations({"starter_id": user_id}, int(since))}
        return [row for row in rows.values() if str(row.user_id) == user_id and row.start_date >= int(since)]

    def _game_forums(self, known: Mapping[str, str | None], games: Collection[str]) -> Mapping[str, str | None]:
        """Each game thread's sub-forum. A poll looks up new threads, and one known thread in case it has moved."""
        found = {thread: known[thread] for thread in sorted(games) if thread in known}
        if found:
            thread = list(found)[next(self._polls) % len(found)]
            found[thread] = self._sub_forum(thread, found[thread])
        return found | {thread: self._sub_forum(thread, None) for thread in games if thread not in known}

    def _sub_forum(self, thread_id: str, known: str | None) -> str | None:
        try:
            with meter.limited(SHORT_TIMEOUT):
                return str(self._api.thread(thread_id).node_id)
        except Rejected:
            return None
        except TryLater as error:
            if error.wait is not None:  # the forum asks for a pause, which applies to the whole poll
                raise
            return known

    def _conversations(self, params: Params, horizon: int) -> list[ConversationRow]:
        read = partial(self._read_pages, Listing[ConversationRow], "/conversations/")
        # This list can't be sorted another way, but filtering it puts the page breaks elsewhere.
        return _until_complete(partial(read, params, horizon), partial(read, {**params, "unread": 1}, horizon))

    def _threads(self, forum: str, horizon: int) -> list[ThreadRow]:
        """The recently active threads of one sub-forum, or of the whole board if `forum` is empty."""
        # Without last_days the list stops at 30 days, however long the outage was.
        days = math.ceil((max(self._api.client.now() - horizon, 0) + 3600) / _DAY)
        params: Params = {"order": "last_post_date", "direction": "desc", "last_days": days}
        read = partial(self._read_pages, Listing[ThreadRow], f"/forums/{forum}/threads" if forum else "/threads/")
        try:
            # Listed by creation date, threads don't move between pages, but every page has to be read.
            rows = _until_complete(partial(read, params, horizon), partial(read, {**params, "order": "post_date"}, 0))
        except KeyRefused:
            if forum in self._forums:
                raise
            # This sub-forum is polled only because a game is in it. A key that lacks the scope can still poll the rest.
            raise TryLater("the key may not list a sub-forum's threads. Give it the scope node:read") from None
        return [row for row in rows if not row.gone]

    def _read_pages(
        self, shape: type[Listing[Listed]], path: str, params: Params, horizon: int
    ) -> tuple[list[Listed], bool]:
        """Returns the rows back to the time `horizon`, and whether it is certain that none was missed between pages.

        A row can be missed in two ways, and both can be detected. If rows with the same date change order, another row
        is repeated. If a deletion pulls a row onto a page already read, the total goes down.
        """
        rows: list[Listed] = []
        seen: set[Place] = set()
        complete, total = True, 0
        for number in count(1):
            try:
                answer = self._api.get(path, {**params, "page": number})
            except PastTheEnd:
                return rows, False
            except Rejected as error:
                raise TryLater(f"{error}. Check FORUMS, and that the referee's account may see this list") from None
            page = answer.parse(shape)
            places = {row.place for row in page.rows}
            complete = complete and seen.isdisjoint(places) and page.total >= total
            total = page.total
            seen |= places
            rows += [*(page.sticky or ()), *page.rows]
            if number >= page.last_page or (page.rows and page.rows[-1].last_date < horizon):
                break
        return rows, complete


def _until_complete(usual: _ReadPages[Listed], fallback: _ReadPages[Listed]) -> list[Listed]:
    """Reads a list the usual way, twice if a row may have been missed, and then with `fallback` if it still may."""
    found = []
    for read in (usual, usual, fallback):
        rows, complete = read()
        found += rows
        if complete:
            break
    return found
