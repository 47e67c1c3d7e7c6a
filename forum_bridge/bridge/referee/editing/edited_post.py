"""Handles an edited or deleted post: judges its new commands without rolling, and tells the MC what has changed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee import routing
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.editing import matching
from forum_bridge.bridge.referee.editing.matching import Change, Fit, Ran
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.referee.rehearsal import Rehearsal
from forum_bridge.bridge.tags import PICK, Written
from forum_bridge.commands import read_all, read_answer, readings_of, write
from forum_bridge.markup import Document
from forum_bridge.replies.service import notices
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.remarks import ConflictJoined
from forum_bridge.rules.model.renaming import today
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Person


def new_commands(
    context: PostContext, feedback: Feedback, memory: matching.Memory, found: list[Written]
) -> list[Written]:
    """The new commands that may run. The MC and the author are told about any that replace a command which has run."""
    refused, idle = memory.refused, memory.idle
    new, changes = matching.after_edit(memory, found, partial(_fit, context))
    if context.item.text is None:  # if a moderator restores the deleted post, what did not run must not run then
        memory.refused, memory.idle = refused, idle
    game = context.game(context.home_game)
    for mc in game.mcs if changes else ():
        told = [line for change in changes for line in _for_the_mc(context, change, Person(mc, game.accounts[mc]))]
        heading = notices.post_changed(context.author.name, deleted=context.item.text is None)
        context.replies.add(Address("person", mc, context.home_game), heading + told)
    if not_run := [change.now.text for change in changes if change.now and not change.put_back]:
        feedback.send_refusal(notices.edit_changes_nothing(not_run))
    return new


def first_command(context: PostContext, text: str) -> c.Command | None:
    """The text's first command. If the text is unclear, the first command of its best reading."""
    try:
        return read_all(routing.route(context, text)[1], context.vocabulary(context.home_game))[0]
    except Refusal as refusal:
        meant = (each.commands[0] for each in readings_of(refusal) if each.kind == "meant")
        return next((command for command in meant if not isinstance(command, str)), None)


def _read_line(context: PostContext, text: str) -> c.Command | None:
    """Reads an untagged line.

    It may be a pick even with no question open, because the line that it replaces may have answered the question.
    """
    try:
        return read_answer(text, context.vocabulary(context.home_game)) or (
            read_all(text, context.vocabulary(context.home_game))[0] if PICK.search(text, 0, 40) else None
        )
    except Refusal:
        return None


def _accepted(game: Game, rules_context: Context, command: c.Command) -> bool:
    try:
        Rehearsal(game, rules_context).play(command)
    except Refusal:
        return False
    return True


def _fit(context: PostContext, written: Written, gone: Sequence[Ran]) -> Fit:
    """Whether a new command would have run, if the commands that the edit removed had not run first."""
    command = (first_command if written.tagged else _read_line)(context, written.text)
    refused = Fit.REFUSED if written.tagged and not written.may_be_story else Fit.STORY
    if isinstance(command, c.Show):
        return Fit.ONLY_SHOWS
    if command is None:
        return refused
    kinds_gone = (type(first_command(context, each.key)) for each in gone)
    # A changed `join` or `pick` is refused only because the first one ran.
    if not isinstance(command, c.Act) and type(command) in kinds_gone:
        return Fit.RUNS
    game, numbers = context.game(context.home_game), {each.entry for each in gone}
    before_they_ran = replace(
        game,
        entries={number: entry for number, entry in game.entries.items() if number not in numbers},
        questions={key: question for key, question in game.questions.items() if question.entry not in numbers},
    )
    rules_context = context.for_rules(context.home_game)
    if not context.home_game or isinstance(command, c.Archive):  # the rules can't judge these
        return Fit.RUNS
    return Fit.RUNS if any(_accepted(each, rules_context, command) for each in (game, before_they_ran)) else refused


def _as_joiner(context: PostContext, number: int, meant: c.Act) -> c.Act:
    """Adds the author's character to the command if they joined the conflict.

    Without a name, `redo` would apply to the character who started the conflict.
    """
    game = context.game(context.home_game)
    history = context.for_rules(context.home_game).world.history(number)
    joiners = (today(game, event.fact.name) for event in history if isinstance(event.fact, ConflictJoined))
    own = (name for name in joiners if game.sheets[name].account == context.item.author_id)
    return replace(meant, who=meant.who or next(own, None))


def _for_the_mc(context: PostContext, change: Change, mc: Person) -> Document:
    """Describes one change, with a `redo` and an `undo` to copy if the rules would accept them from this MC."""
    number = change.ran.entry
    if change.put_back:
        return notices.tag_put_back(number, change.ran.key)
    rules_context = replace(context.for_rules(context.home_game), author=mc, where="private", thread=None)

    def line(command: c.Command) -> str | None:
        return write(command) if number and _accepted(context.game(context.home_game), rules_context, command) else None

    now = change.now.text if change.now else None
    meant = first_command(context, now) if now else None
    redo = line(c.Redo(number, _as_joiner(context, number, meant))) if isinstance(meant, c.Act) else None
    return notices.tag_changed(number, change.ran.key, now, redo, line(c.Undo(number)))
