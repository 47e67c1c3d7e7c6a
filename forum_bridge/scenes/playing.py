"""Plays a scene's steps through the referee, and collects what each one caused."""

from forum_bridge.bridge import Bridge, Dependencies, Rulebooks
from forum_bridge.bridge.inbound.arrivals import as_item
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.outbound.posting import mark_sent
from forum_bridge.bridge.referee import background
from forum_bridge.forums import Account, Hint, Place, Rejected
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.markup import Dialect
from forum_bridge.rules import reminders
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.state import Game
from forum_bridge.scenes.report import Played
from forum_bridge.scenes.script import Scene, SceneError, Step
from forum_bridge.scenes.stage import Clock, LoadedDice, Stage, fixed_entropy
from forum_bridge.store import Store, Tx, inbox, log, outbox, places
from forum_bridge.store.database import MEMORY


class Table:
    """A referee with its forum and its database in memory. The same steps always give the same replies.

    This forum never fails, so posts are put straight in the inbox, and replies are sent straight from the outbox. Using
    the service's own polling and sending would make a scene over twice as slow.
    """

    def __init__(
        self, title: str = "A scene", rulebooks: Rulebooks | None = None, dialect: Dialect | None = None
    ) -> None:
        self.clock, self.dice = Clock(), LoadedDice()
        self.forum = MemoryForum(self.clock, dialect=dialect)
        self.stage = Stage(self.forum, title)
        deps = Dependencies(
            Store(MEMORY),
            self.forum,
            rulebooks=rulebooks or Rulebooks(),
            clock=self.clock,
            entropy=fixed_entropy,
            die=self.dice,
        )
        self.bridge = Bridge(deps)
        self.forum.on_change = self._take_in
        self._head = log.Head(0, Game(), 0, 0)

    def play(self, step: Step) -> Played:
        self.clock.now += step.seconds
        self.dice.load(step.dice)
        try:
            self.stage.perform(step)
        except Rejected as error:  # such as a post in a thread that has been archived
            raise SceneError(f"{step.label}: {error}.") from None
        if self.dice.too_high:
            value, sides = self.dice.too_high
            raise SceneError(f"{step.label}: a die of {sides} sides can't show {value}.")
        due = reminders.next_due(self._head.game)
        if step.wait is not None or (due is not None and due <= self.clock.now):
            background.do_what_is_due(self.bridge.referee.cache)
        with self.bridge.deps.store.write() as tx:
            sent, events = self._send(tx), self._new_events(tx)
        # Archiving takes the thread out of its game, so only a game with no thread can have an archive to make.
        if not self._head.game.threads:
            while self.bridge.archive_jobs.step():
                with self.bridge.deps.store.write() as tx:
                    sent += self._send(tx)
        sent.sort(key=lambda each: int(each[0].id))
        posts = [text for place, text in sent if place.kind == "thread"]
        messages = [(self._reader(place), text) for place, text in sent if place.kind == "conversation"]
        return Played(step, posts, messages, events, self._head.game)

    def _take_in(self, hint: Hint) -> None:
        """Referee the post that a member has just made, edited or deleted."""
        place, post_id, now = hint.place, hint.post_id or "", self.clock.now
        post = self.forum.post_at(place, post_id)
        item = as_item(place, post, now, one_to_one=place.kind == "conversation") if post else None
        with self.bridge.deps.store.write() as tx:
            if item and self.forum.edited_at(post_id) is None:
                inbox.add(tx, item)
            elif place.kind == "thread" and (seen := inbox.seen(tx, place.kind, post_id)):
                inbox.change(tx, seen.id, item.text if item else None, f"{post_id} {now}", now)
            items = inbox.due(tx, 1)
        for each in items:
            self.bridge.referee.handle(each)

    def _send(self, tx: Tx) -> list[tuple[Place, str]]:
        sent = []
        for reply in outbox.listed(tx, ("queued",)):
            address, text = Address.of(reply.address), reply.text or ""
            if address.kind != "person":
                posted = self.forum.send(Place(address.kind, address.target), text)
            elif known := places.conversation_with(tx, address.target, address.game_id):
                posted = self.forum.send(Place("conversation", known), text)
            else:
                posted = self.forum.open_conversation(Account(address.target, reply.name), reply.title, text)
            mark_sent(self.bridge.deps, tx, reply, posted)
            sent.append((posted.place, text))
        return sent

    def _reader(self, conversation: Place) -> str:
        """The name of the member whom the referee is writing to in this conversation."""
        members = self.forum.conversation(conversation.id).members - {self.forum.me().id}
        return next(account.name for account in self.forum.accounts() if account.id in members)

    def _new_events(self, tx: Tx) -> list[e.Event]:
        """The events since the last step, read back from the store so that scenes also test what is stored."""
        joined = log.thread(tx, self.stage.thread.id) if self.stage.thread else None
        head = self._head
        if joined and joined.game_id != head.id:
            head = log.Head(joined.game_id, Game(), 0, 0)
        events = [logged.event for logged in log.since(tx, head.id, head.seq)]
        game = head.game.copy()
        for event in events:
            apply(game, event.fact)
        self._head = log.Head(head.id, game, head.seq + len(events), 0)
        return events


def play(scene: Scene) -> list[Played]:
    """Raises SceneError or RulebookError."""
    table = Table(scene.title, Rulebooks(scene.moves))
    for step in scene.steps:
        if step.by:
            table.forum.register(step.by)
    return [table.play(step) for step in scene.steps]
