"""What is new on a MyBB forum since a cursor.

MyBB's times are whole seconds, taken when a request starts, so a row can appear with a time that has been polled.
Each poll therefore overlaps the last, and the cursor remembers what the overlap held.
"""

import hashlib
from collections.abc import Set
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from forum_bridge.forums.mybb import shapes as shapes
from forum_bridge.forums.mybb.api import Api
from forum_bridge.forums.mybb.mail import Mail
from forum_bridge.forums.mybb.threads import MERGE_SECONDS
from forum_bridge.forums.protocol import Changes, Place, Rejected

OVERLAP = 30  # seconds: PHP's usual limit on a request


class _Cursor(BaseModel):
    since: int
    threads: dict[str, str] = {}  # a digest of each one's latest posts
    messages: list[str] = []


def changes(api: Api, mail: Mail, forums: Set[str], cursor: str | None, since: float) -> Changes:
    old = _Cursor(since=max(0, int(since)))
    with suppress(ValidationError):  # another adapter's cursor counts as none
        old = _Cursor.model_validate_json(cursor or "")
    changed = api.get(shapes.Changed, "changes", since=old.since)
    new = _Cursor(since=max(old.since, changed.now - OVERLAP))
    rows = [row for row in changed.threads if not forums or str(row.fid) in forums]
    messages = mail.messages(old.since) if changed.last_message_at >= max(1, old.since) else []
    if not changed.threads and not messages:
        return Changes((), _Cursor(since=old.since).model_dump_json())

    places = []
    for row in rows:
        with suppress(Rejected):  # deleted since it was listed
            thread_id, digest = _latest(api, row)
            if digest != old.threads.get(thread_id):
                places.append(Place("thread", thread_id))
            if row.at >= new.since:
                new.threads[thread_id] = digest
    places += [Place("conversation", found) for found, message in messages if message.id not in old.messages]
    new.messages = [message.id for _, message in messages if message.dateline >= new.since]
    return Changes(tuple(dict.fromkeys(places)), new.model_dump_json())


def _latest(api: Api, row: shapes.Activity) -> tuple[str, str]:
    """The thread's id, and a digest that covers text: within one second, a merge changes nothing else."""
    page = api.get(shapes.Posts, "posts", tid=row.tid, since=max(0, row.at - MERGE_SECONDS), before=0)
    state = (row.at, page.total, [(post.id, post.uid, post.message) for post in page.posts])
    return page.thread.id, hashlib.blake2b(ascii(state).encode(), digest_size=8).hexdigest()
