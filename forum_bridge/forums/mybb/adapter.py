"""MyBB 1.8, through the API of our own plugin."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from forum_bridge.forums import diagnosis
from forum_bridge.forums.kind import Access
from forum_bridge.forums.lists import HungLists, Scope
from forum_bridge.forums.mybb import changes, posts, shapes
from forum_bridge.forums.mybb.api import ROUTE, Api
from forum_bridge.forums.mybb.diagnosis import checks
from forum_bridge.forums.mybb.dialect import MYBB
from forum_bridge.forums.mybb.mail import Mail, conversation_id
from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Forum,
    Hint,
    Malformed,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    Thread,
)
from forum_bridge.forums.text import checked_id, could_be_name, is_id

MOST_BYTES = 65_535


def connect(access: Access) -> Forum:
    return MyBB(access.url, access.api_key, access.forums)


class MyBB(Forum):
    dialect = MYBB

    def __init__(self, url: str, api_key: str, forums: Sequence[str] = ()) -> None:
        self._api = Api(url, api_key)
        self._mail = Mail(self._api)
        self._forums = sorted(set(forums))
        self._hung: HungLists = {}

    def me(self) -> Account:
        """Also lowers the dialect's limit on characters to fit the forum's limit on bytes, at four bytes to each."""
        me = self._api.me()
        if 0 < me.max_post_bytes // 4 < MYBB.limit:
            self.dialect = replace(MYBB, limit=me.max_post_bytes // 4)
        return Account(str(me.user.uid), me.user.name, me.user.staff)

    def account(self, account_id: str) -> Account | None:
        return self._user(uid=account_id) if is_id(account_id) else None

    def find_account(self, name: str, asker_id: str = "") -> Account | None:
        if not could_be_name(name):
            return None
        found = self._user(name=name)
        # MySQL's comparison also ignores accents.
        return found if found and found.name.lower() == name.lower() else None

    def locate(self, url: str) -> str | None:
        try:
            number = posts.pointed_at(self._api.client.home, url)
            return self._api.thread(**number).id if number else None
        except Rejected:
            return None

    def thread(self, thread_id: str) -> Thread:
        row = posts.thread(self._api, thread_id)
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
        found = posts.read(self._api, place.id, since, until) if in_thread else self._mail.read(place.id, since)
        return [post for post in found if post.posted_at < until]

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        return posts.shown_page(self._api, thread_id, tag, before)

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        url = f"{self._api.client.home}{ROUTE}attachment&aid={checked_id(attachment.id)}"
        return self._api.client.download(url, limit, within="/misc.php")

    def set_locked(self, thread_id: str, locked: bool) -> None:
        row = posts.thread(self._api, thread_id)
        if row.closed == locked:
            return
        answer = self._api.post("lock", repeatable=True, tid=row.tid, locked=int(locked))
        if answer.parse(shapes.ThreadRow, "thread").closed != locked:
            raise Rejected(f"thread {thread_id} did not change. Is its forum closed?")

    def send(self, place: Place, text: str) -> Sent:
        _check_length(text)
        if place.kind == "conversation":
            return self._mail.reply(place.id, text)
        tid = posts.thread(self._api, place.id).tid  # checks that no newer thread has reused the number
        post = self._api.post("post", tid=tid, message=text).parse(shapes.PostRow, "post")
        return Sent(place, post.dateline, held=post.visible == 0)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        _check_length(text)
        return self._mail.open(int(checked_id(account.id)), title, text)

    def diagnose(self) -> list[diagnosis.Finding]:
        return diagnosis.run(checks(self._api, self._forums), self._forums)

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        delivery = shapes.Delivery.read(secret, headers, body)
        needed = "started" if delivery.kind == "thread" else "subject"
        if getattr(delivery, needed) is None:
            raise Malformed(f"Missing from the delivery: {needed}.")
        if delivery.kind == "thread":
            return [replace(delivery.hint, place=Place("thread", f"{delivery.place}-{delivery.started}"))]
        # The conversation's id needs the referee's user id. Until that is known, the next poll finds the message.
        me = self._api.known
        found = (
            conversation_id([int(delivery.place), *delivery.to], delivery.subject or "", me.user.uid) if me else None
        )
        return [Hint(Place("conversation", found))] if found else []

    def _user(self, **which: str) -> Account | None:
        try:
            return self._api.get("user", **which).parse(shapes.User, "user").account
        except Rejected:
            return None


def _check_length(text: str) -> None:
    """MyBB does not check the length of a moderator's post, so too long a text would reach its database."""
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise Rejected(f"the text is over MyBB's {MOST_BYTES:,} bytes")
