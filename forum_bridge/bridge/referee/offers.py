"""The line that a refusal offers. It is tried on the real rules first, so that it will be accepted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.bridge.referee.routing import vocabulary
from forum_bridge.commands import read, write
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Person, ThreadFacts, World
from forum_bridge.rules.view import view

MOST_CORRECTIONS = 6


@dataclass(frozen=True, slots=True)
class Offer:
    lead: str
    line: str
    in_thread: bool = False
    secret: bool = False
    corrects: bool = True  # False if it is only something else to do


@dataclass(frozen=True, slots=True)
class Rehearsal:
    """The real world, but with no real dice or seeds."""

    world: World

    def die(self, seed_hash: str, entry: int, place: int, sides: int) -> int:
        return 1

    def history(self, entry: int) -> Sequence[Event]:
        return self.world.history(entry)

    def seen(self) -> int:
        return self.world.seen()

    def person(self, name: str) -> Person | None:
        return self.world.person(name)

    def thread(self, url: str | None) -> ThreadFacts:
        return self.world.thread(url)

    def new_seed(self, thread: str) -> str:
        return ""

    def new_token(self) -> str:
        return ""


def offer(refusal: Refusal, game: Game, context: Context) -> Offer:
    """Each slip in the line is corrected in turn. If that leads nowhere, the offer is whatever waits on the author."""
    words = vocabulary(game, context.rulebook, context.author.id)
    rehearsal = replace(context, world=Rehearsal(context.world), where="private" if refusal.secret else context.where)
    line, tried = refusal.line, set()
    for _ in range(MOST_CORRECTIONS):
        if line is None or (text := line if isinstance(line, str) else write(line)) in tried:
            break
        tried.add(text)
        try:
            command = read(text, words)
            if not game.name:
                if isinstance(command, c.StartGame | c.Show):
                    return Offer("Try", text, context.where == "thread")
                break
            where = _rehearse(game, rehearsal, command)
        except Refusal as again:
            line = again.line
            continue
        if where == "thread" and _for_the_thread(game, rehearsal, command):
            how = "Edit your post, or post again, with" if context.where == "thread" else "In the thread, post"
            return Offer(how, text, in_thread=True)
        return Offer("Try", text)
    for wait in view(game, context.author.id).waiting:
        if context.author in wait.people:
            return Offer(
                f"#{wait.question.entry} is waiting for you. For example",
                write(wait.lines[0]),
                secret=wait.question.sealed,
                corrects=False,
            )
    if context.author.id in game.accounts:
        return Offer("To see how things stand, send", "status", corrects=False)
    return Offer("For help, send", "help", corrects=False)


def _for_the_thread(game: Game, context: Context, command: c.Command) -> bool:
    """A refusal arrives in private, so it must say if its line is not to be sent back there."""
    if isinstance(command, c.Act | c.RollDice | c.StartGame | c.AddThread | c.RemoveThread):
        return True
    try:
        decide(game, replace(context, where="private", thread=None), command)
    except Refusal:
        return True
    return False


def _rehearse(game: Game, context: Context, command: c.Command) -> str:
    """Where the command would be accepted: where it was sent, or else in the thread."""
    try:
        decide(game, context, command)
    except Refusal as refusal:
        if refusal.line != command or context.where == "thread":
            raise
        decide(game, replace(context, where="thread", thread=game.current_thread), command)
        return "thread"
    return context.where
