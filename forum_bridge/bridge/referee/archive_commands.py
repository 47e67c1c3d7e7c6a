"""Runs `archive` and `unarchive`: checks who sent them, and changes the game. A job does the slow part later."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.feedback import Feedback
from forum_bridge.bridge.referee.unit_of_work import UnitOfWork
from forum_bridge.forums import Forum, Thread
from forum_bridge.markup import Document
from forum_bridge.replies.service import archiving as words
from forum_bridge.rules import dice
from forum_bridge.rules.mc import threads
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.events import RevealedSeed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Context, Person
from forum_bridge.store import archives, log
from forum_bridge.store.archives import Job


def game_of(work: UnitOfWork, thread_id: str) -> int | None:
    """The game that is played in this thread, or that was until the thread was archived or removed."""
    found = log.thread(work.tx, thread_id) or archives.closed_by(work.tx, thread_id)
    return found.game_id if found else log.ended_in(work.tx, thread_id)


def close(work: UnitOfWork, rules_context: Context, job: Job, *, by_staff: bool) -> Job:
    """Take the thread out of its game, reveal its seeds and queue the summary. Returns the job's next state.

    A seed is revealed only if the author is staff, or an MC of that seed's own game. Otherwise the thread's starter
    could start a new game there and archive it, just to learn the sealed dice of an earlier game's rejected conflicts.
    """
    tx, earlier = work.tx, archives.closed_by(work.tx, job.thread_id)
    if earlier and earlier.stage in archives.UNDER_WAY:
        raise Refusal("I am archiving that already.")
    if job.game_id and (earlier is None or log.thread(tx, job.thread_id)):
        revealed = []
        for seed in archives.seeds_of(tx, job.thread_id):
            if seed.revealed or not (by_staff or rules_context.author.id in work.game(seed.game_id).mcs):
                continue
            rolls = archives.rolls(tx, seed)
            revealed.append(RevealedSeed(seed.hash, seed.secret.hex(), dice.digest(rolls), len(rolls)))
        step = partial(threads.archive, thread=job.thread_id, seeds=tuple(revealed))
        work.happen(job.game_id, rules_context, step, log.Origin(rules_context.at))
    elif earlier is None:
        work.replies.add(Address("thread", job.thread_id), words.closed())
    _tell_mcs(work, job.game_id, rules_context.author, words.archived_by)
    return replace(job, stage="closing", locked=bool(earlier and earlier.locked))


def _tell_mcs(work: UnitOfWork, game_id: int | None, by: Person, notice: Callable[[str, str], Document]) -> None:
    if game_id:
        name = work.game(game_id).name
        what = name if work.deps.hosted else f"a thread of {name}"
        work.replies.add_for_mcs(game_id, notice(by.name, what), but=by.id)


def run(context: PostContext, feedback: Feedback, command: c.Archive) -> None:
    work, item = context.work, context.item
    if not item.one_to_one:
        raise Refusal("Send that to me in a private message, with the address.")
    thread = context.world.forum_thread(command.url)
    game_id = game_of(work, thread.id)
    staff = context.world.is_staff()
    is_mc = context.author.id in context.game(game_id).mcs
    if not (is_mc or staff):
        who = "the MC" if work.deps.hosted else "forum staff, or the MC of that thread's game,"
        raise Refusal(f"Only {who} can archive it or reopen it.")
    address = feedback.private_address(game_id)
    try:
        if command.reopen:
            _reopen(context, thread, game_id, address)
        else:
            job = Job(
                thread.id, game_id, "asked", token=context.world.new_token(), address=address.key, name=item.author_name
            )
            archives.add(work.tx, close(work, context.for_rules(game_id), job, by_staff=staff))
            context.replies.add(address, words.begun(thread.url, context.deps.hosted))
    except Refusal as refusal:
        # A line that the refusal suggests is for the thread's game, which may not be this message's game.
        feedback.refuse(game_id if is_mc else None, "unarchive" if command.reopen else "archive", refusal)
    context.threads_changed()


def _unlock(thread_id: str, forum: Forum) -> bool:
    forum.set_locked(thread_id, False)
    return True


def _reopen(context: PostContext, thread: Thread, game_id: int | None, address: Address) -> None:
    """Reopens an archived thread, or a game that ended without an archive when this thread was removed from it."""
    work, job = context.work, archives.closed_by(context.tx, thread.id)
    if job is None and not log.ended_in(work.tx, thread.id):
        raise Refusal("I have not archived that, so there is nothing to reopen.")
    if job:
        _reopen_archived(context, job)
    if game_id and log.thread(work.tx, thread.id) is None:
        rules_context = context.for_rules(game_id)
        step = partial(threads.bring_in, thread=thread.id, url=thread.url)
        work.happen(game_id, rules_context, step, context.origin, context.item.id)
        _tell_mcs(work, game_id, rules_context.author, words.reopened_by)
    context.replies.add(address, words.reopened(thread.url, context.deps.hosted, unlocked=job is None or job.locked))


def _reopen_archived(context: PostContext, job: Job) -> None:
    if job.stage in archives.UNDER_WAY:
        raise Refusal("I am still archiving that. Send this again when you have the links.")
    # Unlocking is safe to repeat, so it is done before the transaction commits. The thread is then open for the reply.
    if job.locked and not context.world.look_up("unlock", job.thread_id, partial(_unlock, job.thread_id)):
        raise Refusal("The forum no longer lets my account unlock that thread. Ask the admin for that right.")
    archives.change(context.tx, job, stage="reopened")
