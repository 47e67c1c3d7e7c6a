"""The state of the practice forum: its members, their messages, and how many of those each has read."""

from forum_bridge.bridge import Service
from forum_bridge.forums import Account, Place, Post
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.rules.model.state import Game
from forum_bridge.store import inbox, log, outbox, places

MEMBERS = ("ana", "ben", "mc")  # a visitor starts as the first
GAME_ID = 1  # the opening's game is the first in a new database


class Board:
    def __init__(self, service: Service, forum: MemoryForum, thread: Place) -> None:
        self.service, self.forum, self.thread = service, forum, thread
        forum.on_change = lambda hint: service.hints.store([hint])
        self.members = {name: forum.register(name) for name in MEMBERS}
        self._attempts: dict[tuple[str, str], object] = {}
        # How many messages each member has seen. Those of the opening count as seen.
        self._seen = {member.id: len(self.messages(member)) for member in self.members.values()}

    def game(self) -> Game:
        with self.service.deps.store.read() as tx:
            return log.load(tx, GAME_ID).game

    def messages(self, member: Account) -> list[Post]:
        """The posts of all a member's conversations with the referee, oldest first."""
        own = [Place("conversation", each.id) for each in self.forum.conversations_of(member)]
        return sorted((post for place in own for post in self.forum.posts(place)), key=lambda post: int(post.id))

    def mark_read(self, member: Account, messages: list[Post]) -> None:
        self._seen[member.id] = len(messages)

    def unread(self, member: Account) -> int:
        return sum(post.author != member for post in self.messages(member)[self._seen[member.id] :])

    def is_first_try(self, once: str, text: str) -> bool:
        """False for a retry. `once` is the form's token, which stays the same when the browser sends it again."""
        this_try = object()  # `setdefault` is atomic, so of two tries at once only one finds its own object
        return not once or self._attempts.setdefault((once, text), this_try) is this_try

    def referee_is_busy(self) -> bool:
        with self.service.deps.store.read() as tx:
            return bool(places.pending_hints(tx, 1) or inbox.due(tx, 1) or outbox.listed(tx, outbox.PENDING))
