"""The accounts, threads and conversations of a forum in memory, and what its members do and see."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Conversation,
    Hint,
    Place,
    Post,
    Rejected,
    Thread,
)
from forum_bridge.forums.registry import default_dialect
from forum_bridge.markup import Dialect


@dataclass(slots=True)
class _Posts:
    by_id: dict[str, Post] = field(default_factory=dict)
    # (time, id) for each post ever made here. A time is never less than the one before it, so the list stays sorted
    # even if a scene's clock goes back.
    index: list[tuple[float, str]] = field(default_factory=list)


class Community:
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
            thread = Thread(
                id=place.id, title=title, url=f"{self.url}/threads/{place.id}/", starter_id=author.id, forum_id=forum_id
            )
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
            attachment = Attachment(id=key, name=name, url=f"{self.url}/attachments/{key}/", size=len(data))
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

    def thread(self, thread_id: str) -> Thread:
        if thread := self._threads.get(thread_id):
            return thread
        raise Rejected("there is no such thread")

    def conversation(self, conversation_id: str) -> Conversation:
        if conversation := self._conversations.get(conversation_id):
            return conversation
        raise Rejected("there is no such conversation")

    def posts(self, place: Place) -> list[Post]:
        with self._lock:
            return list(self._at(place).by_id.values())

    def post_at(self, place: Place, post_id: str) -> Post | None:
        return self._at(place).by_id.get(post_id)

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

    def _at(self, place: Place) -> _Posts:
        if posts := self._posts.get(place):
            return posts
        raise Rejected(f"there is no such {place.kind}")

    def _find(self, place: Place, post_id: str) -> Post:
        if post := self._at(place).by_id.get(post_id):
            return post
        raise Rejected("there is no such post")

    def _new_conversation(self, starter: Account, title: str, others: Iterable[Account]) -> Place:
        place = Place("conversation", str(len(self._conversations) + 1))
        members = frozenset(account.id for account in (starter, self._me, *others))
        self._conversations[place.id] = Conversation(id=place.id, title=title, starter_id=starter.id, members=members)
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
        post = posts.by_id[key] = Post(id=key, author=author, text=text, posted_at=now, url=f"{self.url}/posts/{key}/")
        posts.index.append((latest(posts.index, now), key))
        self._log.append((latest(self._log, now), place))
        return post

    def _announce(self, place: Place, post_id: str, text: str) -> None:
        if self.on_change:
            forum_id = self._threads[place.id].forum_id if place.kind == "thread" else None
            self.on_change(Hint(place=place, post_id=post_id, text=text, forum_id=forum_id))


Index = list[tuple[float, str]] | list[tuple[float, Place]]


def latest(index: Index, now: float) -> float:
    return max(now, index[-1][0]) if index else now


def first_at(index: Index, since: float) -> int:
    return bisect_left(index, (since,))
