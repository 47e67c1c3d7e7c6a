"""What a post's author is told: outcomes, acknowledgements and refusals."""

from collections.abc import Sequence

from forum_bridge.bridge.outbound.batch import NO_GAME_TITLE, Address, ReplyBatch
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.offers import Offer, offer
from forum_bridge.bridge.referee.routing import WhichGame
from forum_bridge.commands import spell
from forum_bridge.markup import Document
from forum_bridge.replies import notices
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game

MOST_REFUSALS = 20  # in an hour


class Feedback:
    def __init__(self, author: PostContext) -> None:
        self.author, item = author, author.item
        self.bag = ReplyBatch(author.work.deps, f"{item.kind} {item.post_id} {item.version}", author.sender)
        self.refusals = 0
        self._acknowledged: set[str] = set()
        lane = author.sender.lane
        for game_id in filter(None, (author.home, lane.game_id if lane else 0)):
            self._game(game_id)

    def _game(self, game_id: int) -> Game:
        """The game as it stands now, which is how the replies will show it."""
        game = self.bag.games[game_id] = self.author.game(game_id) if game_id else Game(NO_GAME_TITLE)
        return game

    def queue(self) -> None:
        self.bag.several_games = self._in_several_games()
        self.bag.queue(self.author.work.tx)

    def _in_several_games(self) -> bool:
        return not self.author.in_thread and len(self.author.games) > 1

    def private_lane(self, game_id: int, secret: bool = False) -> Address:
        """Where they wrote, if no one else can read it there; otherwise their own conversation for the game."""
        return self.bag.lane_to(self.author.id, game_id, secret or not self.author.item.one_to_one)

    def report(self, game_id: int, events: Sequence[Event]) -> None:
        self._acknowledge(game_id, self.bag.sort(game_id, self._game(game_id), events))

    def _acknowledge(self, game_id: int, reached: list[Address]) -> None:
        """Every command gets an answer that its author can see, and a private one gets it where it was sent."""
        own, here = Address("person", self.author.id, game_id), self.author.sender.lane
        thread = next((lane.target for lane in reached if lane.kind == "thread"), None)
        if here in reached or (here is None and (thread or own in reached)):
            return
        game = self._game(game_id)
        if own in reached:
            kind, notice = f"elsewhere {game_id}", notices.answered_elsewhere(game.name)
        elif thread in game.threads:
            kind, notice = f"posted {thread}", notices.posted(game.threads[thread].url)
        else:
            kind, notice = "noted", notices.noted()
        if kind not in self._acknowledged:
            self._acknowledged.add(kind)
            self.bag.add(here or own, notice)

    def refuse(self, game_id: int, typed: str | None, refusal: Refusal) -> None:
        author = self.author
        if author.recent.refusals + self.refusals > MOST_REFUSALS:
            self.refusals += 1
            return
        unclear = isinstance(refusal, WhichGame)
        game_id, found = self._offer(refusal, refusal.games if isinstance(refusal, WhichGame) else [game_id])
        game, line = self._game(game_id), found.line
        lane = self.private_lane(game_id, refusal.secret or found.secret)
        self.bag.several_games = self._in_several_games()
        # A thread decides the game for what is posted in it, unless it has none yet.
        needs_name = unclear and author.in_thread if found.in_thread else unclear or self.bag.names_game(lane, game_id)
        if game_id and needs_name:
            line = f"in {spell(game.name)}: {line}"
        self.complain(lane, notices.refusal(typed, refusal.cause, found.lead, line))
        if author.item.one_to_one:
            self._acknowledge(game_id, [lane])

    def _offer(self, refusal: Refusal, game_ids: Sequence[int]) -> tuple[int, Offer]:
        """The first of these games that would accept the corrected line."""
        offers = []
        for game_id in game_ids:
            found = offer(refusal, self.author.game(game_id), self.author.context(game_id))
            if found.corrects:
                return game_id, found
            offers.append((game_id, found))
        return offers[0]

    def complain(self, lane: Address, notice: Document) -> None:
        """Send a notice that counts toward the limit on refusals."""
        earlier = self.author.recent.refusals + self.refusals
        self.refusals += 1
        if earlier <= MOST_REFUSALS:
            self.bag.add(lane, notice if earlier < MOST_REFUSALS else notices.last_notice(MOST_REFUSALS))
