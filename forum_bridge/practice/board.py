"""The practice forum as its members use it: who may see what, and what each has read."""

from collections.abc import Iterable
from dataclasses import dataclass

from forum_bridge.bridge import Service
from forum_bridge.forums import Account, Place, Post
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.rules.model.state import Game
from forum_bridge.store import inbox, log, outbox, places

MEMBERS = ("ana", "ben", "mc")  # a visitor starts as the first


@dataclass(frozen=True, slots=True)
class Listed:
    """A conversation, as one member's list shows it."""

    place: Place
    title: str
    referees_own: bool
    unread: list[Post]


class Board:
    def __init__(self, service: Service, forum: MemoryForum, thread: Place) -> None:
        self.service, self.forum, self.thread = service, forum, thread
        self.members = {name: forum.register(name) for name in MEMBERS}
        self.edited: set[str] = set()
        self._attempts: dict[tuple[str, str], object] = {}
        self._read: set[tuple[str, str]] = set()  # account and post
        with service.deps.store.read() as tx:
            joined = log.thread(tx, thread.id)
        assert joined is not None
        self.game_id = joined.game_id

    def game(self) -> Game:
        with self.service.deps.store.read() as tx:
            return log.load(tx, self.game_id).game

    def conversations(self, member: Account) -> list[Listed]:
        """A member's conversations. First is the one to write in: the latest that the referee started."""
        listed = []
        for each in reversed(self.forum.conversations_of(member)):
            place = Place("conversation", each.id)
            received = (post for post in self.forum.posts(place) if post.author != member)
            unread = [post for post in received if (member.id, post.id) not in self._read]
            listed.append(Listed(place, each.title, each.starter_id != member.id, unread))
        return sorted(listed, key=lambda each: not each.referees_own)

    def mark_read(self, member: Account, posts: Iterable[Post]) -> None:
        self._read.update([(member.id, post.id) for post in posts])

    def places(self, member: Account) -> list[Place]:
        """All that a member may read."""
        return [self.thread, *(Place("conversation", each.id) for each in self.forum.conversations_of(member))]

    def find(self, member: Account, post_id: str) -> tuple[Place, Post] | None:
        readable = ((place, post) for place in self.places(member) for post in self.forum.posts(place))
        return next((found for found in readable if found[1].id == post_id), None)

    def is_first_try(self, once: str, text: str) -> bool:
        """False for a retry. `once` is the form's token, which stays the same when the browser sends it again."""
        this_try = object()
        return not once or self._attempts.setdefault((once, text), this_try) is this_try

    def write(self, member: Account, place: Place | None, text: str) -> Post:
        """With no place, it is a message to the referee."""
        place = place or next((each.place for each in self.conversations(member)), None)
        if place is None:
            post = self.forum.posts(self.forum.start_conversation(member, "For the referee", text))[0]
        else:
            post = self.forum.post(member, place, text)
        return post

    def edit(self, post: Post, text: str) -> None:
        if text != post.text:
            self.forum.edit(self.thread, post.id, text)
            self.edited.add(post.id)

    def delete(self, post: Post) -> None:
        self.forum.delete(self.thread, post.id)

    def referee_is_busy(self) -> bool:
        with self.service.deps.store.read() as tx:
            return bool(places.pending_hints(tx, 1) or inbox.due(tx, 1) or outbox.listed(tx, outbox.PENDING))
