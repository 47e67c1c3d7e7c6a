"""Handles "yes" and "no". A confirmed reading runs once, as if it came from the post that was asked about."""

from dataclasses import replace

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee import questions
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.editing.matching import Memory
from forum_bridge.bridge.referee.running import Runner
from forum_bridge.commands import read_all
from forum_bridge.replies.service import readings
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.store import inbox, unconfirmed
from forum_bridge.store.unconfirmed import Shown, Unconfirmed


class NothingAsked(Refusal):
    """The "yes" or "no" answers no question. If it had no tag, the caller may take it for talk."""


def answer(context: PostContext, runner: Runner, command: c.Confirm, game_id: int | None, memory: Memory) -> None:
    """`game_id` is None if the answer may be for any game. `memory` is the answering post's. Raises Refusal."""
    question = _question(context, command, game_id)
    context.game(question.game_id)  # if the game can't be read, this raises while the question is still open
    if command.reading is not None and not 1 <= command.reading <= len(question.readings):
        runner.feedback.ask(question, f"There is no reading {command.reading}.")
        return
    reading = None if command.reading is None else question.readings[command.reading - 1]
    unconfirmed.remove(context.tx, [question.id])
    try:
        if reading:
            _run(context, runner, question, reading, memory)
        else:
            context.replies.add(runner.feedback.private_address(question.game_id), readings.dropped(question.tag))
    except Refusal as refusal:
        runner.feedback.refuse(question.game_id, readings.shown(reading) if reading else None, Refusal(refusal.cause))
    else:
        if question.account_id != context.author.id:
            writer = Address("person", question.account_id, question.game_id)
            context.replies.add(writer, readings.answered_by_the_mc(question.tag, reading), question.account_name)
    if waiting := unconfirmed.of_account(context.tx, question.account_id, question.game_id):
        runner.feedback.ask(waiting[0])


def _question(context: PostContext, command: c.Confirm, game_id: int | None) -> Unconfirmed:
    """The question that this "yes" or "no" answers: its author's own or, after "as Bish", that player's."""
    item = context.item
    if not (context.in_thread or item.one_to_one):
        raise NothingAsked("Answer me where nobody else can read it, or in a tag in the thread.")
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
        waiting = unconfirmed.of_account(context.tx, item.author_id, game_id)
    if not waiting:
        raise NothingAsked(
            "I have no question open for that. A question lapses when its post is edited, or its writer does "
            "something else in the game."
        )
    is_an_edit = item.version != 0
    if item.id <= waiting[0].asked_after and not is_an_edit:
        raise NothingAsked("You wrote that before I had asked my latest question. Read it, and then answer again.")
    return waiting[0]


def _run(context: PostContext, runner: Runner, question: Unconfirmed, reading: Shown, answer_memory: Memory) -> None:
    """Runs the reading as a command of the post that was asked about."""
    # Some forums merge a double post into the first, so the "yes" may be in that same post.
    is_same_post = question.item_id == context.item.id
    original = context.item if is_same_post else inbox.item(context.tx, question.item_id)
    if original.due_at is not None and not is_same_post:  # it is waiting in the inbox again
        raise Refusal("That post has just been edited or deleted.")
    earlier = context.as_from(replace(original, due_at=context.item.due_at))
    if earlier.in_thread and earlier.home_game != question.game_id:
        raise Refusal("Since you wrote that, the place where you wrote it has been archived or taken out of the game.")
    entries_before, ran_before = len(runner.entries), runner.ran
    try:
        for line in reading.lines:
            commands = read_all(line, earlier.vocabulary(question.game_id))
            runner.run(earlier, question.game_id, commands, line, line)
    finally:
        if earlier.in_thread and runner.ran > ran_before:  # an edit to that post must not run it again
            memory = answer_memory if is_same_post else Memory.load(original.memory)
            memory.refused = [key for key in memory.refused if key != question.tag]
            new_entries = runner.entries[entries_before:]
            memory.note_run(question.tag, new_entries[0] if new_entries else 0)
            inbox.remember(context.tx, original.id, memory.dump())
