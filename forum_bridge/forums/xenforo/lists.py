"""Finds what is new in XenForo's lists of threads and conversations, which have no filter by id."""

import json
import math
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import count

from pydantic import TypeAdapter, ValidationError

from forum_bridge.forums.lists import FailedLists, HungLists
from forum_bridge.forums.protocol import Changes, Place, Rejected, TryLater
from forum_bridge.forums.xenforo.api import Api, Params, PastTheEnd, is_id
from forum_bridge.forums.xenforo.shapes import ConversationRow, Conversations, ThreadRow, Threads

# A post is dated when its request starts, so it can appear after one with a later date.
_SLACK_SECONDS = 60
_MOST_SEEN = 50
_DAY = 86_400


@dataclass(frozen=True, slots=True)
class _Row:
    place: Place
    last_id: int
    last_date: int
    source: ThreadRow | ConversationRow


@dataclass(frozen=True, slots=True)
class _Mark:
    """All before `horizon` is known. Of later posts, so are those in `seen` and those with ids up to `floor`."""

    horizon: int
    floor: int = 0
    seen: tuple[int, ...] = ()

    def is_new(self, row: _Row) -> bool:
        return row.last_date >= self.horizon and row.last_id > self.floor and row.last_id not in self.seen

    def after(self, rows: list[_Row], asked_at: float) -> "_Mark":
        if not rows:
            return self
        # Never beyond the newest post, so that a wrong clock can't carry the mark past posts still to come.
        newest = max(row.last_date for row in rows)
        horizon = max(self.horizon, min(newest + 1, int(asked_at) - _SLACK_SECONDS))
        recent = sorted({row.last_id for row in rows if row.last_date >= horizon})
        return _Mark(horizon, max(recent[:-_MOST_SEEN], default=0), tuple(recent[-_MOST_SEEN:]))


_Fields = tuple[int, int, tuple[int, ...]]
# The marks for threads and for conversations, then perhaps those of the sub-forums whose lists have failed.
_CURSOR: TypeAdapter[tuple[_Fields, _Fields] | tuple[_Fields, _Fields, dict[str, _Fields]]] = TypeAdapter(
    tuple[_Fields, _Fields] | tuple[_Fields, _Fields, dict[str, _Fields]]
)


def _marks(cursor: str | None, since: float) -> tuple[_Mark, _Mark, dict[str, _Mark]]:
    try:
        threads, conversations, *rest = _CURSOR.validate_json(cursor or "")
    except ValidationError:
        return _Mark(int(since)), _Mark(int(since)), {}
    behind = {forum: _Mark(*fields) for each in rest for forum, fields in each.items()}
    return _Mark(*threads), _Mark(*conversations), behind


class Lists:
    def __init__(self, api: Api, forums: Sequence[str]) -> None:
        self._api = api
        self._forums = tuple(dict.fromkeys(forums))
        self._hung: HungLists = {}

    def changes(self, cursor: str | None, since: float) -> Changes:
        threads, conversations, were_behind = _marks(cursor, since)
        lists, began = FailedLists(self._hung), time.monotonic()
        messaged = lists.read("conversations", partial(self._conversations, {}, conversations.horizon)) or []
        asked_at = self._api.now() - (time.monotonic() - began)
        new, posted, behind = list(filter(conversations.is_new, messaged)), [], {}
        for forum in self._forums or [""]:
            mark = were_behind.get(forum, threads)
            rows = lists.read(f"sub-forum {forum}" if forum else "threads", partial(self._threads, forum, mark.horizon))
            if rows is None:
                behind[forum] = astuple(mark)
            else:
                new += filter(mark.is_new, rows)
                posted += rows
        new.sort(key=lambda row: (row.last_date, row.last_id))
        marks = [astuple(threads.after(posted, asked_at)), astuple(conversations.after(messaged, asked_at))]
        return Changes(
            places=tuple(dict.fromkeys(row.place for row in new)),
            cursor=json.dumps([*marks, behind] if behind else marks, separators=(",", ":")),
            failed=lists.failed(),
            now=self._api.now(),
            newest=max((row.last_date for row in (*posted, *messaged)), default=None),
        )

    def started_by(self, user_id: str, since: float) -> list[ConversationRow]:
        rows = {row.place: row.source for row in self._conversations({"starter_id": user_id}, int(since))}
        return [
            row
            for row in rows.values()
            if isinstance(row, ConversationRow) and str(row.user_id) == user_id and row.start_date >= int(since)
        ]

    def _conversations(self, params: Params, horizon: int) -> list[_Row]:
        rows, whole = self._walk_twice("/conversations/", params, horizon)
        if not whole:
            # This list has only one order, but a filter moves its page breaks.
            rows += self._walk("/conversations/", {**params, "unread": 1}, horizon)[0]
        return rows

    def _threads(self, forum: str, horizon: int) -> list[_Row]:
        """Of the whole board, if no sub-forum is named."""
        if forum and not is_id(forum):
            raise TryLater("FORUMS must list sub-forums by number, as in forums/games.12/")
        # Without last_days the list stops at 30 days, however long the outage was.
        days = math.ceil((max(self._api.now() - horizon, 0) + 3600) / _DAY)
        params: Params = {"order": "last_post_date", "direction": "desc", "last_days": days}
        path = f"/forums/{forum}/threads" if forum else "/threads/"
        rows, whole = self._walk_twice(path, params, horizon)
        if not whole:
            # Threads keep their places when listed by age, but then the whole window must be read.
            rows += self._walk(path, {**params, "order": "post_date"}, 0)[0]
        return [row for row in rows if not (isinstance(row.source, ThreadRow) and row.source.gone)]

    def _walk_twice(self, path: str, params: Params, horizon: int) -> tuple[list[_Row], bool]:
        rows, whole = self._walk(path, params, horizon)
        if not whole:
            again, whole = self._walk(path, params, horizon)
            rows += again
        return rows, whole

    def _walk(self, path: str, params: Params, horizon: int) -> tuple[list[_Row], bool]:
        """The rows down to the horizon, and whether none can have slipped between two pages.

        A tie that skips one row repeats another, and a deletion that pulls a row up lowers the total.
        """
        rows: list[_Row] = []
        seen: set[Place] = set()
        whole, total = True, 0
        for number in count(1):
            try:
                answer = self._api.get(path, {**params, "page": number})
            except PastTheEnd:
                return rows, False
            except Rejected as error:
                raise TryLater(f"{error}. Check FORUMS, and that the referee's account may see this list") from None
            page: Threads | Conversations
            if path == "/conversations/":
                page = answer.parse(Conversations)
                listed = [_row(each) for each in page.conversations]
            else:
                page = answer.parse(Threads)
                listed = [_row(each) for each in page.threads]
                rows += map(_row, page.sticky or ())
            places = {row.place for row in listed}
            whole = whole and seen.isdisjoint(places) and page.pagination.total >= total
            total = page.pagination.total
            seen |= places
            rows += listed
            if number >= page.pagination.last_page or (listed and listed[-1].last_date < horizon):
                break
        return rows, whole


def _row(source: ThreadRow | ConversationRow) -> _Row:
    if isinstance(source, ThreadRow):
        return _Row(
            place=Place("thread", str(source.thread_id)),
            last_id=source.last_post_id,
            last_date=source.last_post_date,
            source=source,
        )
    place = Place("conversation", str(source.conversation_id))
    return _Row(place=place, last_id=source.last_message_id, last_date=source.last_message_date, source=source)
