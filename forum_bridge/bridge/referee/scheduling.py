"""Running what waits in the inbox, in order, and the reminders that fall due."""

import logging
from collections import Counter
from dataclasses import dataclass, replace

from forum_bridge.bridge import faults
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.outbound.batch import Address, Author, ReplyBatch
from forum_bridge.bridge.referee import archive_commands, fairness
from forum_bridge.bridge.referee.lookups import Answers, AskTheForum, unprompted
from forum_bridge.bridge.referee.post import Handling
from forum_bridge.bridge.referee.unit_of_work import GameCache, UnitOfWork
from forum_bridge.forums import ForumError, Rejected
from forum_bridge.replies import notices
from forum_bridge.rules import reminders
from forum_bridge.rules.decide import happen
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import StoreUnavailable, Unreadable, archives, inbox, log, places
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
            handling = self._transact(item)
        except (StoreUnavailable, Unreadable, ForumError):
            raise
        except Exception as error:
            logger.error("%s=%s post=%s set aside: %s", item.kind, item.place_id, item.post_id, faults.describe(error))
            self._set_aside(item)
            return
        self.handled += 1
        if (refusals := handling.feedback.refusals) or handling.commands:
            entries = ",".join(map(str, dict.fromkeys(handling.runner.entries))) or "-"
            facts = (handling.author.world.game_id, item.kind, item.place_id, item.post_id, entries, refusals)
            logger.info("game=%s %s=%s post=%s entry=%s refused=%s", *facts)

    def _transact(self, item: Item) -> Handling:
        known: Answers = {}
        while True:
            try:
                with self.cache.transaction() as work:
                    handling = Handling(work, item, known)
                    handling.run()
            except AskTheForum as question:
                try:
                    known[question.key] = question.ask(self.deps.forum)
                except Rejected:
                    known[question.key] = None
            else:
                return handling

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
        games = [home.game_id] if home else list(log.games_of(work.tx, item.author_id))
        game_id = games[0] if len(games) == 1 else 0
        sender = Author(item.author_id, item.author_name, item.place_id if in_thread else None, None, item.url)
        bag = ReplyBatch(self.deps, f"fault {item.kind} {item.post_id} {item.version}", sender)
        what = "post" if in_thread else "message"
        bag.add(Address("person", item.author_id, game_id), notices.crashed(f"your {what}"))
        if game_id:
            game = bag.games[game_id] = work.game(game_id)
            for mc in set(game.mcs) - {item.author_id}:
                bag.add(Address("person", mc, game_id), notices.crashed(f"a {what} by {item.author_name}"))
        bag.queue(work.tx)

    def remind(self) -> bool:
        now = self.deps.clock()
        with self.deps.store.read() as tx:
            due = log.due_reminders(tx, now)
        for game_id in due:
            try:
                with self.cache.transaction() as work:
                    self._remind(work, game_id, now)
            except StoreUnavailable:
                raise
            except Exception as error:
                logger.error("game=%s reminders put off for a day: %s", game_id, faults.describe(error))
                with self.deps.store.write() as tx:
                    log.set_reminder(tx, game_id, now + 86400)
        return bool(due)

    def _remind(self, work: UnitOfWork, game_id: int, now: float) -> None:
        game = work.game(game_id)
        game, events = happen(game, unprompted(work, game_id), reminders.remind)
        work.record(game_id, game, events, log.Origin(now))
        log.set_reminder(work.tx, game_id, reminders.next_due(game))
        bag = ReplyBatch(self.deps, f"reminder {game_id} {work.heads[game_id].seq}")
        bag.sort(game_id, game, events)
        bag.queue(work.tx)

    def seal_asked(self) -> bool:
        """Close the threads that the command line has asked to have locked."""
        with self.deps.store.read() as tx:
            asked = archives.at(tx, ("asked",))
        for job in asked:
            try:
                with self.cache.transaction() as work:
                    job, bag = (
                        replace(job, game_id=archive_commands.game_of(work, job.thread_id)),
                        ReplyBatch(self.deps, f"lock {job.id}"),
                    )
                    job = archive_commands.seal(work, bag, unprompted(work, job.game_id), job)
                    archives.change(work.tx, job, game_id=job.game_id, stage=job.stage, locked=job.locked)
                    bag.queue(work.tx)
            except (Refusal, Unreadable) as error:
                cause = error.cause if isinstance(error, Refusal) else str(error)
                with self.deps.store.write() as tx:
                    archives.change(tx, job, stage="refused", warning=cause)
        return bool(asked)
