"""What to suggest after a refusal. Each suggestion is first checked against the rules, with stand-in dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from forum_bridge.bridge.referee.rehearsal import Rehearsal
from forum_bridge.commands import NotACommand, Reading, Unclear, among, read_all, readings_of, write
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.options import menu
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.play import offers
from forum_bridge.rules.turn import Context
from forum_bridge.rules.view import view
from forum_bridge.store.unconfirmed import Shown

MOST_TRIES = 16  # readings that are rehearsed for one refusal
MOST_SHOWN = 3  # readings in one question


@dataclass(frozen=True, slots=True)
class Advice:
    """What to tell the writer of a refused command: readings that "yes" can run, or else lines to copy."""

    cause: str
    readings: Sequence[Shown] = ()
    lead: str = ""  # the words before the first line, like "Try"
    lines: Sequence[str] = ()
    in_thread: bool = False  # the lines must be posted in the thread
    secret: bool = False
    corrects: bool = True  # False if the lines suggest a different action, and don't correct the refused command


@dataclass
class _Accepted:
    reading: Reading
    lines: list[str] = field(default_factory=list)
    here: bool = True  # whether it can run in the place where the refused command was written
    in_thread: bool = False  # whether it must be posted in the thread, and can't be sent in private


def advise(refusal: Refusal, game: Game, context: Context, may_edit: bool) -> Advice:
    """Decide what to suggest to the writer of a refused command.

    The advice is the first of these that applies:

    1. The accepted readings that "yes" can run.
    2. Any question or offer that is open to the writer, if there is no correction of their command to show.
    3. Accepted readings as lines to copy.
    4. A pointer to `status` or `help`.

    `commands/readings.py` explains a reading's `kind`, and the typed words that it has `left_out`.
    """
    accepted, refused = _try_readings(refusal, game, context)
    meant = [each for each in accepted if each.reading.kind == "meant"]
    if runnable := [each for each in meant if each.here and game.name]:
        return Advice(refusal.cause, [Shown(each.lines, each.reading.left_out) for each in runnable])
    is_unclear = isinstance(refusal, Unclear)
    cause = _why_refused(*refused[0]) if is_unclear and refused and not meant else refusal.cause
    # Text that could not be read was most likely an answer to the writer's open question, if they have one.
    has_a_correction = meant or (accepted and not is_unclear)
    advice = None if has_a_correction else _open_question(cause, game, context)
    if advice is None and accepted:
        advice = _to_copy(cause, meant or accepted[:1], context, may_edit)
    advice = advice or _status_or_help(refusal, cause, game, context)
    return replace(advice, secret=advice.secret or any(again.secret for _, again in refused))


def _try_readings(
    refusal: Refusal, game: Game, context: Context
) -> tuple[list[_Accepted], list[tuple[Reading, Refusal]]]:
    """Rehearses the refusal's readings. Returns the accepted ones, and the refused ones of the kind "meant".

    If the rules refuse a reading and suggest corrections, those corrections are rehearsed next.
    """
    where = "private" if refusal.secret else context.where
    confirmed = replace(context, where=where, confirmed=True)
    waiting, tried = readings_of(refusal), 0
    found: list[_Accepted] = []
    refused: list[tuple[Reading, Refusal]] = []
    while waiting and tried < MOST_TRIES and sum(each.reading.kind == "meant" for each in found) < MOST_SHOWN:
        reading, tried = waiting.pop(0), tried + 1
        try:
            accepted = _rehearse(reading, Rehearsal(game, confirmed))
        except Refusal as again:
            corrections = readings_of(again, reading.left_out)
            if reading.kind == "meant":
                refused.append((reading, again))
            else:  # a corrected example is still only an example
                corrections = [replace(each, kind=reading.kind) for each in corrections]
            waiting[:0] = corrections
            continue
        if all(accepted.lines != each.lines for each in found):
            found.append(replace(accepted, here=accepted.here and where == context.where))
    return found, refused


def _why_refused(reading: Reading, refusal: Refusal) -> str:
    lines = "; ".join(each if isinstance(each, str) else write(each) for each in reading.commands)
    return f"If you mean “{lines[:100]}”, I can't run it. {refusal.cause}" if reading.left_out else refusal.cause


def _to_copy(cause: str, found: list[_Accepted], context: Context, may_edit: bool) -> Advice:
    first, lead = found[0], "Try"
    if first.in_thread:
        lead = "Edit your post, or post again, with" if may_edit else _in_public(context)
    if first.reading.kind == "example":
        lead = f"For example, {lead[0].lower()}{lead[1:]}" if first.in_thread else "For example"
    return Advice(cause, lead=lead, lines=["; ".join(each.lines) for each in found], in_thread=first.in_thread)


def _in_public(context: Context) -> str:
    """How to say "post this in public". A hosted game has no thread."""
    return "In the open, send" if context.hosted else "In the thread, post"


def _open_question(cause: str, game: Game, context: Context) -> Advice | None:
    """Advice on answering whatever the game is waiting for from the writer, if anything."""
    seen = view(game, context.author.id)
    for wait in seen.waiting:
        if context.author.id in wait.accounts:
            question = wait.question
            # A PC's fate, and the two questions on ending single combat, have a line for each choice. Show them all,
            # since showing only the first would seem to recommend it.
            is_choice = question.kind in ("untenable", "ending", "split")
            lead = "Send" if is_choice else _in_public(context) if question.kind == "call" else "For example"
            options = f" to pick from {menu(question.options)}" if question.options and not is_choice else ""
            return Advice(
                cause,
                lead=f"#{question.entry} is waiting for you{options}. {lead}",
                lines=[write(line) for line in (wait.lines if is_choice else wait.lines[:1])],
                in_thread=question.kind == "call",
                secret=question.sealed,
                corrects=False,
            )
    for offer in offers.open_to(game, context.author.id):
        if offer.kind == "answer" and offer.character in game.sheets:
            lines = [write(c.Answer((c.Choice(option.name),), offer.entry)) for option in offer.options]
            return Advice(cause, lead=f"You may answer #{offer.entry}. Send", lines=lines, corrects=False)
    return None


def _status_or_help(refusal: Refusal, cause: str, game: Game, context: Context) -> Advice:
    if context.author.id in game.accounts and not isinstance(refusal, NotACommand):
        return Advice(cause, lead="To see how things stand, send", lines=["status"], corrects=False)
    return Advice(cause, lead="For help, send", lines=["help"], corrects=False)


def check_all(commands: Sequence[c.Command], game: Game, context: Context) -> None:
    """Raises Refusal if any of these would be refused, so that "everyone pays 1 barter" is never done by halves."""
    rehearsal = Rehearsal(game, context)
    for index, command in enumerate(commands):
        try:
            rehearsal.play(command)
        except Refusal as refusal:
            raise among(refusal, commands[:index], commands[index + 1 :]) from None


def _rehearse(reading: Reading, rehearsal: Rehearsal) -> _Accepted:
    """Each command is written out and read back, because "yes" runs the text that was shown. Raises Refusal."""
    accepted = _Accepted(reading)
    for index, each in enumerate(reading.commands):
        line = each if isinstance(each, str) else write(each)
        if rehearsal.has_stopped:  # as after a sealed pick, when trying more could reveal the other side's picks
            accepted.lines.append(line)
            continue
        try:
            commands = read_all(line, rehearsal.vocabulary)
            numbered = [done for command in commands for done in _rehearse_one(command, rehearsal, accepted)]
        except Refusal as refusal:
            raise among(refusal, reading.commands[:index], reading.commands[index + 1 :]) from None
        accepted.lines += [line] if numbered == commands else map(write, numbered)
    return accepted


def _rehearse_one(command: c.Command, rehearsal: Rehearsal, accepted: _Accepted) -> list[c.Command]:
    """Returns the command with its entry's number filled in, and notes in `accepted` where it can run."""
    game, context = rehearsal.game, rehearsal.context
    if isinstance(command, c.Archive | c.Confirm) or not game.name:
        if not isinstance(command, c.StartGame | c.Show | c.Archive):
            raise Refusal("No game is played here." if not game.name else "Nothing is waiting for that answer.")
        accepted.in_thread |= context.where == "thread" and not isinstance(command, c.Archive)
        return [command]
    try:
        events = rehearsal.play(command)
    except Refusal as refusal:
        if refusal.line != command or context.where == "thread":
            raise
        # The rules suggest the same command again when its only fault is that it was sent in private.
        events = rehearsal.play(command, in_thread=True)
        accepted.here, accepted.in_thread = False, True
    else:
        if events and context.where == "thread":
            accepted.in_thread |= _is_only_for_the_thread(game, context, command)
    return _with_its_entry(command, events, game)


def _is_only_for_the_thread(game: Game, context: Context, command: c.Command) -> bool:
    """Refusals arrive in private, so they must say when the suggested line works only in the thread."""
    if isinstance(command, c.Act | c.RollDice | c.StartGame | c.AddThread | c.RemoveThread):
        return True
    try:
        decide(game, replace(context, where="private", thread=None), command)
    except Refusal:
        return True
    return False


def _with_its_entry(command: c.Command, events: Sequence[e.Event], before: Game) -> list[c.Command]:
    """Fills in the entry's number, since "last" or a bare "approve" may mean another entry when the "yes" arrives."""
    number = next((event.entry for event in events if event.entry), None)
    if number is None or number > before.last_entry:
        return [command]
    match command:
        case c.Approve(everything=True):
            asked = {question.entry for question in before.questions.values() if question.kind == "approval"}
            return [c.Approve(each) for each in sorted(asked & {event.entry for event in events})]
        case c.Approve() | c.Adjust() | c.Reject() | c.Undo(str()) | c.Redo() | c.NameEnemy():
            return [replace(command, which=number)]
        case c.Answer() | c.Say() | c.Ask() | c.Yield() | c.Act():
            return [replace(command, entry=number)]
    return [command]
