"""Taking posts from the inbox in order, each in a transaction of its own."""

import logging
from collections.abc import Sequence
from itertools import islice

from forum_bridge.bridge import faults
from forum_bridge.bridge.calls import Calls
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.address import Address, Author
from forum_bridge.bridge.referee import order
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.lookups import Lookups
from forum_bridge.bridge.referee.order import Blockers, Unread
from forum_bridge.bridge.referee.post import PostHandler
from forum_bridge.bridge.referee.unit_of_work import GameCache, UnitOfWork
from forum_bridge.bridge.referee.world import AskTheForum
from forum_bridge.replies.service import notices
from forum_bridge.store import StoreUnavailable, Unreadable, inbox, log, places
from forum_bridge.store.inbox import Item

logger = logging.getLogger(__name__)


class Referee:
    def __init__(self, deps: Dependencies, calls: Calls) -> None:
        self.deps = deps
        self.cache = GameCache(deps)
        self.handled = self.set_aside = 0  # counts of posts, for the metrics
        self._lookups = Lookups(deps, calls)
        self._unreadable: set[tuple[str, str]] = set()  # places whose posts wait until the service is upgraded

    def step(self, unread: Sequence[Unread] = (), started: float = 0) -> bool:
        """Handle a batch of posts, except those that must wait for an `unread` place. False if none could run."""
        authors, sources = self._lookups.step()
        blockers = Blockers(authors=authors, places=self._unreadable, sources=sources, unread=unread, started=started)
        worked = False
        for item in islice(order.batch(self.deps.store, blockers), order.BATCH):
            worked = True
            try:
                self.handle(item)
            except AskTheForum:
                break
            except Unreadable as error:
                self._unreadable.add((item.kind, item.place_id))
                logger.error("%s=%s waits, with all its posts: %s", item.kind, item.place_id, error)
                break
            finally:
                self._lookups.forget_if_answered(item)
        return worked

    def handle(self, item: Item) -> None:
        """Raises AskTheForum if it must wait for the forum, and Unreadable if its game can't be read."""
        try:
            handler = self._transact(item)
        except (StoreUnavailable, Unreadable, AskTheForum):
            raise
        except Exception as error:
            logger.error("%s=%s post=%s set aside: %s", item.kind, item.place_id, item.post_id, faults.describe(error))
            self._set_aside(item)
            return
        self.handled += 1
        if (refusals := handler.feedback.refusals) or handler.commands:
            entries = ",".join(map(str, dict.fromkeys(handler.runner.entries))) or "-"
            facts = (handler.context.world.game_id or 0, item.kind, item.place_id, item.post_id, entries, refusals)
            logger.info("game=%s %s=%s post=%s entry=%s refused=%s", *facts)

    def _transact(self, item: Item) -> PostHandler:
        """Runs the post's transaction, and runs it again after each look-up that the forum answers at once."""
        while True:
            try:
                with self.cache.transaction(f"{item.kind} {item.post_id} {item.version}") as work:
                    handler = PostHandler(PostContext(work, item, self._lookups.answers(item)))
                    handler.handle()
            except AskTheForum as question:
                if not self._lookups.ask(item, question):
                    raise
            else:
                return handler

    def _set_aside(self, item: Item) -> None:
        """Gives up on a post that crashed the referee.

        Its text is kept for the admin, and its author and the MC are told.
        """
        self.set_aside += 1
        try:
            with self.cache.transaction(f"fault {item.kind} {item.post_id} {item.version}") as work:
                inbox.finish(work.tx, item, item.memory, keep_text=True)
                self._report(work, item)
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.error("post=%s could not be reported: %s", item.post_id, faults.describe(error))
            with self.deps.store.write() as tx:
                inbox.finish(tx, item, item.memory, keep_text=True)

    def _report(self, work: UnitOfWork, item: Item) -> None:
        home = places.game_at(work.tx, item.kind, item.place_id)
        games = [home] if home else list(log.games_of(work.tx, item.author_id))
        game_id = games[0] if len(games) == 1 else None
        what = "post" if item.kind == "thread" else "message"
        thread = item.place_id if item.kind == "thread" else None  # so that the notices link to the post
        work.replies.author = Author(item.author_id, item.author_name, thread=thread, url=item.url)
        work.replies.add(Address("person", item.author_id, game_id), notices.crashed(f"your {what}"))
        if game_id:
            work.replies.add_for_mcs(game_id, notices.crashed(f"a {what} by {item.author_name}"), but=item.author_id)
