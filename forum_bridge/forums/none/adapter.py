"""The adapter for hosted games, whose threads and messages are kept in the service's own database."""

import math
import re
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from forum_bridge.forums.diagnosis import ADDRESS, Finding, ok, warning
from forum_bridge.forums.kind import Access
from forum_bridge.forums.none.dialect import DIALECT
from forum_bridge.forums.protocol import (
    Account,
    Changes,
    Conversation,
    Forum,
    MaybeSent,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    ShownPost,
    Thread,
    TryLater,
)
from forum_bridge.forums.text import clean_title
from forum_bridge.rules.model import names
from forum_bridge.store import Store, StoreUnavailable, Tx, hosted

PER_PAGE = 200
SLUG = "[0-9a-f]{16}"
_ME = Account(str(hosted.REFEREE), "Referee")


def path_of(thread: hosted.Place) -> str:
    """The path of a game's pages. It has no host, because it is stored for good and the service may move."""
    return f"/play/{thread.slug}/"


def connect(access: Access) -> Forum:
    if access.store is None:
        raise ValueError("With no forum, the referee needs DATABASE.")
    return OwnForum(access.store(), access.public_url)


class OwnForum(Forum):
    dialect = DIALECT

    def __init__(self, store: Store, public_url: str = "", clock: Callable[[], float] = time.time) -> None:
        self.store, self.public_url, self.clock = store, public_url, clock

    def me(self) -> Account:
        return _ME

    def account(self, account_id: str) -> Account | None:
        if account_id == _ME.id:
            return _ME
        with self._reading() as tx:
            person = hosted.person(tx, _number(account_id))
        return Account(account_id, person.name) if person else None

    def find_account(self, name: str, asker_id: str = "") -> Account | None:
        """Searches the asker's game. With no asker it searches all, and returns None if several have that name."""
        with self._reading() as tx:
            asker = hosted.person(tx, _number(asker_id))
            if asker_id and asker is None:
                return None
            people = hosted.people_of(tx, asker.thread_id if asker else None)
        found = [each for each in people if names.same(each.name, name)]
        return Account(str(found[0].id), found[0].name) if len(found) == 1 else None

    def locate(self, url: str) -> str | None:
        found = re.search(rf"/play/({SLUG})\b", url)
        with self._reading() as tx:
            thread = hosted.thread_at(tx, found[1]) if found else None
        return str(thread.id) if thread else None

    def thread(self, thread_id: str) -> Thread:
        with self._reading() as tx:
            kept = _find(tx, Place("thread", thread_id))
        return Thread(
            id=thread_id,
            title=kept.title,
            url=path_of(kept),
            starter_id=str(kept.starter_id),
            forum_id="1",
            locked=kept.locked,
        )

    def conversation(self, conversation_id: str) -> Conversation:
        with self._reading() as tx:
            return _conversation(_find(tx, Place("conversation", conversation_id)))

    def conversations(self, since: float) -> list[Conversation]:
        with self._reading() as tx:
            return [_conversation(each) for each in hosted.opened_by_referee(tx, since)]

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        with self._reading() as tx:
            changed, last = hosted.changed(tx, None if cursor is None else int(cursor), since)
        return Changes(tuple(Place(each.kind, str(each.id)) for each in changed), str(last), now=self.clock())

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        with self._reading() as tx:
            kept = _find(tx, place)
            return [_post(kept, each) for each in hosted.between(tx, kept.id, since, until)]

    def send(self, place: Place, text: str) -> Sent:
        with self._writing() as tx:
            return self._send(tx, _find(tx, place), text)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        with self._writing() as tx:
            if (person := hosted.person(tx, _number(account.id))) is None:
                raise Rejected("there is no such person")
            title, now = clean_title(title), self.clock()
            opened = hosted.add_place(tx, "conversation", title, hosted.REFEREE, now, member_id=person.id)
            sent = self._send(tx, opened, text)
            hosted.change_place(tx, opened.id, opened_at=sent.posted_at)
            return sent

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        with self._reading() as tx:
            kept = _find(tx, Place("thread", thread_id))
            earlier = before.earlier - 1 if before else (hosted.count_in(tx, kept.id) - 1) // PER_PAGE
            posts = [_post(kept, each) for each in hosted.page_of(tx, kept.id, earlier * PER_PAGE, PER_PAGE)]
        return ShownPage(tuple(_shown(post, tag) for post in posts), earlier)

    def set_locked(self, thread_id: str, locked: bool) -> None:
        with self._writing(failure=TryLater) as tx:
            hosted.change_place(tx, _find(tx, Place("thread", thread_id)).id, locked=locked)

    def diagnose(self) -> list[Finding]:
        if self.public_url.startswith("https:"):
            return [ok(ADDRESS, f"players' links start with {self.public_url}")]
        fix = "Unless everyone is on one network, put the service behind HTTPS and set PUBLIC_URL to that address."
        return [warning(ADDRESS, "PUBLIC_URL is not an https address, so links and picks travel unencrypted", fix)]

    def _send(self, tx: Tx, place: hosted.Place, text: str) -> Sent:
        if place.locked:
            raise Rejected("the thread is locked")
        if len(text) > DIALECT.limit:
            raise Rejected(f"a post may have at most {DIALECT.limit:,} characters")
        post = hosted.add_post(tx, place.id, hosted.REFEREE, text, self.clock())
        return Sent(Place(place.kind, str(place.id)), post.posted_at)

    @contextmanager
    def _reading(self) -> Iterator[Tx]:
        try:
            with self.store.read() as tx:
                yield tx
        except StoreUnavailable as error:
            raise TryLater(str(error)) from None

    @contextmanager
    def _writing(self, failure: type[MaybeSent | TryLater] = MaybeSent) -> Iterator[Tx]:
        """A write transaction. It fails with MaybeSent, since a commit may succeed though its connection is lost."""
        try:
            with self.store.write() as tx:
                hosted.lock_for_writing(tx)
                yield tx
        except StoreUnavailable as error:
            raise failure(str(error)) from None


def _number(given: str) -> int:
    """The id as a number, or -1, which matches no row, if it is not a number."""
    return int(given) if re.fullmatch(r"[0-9]{1,18}", given) else -1


def _find(tx: Tx, place: Place) -> hosted.Place:
    if found := hosted.place(tx, place.kind, _number(place.id)):
        return found
    raise Rejected(f"there is no such {place.kind}")


def _conversation(kept: hosted.Place) -> Conversation:
    members = frozenset((_ME.id, str(kept.member_id)))
    return Conversation(id=str(kept.id), title=kept.title, starter_id=str(kept.starter_id), members=members)


def _post(place: hosted.Place, kept: hosted.Post) -> Post:
    author = Account(str(kept.author_id), kept.author_name or _ME.name)
    url = f"{path_of(place)}#post-{kept.id}" if place.slug else ""
    return Post(id=str(kept.id), author=author, text=kept.text, posted_at=kept.posted_at, url=url)


def _shown(post: Post, tag: str) -> ShownPost:
    to_html = DIALECT.reply_to_html if post.author == _ME else DIALECT.to_html
    return post.shown(to_html(post.text, tag))
