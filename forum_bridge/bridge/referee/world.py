"""Gives the rules what they need from the store and the forum, such as dice, history and people's accounts."""

import base64
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee.unit_of_work import UnitOfWork
from forum_bridge.forums import Forum, Rejected, Thread
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Context, Person, ThreadFacts
from forum_bridge.store import log, meta, outbox
from forum_bridge.store.inbox import NOBODY, Item

T = TypeVar("T")
ForumAnswers = dict[tuple[str, str], Any]  # by (kind, subject). A value is an exception if its look-up timed out


class AskTheForum(Exception):
    """Raised when a post needs an answer from the forum, which is never called inside a transaction.

    The transaction is rolled back, the forum is asked, and the post runs again. For example, "start game" needs to know
    who started the thread: the first try stops here, and the second finds the answer.
    """

    def __init__(self, key: tuple[str, str], ask: Callable[[Forum], Any]) -> None:
        super().__init__(key[0])
        self.key, self.ask = key, ask


def _thread(forum: Forum, thread_id: str | None) -> Thread | None:
    try:
        return forum.thread(thread_id) if thread_id else None
    except Rejected:
        return None


class PostWorld:
    """The rules' `World`. `answers` holds what the forum has said in earlier tries at this post."""

    def __init__(self, work: UnitOfWork, item: Item, answers: ForumAnswers, game_id: int | None = None) -> None:
        self.work, self.item, self.answers = work, item, answers
        self.game_id = game_id  # the game that the rules are working on

    def look_up(self, kind: str, subject: str, ask: Callable[[Forum], T]) -> T:
        """The forum's answer to `ask`, from an earlier try at this post. Raises AskTheForum if there is none yet."""
        if (kind, subject) not in self.answers:
            raise AskTheForum((kind, subject), ask)
        if isinstance(self.answers[kind, subject], Exception):
            raise Refusal("I had to ask the forum about that, and it keeps failing. Check it, and try again later.")
        return self.answers[kind, subject]  # type: ignore[no-any-return]

    def die(self, seed_hash: str, entry: int, place: int, sides: int) -> int:
        return self.work.deps.die(self.work.seed(seed_hash), entry, place, sides)

    def history(self, entry: int) -> Sequence[Event]:
        return log.of_entry(self.work.tx, self.game_id, entry) if self.game_id else []

    def seen(self) -> int:
        """The id of the newest question that the author had been shown when they wrote, for "approve all"."""
        own = Address("person", self.item.author_id, self.game_id)
        return outbox.last_shown(self.work.tx, own.key, self.item.due_at)

    def person(self, name: str) -> Person | None:
        account = self.look_up("person", name, lambda forum: forum.find_account(name, self.item.author_id))
        if account and account.id == self.look_up("me", "", lambda forum: forum.me()).id:
            raise Refusal("That is my own account. I only referee.")
        return Person(account.id, account.name) if account else None

    def forum_thread(self, url: str | None) -> Thread:
        if url is not None:
            thread = self.look_up("url", url, lambda forum: _thread(forum, forum.locate(url)))
        elif self.item.kind == "thread":
            thread = self.look_up("thread", self.item.place_id, lambda forum: _thread(forum, self.item.place_id))
        else:
            thread = None
        if thread is None and self.work.deps.hosted:
            raise Refusal("That needs this game's address. The MC's page has the whole line to send.")
        if thread is None and url is None:
            raise Refusal("Add the thread's address, or post this in the thread itself.")
        if thread is None:
            raise Refusal("That is not a thread of this forum that I can read. Check the address.")
        return thread

    def thread(self, url: str | None) -> ThreadFacts:
        thread = self.forum_thread(url)
        joined = log.thread(self.work.tx, thread.id)
        allowed = self.work.deps.config.forums
        if allowed and thread.forum_id not in allowed and joined is None:
            raise Refusal("The admin has not opened that part of the forum to games.")
        game = log.game_names(self.work.tx)[joined.game_id] if joined else None
        reopens = self.game_id is not None and self.game_id == log.ended_in(self.work.tx, thread.id)
        may_claim = reopens or thread.starter_id == self.item.author_id or self.is_staff()
        return ThreadFacts(thread.id, thread.url, may_claim, game)

    def is_staff(self) -> bool:
        listed = self.work.deps.config.moderators
        return any(self._account_id(each) == self.item.author_id for each in listed) if listed else self.item.staff

    def _account_id(self, listed: str) -> str | None:
        """The account for an entry in MODERATORS. A name's account is stored at first use, as names change hands."""
        if listed.isdecimal():
            return listed
        key = f"moderator {listed.casefold()}"
        if (pinned := meta.get(self.work.tx, key)) is None and (
            account := self.look_up("account", listed, lambda forum: forum.find_account(listed))
        ):
            meta.put(self.work.tx, key, pinned := account.id)
        return pinned

    def new_seed(self, thread: str) -> str:
        return self.work.new_seed(thread)

    def new_token(self) -> str:
        return base64.b32encode(self.work.random_bytes("token")[:20]).decode().lower()


def unprompted(work: UnitOfWork, game_id: int | None) -> Context:
    """The rules' context for work that no post caused, such as a reminder."""
    world = PostWorld(work, NOBODY, {}, game_id)
    return Context(Person("", ""), "private", None, "", work.deps.forum_time(), work.deps.rulebooks.common, world)
