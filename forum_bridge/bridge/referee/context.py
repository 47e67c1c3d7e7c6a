"""Who wrote a post, where, and which games that puts within their reach."""

from typing import Literal

from forum_bridge.bridge.outbound.batch import Address, Author
from forum_bridge.bridge.referee.lookups import Answers, Lookups
from forum_bridge.bridge.referee.unit_of_work import UnitOfWork
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Person
from forum_bridge.store import inbox, log, places
from forum_bridge.store.inbox import Item


class PostContext:
    """What an ordinary move does not need is looked up only when it is asked for."""

    def __init__(self, work: UnitOfWork, item: Item, known: Answers) -> None:
        self.work, self.item, self.id = work, item, item.author_id
        self.world = Lookups(work, item, known)
        self.in_thread = item.kind == "thread"
        self._games: dict[int, str] | None = None
        self._recent: inbox.Recent | None = None
        self.joined: log.GameThread | None = None
        self.home = 0  # the game of the thread, or of the conversation if the referee started it for one
        thread, lane = None, None
        if self.in_thread:
            thread = item.place_id
            self._find_thread()
        else:
            lane = self._find_conversation()
        self.sender = Author(self.id, item.author_name, thread, lane, item.url)
        self.origin = log.Origin(item.due_at, thread, item.post_id if thread else None)

    def _find_thread(self) -> None:
        self.joined = log.thread(self.work.tx, self.item.place_id)
        self.home = self.joined.game_id if self.joined else 0

    def _find_conversation(self) -> Address:
        own = places.own_conversation(self.work.tx, self.item.place_id)
        if own is not None and own.account_id == self.id:
            # They need not be in the game yet: this may be the corrected line for a refused `join`.
            self.home = self._if_live(own.game_id)
            if own.current and self.item.one_to_one:
                return Address("person", self.id, own.game_id)
        return Address("conversation", self.item.place_id)

    def _if_live(self, game_id: int) -> int:
        return game_id if self.game(game_id).threads else 0

    def game(self, game_id: int) -> Game:
        return self.work.game(game_id) if game_id else Game()

    @property
    def games(self) -> dict[int, str]:
        if self._games is None:
            self._games = log.games_of(self.work.tx, self.id)
            if self.home:
                self._games.setdefault(self.home, self.game(self.home).name)
        return self._games

    @property
    def recent(self) -> inbox.Recent:
        if self._recent is None:
            self._recent = inbox.recent(self.work.tx, self.id, self.item.due_at)
        return self._recent

    def threads_changed(self, started: int) -> None:
        """The rest of a post may be for a game that it has just started, and can't be for one that it has ended."""
        self._games = None
        if self.in_thread:
            self._find_thread()
        else:
            self.home = started or self._if_live(self.home)

    def context(self, game_id: int) -> Context:
        item, self.world.game_id = self.item, game_id
        where: Literal["thread", "private", "group"] = (
            "thread" if self.in_thread else "private" if item.one_to_one else "group"
        )
        rulebook = self.work.deps.rulebooks.of(self.game(game_id).name)
        person = Person(self.id, item.author_name)
        return Context(person, where, self.sender.thread, item.url, item.due_at, rulebook, self.world)
