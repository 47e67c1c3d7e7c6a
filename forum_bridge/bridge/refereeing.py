"""Running what waits in the inbox, in order, and the reminders that fall due."""

import logging
from collections import Counter
from dataclasses import dataclass, replace

from forum_bridge.bridge import closing, fairness, faults
from forum_bridge.bridge.desk import Desk
from forum_bridge.bridge.handling import Handling
from forum_bridge.bridge.ledger import Ledger, Shelf
from forum_bridge.bridge.mail import Lane, Mailbag, Sender
from forum_bridge.bridge.world import Answers, AskTheForum, unprompted
from forum_bridge.forums import ForumError, Rejected
from forum_bridge.replies import notices
from forum_bridge.rules import reminders
from forum_bridge.rules.decide import happen
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import StoreUnavailable, archives, inbox, log, places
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
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.shelf = Shelf(desk)
        self.handled = self.set_aside = 0
        self._stalled: dict[int, _Stalled] = {}

    def step(self) -> bool:
        """Handle a batch of posts. False if there was nothing to do."""
        waiting = [each.item for each in self._stalled.values() if each.until > self.desk.clock()]
        stalled = {item.author_id for item in waiting}, {item.place_id for item in waiting}
        with self.desk.store.read() as tx:
            items = inbox.due(tx, BATCH, *stalled)
        hogged = len(items) == BATCH and max(Counter(item.author_id for item in items).values()) >= fairness.SHARE
        crowded = hogged or sum(len(item.text or "") for item in items) >= inbox.MOST_TEXT
        for item in fairness.turn(self.desk.store, BATCH, *stalled) if crowded else items:
            try:
                self.handle(item)
                self._stalled.pop(item.id, None)
            except ForumError as error:
                failures = self._stalled[item.id].failures + 1 if item.id in self._stalled else 1
                until = self.desk.clock() + faults.pause(failures, getattr(error, "wait", None), longest=60)
                self._stalled[item.id] = _Stalled(item, failures, until)
                logger.warning("post=%s waits for the forum: %s", item.post_id, error)
                break
        return bool(items)

    def handle(self, item: Item) -> None:
        """Raises ForumError if the post needs an answer that the forum can't give yet."""
        try:
            handling = self._transact(item)
        except (StoreUnavailable, ForumError):
            raise
        except Exception as error:
            logger.error("%s=%s post=%s set aside: %s", item.kind, item.place_id, item.post_id, faults.describe(error))
            self._set_aside(item)
            return
        self.handled += 1
        if (refusals := handling.answering.refusals) or handling.commands:
            entries = ",".join(map(str, dict.fromkeys(handling.runner.entries))) or "-"
            facts = (handling.author.world.game_id, item.kind, item.place_id, item.post_id, entries, refusals)
            logger.info("game=%s %s=%s post=%s entry=%s refused=%s", *facts)

    def _transact(self, item: Item) -> Handling:
        known: Answers = {}
        while True:
            try:
                with self.shelf.transaction() as ledger:
                    handling = Handling(ledger, item, known)
                    handling.run()
            except AskTheForum as question:
                try:
                    known[question.key] = question.ask(self.desk.forum)
                except Rejected:
                    known[question.key] = None
            else:
                return handling

    def _set_aside(self, item: Item) -> None:
        """The post keeps its text for the admin. Its author and the MC are told, if even that can be done."""
        self.set_aside += 1
        try:
            with self.shelf.transaction() as ledger:
                inbox.finish(ledger.tx, item, item.memory, keep_text=True)
                self._report(ledger, item)
        except StoreUnavailable:
            raise
        except Exception as error:
            logger.error("post=%s could not be reported: %s", item.post_id, faults.describe(error))
            with self.desk.store.write() as tx:
                inbox.finish(tx, item, item.memory, keep_text=True)

    def _report(self, ledger: Ledger, item: Item) -> None:
        in_thread = item.kind == "thread"
        home = log.thread(ledger.tx, item.place_id) if in_thread else places.own_conversation(ledger.tx, item.place_id)
        games = [home.game_id] if home else list(log.games_of(ledger.tx, item.author_id))
        game_id = games[0] if len(games) == 1 else 0
        sender = Sender(item.author_id, item.author_name, item.place_id if in_thread else None, None, item.url)
        bag = Mailbag(self.desk, f"fault {item.kind} {item.post_id} {item.version}", sender)
        what = "post" if in_thread else "message"
        bag.add(Lane("person", item.author_id, game_id), notices.crashed(f"your {what}"))
        if game_id:
            game = bag.games[game_id] = ledger.game(game_id)
            for mc in set(game.mcs) - {item.author_id}:
                bag.add(Lane("person", mc, game_id), notices.crashed(f"a {what} by {item.author_name}"))
        bag.queue(ledger.tx)

    def remind(self) -> bool:
        now = self.desk.clock()
        with self.desk.store.read() as tx:
            due = log.due_reminders(tx, now)
        for game_id in due:
            try:
                with self.shelf.transaction() as ledger:
                    self._remind(ledger, game_id, now)
            except StoreUnavailable:
                raise
            except Exception as error:
                logger.error("game=%s reminders put off for a day: %s", game_id, faults.describe(error))
                with self.desk.store.write() as tx:
                    log.set_reminder(tx, game_id, now + 86400)
        return bool(due)

    def _remind(self, ledger: Ledger, game_id: int, now: float) -> None:
        game = ledger.game(game_id)
        game, events = happen(game, unprompted(ledger, game_id), reminders.remind)
        ledger.record(game_id, game, events, log.Origin(now))
        log.set_reminder(ledger.tx, game_id, reminders.next_due(game))
        bag = Mailbag(self.desk, f"reminder {game_id} {ledger.heads[game_id].seq}")
        bag.sort(game_id, game, events)
        bag.queue(ledger.tx)

    def seal_asked(self) -> bool:
        """Close the threads that the command line has asked to have locked."""
        with self.desk.store.read() as tx:
            asked = archives.at(tx, ("asked",))
        for job in asked:
            try:
                with self.shelf.transaction() as ledger:
                    job, bag = (
                        replace(job, game_id=closing.game_of(ledger, job.thread_id)),
                        Mailbag(self.desk, f"lock {job.id}"),
                    )
                    job = closing.seal(ledger, bag, unprompted(ledger, job.game_id), job)
                    archives.change(ledger.tx, job, game_id=job.game_id, stage=job.stage, locked=job.locked)
                    bag.queue(ledger.tx)
            except Refusal as refusal:
                with self.desk.store.write() as tx:
                    archives.change(tx, job, stage="refused", warning=refusal.cause)
        return bool(asked)
