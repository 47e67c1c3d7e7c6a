"""What is new on a MyBB forum since a cursor.

MyBB's times are whole seconds, taken when a request starts, so a post can appear with a time that an earlier poll has
already covered. Each poll therefore overlaps the last, and the cursor remembers what the overlap held.
"""

import hashlib
import time
from contextlib import suppress
from functools import partial

from pydantic import BaseModel, ValidationError

from forum_bridge.forums.lists import SHORT_TIMEOUT, HungLists, ListReader, Scope
from forum_bridge.forums.mybb import shapes
from forum_bridge.forums.mybb.api import Api
from forum_bridge.forums.mybb.mail import Mail
from forum_bridge.forums.mybb.posts import MERGE_SECONDS
from forum_bridge.forums.protocol import Changes, Place, Rejected, TryLater
from forum_bridge.forums.transport import meter

OVERLAP = 30  # seconds: PHP's usual limit on a request


class _Cursor(BaseModel):
    since: int
    threads: dict[str, str] = {}  # for each thread that was active in the overlap, a digest of its latest posts
    messages: list[str] = []  # the ids of the messages in the overlap that have been reported
    messages_since: int | None = None  # while the messages can't be listed, the time from which they are unread
    owed: list[shapes.Activity] = []  # threads that had changed but could not be read, to retry at the next poll


def changes(api: Api, mail: Mail, hung: HungLists, scope: Scope, cursor: str | None, since: float) -> Changes:
    old = _Cursor(since=max(0, int(since)))
    with suppress(ValidationError):  # a cursor from another kind of forum is ignored
        old = _Cursor.model_validate_json(cursor or "")
    changed = api.get("changes", since=old.since).parse(shapes.Changed)
    new = _Cursor(since=max(old.since, changed.now - OVERLAP))
    active = {row.tid: row for row in (*old.owed, *changed.threads)}
    places, lists, began = [], ListReader(hung, answered=True), time.monotonic()
    messages_since = old.since if old.messages_since is None else old.messages_since
    # `last_message_at` is 0 both for an empty mailbox and for one that the account may not use. Only listing can tell.
    has_mail = old.messages_since is not None or changed.last_message_at == 0 or changed.last_message_at >= old.since
    messages = lists.read("private messages", partial(_messages, mail, messages_since)) if has_mail else []
    if messages is None:
        new.messages, new.messages_since = old.messages, messages_since
    elif not active and not messages:
        return Changes((), _Cursor(since=old.since).model_dump_json(), now=changed.now)

    for row in (row for row in active.values() if scope.covers(str(row.fid), str(row.tid))):
        with suppress(Rejected):  # deleted since it was listed
            if not (latest := lists.read(f"thread number {row.tid}", partial(_latest, api, row))):
                new.owed.append(row)
                continue
            thread_id, digest = latest
            if digest is None or digest != old.threads.get(thread_id):
                places.append(Place("thread", thread_id))
            if digest and row.at >= new.since:
                new.threads[thread_id] = digest
    if messages:
        places += [Place("conversation", found) for found, message in messages if message.id not in old.messages]
        new.messages = [message.id for _, message in messages if message.dateline >= new.since]
    now = changed.now + time.monotonic() - began
    return Changes(places=tuple(dict.fromkeys(places)), cursor=new.model_dump_json(), failed=lists.failed(), now=now)


def _messages(mail: Mail, since: int) -> list[tuple[str, shapes.Message]]:
    try:
        return mail.messages(since)
    except Rejected as error:  # the admin may yet give the account its mailbox back
        raise TryLater(str(error)) from None


def _latest(api: Api, row: shapes.Activity) -> tuple[str, str | None]:
    """The thread's id, and a digest of its latest posts, or None if they could not be read.

    The digest includes the text, because merging a double post within the same second changes nothing else.
    """
    try:
        with meter.limited(SHORT_TIMEOUT):
            page = api.get("posts", tid=row.tid, since=max(0, row.at - MERGE_SECONDS), before=0).parse(shapes.Posts)
    except TryLater as error:
        if error.wait is not None:
            raise
        return api.thread(tid=row.tid).id, None
    state = (row.at, page.total, [(each.post.id, each.uid, each.message) for each in page.posts])
    return page.thread.id, hashlib.blake2b(ascii(state).encode(), digest_size=8).hexdigest()
