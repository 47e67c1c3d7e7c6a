"""Handles "yes" and "no". A confirmed reading runs once, as if it came from the post that was asked about."""

from dataclasses import replace

from forum_bridge.bridge.referee import questions
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.editing.matching import Memory
from forum_bridge.bridge.referee.running import Progress, Runner
from forum_bridge.commands import read_all
from forum_bridge.replies.service import readings
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import inbox, unconfirmed
from forum_bridge.store.inbox import Item
from forum_bridge.store.unconfirmed import Shown, Unconfirmed

_TOO_EARLY = "You may have written that before my latest question, so I have not taken it as the answer."


class NothingAsked(Refusal):
    """The "yes" or "no" answers no question. If it had no tag, the caller may take it for talk."""


def answer(context: PostContext, runner: Runner, command: c.Confirm, game_id: int | None, memory: Memory) -> None:
    """`game_id` is None for a private answer that names no game. `memory` is the answering post's. Raises Refusal."""
    feedback = runner.feedback
    question = _question(context, command, game_id, feedback.asked)
    context.game(question.game_id)  # if the game can't be read, this raises while the question is still open
    # Some forums merge a double post into the first, so the "yes" may be in the post that was asked about.
    original = context.item if question.item_id == context.item.id else inbox.item(context.tx, question.item_id)
    if _may_be_older(context, question, original):
        raise NothingAsked(_TOO_EARLY)
    is_for_a_player = question.account_id != context.author.id
    if is_for_a_player and questions.is_newer_than_the_queue(context, question):
        raise Refusal("Your last “queue” did not show their latest question.", c.Show("queue"), example=True)
    if command.reading is not None and not 1 <= command.reading <= len(question.readings):
        raise Refusal(f"There is no reading {command.reading}.")
    reading = None if command.reading is None else question.readings[command.reading - 1]
    unconfirmed.remove(context.tx, [question])
    has_run = False
    if reading is None:
        context.replies.add(feedback.private_address(question.game_id), readings.dropped(question.tag))
    else:
        has_run = _run(context, runner, question, reading, original, memory)
    if is_for_a_player:
        feedback.tell_the_writer(question, readings.answered_by_the_mc(question.tag, reading if has_run else None))
    feedback.ask_the_next(question.account_id, question.game_id)


def _question(context: PostContext, command: c.Confirm, game_id: int | None, just_asked: set[str]) -> Unconfirmed:
    """The question that this "yes" or "no" answers: its author's own or, after "as Bish", that player's.

    `just_asked` has the accounts that this same post has caused a question for. Nobody has seen those questions yet.
    """
    item = context.item
    if not (item.one_to_one or (context.in_thread and game_id)):
        raise NothingAsked("Answer me where nobody else can read it, or in a tag in the game's thread.")
    game = context.game(game_id)
    sheet = context.vocabulary(game_id).sheet(command.who) if command.who else None
    if command.who and not (sheet and sheet.account == item.author_id):
        if not game_id or item.author_id not in game.mcs:
            raise Refusal("Only the MC can answer for someone else.")
        waiting = [
            each
            for each in questions.open_to_the_mc(context.tx, game_id, game, item.author_id)
            if (each.account_id == sheet.account if sheet else names.same(each.account_name, command.who))
        ]
    else:
        waiting = questions.of_the_author(context, game_id) if game_id else questions.open_here(context)
    if (waiting[0].account_id if waiting else item.author_id) in just_asked:
        raise NothingAsked(_TOO_EARLY)
    if not waiting:
        raise NothingAsked(
            "I have no question open for that. A question lapses when its post is edited, or its writer does "
            "something else in the game."
        )
    return waiting[0]


def _may_be_older(context: PostContext, question: Unconfirmed, original: Item) -> bool:
    """Whether the answer may have been written before the question was asked, and so meant for something else."""
    item = context.item
    # An edit has no date, and may be seen late. So it is as old as its post, unless that post raised the question.
    if item.id == question.asked_by:
        return False
    # A post that a moderator approves late is new to the inbox, and only its date shows its age. If the original is
    # dated in the future, the clock has been put back, and the dates can't be compared.
    return item.id <= question.asked_after or item.posted_at < original.posted_at <= context.deps.forum_time()


def _run(
    context: PostContext, runner: Runner, question: Unconfirmed, reading: Shown, original: Item, answer_memory: Memory
) -> bool:
    """Runs the reading as a command of the `original` post, and reports any refusal. Returns whether anything ran."""
    is_same_post = original is context.item
    earlier = context.as_from(replace(original, due_at=context.item.due_at))
    progress = Progress(runner)
    try:
        if original.due_at is not None and not is_same_post:  # it is waiting in the inbox again
            raise Refusal("That post has just been edited or deleted.")
        if earlier.in_thread and earlier.home_game != question.game_id:
            raise Refusal("The place where you wrote that has since been archived, or taken out of the game.")
        for line in reading.lines:
            commands = read_all(line, earlier.vocabulary(question.game_id))
            runner.run(earlier, question.game_id, commands, line, line)
    except Refusal as refusal:
        without_readings = Refusal(progress.explain(refusal.cause), secret=refusal.secret)
        runner.feedback.refuse(question.game_id, readings.shown(reading), without_readings)
    if earlier.in_thread and progress.commands:  # so that an edit to that post does not run it again
        memory = answer_memory if is_same_post else Memory.load(original.memory)
        memory.note_confirmed(question.tag, progress.first_entry)
        inbox.remember(context.tx, original.id, memory.dump())
    return progress.commands > 0
