"""The line that a refusal offers. It is tried on the real rules first, so that it will be accepted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.bridge.referee.routing import vocabulary
from forum_bridge.commands import keep_the_rest, read_first, write
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context, Person, ThreadFacts, World
from forum_bridge.rules.view import view

MOST_CORRECTIONS = 12
MOST_OFFERS = 4


@dataclass(frozen=True, slots=True)
class Correction:
    lead: str
    line: str
    in_thread: bool = False
    secret: bool = False
    corrects: bool = True  # False if it is only something else to do
    others: tuple[str, ...] = ()  # the other readings


@dataclass(frozen=True, slots=True)
class _Accepted:
    text: str
    in_thread: bool
    example: bool  # it drops or invents something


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


def correct(refusal: Refusal, game: Game, context: Context, may_edit: bool) -> Correction:
    """Each slip in a line is corrected in turn. If that leads nowhere, the offer is whatever waits on the author."""
    rehearsal = replace(context, world=Rehearsal(context.world), where="private" if refusal.secret else context.where)
    found: list[_Accepted] = []
    lines = [(line, refusal.example) for line in (refusal.line, *refusal.others) if line]
    tried: set[str] = set()
    while lines and len(tried) < MOST_CORRECTIONS and len(found) < MOST_OFFERS:
        line, example = lines.pop(0)
        if (text := line if isinstance(line, str) else write(line)) in tried:
            continue
        tried.add(text)
        try:
            found.append(_Accepted(text, in_thread=_rehearse_all(game, rehearsal, text), example=example))
        except Refusal as again:
            lines[:0] = [(line, example or again.example) for line in (again.line, *again.others) if line]
    if found:
        return _worded([each for each in found if not each.example] or found[:1], may_edit)
    for wait in view(game, context.author.id).waiting:
        if context.author in wait.people:
            # Where each line is one of a few choices, to show only the first would be to urge it.
            is_choice = wait.question.kind in ("untenable", "ending", "split")
            lead = "Send" if is_choice else "Post this in the thread:" if wait.question.called else "For example"
            return Correction(
                f"#{wait.question.entry} is waiting for you. {lead}",
                write(wait.lines[0]),
                others=tuple(map(write, wait.lines[1:])) if is_choice else (),
                in_thread=wait.question.kind == "call",
                secret=wait.question.sealed,
                corrects=False,
            )
    if context.author.id in game.accounts:
        return Correction("To see how things stand, send", "status", corrects=False)
    return Correction("For help, send", "help", corrects=False)


def _worded(found: list[_Accepted], may_edit: bool) -> Correction:
    first, lead = found[0], "Try"
    if first.in_thread:
        lead = "Edit your post, or post again, with" if may_edit else "In the thread, post"
    if first.example:
        lead = f"For example, {lead[0].lower()}{lead[1:]}" if first.in_thread else "For example"
    return Correction(lead, first.text, in_thread=first.in_thread, others=tuple(each.text for each in found[1:]))


def _rehearse_all(game: Game, context: Context, text: str) -> bool:
    """Try each command of a line. True if the line is one for the thread."""
    in_thread = False
    while text:
        command, text = read_first(text, vocabulary(game, context.rulebook, context.author.id))
        if not game.name:
            if not isinstance(command, c.StartGame | c.Show):
                raise Refusal("There is no game.")
            return context.where == "thread"
        try:
            after, where = _rehearse(game, context, command)
        except Refusal as refusal:
            keep_the_rest(refusal, text)
            raise
        in_thread |= where == "thread" and _for_the_thread(game, context, command)
        game = after
    return in_thread


def _for_the_thread(game: Game, context: Context, command: c.Command) -> bool:
    """A refusal arrives in private, so it must say if its line is not to be sent back there."""
    if isinstance(command, c.Act | c.RollDice | c.StartGame | c.AddThread | c.RemoveThread):
        return True
    try:
        decide(game, replace(context, where="private", thread=None), command)
    except Refusal:
        return True
    return False


def _rehearse(game: Game, context: Context, command: c.Command) -> tuple[Game, str]:
    """The game after the command, and where it would be accepted: where it was sent, or else in the thread."""
    try:
        return decide(game, context, command)[0], context.where
    except Refusal as refusal:
        if refusal.line != command or context.where == "thread":
            raise
        return decide(game, replace(context, where="thread", thread=game.current_thread), command)[0], "thread"
