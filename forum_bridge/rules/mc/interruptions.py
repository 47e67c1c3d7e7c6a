"""Breaks in play: closing a thread for its archive, reopening it, and going on from an old backup."""

from dataclasses import replace

from forum_bridge.rules.mc import threads
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Reject, Show
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import GameThread
from forum_bridge.rules.play import history
from forum_bridge.rules.turn import Turn


def close(turn: Turn, thread: str, seeds: tuple[e.RevealedSeed, ...]) -> None:
    """A revealed seed would give sealed dice away, so nothing in the thread may be open."""
    game = turn.game
    titles = {number: history.title(turn, number) for number in sorted({q.entry for q in game.questions.values()})}
    titles = {number: title for number, title in titles.items() if title.thread == thread or len(game.threads) == 1}
    if titles:
        first = min(titles)
        named = listed(f"#{number} ({title.who}, {title.what})" for number, title in titles.items())
        cause = f"Still open there: {named}. Each must be answered first, or closed by the MC."
        untenable = first not in game.entries and any(q.kind == "untenable" for q in turn.questions(first))
        how = "“heal” or “retire”" if untenable else f"“reject {first}”"
        line = Show("queue") if untenable else Reject(first)
        raise Refusal(f"{cause} The MC's “queue” shows how, and {how} clears #{first}.", line)
    threads.take_out(turn, thread, seeds)


def reopen(turn: Turn, thread: str, url: str) -> None:
    turn.publish(e.ThreadSet(GameThread(thread, url, turn.context.world.new_seed(thread)), joined=True))


def resume(turn: Turn, last_entry: int) -> None:
    """Go on after part of the log was lost."""
    turn.record(e.Renumbered(last_entry))
    for thread in list(turn.game.threads.values()):
        turn.publish(e.ThreadSet(replace(thread, seed_hash=turn.context.world.new_seed(thread.id))))
