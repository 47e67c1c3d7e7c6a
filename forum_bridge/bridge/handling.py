"""One post in one transaction: read it, run what is new in it, queue the replies and mark it handled."""

from forum_bridge.bridge import asks
from forum_bridge.bridge.answering import Answering
from forum_bridge.bridge.asks import Ask, Memory
from forum_bridge.bridge.author import Author
from forum_bridge.bridge.ledger import Ledger
from forum_bridge.bridge.mail import Lane
from forum_bridge.bridge.running import Runner
from forum_bridge.bridge.world import Answers
from forum_bridge.replies import notices
from forum_bridge.rules.decide import happen
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.play import answers
from forum_bridge.store import inbox
from forum_bridge.store.inbox import Item

LONGEST_POST = 1_000_000  # bytes
MOST_IN_A_POST, MOST_IN_A_MESSAGE, MOST_A_MINUTE = 20, 50, 60


def _too_long(text: str) -> bool:
    return len(text) > LONGEST_POST or (len(text) > LONGEST_POST // 4 and len(text.encode()) > LONGEST_POST)


class Handling:
    def __init__(self, ledger: Ledger, item: Item, known: Answers) -> None:
        self.ledger, self.item = ledger, item
        self.author = Author(ledger, item, known)
        self.answering = Answering(self.author)
        self.runner = Runner(self.author, self.answering)
        self.memory = Memory.load(item.memory)
        self.commands = 0

    def run(self) -> None:
        try:
            self._read()
        except Refusal as refusal:  # of the post as a whole
            self.answering.refuse(self.author.home, None, refusal)
        self.answering.queue()
        inbox.finish(self.ledger.tx, self.item, self.memory.dump(), self.commands, self.answering.refusals)

    def _read(self) -> None:
        item, desk, text = self.item, self.ledger.desk, self.item.text or ""
        if _too_long(text):
            if item.one_to_one or asks.might_be_tagged(text, desk.config.tag):
                raise Refusal("That is over my limit of 1 MB for a post, so none of it has run.")
            return
        found, trapped = asks.find(text, desk.config.tag, desk.forum.dialect.syntax, item.kind, item.one_to_one)
        if self._older_than_the_game():
            self._refuse_new_tags(found)
            return
        found = self._within_limit(found)
        if item.version:
            found = self._after_edit(found)
        self._report_trapped(trapped)
        if (count := self._count(found)) and self.author.recent.commands + count > MOST_A_MINUTE:
            raise Refusal(f"That is over the limit of {MOST_A_MINUTE} commands a minute, so none of these has run.")
        if self.author.joined and not item.version and item.text is not None:
            self._close_say_where(found)
        talk = [ask.text for ask in found if not self._run(ask)]
        if item.one_to_one and not self.commands and not trapped:
            self.answering.complain(self.answering.private_lane(self.author.home), notices.nothing_understood())
        elif item.one_to_one and talk:
            self.answering.bag.add(self.answering.private_lane(self.author.home), notices.lines_skipped(talk))

    def _run(self, ask: Ask) -> bool:
        """False if the text turns out to be story, or talk."""
        result = self.runner.run(ask)
        if self.author.in_thread:
            {"ran": self.memory.ran, "refused": self.memory.refused, "talk": self.memory.idle}[result].append(ask.key)
        self.commands += result != "talk"
        return result != "talk"

    def _count(self, found: list[Ask]) -> int:
        """In a thread, a line that begins with `pick` is most likely story."""
        return sum(ask.tagged for ask in found) if self.author.in_thread else len(found)

    def _within_limit(self, found: list[Ask]) -> list[Ask]:
        what, most = ("post", MOST_IN_A_POST) if self.author.in_thread else ("message", MOST_IN_A_MESSAGE)
        if self._count(found) > most:
            raise Refusal(f"A {what} can hold at most {most} commands, so none of these has run.")
        return [ask for index, ask in enumerate(found) if ask.tagged or index < most]

    def _older_than_the_game(self) -> bool:
        joined, item = self.author.joined, self.item
        return bool(
            joined and item.id != joined.joined_by and (item.posted_at, item.id) < (joined.joined_at, joined.joined_by)
        )

    def _refuse_new_tags(self, found: list[Ask]) -> None:
        """Someone who edits a tag into an old post is waiting for an answer."""
        keys = [ask.key for ask in found[:MOST_IN_A_POST] if ask.tagged and ask.key not in self.memory.ran]
        known, self.memory.refused = self.memory.refused, keys
        if self.item.version and set(keys) - set(known):
            raise Refusal("That post is older than the game, so its tags never run. Make a new post.")

    def _after_edit(self, found: list[Ask]) -> list[Ask]:
        item, home, edit = self.item, self.author.home, asks.after_edit(self.memory, found)
        if edit.newly_gone and home:
            notice = notices.tags_changed(item.author_name, edit.newly_gone, deleted=item.text is None)
            for mc in self.ledger.game(home).mcs:
                self.answering.bag.add(Lane("person", mc, home), notice)
        if edit.stood_in:
            self.answering.complain(self.answering.private_lane(home), notices.edit_changes_nothing())
        return edit.run

    def _report_trapped(self, trapped: list[str]) -> None:
        known, self.memory.trapped = self.memory.trapped, [text[:80] for text in trapped[:MOST_IN_A_POST]]
        if set(self.memory.trapped) - set(known):
            notice = notices.trapped(trapped, editable=self.author.in_thread)
            self.answering.complain(self.answering.private_lane(self.author.home), notice)

    def _close_say_where(self, found: list[Ask]) -> None:
        author, game = self.author, self.ledger.game(self.author.home)
        if any(q.kind == "say" for q in game.questions.values()) and not any(ask.says for ask in found):
            game, events = happen(game, author.context(author.home), answers.pass_over)
            self.ledger.record(author.home, game, events, author.origin)
