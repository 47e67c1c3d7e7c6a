"""XenForo 2.2 and 2.3, through its REST API with a user key."""

import math
from collections.abc import Collection, Mapping, Sequence

from forum_bridge.forums import diagnosis
from forum_bridge.forums.kind import Access
from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Forum,
    Hint,
    KeyRefused,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    Thread,
)
from forum_bridge.forums.text import PLAIN_TITLE, checked_id, clean_title
from forum_bridge.forums.xenforo import posts
from forum_bridge.forums.xenforo.api import Api
from forum_bridge.forums.xenforo.diagnosis import checks
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.forums.xenforo.links import read_link
from forum_bridge.forums.xenforo.lists import Lists
from forum_bridge.forums.xenforo.shapes import ConversationRow, FoundUser, UserRow, Written
from forum_bridge.forums.xenforo.webhooks import read_delivery

_TITLE_LENGTH = 100


def connect(access: Access) -> Forum:
    return XenForo(access.url, access.api_key, access.forums)


class XenForo(Forum):
    dialect = XENFORO

    def __init__(self, url: str, api_key: str, forums: Sequence[str] = ()) -> None:
        self._api = Api(url, api_key)
        self._lists, self._pages = Lists(self._api, forums), posts.Pages(self._api)
        self._forums = forums
        self._me: Account | None = None

    def me(self) -> Account:
        if self._me is None:
            try:
                user = self._api.get("/me/").parse(UserRow, "me")
            except Rejected as error:
                raise KeyRefused(f"{error}. The referee's account may not see the forum") from None
            if not user.user_id:
                raise KeyRefused("API_KEY acts as a guest. Make it a user key for the referee's account")
            self._me = user.account
        return self._me

    def account(self, account_id: str) -> Account | None:
        try:
            return self._api.get(f"/users/{checked_id(account_id)}/").parse(UserRow, "user").account
        except Rejected:
            return None

    def find_account(self, name: str, asker_id: str = "") -> Account | None:
        if not name.strip():
            return None
        try:
            user = self._api.get("/users/find-name", {"username": name}).parse(FoundUser).exact
        except Rejected:
            return None
        # The forum's database may also match across accents, and Zoë is not Zoe.
        return user.account if user and user.username.casefold() == name.casefold() else None

    def locate(self, url: str) -> str | None:
        link = read_link(self._api.home, url)
        if link is None:
            return None
        if link.route == "threads":
            return link.id
        try:
            if link.route == "posts":
                return str(self._api.get(f"/posts/{link.id}/").parse(Written, "post").place_id)
            # An admin can rename the threads/ route. To tell it from members/ or forums/, compare it with the address
            # that the forum gives for the thread with that id.
            return link.id if read_link(self._api.home, self.thread(link.id).url) == link else None
        except Rejected:
            return None

    def thread(self, thread_id: str) -> Thread:
        row = self._api.thread(thread_id)
        return Thread(
            id=str(row.thread_id),
            title=row.title,
            url=row.view_url or f"{self._api.home}/index.php?threads/{row.thread_id}/",
            starter_id=str(row.user_id) if row.user_id else None,
            forum_id=str(row.node_id),
            locked=not row.discussion_open,
        )

    def conversation(self, conversation_id: str) -> Conversation:
        answer = self._api.get(f"/conversations/{checked_id(conversation_id)}/")
        return self._conversation(answer.parse(ConversationRow, "conversation"))

    def conversations(self, since: float) -> list[Conversation]:
        return [self._conversation(row) for row in self._lists.started_by(self.me().id, since)]

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        return self._lists.changes(cursor, since, games)

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        me = int(self.me().id)
        rows = self._pages.rows(place, since, until)
        if not rows and place.kind == "thread":
            self.thread(place.id)  # raises if the thread was merged away, which must not look like deleted posts
        return [
            posts.post(self._api.home, row, private=place.kind == "conversation")
            for row in rows
            if row.message_state == "visible" or (row.message_state == "moderated" and row.user_id == me)
        ]

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        page = self._pages.preceding(Place("thread", thread_id), before)
        visible = (row for row in (*page.pinned, *page.rows) if row.message_state == "visible")
        shown = tuple(posts.shown_post(self._api.home, tag, row) for row in visible)
        return ShownPage(shown, page.number - 1, page.mark)

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        return self._api.download(f"/attachments/{checked_id(attachment.id)}/data", limit)

    def set_locked(self, thread_id: str, locked: bool) -> None:
        if self.thread(thread_id).locked == locked:
            return
        self._api.post(f"/threads/{thread_id}/", {"discussion_open": int(not locked)}, repeatable=True)
        # If the account lacks the permission, the forum may answer 200 and change nothing.
        if self.thread(thread_id).locked != locked:
            raise Rejected("the referee's account may not lock or unlock this thread")

    def send(self, place: Place, text: str) -> Sent:
        path, key = ("/posts/", "post") if place.kind == "thread" else ("/conversation-messages/", "message")
        new = self._api.post(path, {f"{place.kind}_id": checked_id(place.id), "message": text}).parse(Written, key)
        return Sent(place, new.date, held=new.message_state == "moderated")

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        title = clean_title(title) or PLAIN_TITLE
        form: dict[str, str | int] = {
            "recipient_ids[]": checked_id(account.id),
            "title": title if len(title) <= _TITLE_LENGTH else title[: _TITLE_LENGTH - 1] + "…",
            "message": text,
            "conversation_open": 1,
            "open_invite": 0,
        }
        new = self._api.post("/conversations/", form).parse(Written, "conversation")
        return Sent(Place("conversation", str(new.place_id)), new.date)

    def diagnose(self) -> list[diagnosis.Finding]:
        return diagnosis.run(checks(self._api, self._forums), self._forums)

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        return read_delivery(secret, headers, body)

    def _conversation(self, row: ConversationRow) -> Conversation:
        starter = str(row.user_id) if row.user_id else None
        # `recipients` may leave out the starter and the viewer.
        members = {*row.recipients, self.me().id, *([starter] if starter else [])}
        # A placeholder stands for each member who is counted but not named, so that the conversation is not taken for
        # one-to-one.
        members |= {f"unnamed-{number}" for number in range(row.recipient_count - len(members))}
        return Conversation(id=row.place.id, title=row.title, starter_id=starter, members=frozenset(members))
