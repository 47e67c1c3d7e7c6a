"""What a post's author is told: acknowledgements and refusals."""

from collections.abc import Sequence

from forum_bridge.bridge.outbound.address import NO_GAME_TITLE, Address
from forum_bridge.bridge.referee import gathered
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.corrections import Correction, correct
from forum_bridge.bridge.referee.routing import WhichGame
from forum_bridge.commands import spell
from forum_bridge.markup import Copy, Document
from forum_bridge.replies.service import notices
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game

MOST_REFUSALS = 20  # in an hour, on a forum, where each is a private message


class Feedback:
    def __init__(self, context: PostContext) -> None:
        self.context, self.replies = context, context.replies
        self.refusals = 0
        self._acknowledged: set[str] = set()
        conversation = context.author.conversation
        for game_id in filter(None, (context.home_game, conversation.game_id if conversation else None)):
            self.shown(game_id)

    def shown(self, game_id: int | None) -> Game:
        """The game as it stands now, which is how the replies will show it."""
        game = self.replies.games[game_id] = self.context.game(game_id) if game_id else Game(NO_GAME_TITLE)
        return game

    def private_address(self, game_id: int | None, secret: bool = False) -> Address:
        """Where they wrote, if no one else can read it there; otherwise their own conversation for the game."""
        return self.replies.address_of(self.context.author.id, game_id, secret or not self.context.item.one_to_one)

    def acknowledge(self, game_id: int | None, reached: list[Address]) -> None:
        """Every command gets an answer that its author can see, and a private one gets it where it was sent.

        `reached` is where its events went. If a private "approve" only posts in the thread, the MC gets a link to that.
        """
        own, here = Address("person", self.context.author.id, game_id), self.context.author.conversation
        thread = next((address.target for address in reached if address.kind == "thread"), None)
        if here in reached or (here is None and (thread or own in reached)):
            return
        game = self.shown(game_id)
        if own in reached:
            kind, notice = f"elsewhere {game_id}", notices.answered_elsewhere(game.name)
        elif thread in game.threads:
            kind, notice = f"posted {thread}", notices.posted(game.threads[thread].url)
        else:
            kind, notice = "noted", notices.noted()
        if kind not in self._acknowledged:
            self._acknowledged.add(kind)
            self.replies.add(here or own, notice)

    def refuse(self, game_id: int | None, typed: str | None, refusal: Refusal) -> None:
        context = self.context
        if self._over_the_limit():  # a corrected line is costly to find, and would be left out
            self.complain(self.private_address(game_id), notices.refusal(typed, refusal.cause, "", None))
            return
        unclear = isinstance(refusal, WhichGame)
        meant = refusal.games if isinstance(refusal, WhichGame) else [game_id]
        readable = [each for each in meant if each is None or context.work.can_read(each)]
        game_id, found = self._offer(refusal, readable or [None])
        game, lines = self.shown(game_id), [found.line, *found.others]
        address = self.private_address(game_id, refusal.secret or found.secret)
        self.replies.several_games = context.in_several_games
        # A thread decides the game for what is posted in it, unless it has none yet.
        needs_name = (
            unclear and context.in_thread if found.in_thread else unclear or self.replies.names_game(address, game_id)
        )
        if game_id and needs_name:
            lines = [f"in {spell(game.name)}: {line}" for line in lines]
        others: Document = [["Or ", Copy(line)] for line in lines[1:]]
        self.complain(address, [*notices.refusal(typed, refusal.cause, found.lead, lines[0]), *others])
        if context.item.one_to_one:
            self.acknowledge(game_id, [address])

    def _offer(self, refusal: Refusal, game_ids: Sequence[int | None]) -> tuple[int | None, Correction]:
        """The first of these games that would accept the corrected line."""
        offers = []
        for game_id in game_ids:
            found = correct(refusal, self.context.game(game_id), self.context.for_rules(game_id), self.context.may_edit)
            if found.corrects:
                return game_id, found
            offers.append((game_id, found))
        return offers[0]

    def complain(self, address: Address, notice: Document) -> None:
        """Send a notice that counts toward the limit on refusals."""
        context = self.context
        if not self._over_the_limit():
            self.replies.add_refusal(address, notice)
        else:
            if context.recent.refusals + self.refusals == MOST_REFUSALS:
                self.replies.add(address, notices.last_notice(MOST_REFUSALS))
            gathered.add(context, address.game_id or context.home_game, notice)
        self.refusals += 1

    def _over_the_limit(self) -> bool:
        return not self.context.deps.hosted and self.context.recent.refusals + self.refusals >= MOST_REFUSALS
