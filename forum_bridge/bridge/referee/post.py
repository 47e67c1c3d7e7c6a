"""One post in one transaction: find its commands, put the new ones to the rules, and queue the replies."""

from typing import Literal

from forum_bridge import bbcode
from forum_bridge.bridge import tags
from forum_bridge.bridge.referee import confirming, lines, questions, routing
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.editing import edited_post, matching
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.referee.running import Progress, Runner
from forum_bridge.bridge.referee.unit_of_work import UnreadableGame
from forum_bridge.bridge.tags import Written
from forum_bridge.commands import (
    NotACommand,
    Reading,
    Unclear,
    Vocabulary,
    check_it_swallows_nothing,
    is_an_answer,
    is_courtesy,
    is_only_clauses,
    read_all,
    read_answer,
)
from forum_bridge.replies.service import notices
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.play import answers
from forum_bridge.store import inbox
from forum_bridge.store.unconfirmed import Unconfirmed

LONGEST_POST = 1_000_000  # bytes
MOST_TAGS = 2000  # opening and closing, quoted or not. Reading a post that is full of them would take seconds
MOST_IN_A_POST, MOST_IN_A_MESSAGE, MOST_A_MINUTE = 20, 50, 60  # commands


class PostHandler:
    def __init__(self, context: PostContext) -> None:
        self.context, self.item = context, context.item
        context.replies.author = context.author
        self.feedback = Feedback(context)
        self.memory = matching.Memory.load(context.item.memory)
        self.commands = 0  # how many were run or refused, for the rate limit
        self.runner = Runner(self.feedback)
        self.has_story = False  # the post has text besides its tags and answers
        self.answered = False  # a "yes" or "no" in the post has answered a question
        self.may_answer = True  # False after an edit that changed an earlier answer, or a tag that was asked about

    def handle(self) -> None:
        open_questions = questions.of_the_author(self.context) if self.item.version else []
        asked_before = [each for each in open_questions if each.item_id == self.item.id]
        try:
            self._run_all(asked_before)
        except Refusal as refusal:  # the whole post is refused, as when it is over a limit
            self.feedback.refuse(self.context.home_game, None, refusal)
        if not self.answered:
            self._lapse_after_an_edit(asked_before)
            self.feedback.repeat_the_open_question()
        self.feedback.finish()
        self.context.replies.several_games = self.context.in_several_games
        self.context.replies.game_id = self.context.home_game or self.context.world.game_id
        inbox.finish(self.context.tx, self.item, self.memory.dump(), self.commands, self.feedback.refusals)

    def _lapse_after_an_edit(self, asked_before: list[Unconfirmed]) -> None:
        """An edit cancels the post's open questions.

        If a question's tag is unchanged, the author is told, since they may only have fixed a typo in the story.
        """
        for question in asked_before:
            is_unchanged = self.item.text is not None and question.tag in self.memory.refused
            self.feedback.lapse([question], "you edited its post" if is_unchanged else None)
        if asked_before and not self.feedback.asked:
            self.feedback.ask_the_next(self.item.author_id, asked_before[0].game_id)

    def _run_all(self, asked_before: list[Unconfirmed]) -> None:
        item, deps, text = self.item, self.context.deps, self.item.text or ""
        if len(text[: LONGEST_POST + 1].encode(errors="replace")) > LONGEST_POST:
            if item.one_to_one or bbcode.might_have_marks(text, deps.config.tag):
                raise Refusal("That is over my limit of 1 MB for a post, so none of it has run.")
            return
        if bbcode.might_have_marks(text, deps.config.tag, more_than=MOST_TAGS):
            raise Refusal(f"That is over my limit of {MOST_TAGS:,} tags, quoted ones included, so none of it has run.")
        found, dead = self._find(text)
        if self._older_than_the_game():
            self._refuse_new_tags(found)
            return
        self._check_count(found)
        if item.version:
            self.may_answer = matching.holds_all(found, [*self.memory.answers, *(each.tag for each in asked_before)])
            found = edited_post.new_commands(self.context, self.feedback, self.memory, found)
        has_dead_tags = self._report_dead(dead)
        if (count := self._count(found)) and self.context.recent.commands + count > MOST_A_MINUTE:
            raise Refusal(f"That is over the limit of {MOST_A_MINUTE} commands a minute, so none of these has run.")
        if self.context.joined and not item.version and item.text is not None:
            self._close_say_where(found)
        if item.one_to_one and self.context.recent.unconfirmed:
            found = lines.split_leading_no(found)
        if item.one_to_one and len(found) > 1:
            found = self._ask_if_mixed_with_talk(found)
        talk = [written.text for written in found if not self._run(written)]
        if item.one_to_one and not self.commands and not has_dead_tags:
            self.feedback.send_refusal(notices.nothing_understood())
        elif item.one_to_one and (talk := [text for text in talk if not is_courtesy(text, self._vocabulary())]):
            self.context.replies.add(self.feedback.private_address(self.context.home_game), notices.lines_skipped(talk))

    def _find(self, text: str) -> tuple[list[Written], tuple[bbcode.DeadTag, ...]]:
        """Finds the post's tags, its untagged lines that may be commands or answers, and its dead tags."""
        context, tag, syntax = self.context, self.context.deps.config.tag, self.context.deps.forum.dialect.syntax
        if context.in_thread and context.home_game:
            may_have_answers = self.item.version or any(
                each.options or each.kind == "session" for each in self._vocabulary().questions
            )
            found, dead = tags.find(text, tag, syntax, "short" if may_have_answers else "picks")
        else:
            found, dead = tags.find(text, tag, syntax, "all" if self.item.one_to_one else "none")
        if sum(not written.tagged for written in found) > 1:
            found = lines.join_pick_lines(found, self._vocabulary())
        if context.in_thread:
            kept = [written for written in found if written.tagged or self._may_answer(written)]
            # `tags.find` leaves out long lines, so a post that could hold one is taken to have story.
            self.has_story = len(kept) < len(found) or len(text) > tags.LONGEST_LINE
            found = kept
        return [self._with_its_clauses(written) if written.body else written for written in found], dead

    def _vocabulary(self) -> Vocabulary:
        """The vocabulary of the game as it stands now."""
        return self.context.vocabulary(self._game_id())

    def _game_id(self) -> int | None:
        """The post's game.

        A private message with no game of its own is for the writer's game, if they have just one.
        """
        context = self.context
        if context.home_game or context.in_thread or len(context.games) != 1:
            return context.home_game
        return next(iter(context.games))

    def _may_answer(self, written: Written) -> bool:
        """Whether an untagged line in a thread may be an answer, and not story.

        A line that says "pick" may answer a move in its own post. Any other line must fit a question that was open
        when the post was made.
        """
        if tags.PICK.search(written.text, 0, 40) or self.memory.has_run(written.key):
            return True
        words = self._vocabulary()
        return any(each.asked_at <= self.item.posted_at for each in words.questions) and is_an_answer(
            written.text, words
        )

    def _with_its_clauses(self, written: Written) -> Written:
        """The body of "[move=go aggro]vs Dremmer[/move]" is part of the command. Any other body is story."""
        joined = Written(f"{written.text} {written.body}", tagged=True)
        if self.memory.has_run(joined.key) or (
            not self.memory.has_run(written.key) and is_only_clauses(written.text, written.body, self._vocabulary())
        ):
            return joined
        return written

    def _ask_if_mixed_with_talk(self, found: list[Written]) -> list[Written]:
        """Asks about a message that mixes untagged commands with talk, since the talk may retract them.

        Returns what may run at once. An untagged "yes" beside talk does not, as in "yes" and then "wait, not that".
        """
        context, game_id = self.context, self._game_id()
        if all(written.tagged for written in found):
            return found
        untagged = lines.classify(found, context.game(game_id), context.for_rules(game_id))
        commands, talk = untagged.commands, untagged.talk
        if not (talk and commands):
            return [written for written in found if not (talk and written in untagged.answers)]
        game_id = context.home_game or routing.route(context, commands[0].text)[0]
        reading = Reading(tuple(each.text for each in commands), " … ".join(each.text for each in talk))
        unclear = Unclear("I did not understand all of that message, so none of it has run.", [reading])
        self.feedback.refuse(game_id, commands[0].text, unclear)
        self.commands += len(commands)
        return [written for written in found if written not in (*commands, *talk, *untagged.answers)]

    def _run(self, written: Written) -> bool:
        """Runs one tag or line, and records the result in the post's memory. False if it is only story or talk."""
        progress = Progress(self.runner)
        result = self._try(written, progress)
        if self.context.in_thread and result == "ran":
            self.memory.note_run(written.key, progress.first_entry)
        elif self.context.in_thread:
            lists = {"refused": self.memory.refused, "answered": self.memory.answers, "talk": self.memory.idle}
            lists[result].append(written.key)
        if result == "talk":
            return False
        self.commands += max(1, progress.commands)
        return True

    def _try(self, written: Written, progress: Progress) -> Literal["ran", "refused", "talk", "answered"]:
        """The result is "ran" even if only the first of a tag's commands ran, so that an edit can't repeat it."""
        context, game_id = self.context, self.context.home_game
        try:
            game_id, text = routing.route(context, written.text)
            if not (commands := self._commands(written, text, context.vocabulary(game_id))):
                return "talk"
            if isinstance(commands[0], c.Confirm):
                is_for_one_game = context.in_thread or commands[0].who or text != written.text
                self._answer(commands[0], game_id if is_for_one_game else None)
                return "answered"
            self.runner.run(context, game_id, commands, written.text, text)
        except Refusal as refusal:
            may_be_talk = written.may_be_story or not written.tagged
            if may_be_talk and isinstance(refusal, confirming.NothingAsked) and self.commands:
                return "talk"  # such as "ok" on the line after a command
            if game_id is None:
                refusal = routing.unless_for_a_game(context, refusal, written.text)
            refusal.cause = progress.explain(refusal.cause)
            is_talk = may_be_talk and isinstance(refusal, NotACommand)
            if not self.feedback.refuse(game_id, written.text, refusal, written.key, only_to_ask=is_talk):
                return "talk"
        except UnreadableGame as error:
            if not context.in_thread and list(context.games) == [error.game_id]:
                raise  # the conversation waits for a newer release, and holds up no other game
            cause = "That may need a game that only a newer release of mine can read. Tell the admin."
            self.feedback.refuse(context.home_game, written.text, Refusal(cause))
        return "ran" if progress.commands else "refused"

    def _answer(self, command: c.Confirm, game_id: int | None) -> None:
        if not self.may_answer:  # otherwise changing "no" to "yes" would confirm the next question
            raise Refusal("An edit can't change an answer, or the tag that it answers. Send a new post or message.")
        confirming.answer(self.context, self.runner, command, game_id, self.memory)
        self.answered = True

    def _commands(self, written: Written, text: str, words: Vocabulary) -> list[c.Command]:
        if self.context.in_thread and not written.tagged:
            answer = read_answer(text, words, self.has_story)
            return [answer] if answer else []
        if written.unclosed_paste:
            check_it_swallows_nothing(text, self.context.deps.config.tag, words)
        return read_all(text, words)

    def _count(self, found: list[Written]) -> int:
        """The number of commands. In a thread only tags count, since an untagged line is most likely story."""
        return sum(written.tagged for written in found) if self.context.in_thread else len(found)

    def _check_count(self, found: list[Written]) -> None:
        what, most = ("post", MOST_IN_A_POST) if self.context.in_thread else ("message", MOST_IN_A_MESSAGE)
        if self._count(found) > most:
            raise Refusal(f"A {what} can hold at most {most} commands, so none of these has run.")

    def _older_than_the_game(self) -> bool:
        """Whether the post was made before its thread joined the game, or before a backup was restored."""
        joined, item = self.context.joined, self.item
        at = item.posted_at if item.version else item.due_at  # `due_at` allows for a clock that was put back
        return bool(joined and item.id != joined.joined_by and (at, item.id) < (joined.joined_at, joined.joined_by))

    def _refuse_new_tags(self, found: list[Written]) -> None:
        """Refuses tags edited into a post that is older than the game, since their author expects an answer."""
        keys = [
            written.key for written in found[:MOST_IN_A_POST] if written.tagged and written.key not in self.memory.ran
        ]
        known, self.memory.refused = self.memory.refused, keys
        if self.item.version and set(keys) - set(known):
            raise Refusal("That post is older than the game, so its tags never run. Make a new post.")

    def _report_dead(self, dead: tuple[bbcode.DeadTag, ...]) -> bool:
        """Tell the author, once, why each dead tag did not run. Returns whether any was meant as a command."""
        meant = []  # each tag that was meant as a command, and whether its text is a valid one
        for tag in dead:
            try:
                read_all(tag.text, self._vocabulary())
                meant.append((tag, True))
            except Refusal as refusal:
                if tag.cause != "misspelt" or not isinstance(refusal, NotACommand):  # "[love]" is only story
                    meant.append((tag, False))
        known, self.memory.trapped = self.memory.trapped, [tag.text[:80] for tag, _ in meant]
        name = self.context.deps.config.tag
        for tag, is_valid in meant:
            if tag.text[:80] not in known:
                line = tag.text if is_valid else None
                self.feedback.send_refusal(notices.dead_tag(tag, name, editable=self.context.may_edit, line=line))
        return bool(meant)

    def _close_say_where(self, found: list[Written]) -> None:
        """Closes a "say where" question if the player who was asked posts again with no `say`, and no `yes` for one."""
        context, game_id = self.context, self.context.home_game
        is_asked = any(each.kind == "say" for each in context.game(game_id).questions.values())
        if game_id and is_asked and not any(written.says or self._is_yes_or_no(written) for written in found):
            context.work.happen(game_id, context.for_rules(game_id), answers.pass_over, context.origin)

    def _is_yes_or_no(self, written: Written) -> bool:
        return written.tagged and isinstance(edited_post.first_command(self.context, written.text), c.Confirm)
