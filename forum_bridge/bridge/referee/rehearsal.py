"""Tries commands one after another on the real rules, with stand-in dice, and stores nothing."""

from collections.abc import Sequence
from dataclasses import replace

from forum_bridge.commands import Vocabulary
from forum_bridge.rules.decide import decide
from forum_bridge.rules.forecast import StandIn
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context


class Rehearsal:
    """A trial run of some commands. Once it has stopped, later commands are accepted without being tried.

    It stops after a command in a sealed conflict, since going on could reveal what the other sides have picked. It
    also stops at an `undo` or `redo` that follows other commands, since those need events that were never stored.
    """

    def __init__(self, game: Game, context: Context) -> None:
        self._world = StandIn(context.world)
        self.game, self.context = game, replace(context, world=self._world)
        self.has_stopped = False

    @property
    def vocabulary(self) -> Vocabulary:
        context = self.context
        in_thread = context.where == "thread"
        return Vocabulary(context.rulebook, self.game, context.author.id, in_thread, confirmed=context.confirmed)

    def play(self, command: c.Command, in_thread: bool = False) -> Sequence[Event]:
        """The command's events, or none once the rehearsal has stopped. Raises Refusal."""
        self.has_stopped |= isinstance(command, c.Undo | c.Redo) and bool(self._world.tried)
        if self.has_stopped:
            return ()
        context = replace(self.context, where="thread", thread=self.game.current_thread) if in_thread else self.context
        after, events = decide(self.game, context, command)
        entries = filter(None, (self.game.entries.get(event.entry or 0) for event in events))
        self.has_stopped = any(each.is_conflict and context.author.id not in self.game.judges(each) for each in entries)
        if not self.has_stopped:
            self.game = after
            self._world.tried.extend(events)
        return events
