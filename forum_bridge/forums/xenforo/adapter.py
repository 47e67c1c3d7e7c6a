"""XenForo 2.2 and 2.3, through its REST API with a user key."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from forum_bridge.forums.bookmarks import Bookmarks
from forum_bridge.forums.diagnosis import Finding
from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Hint,
    KeyRefused,
    MaybeSent,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    Thread,
    TryLater,
)
from forum_bridge.forums.text import is_id
from forum_bridge.forums.xenforo import shapes as shapes
from forum_bridge.forums.xenforo.api import Api, PastTheEnd
from forum_bridge.forums.xenforo.diagnosis import diagnose
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.forums.xenforo.links import read_link
from forum_bridge.forums.xenforo.lists import Lists
from forum_bridge.forums.xenforo.shown import shown_post
from forum_bridge.forums.xenforo.webhooks import read_delivery

_TITLE_LENGTH = 100


@dataclass(frozen=True, slots=True)
class _Page:
    number: int
    last: int
    total: int
    rows: Sequence[shapes.PostRow]
    pinned: Sequence[shapes.PostRow] = ()  # shown on every page, whatever their age


class XenForo:
    def __init__(self, url: str, api_key: str, forums: Sequence[str] = ()) -> None:
        self.dialect = XENFORO
        self._api = Api(url, api_key)
        self._lists = Lists(self._api, forums)
        self._forums = tuple(forums)
        self._me: Account | None = None
        # Where each place ended when last read, so that reading its newest posts takes one request.
        self._last_pages = Bookmarks()
        # The page where each time range began, so that the range before it is found at once.
        self._start_pages = Bookmarks()

    def me(self) -> Account:
        if self._me is None:
            try:
                user = self._api.get("/me/").parse(shapes.Me).me
            except Rejected as error:
                raise KeyRefused(f"{error}. The referee's account may not see the forum") from None
            if not user.user_id:
                raise KeyRefused("API_KEY acts as a guest. Make it a user key for the referee's account")
            self._me = _account(user)
        return self._me

    def account(self, account_id: str) -> Account | None:
        try:
            return _account(self._api.get(f"/users/{_id(account_id)}/").parse(shapes.OneUser).user)
        except Rejected:
            return None

    def find_account(self, name: str) -> Account | None:
        if not name.strip():
            return None
        try:
            user = self._api.get("/users/find-name", {"username": name}).parse(shapes.FoundUser).exact
        except Rejected:
            return None
        # The forum's database may also match across accents, and Zoë is not Zoe.
        return _account(user) if user and user.username.casefold() == name.casefold() else None

    def locate(self, url: str) -> str | None:
        link = read_link(self._api.home, url)
        if link is None:
            return None
        if link.route == "threads":
            return link.id
        try:
            if link.route == "posts":
                return str(self._api.get(f"/posts/{link.id}/").parse(shapes.OnePost).post.thread_id)
            # An admin can rename the threads/ route. To tell it from members/ or forums/, compare it with the address
            # that the forum gives for the thread with that id.
            return link.id if read_link(self._api.home, self.thread(link.id).url) == link else None
        except Rejected:
            return None

    def thread(self, thread_id: str) -> Thread:
        row = self._api.get(f"/threads/{_id(thread_id)}/").parse(shapes.OneThread).thread
        if row.gone:
            raise Rejected(f"thread {thread_id} was deleted, moved or merged")
        url = row.view_url or f"{self._api.home}/index.php?threads/{row.thread_id}/"
        starter = str(row.user_id) if row.user_id else None
        return Thread(
            id=str(row.thread_id),
            title=row.title,
            url=url,
            starter_id=starter,
            forum_id=str(row.node_id),
            locked=not row.discussion_open,
        )

    def conversation(self, conversation_id: str) -> Conversation:
        answer = self._api.get(f"/conversations/{_id(conversation_id)}/")
        return self._conversation(answer.parse(shapes.OneConversation).conversation)

    def conversations(self, since: float) -> list[Conversation]:
        return [self._conversation(row) for row in self._lists.started_by(self.me().id, since)]

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        return self._lists.changes(cursor, since, games)

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        me = int(self.me().id)
        rows = sorted(self._rows_back_to(place, since, until), key=lambda row: (row.date, row.id))
        if not rows and place.kind == "thread":
            self.thread(place.id)  # raises if the thread was merged away, which must not look like deleted posts
        return [
            self._post(place, row)
            for row in rows
            if since <= row.date < until
            and (row.message_state == "visible" or (row.message_state == "moderated" and row.user_id == me))
        ]

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        place = Place("thread", thread_id)
        page = self._page(place, before.earlier) if before else self._last_page(place)
        rows = [*page.pinned, *page.rows]
        # Each post approved since the last call pushes another onto the pages already read, so read those again.
        pushed, later = page.total - before.mark if before else 0, page
        while pushed > 0 and later.number < later.last:
            later = self._page(place, later.number + 1)
            if later.total != page.total:
                raise TryLater(f"thread {thread_id} kept changing while it was read")
            rows += later.rows
            pushed -= len(later.rows) or 1
        visible = (shown_post(self._api.home, self.dialect, tag, row) for row in rows if row.message_state == "visible")
        return ShownPage(tuple(visible), page.number - 1, page.total)

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        return self._api.download(f"/attachments/{_id(attachment.id)}/data", limit)

    def set_locked(self, thread_id: str, locked: bool) -> None:
        if self.thread(thread_id).locked == locked:
            return
        try:
            self._api.post(f"/threads/{_id(thread_id)}/", {"discussion_open": int(not locked)})
        except MaybeSent as error:
            raise TryLater(str(error)) from None
        # Without the right, the forum may answer 200 and do nothing.
        if self.thread(thread_id).locked != locked:
            raise Rejected("the referee's account may not lock or unlock this thread")

    def send(self, place: Place, text: str) -> Sent:
        if place.kind == "thread":
            answer = self._api.post("/posts/", {"thread_id": _id(place.id), "message": text})
            post = answer.parse(shapes.OnePost).post
            return Sent(place, post.post_date, held=post.message_state == "moderated")
        answer = self._api.post("/conversation-messages/", {"conversation_id": _id(place.id), "message": text})
        return Sent(place, answer.parse(shapes.NewMessage).message.message_date)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        title = " ".join(title.split()) or "Referee"
        form: dict[str, str | int] = {
            "recipient_ids[]": _id(account.id),
            "title": title if len(title) <= _TITLE_LENGTH else title[: _TITLE_LENGTH - 1] + "…",
            "message": text,
            "conversation_open": 1,
            "open_invite": 0,
        }
        opened = self._api.post("/conversations/", form).parse(shapes.NewConversation).conversation
        return Sent(Place("conversation", str(opened.conversation_id)), opened.start_date)

    def diagnose(self) -> list[Finding]:
        return diagnose(self._api, self._forums)

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        return read_delivery(secret, headers, body)

    def _rows_back_to(self, place: Place, since: float, until: float) -> list[shapes.PostRow]:
        """Reads backward: a deletion then moves posts onto pages that are still to be read."""
        page = self._page_at(place, until)
        found: dict[int, shapes.PostRow] = {}
        while True:
            found.update((row.id, row) for row in (*page.pinned, *page.rows))
            pinned = {row.id for row in page.pinned}
            if page.number == 1 or any(row.date < since and row.id not in pinned for row in page.rows):
                if until < math.inf:
                    self._start_pages.put(place, since, page.number)
                return list(found.values())
            later, page = page, self._page(place, page.number - 1)
            if page.total > later.total:
                # A moderator has approved a post, which pushes others forward, onto the page just read.
                found.update((row.id, row) for row in self._page(place, later.number).rows)

    def _page_at(self, place: Place, time: float) -> _Page:
        """The page from which to read backward: every post from before `time` is on it or on an earlier page."""
        if (number := self._start_pages.get(place, time)) is None:
            return self._last_page(place)
        page = self._page(place, number)
        while page.number == number < page.last and not any(row.date >= time for row in page.rows):
            page = self._page(place, number := number + 1)
        return page

    def _last_page(self, place: Place) -> _Page:
        page = self._page(place, self._last_pages.get(place, math.inf) or 1)
        while page.number < page.last:
            asked = page.last
            page = self._page(place, asked)
            if page.number < asked:
                break
        self._last_pages.put(place, math.inf, page.number)
        return page

    def _page(self, place: Place, number: int) -> _Page:
        """The page with this number, or the last page if deletions have left fewer."""
        path = (
            f"/threads/{_id(place.id)}/posts" if place.kind == "thread" else f"/conversations/{_id(place.id)}/messages"
        )
        while True:
            try:
                answer = self._api.get(path, {"page": number})
                break
            except PastTheEnd as error:
                if number == 1:
                    raise
                number = max(1, min(error.last_page, number - 1))
        if place.kind == "conversation":
            messages = answer.parse(shapes.Messages)
            return _Page(
                number=number,
                last=messages.pagination.last_page,
                total=messages.pagination.total,
                rows=messages.messages,
            )
        posts = answer.parse(shapes.Posts)
        pinned = [row for row in (posts.pinned_post, *(posts.highlighted_posts or ())) if row]
        return _Page(
            number=number,
            last=posts.pagination.last_page,
            total=posts.pagination.total,
            rows=posts.posts,
            pinned=pinned,
        )

    def _post(self, place: Place, row: shapes.PostRow) -> Post:
        # User is null for a guest or a deleted account, and absent if the key may not see it.
        user = (
            row.User if "User" in row.model_fields_set else shapes.UserRow(user_id=row.user_id, username=row.username)
        )
        route = "posts" if place.kind == "thread" else "conversations/messages"
        url = row.view_url or f"{self._api.home}/index.php?{route}/{row.id}/"
        return Post(
            id=str(row.id),
            author=_account(user) if user and row.user_id else None,
            text=row.message,
            posted_at=row.date,
            url=url,
            held=row.message_state == "moderated",
        )

    def _conversation(self, row: shapes.ConversationRow) -> Conversation:
        starter = str(row.user_id) if row.user_id else None
        # `recipients` may leave out the starter and the viewer.
        members = {*row.recipients, self.me().id, *([starter] if starter else [])}
        # Add a placeholder for each member who is counted but not named, so that no secret is sent where they can read
        # it.
        members |= {f"unnamed-{number}" for number in range(row.recipient_count - len(members))}
        return Conversation(
            id=str(row.conversation_id), title=row.title, starter_id=starter, members=frozenset(members)
        )


def _account(user: shapes.UserRow) -> Account:
    # `is_staff` is only a badge, and `is_moderator` is also true of someone who moderates one unrelated sub-forum.
    return Account(str(user.user_id), user.username, staff=user.is_admin)


def _id(text: str) -> str:
    if not is_id(text):
        raise Rejected("XenForo's ids are numbers, and this one is not")
    return text
