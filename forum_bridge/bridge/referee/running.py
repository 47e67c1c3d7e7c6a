"""Runs parsed commands through the rules, and records the resulting events."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee import archive_commands, corrections, questions, routing
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.commands import among
from forum_bridge.replies.service import notices
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.store import outbox

_QUEUE = c.Show("queue")
_CHANGE_NOTHING = (c.Show, c.ShowNpcs, c.Nudge)


class Runner:
    """Runs one post's commands. After a "yes", `context` belongs to the earlier post that was asked about."""

    def __init__(self, feedback: Feedback) -> None:
        self.feedback = feedback
        self.ran = 0  # how many commands have run
        self.entries: list[int] = []  # the numbers of the entries that those commands started or continued

    def run(
        self, context: PostContext, game_id: int | None, commands: Sequence[c.Command], typed: str, text: str
    ) -> None:
        """Runs the commands of one tag or line. `text` is what was `typed`, without a game's name. Raises Refusal."""
        can_rehearse = not any(isinstance(each, c.Act | c.RollDice | c.StartGame) for each in commands)
        if game_id and len(commands) > 1 and can_rehearse:  # so that all of them run, or none
            corrections.check_all(commands, context.game(game_id), context.for_rules(game_id))
        for index, command in enumerate(commands):
            try:
                if isinstance(command, c.Archive):
                    archive_commands.run(context, self.feedback, command)
                else:
                    self._decide(context, routing.game_for(context, command, game_id, typed, text), command)
            except Refusal as refusal:
                raise among(refusal, (), commands[index + 1 :]) from None
            self.ran += 1

    def _decide(self, context: PostContext, game_id: int | None, command: c.Command) -> None:
        starts = isinstance(command, c.StartGame)
        rules_context = context.for_rules(game_id)
        if game_id is None and not starts:  # the referee never posts in a thread that has no game
            rules_context = replace(rules_context, where="private")
        before = context.game(game_id)
        game, events = decide(before, rules_context, command)
        if starts:
            game_id = context.world.game_id = context.work.create(game.name)
        if game_id:
            context.work.record(game_id, game, events, context.origin, context.item.id)
        if any(isinstance(event.fact, e.ThreadSet | e.ThreadRemoved) for event in events):
            context.threads_changed(game_id if starts else None)
        # These commands have no entry. Any entry in their events is an earlier move that was waiting for them.
        if not isinstance(command, c.Join | c.ChangeSheet | c.WriteNpc):
            self.entries += [event.entry for event in events if isinstance(event.fact, e.Titled) and event.entry]
        reached = context.replies.add_events(game_id, events)
        self.feedback.acknowledge(game_id, reached)
        if game_id and not isinstance(command, _CHANGE_NOTHING):
            self._lapse_questions(context, game_id, before, game)
        if game_id and command == _QUEUE:
            own = Address("person", context.author.id, game_id)
            context.replies.add(own, questions.in_the_queue(context, game_id))
            if parked := outbox.counts(context.tx, game_id)["parked"]:
                context.replies.add(own, notices.parked_count(parked))

    def _lapse_questions(self, context: PostContext, game_id: int, before: Game, after: Game) -> None:
        """Drops the questions that a command has made out of date."""
        about_other_posts = [
            each for each in questions.of_the_author(context, game_id) if each.item_id != context.item.id
        ]
        # A new command is usually the unclear one retyped, so its question lapses silently. A "yes" answers just one
        # question, so the writer is told that the others have lapsed.
        self.feedback.lapse(about_other_posts, "another command of yours has run" if context.confirmed else None)
        handed = questions.of_changed_players(context.tx, game_id, before, after)
        self.feedback.lapse(handed, "your characters have changed")


class Progress:
    """What a runner has done since this object was made. One tag or reading can hold several commands."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self._commands_before, self._entries_before = runner, runner.ran, len(runner.entries)

    @property
    def commands(self) -> int:
        return self._runner.ran - self._commands_before

    @property
    def first_entry(self) -> int:
        """The number of the first entry that the commands touched, or 0."""
        return next(iter(self._runner.entries[self._entries_before :]), 0)

    def explain(self, cause: str) -> str:
        """A refusal's cause, with a warning if earlier commands have run."""
        return f"The first part of that has run, but not the rest. {cause}" if self.commands else cause
