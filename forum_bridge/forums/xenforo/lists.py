"""Finds what is new in XenForo's lists of threads and conversations, which have no filter by id."""

import math
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from forum_bridge.forums.lists import FailedLists, HungLists
from forum_bridge.forums.protocol import Changes, KeyRefused, Place, Rejected, TryLater
from forum_bridge.forums.text import is_id
from forum_bridge.forums.xenforo.api import Api, Params, PastTheEnd
from forum_bridge.forums.xenforo.game_forums import GameForums
from forum_bridge.forums.xenforo.shapes import ConversationRow, Conversations, ThreadRow, Threads

# A post is dated when its request starts, so it can appear after one with a later date.
_SLACK_SECONDS = 60
_MOST_SEEN = 50
_DAY = 86_400
_BOARD = ""  # used as a sub-forum's id to mean the whole board


@dataclass(frozen=True, slots=True)
class _Row:
    place: Place
    last_id: int
    last_date: int
    source: ThreadRow | ConversationRow


class _Mark(NamedTuple):
    """The posts that earlier polls have reported.

    Those are all posts dated before `horizon` and, of the later ones, those with an id in `seen` or up to `floor`.
    """

    horizon: int
    floor: int
    seen: tuple[int, ...]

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


class _Cursor(NamedTuple):
    threads: _Mark
    conversations: _Mark
    behind: Mapping[str, _Mark] = {}  # for each sub-forum whose list is failing, its mark from before the first failure
    game_forums: Mapping[str, str | None] = {}


_CURSOR = TypeAdapter(_Cursor)


class Lists:
    def __init__(self, api: Api, forums: Sequence[str]) -> None:
        self._api = api
        self._forums = tuple(forums) or (_BOARD,)
        self._game_forums = GameForums(api)
        self._hung: HungLists = {}

    def changes(self, cursor: str | None, since: float, games: Collection[str]) -> Changes:
        try:
            old = _CURSOR.validate_json(cursor or "")
        except ValidationError:
            start = _Mark(horizon=int(since), floor=0, seen=())
            old = _Cursor(start, start)
        lists, began = FailedLists(self._hung), time.monotonic()
        messaged = lists.read("conversations", partial(self._conversations, {}, old.conversations.horizon)) or []
        asked_at = self._api.now() - (time.monotonic() - began)
        new, posted, behind = list(filter(old.conversations.is_new, messaged)), [], {}
        for forum in dict.fromkeys([*self._forums, *filter(None, old.game_forums.values())]):
            mark = old.behind.get(forum, old.threads)
            read = self._threads if forum in self._forums else self._threads_of_game_forum
            rows = lists.read(f"sub-forum {forum}" if forum else "threads", partial(read, forum, mark.horizon))
            if rows is None:
                behind[forum] = mark
            else:
                new += filter(mark.is_new, rows)
                posted += rows
        failed = lists.failed()  # raises if the forum is down, so that no thread is looked up in vain
        game_forums = self._game_forums.updated(old.game_forums, games)
        new.sort(key=lambda row: (row.last_date, row.last_id))
        # A thread that is new to its sub-forum may have posts that no list has shown.
        arrived = [thread for thread, forum in game_forums.items() if forum not in (None, old.game_forums.get(thread))]
        places = [*(row.place for row in new), *(Place("thread", thread) for thread in arrived)]
        marks = old.threads.after(posted, asked_at), old.conversations.after(messaged, asked_at)
        return Changes(
            places=tuple(dict.fromkeys(places)),
            cursor=_CURSOR.dump_json(_Cursor(*marks, behind, game_forums)).decode(),
            failed=failed,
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
        rows, complete = self._walk_with_retry("/conversations/", params, horizon)
        if not complete:
            # This list can't be sorted another way, but filtering it puts the page breaks elsewhere.
            rows += self._walk("/conversations/", {**params, "unread": 1}, horizon)[0]
        return rows

    def _threads(self, forum: str, horizon: int) -> list[_Row]:
        """The recently active threads of one sub-forum, or of the whole board if `forum` is empty."""
        if forum and not is_id(forum):
            raise TryLater("FORUMS must list sub-forums by number, as in forums/games.12/")
        # Without last_days the list stops at 30 days, however long the outage was.
        days = math.ceil((max(self._api.now() - horizon, 0) + 3600) / _DAY)
        params: Params = {"order": "last_post_date", "direction": "desc", "last_days": days}
        path = f"/forums/{forum}/threads" if forum else "/threads/"
        rows, complete = self._walk_with_retry(path, params, horizon)
        if not complete:
            # Listed by creation date, threads don't move between pages, but every page has to be read.
            rows += self._walk(path, {**params, "order": "post_date"}, 0)[0]
        return [row for row in rows if not (isinstance(row.source, ThreadRow) and row.source.gone)]

    def _threads_of_game_forum(self, forum: str, horizon: int) -> list[_Row]:
        """A key without `node:read` is refused only this list, so the refusal must not stop the whole poll."""
        try:
            return self._threads(forum, horizon)
        except KeyRefused:
            raise TryLater("the key may not list a sub-forum's threads. Give it the scope node:read") from None

    def _walk_with_retry(self, path: str, params: Params, horizon: int) -> tuple[list[_Row], bool]:
        rows, complete = self._walk(path, params, horizon)
        if not complete:
            again, complete = self._walk(path, params, horizon)
            rows += again
        return rows, complete

    def _walk(self, path: str, params: Params, horizon: int) -> tuple[list[_Row], bool]:
        """Returns the rows back to the time `horizon`, and whether it is certain that none was missed between pages.

        A row can be missed in two ways, and both can be detected. If rows with the same date change order, another row
        is repeated. If a deletion pulls a row onto a page already read, the total goes down.
        """
        rows: list[_Row] = []
        seen: set[Place] = set()
        complete, total = True, 0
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
            complete = complete and seen.isdisjoint(places) and page.pagination.total >= total
            total = page.pagination.total
            seen |= places
            rows += listed
            if number >= page.pagination.last_page or (listed and listed[-1].last_date < horizon):
                break
        return rows, complete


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
