"""A forum held in memory, for scenes, the demo and simulations: the protocol, and what members do."""

import hmac
import json
import re
import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from forum_bridge.forums.attach_tags import place_attachments
from forum_bridge.forums.diagnosis import LOCKING, Finding, judged
from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Hint,
    Malformed,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    ShownPost,
    Thread,
    WrongSecret,
)
from forum_bridge.forums.registry import default_dialect
from forum_bridge.markup import Dialect

PER_PAGE = 20


@dataclass(slots=True)
class _Posts:
    by_id: dict[str, Post] = field(default_factory=dict)
    # (the latest time so far, id) for each post ever made here: sorted even if a scene's clock steps back.
    index: list[tuple[float, str]] = field(default_factory=list)


class MemoryForum:
    """Safe to share between threads. `on_change` is called with no lock held."""

    def __init__(
        self, clock: Callable[[], float], url: str = "https://forum.example", dialect: Dialect | None = None
    ) -> None:
        self.url = url.rstrip("/")
        self.dialect = dialect or default_dialect()
        self.refuses_messages: set[str] = set()
        self.may_lock = True
        self.on_change: Callable[[Hint], None] | None = None
        self._clock = clock
        self._lock = threading.RLock()
        self._post_ids = count(1)
        self._accounts: dict[str, Account] = {}
        self._by_name: dict[str, Account] = {}
        self._threads: dict[str, Thread] = {}
        self._conversations: dict[str, Conversation] = {}
        self._opened: list[tuple[float, str]] = []  # the referee's conversations, indexed as posts are
        self._posts: dict[Place, _Posts] = {}
        self._log: list[tuple[float, Place]] = []  # a row for each post; a cursor is a length of this list
        self._edited: dict[str, float] = {}  # by post id
        self._attached: dict[str, tuple[Attachment, ...]] = {}  # by post id
        self._files: dict[str, bytes] = {}  # by attachment id
        self._me = self.register("Referee")

    # What the referee does

    def me(self) -> Account:
        return self._me

    def account(self, account_id: str) -> Account | None:
        return self._accounts.get(account_id)

    def find_account(self, name: str) -> Account | None:
        return self._by_name.get(name.casefold())

    def locate(self, url: str) -> str | None:
        home = re.escape(self.url.split("://")[-1])
        found = re.match(rf"(?:https?://)?{home}/(threads|posts)/([0-9]+)\b", url.strip(), re.IGNORECASE)
        if not found:
            return None
        if found[1].lower() == "threads":
            return found[2]
        with self._lock:
            row = int(found[2][:18]) - 1  # post ids count the log's rows
            place = self._log[row][1] if 0 <= row < len(self._log) else None
            return place.id if place and place.kind == "thread" and found[2] in self._posts[place].by_id else None

    def thread(self, thread_id: str) -> Thread:
        if thread := self._threads.get(thread_id):
            return thread
        raise Rejected("there is no such thread")

    def conversation(self, conversation_id: str) -> Conversation:
        if conversation := self._conversations.get(conversation_id):
            return conversation
        raise Rejected("there is no such conversation")

    def conversations(self, since: float) -> list[Conversation]:
        with self._lock:
            return [self._conversations[key] for _, key in self._opened[_first_at(self._opened, since) :]]

    def changes(self, cursor: str | None, since: float) -> Changes:
        with self._lock:
            start = _first_at(self._log, since) if cursor is None else int(cursor)
            return Changes(tuple(dict.fromkeys(place for _, place in self._log[start:])), str(len(self._log)))

    def read(self, place: Place, since: float) -> list[Post]:
        with self._lock:
            posts = self._at(place)
            recent = (posts.by_id.get(key) for _, key in posts.index[_first_at(posts.index, since) :])
            return [post for post in recent if post and post.posted_at >= since]

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        with self._lock:
            posts = self._at(Place("thread", thread_id))
            earlier = before.earlier - 1 if before else (len(posts.index) - 1) // PER_PAGE
            rows = posts.index[earlier * PER_PAGE : (earlier + 1) * PER_PAGE]
            found = [posts.by_id[key] for _, key in rows if key in posts.by_id]
        return ShownPage(tuple(self._shown(post, tag) for post in found), earlier)

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        data = self._files.get(attachment.id)
        return data if data is not None and len(data) <= limit else None

    def set_locked(self, thread_id: str, locked: bool) -> None:
        with self._lock:
            if self.thread(thread_id).locked != locked and not self.may_lock:
                raise Rejected("the referee's account may not lock or unlock this thread")
            self.lock(thread_id, locked)

    def send(self, place: Place, text: str) -> Sent:
        with self._lock:
            self._check_length(text)
            return Sent(place, self._add(self._me, place, text).posted_at)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        with self._lock:
            if account.id in self.refuses_messages or account.id not in self._accounts or account.id == self._me.id:
                raise Rejected("this account takes no messages from the referee")
            self._check_length(text)
            place = self._new_conversation(self._me, title, [account])
            sent = self.send(place, text)
            self._opened.append((_latest(self._opened, sent.posted_at), place.id))
            return sent

    def diagnose(self) -> list[Finding]:
        return [judged(LOCKING, self.may_lock, "lock threads", "Set may_lock.")]

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        """A delivery is `{"kind", "id"}`, and perhaps `post_id`, `text` and `forum_id`, under `X-Webhook-Secret`."""
        given = headers.get("x-webhook-secret", "")
        if not secret or not hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace")):
            raise WrongSecret
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            raise Malformed("the delivery is not JSON") from None
        if (
            isinstance(data, dict)
            and data.get("kind") in ("thread", "conversation")
            and isinstance(data.get("id"), str)
        ):
            rest = [data.get(name) for name in ("post_id", "text", "forum_id")]
            if all(isinstance(value, str | None) for value in rest):
                return [Hint(Place(data["kind"], data["id"]), *rest)]
        raise Malformed("the delivery names no place")

    # What members do

    def register(self, name: str, staff: bool = False) -> Account:
        """The account of this name, made if need be."""
        with self._lock:
            if name.casefold() not in self._by_name:
                account = Account(str(len(self._accounts) + 1), name, staff)
                self._accounts[account.id] = self._by_name[name.casefold()] = account
            return self._by_name[name.casefold()]

    def start_thread(self, author: Account, title: str, text: str, forum_id: str = "1") -> Thread:
        with self._lock:
            place = Place("thread", str(len(self._threads) + 1))
            thread = Thread(place.id, title, f"{self.url}/threads/{place.id}/", author.id, forum_id)
            self._threads[place.id] = thread
            self._posts[place] = _Posts()
            post = self._add(author, place, text)
        self._announce(place, post.id, text)
        return thread

    def start_conversation(self, author: Account, title: str, text: str, others: Iterable[Account] = ()) -> Place:
        with self._lock:
            place = self._new_conversation(author, title, others)
            post = self._add(author, place, text)
        self._announce(place, post.id, text)
        return place

    def post(self, author: Account, place: Place, text: str) -> Post:
        with self._lock:
            post = self._add(author, place, text)
        self._announce(place, post.id, text)
        return post

    def edit(self, place: Place, post_id: str, text: str) -> None:
        with self._lock:
            self._at(place).by_id[post_id] = replace(self._find(place, post_id), text=text)
            self._edited[post_id] = self._clock()
        self._announce(place, post_id, text)

    def attach(self, post_id: str, name: str, data: bytes) -> Attachment:
        with self._lock:
            key = str(len(self._files) + 1)
            attachment = Attachment(key, name, f"{self.url}/attachments/{key}/", len(data))
            self._files[key] = data
            self._attached[post_id] = (*self.attached(post_id), attachment)
            return attachment

    def delete(self, place: Place, post_id: str) -> None:
        with self._lock:
            post = self._find(place, post_id)
            del self._at(place).by_id[post_id]
        self._announce(place, post_id, post.text)

    def invite(self, place: Place, account: Account) -> None:
        with self._lock:
            conversation = self.conversation(place.id)
            self._conversations[place.id] = replace(conversation, members=conversation.members | {account.id})

    def lock(self, thread_id: str, locked: bool = True) -> None:
        with self._lock:
            self._threads[thread_id] = replace(self.thread(thread_id), locked=locked)

    # What members see

    def posts(self, place: Place) -> list[Post]:
        with self._lock:
            return list(self._at(place).by_id.values())

    def threads(self) -> list[Thread]:
        with self._lock:
            return list(self._threads.values())

    def conversations_of(self, account: Account) -> list[Conversation]:
        with self._lock:
            return [each for each in self._conversations.values() if account.id in each.members]

    def accounts(self) -> list[Account]:
        with self._lock:
            return list(self._accounts.values())

    def edited_at(self, post_id: str) -> float | None:
        return self._edited.get(post_id)

    def attached(self, post_id: str) -> tuple[Attachment, ...]:
        return self._attached.get(post_id, ())

    def _shown(self, post: Post, tag: str) -> ShownPost:
        files = self.attached(post.id)
        html = place_attachments(self.dialect.to_html(post.text, tag), f"{self.url}/attachments/")
        author_id, name = (post.author.id, post.author.name) if post.author else (None, "Guest")
        order, edited_at = (int(post.id),), self.edited_at(post.id)
        return ShownPost(post.id, author_id, name, html, post.posted_at, post.url, order, edited_at, files)

    def _at(self, place: Place) -> _Posts:
        if posts := self._posts.get(place):
            return posts
        raise Rejected(f"there is no such {place.kind}")

    def _find(self, place: Place, post_id: str) -> Post:
        if post := self._at(place).by_id.get(post_id):
            return post
        raise Rejected("there is no such post")

    def _check_length(self, text: str) -> None:
        if len(text) > self.dialect.limit:
            raise Rejected(f"a post may have at most {self.dialect.limit:,} characters")

    def _new_conversation(self, starter: Account, title: str, others: Iterable[Account]) -> Place:
        place = Place("conversation", str(len(self._conversations) + 1))
        members = frozenset(account.id for account in (starter, self._me, *others))
        self._conversations[place.id] = Conversation(place.id, title, starter.id, members)
        self._posts[place] = _Posts()
        return place

    def _add(self, author: Account, place: Place, text: str) -> Post:
        posts = self._at(place)
        if place.kind == "thread" and self._threads[place.id].locked:
            raise Rejected("the thread is locked")
        if place.kind == "conversation" and author.id not in self._conversations[place.id].members:
            raise Rejected("only its members may write in a conversation")
        now = self._clock()
        key = str(next(self._post_ids))
        post = posts.by_id[key] = Post(key, author, text, now, f"{self.url}/posts/{key}/")
        posts.index.append((_latest(posts.index, now), key))
        self._log.append((_latest(self._log, now), place))
        return post

    def _announce(self, place: Place, post_id: str, text: str) -> None:
        if self.on_change:
            forum_id = self._threads[place.id].forum_id if place.kind == "thread" else None
            self.on_change(Hint(place, post_id, text, forum_id))


_Index = list[tuple[float, str]] | list[tuple[float, Place]]


def _latest(index: _Index, now: float) -> float:
    return max(now, index[-1][0]) if index else now


def _first_at(index: _Index, since: float) -> int:
    return bisect_left(index, (since,))
