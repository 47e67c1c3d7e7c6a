"""One post's transaction: who wrote it and where, which games it may be for, and the replies so far."""

from functools import cached_property
from typing import Literal

from forum_bridge.bridge.outbound.address import Address, Author
from forum_bridge.bridge.referee.unit_of_work import UnitOfWork
from forum_bridge.bridge.referee.world import ForumAnswers, PostWorld
from forum_bridge.commands import Vocabulary, write
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Person
from forum_bridge.store import inbox, log, places
from forum_bridge.store.inbox import Item
from forum_bridge.store.steps import StoredPast


class PostContext:
    """What is known about the post that is being handled. Whatever an ordinary move does not need is loaded lazily."""

    def __init__(self, work: UnitOfWork, item: Item, answers: ForumAnswers, confirmed: bool = False) -> None:
        self.work, self.deps, self.tx, self.replies = work, work.deps, work.tx, work.replies
        self.item = item
        self.confirmed = confirmed  # True while running a reading that was confirmed with "yes"
        self.world = PostWorld(work, item, answers)
        self.in_thread = item.kind == "thread"
        self.joined: log.GameThread | None = None  # when this thread was added to its game
        self.home_game: int | None = None  # the game that this thread or conversation belongs to
        thread, conversation = None, None
        if self.in_thread:
            thread = item.place_id
            self._find_thread()
        else:
            conversation = self._find_conversation()
        self.author = Author(item.author_id, item.author_name, thread=thread, conversation=conversation, url=item.url)
        self.origin = log.Origin(item.due_at, thread, item.post_id if thread else None)

    def _find_thread(self) -> None:
        self.joined = log.thread(self.tx, self.item.place_id)
        self.home_game = self.joined.game_id if self.joined else None

    def _find_conversation(self) -> Address:
        """Sets `home_game` if the referee started this conversation, and returns the address for replies."""
        own = places.own_conversation(self.tx, self.item.place_id)
        if own is not None and own.account_id == self.item.author_id:
            # They need not be in the game yet: this may be the corrected line for a refused `join`.
            self.home_game = own.game_id
            if own.current and self.item.one_to_one:
                return Address("person", own.account_id, own.game_id)
        return Address("conversation", self.item.place_id)

    def game(self, game_id: int | None) -> Game:
        return Game() if game_id is None else self.work.game(game_id)

    @property
    def games(self) -> dict[int, str]:
        """The names of the author's games."""
        games = log.games_of(self.tx, self.author.id)
        return games | {self.home_game: self.game(self.home_game).name} if self.home_game else games

    @property
    def in_several_games(self) -> bool:
        """Whether a suggested line must name its game. That is never needed in a thread, which has only one game."""
        return not self.in_thread and len(self.games) > 1

    @property
    def may_edit(self) -> bool:
        return self.in_thread and self.deps.forum.dialect.editable

    @cached_property
    def recent(self) -> inbox.Recent:
        return inbox.recent(self.tx, self.author.id, self.item.due_at)

    def threads_changed(self, started: int | None = None) -> None:
        """Find the post's game again: after "start game Dust", the "npc Rolf" that follows it is for Dust."""
        if self.in_thread:
            self._find_thread()
        else:
            self.home_game = started or self.home_game

    def as_from(self, earlier: Item) -> "PostContext":
        """The context for running an earlier post's command, which this post confirms. Its replies join this post's."""
        return PostContext(self.work, earlier, self.world.answers, confirmed=True)

    def vocabulary(self, game_id: int | None) -> Vocabulary:
        game = self.game(game_id)
        return Vocabulary(self.deps.rulebooks.of(game), game, self.author.id, self.in_thread, self.confirmed)

    def for_rules(self, game_id: int | None) -> Context:
        item, self.world.game_id = self.item, game_id
        where: Literal["thread", "private", "group"] = (
            "thread" if self.in_thread else "private" if item.one_to_one else "group"
        )
        rulebook = self.deps.rulebooks.of(self.game(game_id))
        person = Person(item.author_id, item.author_name)
        return Context(
            person,
            where,
            self.author.thread,
            item.url,
            item.due_at,
            rulebook,
            self.world,
            confirmed=self.confirmed,
            hosted=self.deps.hosted,
            past=StoredPast(self.tx, game_id or 0),
            describe=write,
        )
