"""A game's threads and MCs."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import AddMc, AddThread, RemoveMc, RemoveThread, Show, StartGame
from forum_bridge.rules.model.names import listed, same, unquoted
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import GameThread
from forum_bridge.rules.play import history
from forum_bridge.rules.turn import ThreadFacts, Turn


def start(turn: Turn, command: StartGame) -> None:
    thread = _claimable(turn, command.url)
    turn.record(e.AccountNamed(turn.author, turn.context.author.name))
    turn.record(e.McAdded(turn.author))
    turn.record(e.GameStarted(unquoted(command.name)))
    turn.record(e.SettingsChanged(replace(turn.game.settings, hx="auto")))
    turn.record(e.PageSet(turn.context.world.new_token()))
    bring_in(turn, thread.id, thread.url)


def _claimable(turn: Turn, url: str | None) -> ThreadFacts:
    thread = turn.context.world.thread(url)
    if thread.game is not None:
        raise Refusal(f"That thread already belongs to the game {thread.game}.")
    if not thread.may_claim:
        raise Refusal("Only the thread's starter, or forum staff, can bring it into a game.")
    return thread


def bring_in(turn: Turn, thread: str, url: str) -> None:
    """Add a thread to the game, with a new seed. This also reopens a thread that was archived."""
    turn.publish(e.ThreadSet(GameThread(thread, url, turn.context.world.new_seed(thread)), joined=True))


def add_thread(turn: Turn, command: AddThread) -> None:
    thread = _claimable(turn, command.url)
    bring_in(turn, thread.id, thread.url)


def adopt(turn: Turn, url: str) -> str:
    """The id of the thread at this address, which joins the game if it is not in it yet."""
    thread = turn.context.world.thread(url)
    if thread.id not in turn.game.threads:
        add_thread(turn, AddThread(url))
    return thread.id


def remove_thread(turn: Turn, command: RemoveThread) -> None:
    game, thread = turn.game, turn.context.world.thread(command.url)
    if thread.id not in game.threads:
        raise Refusal(f"That thread is not part of {game.name}.")
    if not (turn.by_mc or thread.may_claim):
        raise Refusal("Only the MC, the thread's starter or forum staff can take a thread out of its game.")
    unfinished = {number for number, entry in game.entries.items() if entry.title.thread == thread.id}
    _take_out(turn, thread.id, unfinished)
    if not turn.by_mc:
        turn.confide(game.mcs, r.OfCharacter("took a thread", turn.context.author.name))


def archive(turn: Turn, thread: str, seeds: tuple[e.RevealedSeed, ...]) -> None:
    """Take an archived thread out of the game. Its seeds are revealed, so no question in it may still be open."""
    waiting = {question.entry for question in turn.game.questions.values()}
    _take_out(turn, thread, {number for number in waiting if history.title(turn, number).thread == thread}, seeds)


def _take_out(turn: Turn, thread: str, blocking: set[int], seeds: tuple[e.RevealedSeed, ...] = ()) -> None:
    """Refuses if there are `blocking` entries. Any open question at all blocks the removal of a game's last thread."""
    if len(turn.game.threads) == 1:
        blocking = {question.entry for question in turn.game.questions.values()}
    if titles := {number: history.title(turn, number) for number in sorted(blocking)}:
        named = listed(f"#{number} ({title.who}, {title.what})" for number, title in titles.items())
        cause = f"Still open there: {named}. Each must be answered first, or closed by the MC, whose “queue” shows how."
        raise Refusal(cause, Show("queue"), example=True)
    if turn.game.settings.replies == thread:
        turn.record(e.SettingsChanged(replace(turn.game.settings, replies=None)))
    turn.publish(e.ThreadRemoved(thread, seeds))


def resume_after_restore(turn: Turn, last_entry: int) -> None:
    """Resume play from an old backup, with new seeds, and with entry numbers above any that were lost."""
    turn.record(e.Renumbered(last_entry))
    for thread in list(turn.game.threads.values()):
        turn.publish(e.ThreadSet(replace(thread, seed_hash=turn.context.world.new_seed(thread.id))))


def add_mc(turn: Turn, command: AddMc) -> None:
    new = cast.person(turn, command.account)
    if new.id in turn.game.mcs:
        raise Refusal(f"{new.name} is an MC already.")
    check_new_mcs(turn, (*turn.game.mcs, new.id))
    turn.record(e.AccountNamed(new.id, new.name))
    turn.record(e.McAdded(new.id))
    turn.publish(r.RoleGiven("mc", new.name, of=turn.game.name))


def remove_mc(turn: Turn, command: RemoveMc) -> None:
    """The MC is looked up in the game's own records first, since their forum account may have been deleted."""
    game, typed = turn.game, unquoted(command.account).removeprefix("@")
    account = next((mc for mc in game.mcs if same(game.accounts[mc], typed)), None) or cast.person(turn, typed).id
    if account not in game.mcs:
        raise Refusal(f"{typed} is no MC of {game.name}. It is run by {listed(game.accounts[mc] for mc in game.mcs)}.")
    check_new_mcs(turn, [mc for mc in game.mcs if mc != account])
    turn.record(e.McRemoved(account))
    turn.publish(r.RoleGiven("former mc", game.accounts[account], of=game.name))


def check_new_mcs(turn: Turn, mcs: Sequence[str]) -> None:
    """Refuse to make `mcs` the game's MCs, by a command or an undo, if that would leak or strand a conflict."""
    if not mcs:
        raise Refusal("That would leave the game with no MC. Name another with “add mc” first.")
    for entry in turn.game.entries.values():
        judges = turn.game.judges(entry)
        if turn.author not in judges:  # they could have a friend read the sealed picks
            raise Refusal(f"Your own character is in #{entry.number}, so you can't change the MCs until it has ended.")
        if entry.is_conflict and set(judges).isdisjoint(mcs):
            raise Refusal(f"Only you can rule on #{entry.number}. Send this again when that has ended.")
