"""A forum in memory, for scenes and the demo. One class is both the forum and the referee's adapter for it.

No setting selects it, so it is not in the registry.
"""

import math
import re
import threading
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from forum_bridge.forums.addresses import page_under
from forum_bridge.forums.protocol import (
    Account,
    Changes,
    Conversation,
    Forum,
    Hint,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    ShownPost,
    Thread,
)
from forum_bridge.forums.registry import default_dialect
from forum_bridge.markup import Dialect


@dataclass(slots=True)
class _Posts:
    by_id: dict[str, Post] = field(default_factory=dict)
    # (time, id) for each post ever made here, for a binary search by time. If a scene's clock goes back, the previous
    # time is repeated, so that the list stays sorted.
    index: list[tuple[float, str]] = field(default_factory=list)


class MemoryForum(Forum):
    """Safe to share between threads. `on_change` takes the place of webhooks, and is called with no lock held."""

    def __init__(
        self, clock: Callable[[], float], url: str = "https://forum.example", dialect: Dialect | None = None
    ) -> None:
        self.url = url.rstrip("/")
        self.dialect = dialect or default_dialect()
        self.on_change: Callable[[Hint], None] | None = None
        self._clock = clock
        self._lock = threading.RLock()
        self._post_ids = count(1)
        self._accounts: dict[str, Account] = {}
        self._by_name: dict[str, Account] = {}
        self._threads: dict[str, Thread] = {}
        self._conversations: dict[str, Conversation] = {}
        self._posts: dict[Place, _Posts] = {}
        self._log: list[tuple[float, Place]] = []  # a row for each post; a cursor is a length of this list
        self._edited: dict[str, float] = {}  # by post id
        self._me = self.register("Referee")

    # What members do

    def register(self, name: str, staff: bool = False) -> Account:
        """Returns the account with this name, and creates it if there is none."""
        with self._lock:
            if name.casefold() not in self._by_name:
                account = Account(str(len(self._accounts) + 1), name, staff)
                self._accounts[account.id] = self._by_name[name.casefold()] = account
            return self._by_name[name.casefold()]

    def start_thread(self, author: Account, title: str, text: str, forum_id: str = "1") -> Thread:
        with self._lock:
            place = Place("thread", str(len(self._threads) + 1))
            url = f"{self.url}/threads/{place.id}/"
            self._threads[place.id] = Thread(id=place.id, title=title, url=url, starter_id=author.id, forum_id=forum_id)
            self._posts[place] = _Posts()
            post = self._add(author, place, text)
        self._announce(place, post)
        return self.thread(place.id)

    def start_conversation(self, author: Account, title: str, text: str, others: Iterable[Account] = ()) -> Place:
        with self._lock:
            place = self._new_conversation(author, title, others)
            post = self._add(author, place, text)
        self._announce(place, post)
        return place

    def post(self, author: Account, place: Place, text: str) -> Post:
        post = self._add(author, place, text)
        self._announce(place, post)
        return post

    def edit(self, place: Place, post_id: str, text: str) -> None:
        with self._lock:
            post = self._at(place).by_id[post_id] = replace(self._find(place, post_id), text=text)
            self._edited[post_id] = self._clock()
        self._announce(place, post)

    def delete(self, place: Place, post_id: str) -> None:
        with self._lock:
            post = self._find(place, post_id)
            del self._at(place).by_id[post_id]
        self._announce(place, post)

    # What members see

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

    # What the referee does

    def me(self) -> Account:
        return self._me

    def account(self, account_id: str) -> Account | None:
        return self._accounts.get(account_id)

    def find_account(self, name: str, asker_id: str = "") -> Account | None:
        return self._by_name.get(name.casefold())

    def locate(self, url: str) -> str | None:
        found = re.match(r"(threads|posts)/([0-9]+)\b", page_under(self.url, url) or "")
        if found and found[1] == "posts":
            return next((each.id for each in self.threads() if self.post_at(Place("thread", each.id), found[2])), None)
        return found[2] if found else None

    def thread(self, thread_id: str) -> Thread:
        if thread := self._threads.get(thread_id):
            return thread
        raise Rejected("there is no such thread")

    def conversation(self, conversation_id: str) -> Conversation:
        if conversation := self._conversations.get(conversation_id):
            return conversation
        raise Rejected("there is no such conversation")

    def conversations(self, since: float) -> list[Conversation]:
        return [each for each in self.conversations_of(self._me) if each.starter_id == self._me.id]

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        with self._lock:
            news = [row for row in self._log if row[0] >= since] if cursor is None else self._log[int(cursor) :]
            return Changes(tuple(dict.fromkeys(place for _, place in news)), str(len(self._log)), now=self._clock())

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        with self._lock:
            posts = self._at(place)
            recent = (posts.by_id.get(key) for _, key in posts.index[bisect_left(posts.index, (since,)) :])
            return [post for post in recent if post and since <= post.posted_at < until]

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        """The whole thread is one page."""
        return ShownPage(tuple(self._shown(post, tag) for post in self.posts(Place("thread", thread_id))), earlier=0)

    def set_locked(self, thread_id: str, locked: bool) -> None:
        with self._lock:
            self._threads[thread_id] = replace(self.thread(thread_id), locked=locked)

    def send(self, place: Place, text: str) -> Sent:
        self._check_length(text)
        return Sent(place, self._add(self._me, place, text).posted_at)

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        if account.id not in self._accounts or account.id == self._me.id:
            raise Rejected("this account takes no messages from the referee")
        self._check_length(text)
        with self._lock:
            return self.send(self._new_conversation(self._me, title, [account]), text)

    def _at(self, place: Place) -> _Posts:
        if posts := self._posts.get(place):
            return posts
        raise Rejected(f"there is no such {place.kind}")

    def _find(self, place: Place, post_id: str) -> Post:
        if post := self.post_at(place, post_id):
            return post
        raise Rejected("there is no such post")

    def _new_conversation(self, starter: Account, title: str, others: Iterable[Account]) -> Place:
        place = Place("conversation", str(len(self._conversations) + 1))
        members = frozenset(account.id for account in (starter, self._me, *others))
        self._conversations[place.id] = Conversation(id=place.id, title=title, starter_id=starter.id, members=members)
        self._posts[place] = _Posts()
        return place

    def _add(self, author: Account, place: Place, text: str) -> Post:
        with self._lock:
            posts = self._at(place)
            if place.kind == "thread" and self._threads[place.id].locked:
                raise Rejected("the thread is locked")
            if place.kind == "conversation" and author.id not in self._conversations[place.id].members:
                raise Rejected("only its members may write in a conversation")
            now, key = self._clock(), str(next(self._post_ids))
            posts.by_id[key] = Post(id=key, author=author, text=text, posted_at=now, url=f"{self.url}/posts/{key}/")
            posts.index.append((max(now, posts.index[-1][0]) if posts.index else now, key))
            self._log.append((now, place))
            return posts.by_id[key]

    def _announce(self, place: Place, post: Post) -> None:
        if self.on_change:
            forum_id = self._threads[place.id].forum_id if place.kind == "thread" else None
            self.on_change(Hint(place=place, post_id=post.id, text=post.text, forum_id=forum_id))

    def _shown(self, post: Post, tag: str) -> ShownPost:
        to_html = self.dialect.reply_to_html if post.author == self._me else self.dialect.to_html
        return post.shown(to_html(post.text, tag), edited_at=self.edited_at(post.id))

    def _check_length(self, text: str) -> None:
        if len(text) > self.dialect.limit:
            raise Rejected(f"a post may have at most {self.dialect.limit:,} characters")
