"""Misago, through the JSON API that its own pages use. Conversations are its private threads."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from forum_bridge.forums import diagnosis
from forum_bridge.forums.kind import Access
from forum_bridge.forums.lists import HungLists, Scope
from forum_bridge.forums.misago import changes, shapes
from forum_bridge.forums.misago.diagnosis import checks
from forum_bridge.forums.misago.dialect import MISAGO
from forum_bridge.forums.misago.posts import Pages
from forum_bridge.forums.misago.session import Session, accepted, refused
from forum_bridge.forums.misago.shown import shown_post
from forum_bridge.forums.misago.urls import LISTS, api_path, link, locate
from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Forum,
    ForumError,
    Hint,
    MaybeSent,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    Thread,
    TryLater,
)
from forum_bridge.forums.signed import Delivery
from forum_bridge.forums.text import PLAIN_TITLE, clean_title, could_be_name, is_id
from forum_bridge.forums.transport.http import Answer

FLOOD_SECONDS = 3.0
LONGEST_FLOOD_SECONDS = 300.0
SHORTEST_TITLE, LONGEST_TITLE = 5, 90


def connect(access: Access) -> Forum:
    return Misago(access.url, access.username, access.password, access.forums)


class Misago(Forum):
    """No account is ever marked as `staff`, because Misago does not say who moderates."""

    dialect = MISAGO

    def __init__(self, url: str, username: str, password: str, forums: Sequence[str] = ()) -> None:
        self._session = Session(url, username, password)
        self._home = self._session.client.home
        self._forums = sorted(set(forums))
        self._pages = Pages(self._session)
        self._hung: HungLists = {}
        self._flood_wait = 0.0

    def me(self) -> Account:
        return self._session.me()

    def account(self, account_id: str) -> Account | None:
        if not is_id(account_id):
            return None
        answer = self._session.get(f"/api/users/{account_id}/")
        if answer.status == 404 and refused(answer):
            return None
        return accepted(answer, "the referee's account may not see profiles").parse(shapes.User).account

    def find_account(self, name: str, asker_id: str = "") -> Account | None:
        if not could_be_name(name):
            return None
        answer = self._session.get("/api/search/users/", {"q": name})
        sections = accepted(answer, "the referee's account may not search").parse(shapes.Search).root
        found = next((section.found for section in sections if section.id == "users"), None)
        if found is None:
            raise Rejected(f"{answer.call}: the referee's account may not search for users")
        return next((user.account for user in found if user.username.lower() == name.lower()), None)

    def locate(self, url: str) -> str | None:
        return locate(self._home, url)

    def thread(self, thread_id: str) -> Thread:
        found = self._detail(Place("thread", thread_id)).parse(shapes.ThreadDetail)
        if found.is_hidden:
            raise Rejected(f"thread {found.id} is hidden")
        return Thread(
            id=str(found.id),
            title=found.title,
            url=link(self._home, found.path),
            starter_id=found.starter_id,
            forum_id=str(found.category.id),
            locked=found.is_closed or found.category.is_closed,
        )

    def conversation(self, conversation_id: str) -> Conversation:
        found = self._detail(Place("conversation", conversation_id)).parse(shapes.PrivateDetail)
        members = frozenset(str(user.id) for user in found.participants)
        return Conversation(id=str(found.id), title=found.title, starter_id=found.starter_id, members=members)

    def conversations(self, since: float) -> list[Conversation]:
        rows, _ = changes.listed(self._session, "conversation", since, which="my") or ([], 0)
        found = []
        for row in rows:
            if row.started_on >= since:
                with suppress(Rejected):  # deleted since it was listed
                    found.append(self.conversation(str(row.id)))
        return found

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        scope = Scope(self._forums, games)
        return self._session.retrying(lambda: changes.changes(self._session, self._hung, scope, cursor, since))

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        return self._session.retrying(lambda: self._pages.read(place, since, until))

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        page = self._session.retrying(lambda: self._pages.preceding(Place("thread", thread_id), before))
        visible = (row for row in page.rows if not (row.is_hidden or row.is_unapproved))
        return ShownPage(tuple(shown_post(self._home, tag, row) for row in visible), page.number - 1, page.mark)

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        def download() -> bytes | None:
            # Misago refuses by redirecting to a placeholder image, which is not under /attachments/.
            if (data := self._session.client.download(attachment.url, limit, within="/attachments/")) is None:
                self._session.check()  # the refusal may only mean that the session has expired
            return data

        return self._session.retrying(download)

    def set_locked(self, thread_id: str, locked: bool) -> None:
        if self.thread(thread_id).locked == locked:
            return
        change = [{"op": "replace", "path": "is-closed", "value": locked}]
        answer = self._session.patch(api_path(Place("thread", thread_id)), change)
        accepted(answer, "the referee's account may not close or open this thread")
        if self.thread(thread_id).locked != locked:
            raise Rejected(f"{answer.call}: the thread did not change. Is its category closed?")

    def send(self, place: Place, text: str) -> Sent:
        answer = self._session.post(f"{api_path(place)}posts/", {"post": text})
        # Misago answers 403 both for flood control and for a missing permission, with a translated message. If the
        # thread says that the referee may reply, it was flood control.
        if answer.status == 403 and refused(answer):
            if self._detail(place).parse(shapes.ThreadDetail).can_reply:
                raise self._flooded(answer)
            raise Rejected(f"{answer.call}: the thread is closed, or the referee's account may not reply there")
        post = self._written(answer).parse(shapes.Posted)
        return Sent(place, post.date, held=post.is_unapproved)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        # Misago invites by name, and an old name may be someone else's by now.
        recipient = self.account(account.id)
        if recipient is None:
            raise Rejected("the account to write to is gone")
        for fitted in titles(title):
            answer = self._session.post(LISTS["conversation"], {"to": [recipient.name], "title": fitted, "post": text})
            if not (refused(answer) and set(answer.data) == {"title"}):
                break
        if answer.status == 403 and refused(answer):
            if self._session.check().can_start_private_threads:
                raise self._flooded(answer)
            raise Rejected(f"{answer.call}: the referee's account may not start private threads")
        place = Place("conversation", str(self._written(answer).parse(shapes.Numbered).id))
        try:
            return Sent(place, self._detail(place).parse(shapes.ThreadDetail).started_on)
        except ForumError as error:
            # The thread has been created, so the error must not let the caller create it again.
            raise MaybeSent(f"the new private thread could not be read back: {error}") from None

    def diagnose(self) -> list[diagnosis.Finding]:
        return diagnosis.run(checks(self._session, self._forums), self._forums)

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        return [Delivery.read(secret, headers, body).hint]

    def _detail(self, place: Place) -> Answer:
        return accepted(self._session.get(api_path(place)))

    def _written(self, answer: Answer) -> Answer:
        """Returns the answer to a write if Misago accepted the write, and otherwise raises."""
        if answer.status == 400 and refused(answer):
            # Report only the field's name: Misago's error messages can quote what was sent.
            if "to" in answer.data:
                raise Rejected(f"{answer.call}: that member can't be invited to a private thread")
            field = "title" if "title" in answer.data else "text"
            raise Rejected(f"{answer.call}: Misago does not accept the {field}. Check its limits on length")
        accepted(answer)
        self._flood_wait = 0.0
        return answer

    def _flooded(self, answer: Answer) -> TryLater:
        """Misago's hourly and daily limits give the same error as its three-second limit, so back off exponentially."""
        self._flood_wait = min(self._flood_wait * 2 or FLOOD_SECONDS, LONGEST_FLOOD_SECONDS)
        return TryLater(f"{answer.call}: flood control. Exempt the referee's role from it", self._flood_wait)


def titles(title: str) -> list[str]:
    """Titles to try in order: the title cut to Misago's default limits, a shorter one, and a generic one.

    The first may be rejected because an admin has changed the limits, or because its slug is too long, as happens with
    a long title in Chinese.
    """
    title = clean_title(title)
    fitted = []
    for room in (LONGEST_TITLE, 30):
        cut = title if len(title) <= room else title[: room - 1].rstrip() + "…"
        if len(cut) < SHORTEST_TITLE or not any(map(str.isalnum, cut)):
            cut = f"{cut[:8]} ({PLAIN_TITLE.lower()})" if cut else PLAIN_TITLE
        fitted.append(cut)
    return list(dict.fromkeys([*fitted, PLAIN_TITLE]))
