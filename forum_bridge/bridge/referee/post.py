"""One post in one transaction: find its commands, put the new ones to the rules, and queue the replies."""

from dataclasses import replace
from typing import Literal

from forum_bridge.bridge import tags
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee import archive_commands, edited_post, edits, routing
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.tags import Written
from forum_bridge.commands import NotACommand, Vocabulary, read
from forum_bridge.replies import notices
from forum_bridge.rules.decide import decide, happen
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.play import answers
from forum_bridge.store import inbox, outbox

LONGEST_POST = 1_000_000  # bytes
MOST_IN_A_POST, MOST_IN_A_MESSAGE, MOST_A_MINUTE = 20, 50, 60
_QUEUE = c.Show("queue")


class PostHandler:
    def __init__(self, post: PostContext) -> None:
        self.post, self.item = post, post.item
        self.feedback = Feedback(post)
        self.memory = edits.Memory.load(post.item.memory)
        self.commands = 0
        self.entries: list[int] = []

    def handle(self) -> None:
        try:
            self._read()
        except Refusal as refusal:  # of the post as a whole
            self.feedback.refuse(self.post.home, None, refusal)
        self.post.replies.several_games = self.post.in_several_games
        self.post.replies.queue(self.post.tx)
        inbox.finish(self.post.tx, self.item, self.memory.dump(), self.commands, self.feedback.refusals)

    def _read(self) -> None:
        item, deps, text = self.item, self.post.deps, self.item.text or ""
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
            found = edited_post.new_commands(self.post, self.feedback, self.memory, found)
        self._report_trapped(trapped)
        if (count := self._count(found)) and self.post.recent.commands + count > MOST_A_MINUTE:
            raise Refusal(f"That is over the limit of {MOST_A_MINUTE} commands a minute, so none of these has run.")
        if self.post.joined and not item.version and item.text is not None:
            self._close_say_where(found)
        talk = [written.text for written in found if not self._run(written)]
        if item.one_to_one and not self.commands and not trapped:
            self.feedback.complain(self.feedback.private_address(self.post.home), notices.nothing_understood())
        elif item.one_to_one and talk:
            self.post.replies.add(self.feedback.private_address(self.post.home), notices.lines_skipped(talk))

    def _run(self, written: Written) -> bool:
        """False if the text turns out to be story, or talk."""
        known = len(self.entries)
        result = self._try(written)
        if self.post.in_thread and result == "ran":
            self.memory.note_run(written.key, self.entries[known] if len(self.entries) > known else 0)
        elif self.post.in_thread:
            (self.memory.refused if result == "refused" else self.memory.idle).append(written.key)
        if result == "talk":
            return False
        self.commands += 1
        return True

    def _try(self, written: Written) -> Literal["ran", "refused", "talk"]:
        post, game_id = self.post, self.post.home
        try:
            game_id, text = routing.route(post, written.text)
            game = post.game(game_id)
            words = routing.vocabulary(game, post.deps.rulebooks.of(game.name), self.item.author_id)
            if post.in_thread and not written.tagged and not _answers_a_question(text, words):
                return "talk"
            command = read(text, words)
            if isinstance(command, c.Archive):
                archive_commands.run(post, self.feedback, command)
            else:
                self._decide(routing.game_for(post, command, game_id, written.text, text), command)
        except Refusal as refusal:
            if isinstance(refusal, NotACommand) and not written.tagged:
                return "talk"
            self.feedback.refuse(game_id, written.text, refusal)
            return "refused"
        return "ran"

    def _decide(self, game_id: int | None, command: c.Command) -> None:
        post, starts = self.post, isinstance(command, c.StartGame)
        context = post.for_rules(game_id)
        if game_id is None and not starts:  # a thread with no game hears nothing from the referee
            context = replace(context, where="private")
        game, events = decide(post.game(game_id), context, command)
        if starts:
            game_id = post.lookups.game_id = post.work.create(game.name)
        if game_id:
            post.work.record(game_id, game, events, post.origin, self.item.id)
        if any(isinstance(event.fact, e.ThreadSet | e.ThreadRemoved) for event in events):
            post.threads_changed(game_id if starts else None)
        if not isinstance(command, c.Join | c.ChangeSheet | c.WriteNpc):  # these only release others' entries
            self.entries += [event.entry for event in events if isinstance(event.fact, e.Titled) and event.entry]
        reached = post.replies.add_events(game_id, self.feedback.shown(game_id), events)
        self.feedback.acknowledge(game_id, reached)
        if command == _QUEUE and (parked := outbox.counts(post.tx, game_id)["parked"]):
            post.replies.add(Address("person", self.item.author_id, game_id), notices.parked_count(parked))

    def _count(self, found: list[Written]) -> int:
        """In a thread, a line that begins with `pick` is most likely story."""
        return sum(written.tagged for written in found) if self.post.in_thread else len(found)

    def _within_limit(self, found: list[Written]) -> list[Written]:
        what, most = ("post", MOST_IN_A_POST) if self.post.in_thread else ("message", MOST_IN_A_MESSAGE)
        if self._count(found) > most:
            raise Refusal(f"A {what} can hold at most {most} commands, so none of these has run.")
        return [written for index, written in enumerate(found) if written.tagged or index < most]

    def _older_than_the_game(self) -> bool:
        joined, item = self.post.joined, self.item
        return bool(
            joined and item.id != joined.joined_by and (item.posted_at, item.id) < (joined.joined_at, joined.joined_by)
        )

    def _refuse_new_tags(self, found: list[Written]) -> None:
        """Someone who edits a tag into an old post is waiting for an answer."""
        keys = [
            written.key for written in found[:MOST_IN_A_POST] if written.tagged and written.key not in self.memory.ran
        ]
        known, self.memory.refused = self.memory.refused, keys
        if self.item.version and set(keys) - set(known):
            raise Refusal("That post is older than the game, so its tags never run. Make a new post.")

    def _report_trapped(self, trapped: list[str]) -> None:
        known, self.memory.trapped = self.memory.trapped, [text[:80] for text in trapped[:MOST_IN_A_POST]]
        if set(self.memory.trapped) - set(known):
            notice = notices.trapped(trapped, editable=self.post.in_thread)
            self.feedback.complain(self.feedback.private_address(self.post.home), notice)

    def _close_say_where(self, found: list[Written]) -> None:
        """Someone who is asked to "say where" and posts again without saying has let it pass."""
        post, game = self.post, self.post.game(self.post.home)
        if (
            post.home
            and any(q.kind == "say" for q in game.questions.values())
            and not any(written.says for written in found)
        ):
            game, events = happen(game, post.for_rules(post.home), answers.pass_over)
            self.post.work.record(post.home, game, events, post.origin)


def _too_long(text: str) -> bool:
    return len(text) > LONGEST_POST or (len(text) > LONGEST_POST // 4 and len(text.encode()) > LONGEST_POST)


def _answers_a_question(text: str, words: Vocabulary) -> bool:
    try:
        command = read(text, words) if words.open else None
    except Refusal:
        return False
    return isinstance(command, c.Answer) and any(is_pick_from(command.choices, options) for options in words.open)
