"""Posts and messages that have been read from the forum, each with a record of the commands that it has run."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, case, func, insert, select, tuple_, update

from forum_bridge.store.database import Tx
from forum_bridge.store.schema import inbox, unconfirmed

_GONE = "-"  # prefixed to a deleted post's digest, which is kept so that a copy of the post is recognised
_COPY = -1  # the `version` that marks a post as a moderator's copy
MINUTE, HOUR = 60, 3600
MOST_TEXT = 1_000_000  # a page of the queue ends once its posts have this many characters
Source = tuple[str, str, str]  # one author in one place, as (kind, place id, author id)


@dataclass(frozen=True, slots=True)
class Item:
    """A post or message to handle. It is new if its version is 0, deleted if it has no text, and otherwise edited."""

    kind: str
    post_id: str
    place_id: str
    author_id: str
    author_name: str
    staff: bool
    one_to_one: bool  # it is a private message that only its author and the referee can read
    url: str
    posted_at: float
    digest: str  # a hash of its author, date and text
    due_at: float  # its time in the queue's order: when it was posted, or when its edit was seen
    text: str | None
    version: int = 0
    memory: str = ""
    id: int = 0

    @property
    def source(self) -> Source:
        return self.kind, self.place_id, self.author_id


@dataclass(frozen=True, slots=True)
class Seen:
    """A stored post, with just enough to tell whether a later read has changed it."""

    id: int
    post_id: str
    place_id: str
    posted_at: float
    digest: str
    version: int

    @property
    def is_copy(self) -> bool:
        return self.version == _COPY

    @property
    def is_expected(self) -> bool:
        """Whether a read should find the post again. If a read does not, the post has been deleted."""
        return not self.is_copy and not self.digest.startswith(_GONE)


class Recent(NamedTuple):
    commands: int  # in the last minute
    refusals: int  # in the last hour
    unconfirmed: int  # commands that wait for a "yes". Usually 0, which saves the query that would fetch them


# A blank item, for work that no post caused.
NOBODY = Item(
    kind="",
    post_id="",
    place_id="",
    author_id="",
    author_name="",
    staff=False,
    one_to_one=False,
    url="",
    posted_at=0,
    digest="",
    due_at=0,
    text=None,
)

_ADD = insert(inbox)
_CHANGE = update(inbox).where(inbox.c.id == bindparam("item"))
_SEEN = select(*(inbox.c[name] for name in Seen.__slots__)).where(inbox.c.kind == bindparam("of_kind"))
_HERE = (inbox.c.kind == bindparam("of_kind")) & (inbox.c.place_id == bindparam("place"))
_BEFORE = inbox.c.posted_at < bindparam("until")
_IN_PLACE = _SEEN.where(_HERE, _BEFORE, inbox.c.posted_at >= bindparam("since"))
_TIMES = select(inbox.c.posted_at).where(_HERE)
_FIRST_TIME = _TIMES.order_by(inbox.c.posted_at).limit(1)
_NTH_LATEST_TIME = _TIMES.where(_BEFORE).order_by(inbox.c.posted_at.desc()).offset(bindparam("skipped")).limit(1)
_AUTHORS = select(inbox.c.author_id).where(_HERE).order_by(inbox.c.posted_at.desc()).limit(20)
_BY_POST = _SEEN.where(inbox.c.post_id == bindparam("post"))
_SAME_ELSEWHERE = (
    select(inbox.c.id)
    .where(inbox.c.digest.in_([bindparam("same"), bindparam("gone")]), inbox.c.place_id != bindparam("place"))
    .limit(1)
)
# An edit adds to the post's recent counts, so that editing it again and again meets the limits as new posts do.
_ADD_TO_COUNTS = _CHANGE.values(
    commands=case((inbox.c.handled_at > bindparam("minute_ago"), inbox.c.commands), else_=0) + bindparam("more"),
    refusals=case((inbox.c.handled_at > bindparam("hour_ago"), inbox.c.refusals), else_=0) + bindparam("refused"),
)
_ITEMS = select(*(inbox.c[name] for name in Item.__slots__))
_DUE = _ITEMS.where(inbox.c.due_at.is_not(None)).order_by(inbox.c.due_at, inbox.c.id)
_FIRST_DUE = _DUE.limit(bindparam("most"))
_DUE_UP_TO = _DUE.where(inbox.c.posted_at <= bindparam("at"))
_RECENT = select(
    func.coalesce(func.sum(case((inbox.c.handled_at > bindparam("minute_ago"), inbox.c.commands), else_=0)), 0),
    func.coalesce(func.sum(inbox.c.refusals), 0),
    select(func.count()).where(unconfirmed.c.account_id == bindparam("author")).scalar_subquery(),
).where(
    inbox.c.author_id == bindparam("author"),
    inbox.c.handled_at > bindparam("hour_ago"),
    inbox.c.handled_at <= bindparam("at"),
)


def add(tx: Tx, item: Item, is_copy: bool = False) -> None:
    """A moderator's copy of a post is never handled. It is stored so that it is not taken for new again."""
    row = {name: getattr(item, name) for name in Item.__slots__ if name != "id"} | {"commands": 0, "refusals": 0}
    tx.execute(_ADD, row | {"due_at": None, "text": None, "version": _COPY} if is_copy else row)


def seen_in(tx: Tx, kind: str, place_id: str, since: float, until: float | None) -> dict[str, Seen]:
    rows = tx.execute(_IN_PLACE, {"of_kind": kind, "place": place_id, "since": since, "until": until or math.inf})
    return {row.post_id: Seen(*row) for row in rows}


def nth_latest_time(tx: Tx, thread_id: str, until: float | None, posts: int) -> float | None:
    """The time of the Nth post before `until`, where N is `posts`. None if the thread has fewer."""
    values = {"of_kind": "thread", "place": thread_id, "until": until or math.inf, "skipped": posts - 1}
    return tx.scalars(_NTH_LATEST_TIME, values).first()


def first_time(tx: Tx, thread_id: str) -> float | None:
    return tx.scalars(_FIRST_TIME, {"of_kind": "thread", "place": thread_id}).first()


def authors_in(tx: Tx, kind: str, place_id: str) -> set[str]:
    """The authors of the latest 20 posts in a place."""
    return set(tx.scalars(_AUTHORS, {"of_kind": kind, "place": place_id}))


def seen(tx: Tx, kind: str, post_id: str) -> Seen | None:
    row = tx.execute(_BY_POST, {"of_kind": kind, "post": post_id}).first()
    return Seen(*row) if row else None


def memories(tx: Tx, kind: str, place_id: str) -> Iterable[tuple[str, str]]:
    """The stored `Memory` of each post that has been handled, by post id."""
    handled = select(inbox.c.post_id, inbox.c.memory).where(inbox.c.version > 0)
    rows = tx.execute(handled.where(inbox.c.kind == kind, inbox.c.place_id == place_id))
    return ((post_id, memory) for post_id, memory in rows)


def has_same_post_elsewhere(tx: Tx, digest: str, place_id: str) -> bool:
    """Whether another place has, or had, a post with the same author, time and text."""
    return tx.scalar(_SAME_ELSEWHERE, {"same": digest, "gone": _GONE + digest, "place": place_id}) is not None


def change(tx: Tx, item_id: int, text: str | None, digest: str, due_at: float) -> None:
    tx.execute(_CHANGE, {"item": item_id, "text": text, "digest": digest, "due_at": due_at})


def mark_gone(tx: Tx, post: Seen, due_at: float) -> None:
    change(tx, post.id, None, _GONE + post.digest, due_at)


def due(tx: Tx, most: int, after: Item | None = None, not_from: Collection[Source] = ()) -> list[Item]:
    """A page of the queue, oldest first: the first page, or the one that follows `after`."""
    query = _FIRST_DUE
    if after:
        is_later = tuple_(inbox.c.due_at, inbox.c.id) > (after.due_at, after.id)
        query = query.where(is_later, tuple_(inbox.c.kind, inbox.c.place_id, inbox.c.author_id).not_in(not_from))
    items, size = [], 0
    with tx.execute(query, {"most": most}) as rows:
        for row in rows:
            items.append(item := Item(*row))
            if (size := size + len(item.text or "")) >= MOST_TEXT:
                break
    return items


def item(tx: Tx, item_id: int) -> Item:
    """Its `due_at` is None once it has been handled."""
    return Item(*tx.execute(_ITEMS.where(inbox.c.id == item_id)).one())


def remember(tx: Tx, item_id: int, memory: str) -> None:
    tx.execute(_CHANGE, {"item": item_id, "memory": memory})


def due_up_to(tx: Tx, posted_at: float, edits: bool) -> list[Item]:
    items = (Item(*row) for row in tx.execute(_DUE_UP_TO, {"at": posted_at}))
    return [item for item in items if edits or item.version == 0]


def _windows(at: float) -> dict[str, float]:
    return {"minute_ago": at - MINUTE, "hour_ago": at - HOUR}


def recent(tx: Tx, author_id: str, at: float) -> Recent:
    return Recent(*map(int, tx.execute(_RECENT, {"author": author_id, "at": at, **_windows(at)}).one()))


def finish(tx: Tx, item: Item, memory: str, commands: int = 0, refusals: int = 0, keep_text: bool = False) -> None:
    """Marks the post as handled, and stores its memory and its counts for the rate limits."""
    text, at = item.text if keep_text else None, item.due_at
    done = {"item": item.id, "due_at": None, "text": text, "memory": memory, "version": item.version + 1}
    if commands or refusals:
        tx.execute(_ADD_TO_COUNTS, {**done, "handled_at": at, "more": commands, "refused": refusals, **_windows(at)})
    else:
        tx.execute(_CHANGE, done)


def counts(tx: Tx, since: float = 0) -> dict[str, int]:
    with_text = (inbox.c.text.is_not(None), inbox.c.posted_at >= since)
    total, due_now = tx.execute(select(func.count(), func.count(inbox.c.due_at)).where(*with_text)).one()
    return {"waiting": due_now, "set_aside": total - due_now}
