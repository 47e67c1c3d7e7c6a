"""One post in one transaction: find its commands, put the new ones to the rules, and queue the replies."""

from dataclasses import replace
from typing import Literal

from forum_bridge import bbcode
from forum_bridge.bridge import tags
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee import archive_commands, routing, untagged
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.editing import edited_post, matching
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.referee.unit_of_work import UnreadableGame
from forum_bridge.bridge.tags import Written
from forum_bridge.commands import NotACommand, Vocabulary, check_it_swallows_nothing, keep_the_rest, read, read_first
from forum_bridge.replies.service import notices
from forum_bridge.rules.decide import decide, happen
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Question
from forum_bridge.rules.play import answers
from forum_bridge.store import inbox, outbox

LONGEST_POST = 1_000_000  # bytes
MOST_IN_A_POST, MOST_IN_A_MESSAGE, MOST_A_MINUTE = 20, 50, 60
_QUEUE = c.Show("queue")


class PostHandler:
    def __init__(self, context: PostContext) -> None:
        self.context, self.item = context, context.item
        self.feedback = Feedback(context)
        self.memory = matching.Memory.load(context.item.memory)
        self.commands = 0
        self.entries: list[int] = []

    def handle(self) -> None:
        try:
            self._read()
        except Refusal as refusal:  # of the post as a whole
            self.feedback.refuse(self.context.home_game, None, refusal)
        self.context.replies.several_games = self.context.in_several_games
        self.context.replies.queue(self.context.tx)
        inbox.finish(self.context.tx, self.item, self.memory.dump(), self.commands, self.feedback.refusals)

    def _read(self) -> None:
        item, deps, text = self.item, self.context.deps, self.item.text or ""
        if _too_long(text):
            if item.one_to_one or tags.might_be_tagged(text, deps.config.tag):
                raise Refusal("That is over my limit of 1 MB for a post, so none of it has run.")
            return
        found, dead = self._find(text)
        if self._older_than_the_game():
            self._refuse_new_tags(found)
            return
        self._check_count(found)
        if item.version:
            found = edited_post.new_commands(self.context, self.feedback, self.memory, found)
        told = self._report_dead(dead)
        if (count := self._count(found)) and self.context.recent.commands + count > MOST_A_MINUTE:
            raise Refusal(f"That is over the limit of {MOST_A_MINUTE} commands a minute, so none of these has run.")
        if self.context.joined and not item.version and item.text is not None:
            self._close_say_where(found)
        talk = [written.text for written in found if not self._run(written)]
        if item.one_to_one and not self.commands and not told:
            self.feedback.complain(self.feedback.private_address(self.context.home_game), notices.nothing_understood())
        elif item.one_to_one and talk:
            self.context.replies.add(self.feedback.private_address(self.context.home_game), notices.lines_skipped(talk))

    def _find(self, text: str) -> tuple[list[Written], tuple[bbcode.DeadTag, ...]]:
        context, tag, syntax = self.context, self.context.deps.config.tag, self.context.deps.forum.dialect.syntax
        if not context.home_game and context.in_thread:
            return tags.find(text, tag, syntax, "none")
        if context.in_thread:
            waited_on = self.item.version or self._questions()
            found, dead = tags.find(text, tag, syntax, "short" if waited_on else "picks")
            found = [written for written in found if written.tagged or self._may_answer(written)]
        else:
            found, dead = tags.find(text, tag, syntax, "all" if self.item.one_to_one else "none")
        if context.home_game and sum(not written.tagged for written in found) > 1 and (questions := self._questions()):
            found = untagged.as_one_answer(found, questions, self._words())
        return [self._with_its_clauses(written) if written.body else written for written in found], dead

    def _words(self) -> Vocabulary:
        game = self.context.game(self.context.home_game)
        return routing.vocabulary(game, self.context.deps.rulebooks.of(game), self.item.author_id)

    def _questions(self) -> list[Question]:
        game = self.context.game(self.context.home_game)
        asked = answers.open_to(game, self.item.author_id) if game.questions else []
        return [question for question in asked if question.options or question.kind == "session"]

    def _may_answer(self, written: Written) -> bool:
        """A line that says "pick" may answer a move in its own post. Any other must answer what was asked before."""
        if tags.PICK.search(written.text, 0, 40) or self.memory.has_run(written.key):
            return True
        earlier = [question for question in self._questions() if question.asked_at <= self.item.posted_at]
        return bool(earlier) and untagged.Line(written.text).answer(earlier, self._words()) is not None

    def _with_its_clauses(self, written: Written) -> Written:
        """The body of "[move=go aggro]vs Dremmer[/move]" is part of the command. Any other body is story."""
        game = self.context.game(self.context.home_game)
        joined = Written(f"{written.text} {written.body}", tagged=True)
        if self.memory.has_run(joined.key) or (
            not self.memory.has_run(written.key) and untagged.only_clauses(written.body, game, self._words())
        ):
            return joined
        return written

    def _run(self, written: Written) -> bool:
        """False if the text turns out to be story, or talk."""
        known = len(self.entries)
        result = self._try(written)
        if self.context.in_thread and result == "ran":
            self.memory.note_run(written.key, self.entries[known] if len(self.entries) > known else 0)
        elif self.context.in_thread:
            (self.memory.refused if result == "refused" else self.memory.idle).append(written.key)
        if result == "talk":
            return False
        self.commands += 1
        return True

    def _try(self, written: Written) -> Literal["ran", "refused", "talk"]:
        context, game_id, rest, ran = self.context, self.context.home_game, "", 0
        try:
            game_id, text = routing.route(context, written.text)
            game = context.game(game_id)
            words = routing.vocabulary(game, context.deps.rulebooks.of(game), self.item.author_id)
            if context.in_thread and not written.tagged:
                line = untagged.Line(text)
                optional = answers.optional(game, self.item.author_id) if line.says_pick and line.plain else []
                if (answer := line.answer([*self._questions(), *optional], words)) is None:
                    return "talk"
                if line.needs_a_tag(answer):
                    raise Refusal("That can't be taken back, so in the thread it needs a tag.", answer)
                text = answer
            if written.unclosed_paste:
                check_it_swallows_nothing(text, context.deps.config.tag, words)
            command, rest = read_first(text, words)
            while True:
                if isinstance(command, c.Archive):
                    archive_commands.run(context, self.feedback, command)
                else:
                    self._decide(routing.game_for(context, command, game_id, written.text, text), command)
                if not rest:
                    break
                text, rest, ran = rest, "", ran + 1
                self.commands += 1
                game = context.game(game_id)
                command, rest = read_first(
                    text, routing.vocabulary(game, context.deps.rulebooks.of(game), words.account)
                )
        except Refusal as refusal:
            if isinstance(refusal, NotACommand) and not ran and (written.may_be_story or not written.tagged):
                return "talk"
            keep_the_rest(refusal, rest)
            self.feedback.refuse(game_id, text if ran else written.text, refusal)
            return "ran" if ran else "refused"
        except UnreadableGame as error:
            if not context.in_thread and list(context.games) == [error.game_id]:
                raise  # the conversation waits for that release, and holds up no other game
            cause = "That may need a game that only a newer release of mine can read. Tell the admin."
            self.feedback.refuse(context.home_game, text if ran else written.text, Refusal(cause))
            return "ran" if ran else "refused"
        return "ran"

    def _decide(self, game_id: int | None, command: c.Command) -> None:
        context, starts = self.context, isinstance(command, c.StartGame)
        rules_context = context.for_rules(game_id)
        if game_id is None and not starts:  # a thread with no game hears nothing from the referee
            rules_context = replace(rules_context, where="private")
        game, events = decide(context.game(game_id), rules_context, command)
        if starts:
            game_id = context.world.game_id = context.work.create(game.name)
        if game_id:
            context.work.record(game_id, game, events, context.origin, self.item.id)
        if any(isinstance(event.fact, e.ThreadSet | e.ThreadRemoved) for event in events):
            context.threads_changed(game_id if starts else None)
        if not isinstance(command, c.Join | c.ChangeSheet | c.WriteNpc):  # these only release others' entries
            self.entries += [event.entry for event in events if isinstance(event.fact, e.Titled) and event.entry]
        reached = context.replies.add_events(game_id, self.feedback.shown(game_id), events)
        self.feedback.acknowledge(game_id, reached)
        if command == _QUEUE and (parked := outbox.counts(context.tx, game_id)["parked"]):
            context.replies.add(Address("person", self.item.author_id, game_id), notices.parked_count(parked))

    def _count(self, found: list[Written]) -> int:
        """In a thread, an untagged line is most likely story."""
        return sum(written.tagged for written in found) if self.context.in_thread else len(found)

    def _check_count(self, found: list[Written]) -> None:
        what, most = ("post", MOST_IN_A_POST) if self.context.in_thread else ("message", MOST_IN_A_MESSAGE)
        if self._count(found) > most:
            raise Refusal(f"A {what} can hold at most {most} commands, so none of these has run.")

    def _older_than_the_game(self) -> bool:
        joined, item = self.context.joined, self.item
        at = item.posted_at if item.version else item.due_at  # which allows for a clock that was put back
        return bool(joined and item.id != joined.joined_by and (at, item.id) < (joined.joined_at, joined.joined_by))

    def _refuse_new_tags(self, found: list[Written]) -> None:
        """Someone who edits a tag into an old post is waiting for an answer."""
        keys = [
            written.key for written in found[:MOST_IN_A_POST] if written.tagged and written.key not in self.memory.ran
        ]
        known, self.memory.refused = self.memory.refused, keys
        if self.item.version and set(keys) - set(known):
            raise Refusal("That post is older than the game, so its tags never run. Make a new post.")

    def _report_dead(self, dead: tuple[bbcode.DeadTag, ...]) -> bool:
        """Tell the author why, once. Returns whether any was meant as a command."""
        meant = []
        for tag in dead:
            try:
                read(tag.text, self._words())
                meant.append((tag, True))
            except Refusal as refusal:
                if tag.cause != "misspelt" or not isinstance(refusal, NotACommand):  # "[love]" is only story
                    meant.append((tag, False))
        known, self.memory.trapped = self.memory.trapped, [tag.text[:80] for tag, _ in meant]
        name = self.context.deps.config.tag
        for tag, reads in meant:
            if tag.text[:80] not in known:
                notice = notices.dead_tag(tag, name, editable=self.context.may_edit, line=tag.text if reads else None)
                self.feedback.complain(self.feedback.private_address(self.context.home_game), notice)
        return bool(meant)

    def _close_say_where(self, found: list[Written]) -> None:
        """Someone who is asked to "say where" and posts again without saying has let it pass."""
        context, game = self.context, self.context.game(self.context.home_game)
        if (
            context.home_game
            and any(q.kind == "say" for q in game.questions.values())
            and not any(written.says for written in found)
        ):
            game, events = happen(game, context.for_rules(context.home_game), answers.pass_over)
            self.context.work.record(context.home_game, game, events, context.origin)


def _too_long(text: str) -> bool:
    return len(text) > LONGEST_POST or (len(text) > LONGEST_POST // 4 and len(text.encode()) > LONGEST_POST)
