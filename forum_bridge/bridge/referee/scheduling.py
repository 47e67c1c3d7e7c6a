"""Taking posts from the inbox in order, each in a transaction of its own."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address, Author
from forum_bridge.bridge.outbound.batch import ReplyBatch
from forum_bridge.bridge.referee import fairness
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.lookups import Answers, AskTheForum
from forum_bridge.bridge.referee.post import PostHandler
from forum_bridge.bridge.referee.unit_of_work import GameCache, UnitOfWork
from forum_bridge.forums import ForumError, Rejected
from forum_bridge.replies import notices
from forum_bridge.store import StoreUnavailable, Unreadable, inbox, log, places
from forum_bridge.store.inbox import Item

BATCH = 50
logger = logging.getLogger(__name__)


@dataclass
class _Stalled:
    """A post that waits for an answer from the forum. What follows it, by its author or in its place, waits too."""

    item: Item
    failures: int
    until: float


class Referee:
    def __init__(self, deps: Dependencies) -> None:
        self.deps = deps
        self.cache = GameCache(deps)
        self.handled = self.set_aside = 0
        self._stalled: dict[int, _Stalled] = {}
        self._unreadable: set[tuple[str, str]] = set()  # places whose posts wait for a restart, with a newer release

    def step(self) -> bool:
        """Handle a batch of posts. False if there was nothing to do."""
        waiting = [each.item for each in self._stalled.values() if each.until > self.deps.clock()]
        stalled_places = {(item.kind, item.place_id) for item in waiting} | self._unreadable
        stalled = {item.author_id for item in waiting}, stalled_places
        with self.deps.store.read() as tx:
            items = inbox.due(tx, BATCH, *stalled)
        hogged = len(items) == BATCH and max(Counter(item.author_id for item in items).values()) >= fairness.SHARE
        crowded = hogged or sum(len(item.text or "") for item in items) >= inbox.MOST_TEXT
        for item in fairness.turn(self.deps.store, BATCH, *stalled) if crowded else items:
            try:
                self.handle(item)
                self._stalled.pop(item.id, None)
            except ForumError as error:
                failures = self._stalled[item.id].failures + 1 if item.id in self._stalled else 1
                until = self.deps.clock() + faults.pause(failures, getattr(error, "wait", None), longest=60)
                self._stalled[item.id] = _Stalled(item, failures, until)
                logger.warning("post=%s waits for the forum: %s", item.post_id, error)
                break
            except Unreadable as error:
                self._unreadable.add((item.kind, item.place_id))
                logger.error("%s=%s waits, with all its posts: %s", item.kind, item.place_id, error)
                break
        return bool(items)

    def handle(self, item: Item) -> None:
        """Raises ForumError if the forum can't answer a question yet, and Unreadable if the game can't be read."""
        try:
            handler = self._transact(item)
        except (StoreUnavailable, Unreadable, ForumError):
            raise
        except Exception as error:
            logger.error("%s=%s post=%s set aside: %s", item.kind, item.place_id, item.post_id, faults.describe(error))
            self._set_aside(item)
            return
        self.handled += 1
        if (refusals := handler.feedback.refusals) or handler.commands:
            entries = ",".join(map(str, dict.fromkeys(handler.entries))) or "-"
            facts = (handler.post.lookups.game_id or 0, item.kind, item.place_id, item.post_id, entries, refusals)
            logger.info("game=%s %s=%s post=%s entry=%s refused=%s", *facts)

    def _transact(self, item: Item) -> PostHandler:
        known: Answers = {}
        while True:
            try:
                with self.cache.transaction() as work:
                    handler = PostHandler(PostContext(work, item, known))
                    handler.handle()
            except AskTheForum as question:
                try:
                    known[question.key] = question.ask(self.deps.forum)
                except Rejected:
                    known[question.key] = None
            else:
                return handler

    def _set_aside(self, item: Item) -> None:
        """The post keeps its text for the admin. Its author and the MC are told, if even that can be done."""
        self.set_aside += 1
        try:
            with self.cache.transaction() as work:
                inbox.finish(work.tx, item, item.memory, keep_text=True)
                self._report(work, item)
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.error("post=%s could not be reported: %s", item.post_id, faults.describe(error))
            with self.deps.store.write() as tx:
                inbox.finish(tx, item, item.memory, keep_text=True)

    def _report(self, work: UnitOfWork, item: Item) -> None:
        in_thread = item.kind == "thread"
        home = log.thread(work.tx, item.place_id) if in_thread else places.own_conversation(work.tx, item.place_id)
        games: Sequence[int | None] = [home.game_id] if home else list(log.games_of(work.tx, item.author_id))
        game_id = games[0] if len(games) == 1 else None
        author = Author(item.author_id, item.author_name, thread=item.place_id if in_thread else None, url=item.url)
        replies = ReplyBatch(self.deps, f"fault {item.kind} {item.post_id} {item.version}", author)
        what = "post" if in_thread else "message"
        replies.add(Address("person", item.author_id, game_id), notices.crashed(f"your {what}"))
        if game_id:
            game = replies.games[game_id] = work.game(game_id)
            for mc in set(game.mcs) - {item.author_id}:
                replies.add(Address("person", mc, game_id), notices.crashed(f"a {what} by {item.author_name}"))
        replies.queue(work.tx)
