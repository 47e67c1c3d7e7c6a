"""MyBB 1.8, through the API of our own plugin."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from forum_bridge.forums.diagnosis import Finding
from forum_bridge.forums.lists import HungLists, Scope
from forum_bridge.forums.mybb import changes, diagnosis, webhooks
from forum_bridge.forums.mybb import shapes as shapes
from forum_bridge.forums.mybb.api import ROUTE, Api
from forum_bridge.forums.mybb.dialect import MYBB
from forum_bridge.forums.mybb.mail import Mail, conversation_id
from forum_bridge.forums.mybb.threads import Threads
from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Hint,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    Thread,
)
from forum_bridge.forums.text import could_be_name
from forum_bridge.markup import Dialect

MOST_BYTES = 65_535
_NUMBER = re.compile(r"[1-9][0-9]{0,9}")


class MyBB:
    def __init__(self, url: str, api_key: str, forums: Sequence[str] = ()) -> None:
        self._api = Api(url, api_key)
        self._threads, self._mail = Threads(self._api), Mail(self._api)
        self._forums = frozenset(forums)
        self._hung: HungLists = {}

    @property
    def dialect(self) -> Dialect:
        """Uses the forum's limit on a post's bytes once `me` has fetched it, allowing four bytes for each character."""
        limit = self._api.known.max_post_bytes // 4 if self._api.known else 0
        return replace(MYBB, limit=limit) if 0 < limit < MYBB.limit else MYBB

    def me(self) -> Account:
        user = self._api.me().user
        return Account(str(user.uid), user.name, user.staff)

    def account(self, account_id: str) -> Account | None:
        return self._user(uid=account_id) if _NUMBER.fullmatch(account_id) else None

    def find_account(self, name: str) -> Account | None:
        if not could_be_name(name):
            return None
        found = self._user(name=name)
        # MySQL's comparison also ignores accents.
        return found if found and found.name.lower() == name.lower() else None

    def locate(self, url: str) -> str | None:
        return self._threads.locate(url)

    def thread(self, thread_id: str) -> Thread:
        row = self._threads.row(thread_id)
        return Thread(
            id=row.id,
            title=row.subject,
            url=row.url,
            starter_id=str(row.uid) if row.uid > 0 else None,
            forum_id=str(row.fid),
            locked=row.closed,
        )

    def conversation(self, conversation_id: str) -> Conversation:
        return self._mail.conversation(conversation_id)

    def conversations(self, since: float) -> list[Conversation]:
        return self._mail.started(since)

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        numbers = {thread_id.partition("-")[0] for thread_id in games}  # the plugin lists threads by number alone
        return changes.changes(self._api, self._mail, self._hung, Scope(self._forums, numbers), cursor, since)

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        in_thread = place.kind == "thread"
        posts = self._threads.read(place.id, since, until) if in_thread else self._mail.read(place.id, since)
        return [post for post in posts if post.posted_at < until]

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        return self._threads.shown_page(thread_id, self.dialect, tag, before)

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        if not _NUMBER.fullmatch(attachment.id):
            return None
        client = self._api.client
        found = client.download(f"{client.home}{ROUTE}attachment&aid={attachment.id}", limit)
        return found.data if found and found.path.endswith("/misc.php") else None

    def set_locked(self, thread_id: str, locked: bool) -> None:
        row = self._threads.row(thread_id)
        if row.closed == locked:
            return
        answer = self._api.post(shapes.OneThread, "lock", write=False, tid=row.tid, locked=int(locked))
        if answer.thread.closed != locked:
            raise Rejected(f"thread {thread_id} did not change. Is its forum closed?")

    def send(self, place: Place, text: str) -> Sent:
        _check_length(text)
        if place.kind == "conversation":
            return self._mail.reply(place.id, text)
        tid = self._threads.row(place.id).tid  # checks that no newer thread has reused the number
        post = self._api.post(shapes.OnePost, "post", tid=tid, message=text).post
        return Sent(place, post.dateline, held=post.visible == 0)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        if not _NUMBER.fullmatch(account.id):
            raise Rejected("that is not the id of a MyBB account")
        _check_length(text)
        return self._mail.open(int(account.id), title, text)

    def diagnose(self) -> list[Finding]:
        return diagnosis.diagnose(self._api, sorted(self._forums))

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        told = webhooks.delivery(secret, headers, body)
        if told.kind == "thread":
            place = Place("thread", shapes.paired(told.place, told.started or 0))
            return [
                Hint(
                    place=place,
                    post_id=told.post,
                    text=told.text,
                    forum_id=None if told.forum is None else str(told.forum),
                )
            ]
        # The conversation's id needs the referee's user id. Until that is known, the next poll finds the message.
        me = self._api.known
        found = conversation_id([told.place, *told.to], told.subject or "", me.user.uid) if me else None
        return [Hint(Place("conversation", found))] if found else []

    def _user(self, **which: str) -> Account | None:
        try:
            return self._api.get(shapes.OneUser, "user", **which).user.account
        except Rejected:
            return None


def _check_length(text: str) -> None:
    """MyBB does not check the length of a moderator's post, so too long a text would reach its database."""
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise Rejected(f"the text is over MyBB's {MOST_BYTES:,} bytes")
