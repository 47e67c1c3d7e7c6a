"""One post in one transaction: read it, run what is new in it, queue the replies and mark it handled."""

from forum_bridge.bridge import tags
from forum_bridge.bridge.outbound.batch import Address
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.referee.lookups import Answers
from forum_bridge.bridge.referee.running import Runner
from forum_bridge.bridge.referee.unit_of_work import UnitOfWork
from forum_bridge.bridge.tags import Memory, Tag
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
    def __init__(self, work: UnitOfWork, item: Item, known: Answers) -> None:
        self.work, self.item = work, item
        self.author = PostContext(work, item, known)
        self.feedback = Feedback(self.author)
        self.runner = Runner(self.author, self.feedback)
        self.memory = Memory.load(item.memory)
        self.commands = 0

    def run(self) -> None:
        try:
            self._read()
        except Refusal as refusal:  # of the post as a whole
            self.feedback.refuse(self.author.home, None, refusal)
        self.feedback.queue()
        inbox.finish(self.work.tx, self.item, self.memory.dump(), self.commands, self.feedback.refusals)

    def _read(self) -> None:
        item, deps, text = self.item, self.work.deps, self.item.text or ""
        if _too_long(text):
            if item.one_to_one or tags.might_be_tagged(text, deps.config.tag):
                raise Refusal("That is over my limit of 1 MB for a post, so none of it has run.")
            return
        found, trapped = tags.find(text, deps.config.tag, deps.forum.dialect.syntax, item.kind, item.one_to_one)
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
            self.feedback.complain(self.feedback.private_lane(self.author.home), notices.nothing_understood())
        elif item.one_to_one and talk:
            self.feedback.bag.add(self.feedback.private_lane(self.author.home), notices.lines_skipped(talk))

    def _run(self, ask: Tag) -> bool:
        """False if the text turns out to be story, or talk."""
        result = self.runner.run(ask)
        if self.author.in_thread:
            {"ran": self.memory.ran, "refused": self.memory.refused, "talk": self.memory.idle}[result].append(ask.key)
        self.commands += result != "talk"
        return result != "talk"

    def _count(self, found: list[Tag]) -> int:
        """In a thread, a line that begins with `pick` is most likely story."""
        return sum(ask.tagged for ask in found) if self.author.in_thread else len(found)

    def _within_limit(self, found: list[Tag]) -> list[Tag]:
        what, most = ("post", MOST_IN_A_POST) if self.author.in_thread else ("message", MOST_IN_A_MESSAGE)
        if self._count(found) > most:
            raise Refusal(f"A {what} can hold at most {most} commands, so none of these has run.")
        return [ask for index, ask in enumerate(found) if ask.tagged or index < most]

    def _older_than_the_game(self) -> bool:
        joined, item = self.author.joined, self.item
        return bool(
            joined and item.id != joined.joined_by and (item.posted_at, item.id) < (joined.joined_at, joined.joined_by)
        )

    def _refuse_new_tags(self, found: list[Tag]) -> None:
        """Someone who edits a tag into an old post is waiting for an answer."""
        keys = [ask.key for ask in found[:MOST_IN_A_POST] if ask.tagged and ask.key not in self.memory.ran]
        known, self.memory.refused = self.memory.refused, keys
        if self.item.version and set(keys) - set(known):
            raise Refusal("That post is older than the game, so its tags never run. Make a new post.")

    def _after_edit(self, found: list[Tag]) -> list[Tag]:
        item, home, edit = self.item, self.author.home, tags.after_edit(self.memory, found)
        if edit.newly_gone and home:
            notice = notices.tags_changed(item.author_name, edit.newly_gone, deleted=item.text is None)
            for mc in self.work.game(home).mcs:
                self.feedback.bag.add(Address("person", mc, home), notice)
        if edit.stood_in:
            self.feedback.complain(self.feedback.private_lane(home), notices.edit_changes_nothing())
        return edit.run

    def _report_trapped(self, trapped: list[str]) -> None:
        known, self.memory.trapped = self.memory.trapped, [text[:80] for text in trapped[:MOST_IN_A_POST]]
        if set(self.memory.trapped) - set(known):
            notice = notices.trapped(trapped, editable=self.author.in_thread)
            self.feedback.complain(self.feedback.private_lane(self.author.home), notice)

    def _close_say_where(self, found: list[Tag]) -> None:
        author, game = self.author, self.work.game(self.author.home)
        if any(q.kind == "say" for q in game.questions.values()) and not any(ask.says for ask in found):
            game, events = happen(game, author.context(author.home), answers.pass_over)
            self.work.record(author.home, game, events, author.origin)
