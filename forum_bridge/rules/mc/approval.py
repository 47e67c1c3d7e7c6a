"""The MC's rulings on a result: approve, adjust or reject."""

from collections.abc import Iterable
from dataclasses import replace

from forum_bridge.rules.harm import dealing, hx, recalculation, untenable
from forum_bridge.rules.mc import sessions, undo
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Adjust, Approve, Reject, Show, Undo
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Blow, Entry, Outcome, Question, Status
from forum_bridge.rules.play import flow, history, joining, outcome, preview
from forum_bridge.rules.turn import Turn


def _approval_questions(turn: Turn) -> list[Question]:
    asked = [question for question in turn.game.questions.values() if question.kind == "approval"]
    return [question for question in asked if turn.author in turn.game.addressees(question)]


def _entries_seen(turn: Turn) -> list[int]:
    """The waiting entries that the MC had been sent before writing. A command with no number covers only these."""
    waiting = _approval_questions(turn)
    if not waiting:
        raise Refusal("Nothing is waiting for your approval.", Show("queue"))
    seen = turn.context.world.seen()
    if numbers := [question.entry for question in waiting if question.id <= seen]:
        return numbers
    raise Refusal(
        f"#{waiting[0].entry} reached you after you wrote that. Read it, then answer by number.", Show("queue")
    )


def _entry_meant(turn: Turn, command: Approve | Adjust | Reject) -> int:
    """The entry that the command is for. If nothing awaits approval, a bare `reject` means the unfinished move."""
    if command.which is not None:
        number = history.find(turn, command.which)
        history.check_judge(turn, number)
        return number
    unfinished = [entry.number for entry in turn.game.entries.values() if turn.author in turn.game.judges(entry)]
    rejects_unfinished = isinstance(command, Reject) and unfinished and not _approval_questions(turn)
    numbers = unfinished if rejects_unfinished else _entries_seen(turn)
    if len(numbers) > 1:
        waiting = names.listed(f"#{number}" for number in numbers)
        raise Refusal(f"{waiting} are waiting: say which.", *(replace(command, which=number) for number in numbers))
    return numbers[0]


def _awaiting_approval(turn: Turn, number: int) -> tuple[Entry, Outcome] | None:
    entry = turn.game.entries.get(number)
    return (entry, entry.outcome) if entry and entry.outcome and not entry.landed else None


def approve(turn: Turn, command: Approve) -> None:
    numbers = _entries_seen(turn) if command.everything else [_entry_meant(turn, command)]
    for number in numbers:
        if not (held := _awaiting_approval(turn, number)):
            raise Refusal(f"#{number} is not waiting for approval.", Show("queue"))
        _land_or_ask_again(turn, *held)


def _land_or_ask_again(turn: Turn, entry: Entry, result: Outcome) -> None:
    """Apply an approved result. If someone in it has since become untenable or left play, ask the MC again instead."""
    joining.check_seen(turn, entry)
    turn.enter(entry.number, entry.title)
    now = outcome.statuses(turn.game, entry, result.blows)
    entry = replace(entry, outcome=replace(result, parties=now))
    changed: dict[str, Status] = {
        name: status for name, status in now.items() if status not in ("active", result.parties[name])
    }
    if changed:
        turn.confide(turn.game.judges(entry), r.Interrupted("asked again", changed))
        flow.propose(turn, entry)
    else:
        flow.land(turn, entry)


def _harm_posted(facts: Iterable[e.Fact]) -> dict[str, int]:
    """The harm that each character took from a posted result. An adjustment replaces the total before it."""
    totals: dict[str, int] = {}
    for fact in facts:
        if isinstance(fact, e.Harmed) and fact.blow:
            totals[fact.name] = fact.blow.amount + (totals.get(fact.name, 0) if fact.cause == "blow" else 0)
    return totals


def _amounts(command: Adjust, number: int, suffered: dict[str, int], verb: str = "harms") -> dict[str, int]:
    """The new amount for each character whom the command names. `suffered` has the old amounts."""
    if not (targets := list(suffered)):
        raise Refusal(f"#{number} harmed no one, so there is nothing to adjust.")
    amounts = {}
    for typed, amount in (*command.amounts, *command.changes):
        if (name := names.find(typed, targets)) is None:
            raise Refusal(f"#{number} {verb} only {names.listed(targets)}.", swap=(typed, targets[0]), example=True)
        is_change = (typed, amount) in command.changes
        amounts[name] = max(0, suffered[name] + amount) if is_change else amount
    return amounts


def _adjusted(blows: tuple[Blow, ...], name: str, total: int) -> tuple[Blow, ...]:
    """Make a character's blows add up to `total`, changing the last first: 2 and 1, adjusted to 1, become 1 and 0."""
    last = max(index for index, blow in enumerate(blows) if blow.target == name)
    changed = []
    for index, blow in enumerate(blows):
        if blow.target == name:
            share = total if index == last else min(total, blow.amount)
            total -= share
            blow = blow if share == blow.amount else replace(blow, amount=share, adjusted=True)
        changed.append(blow)
    return tuple(changed)


def adjust(turn: Turn, command: Adjust) -> None:
    number = _entry_meant(turn, command)
    if held := _awaiting_approval(turn, number):
        entry, result = held
        if entry.sides[0].heals:
            _land_or_ask_again(turn, _healing(entry, command), result)
            return
        blows = result.blows
        for name, total in _amounts(command, number, preview.suffered(blows)).items():
            blows = _adjusted(blows, name, total)
        _land_or_ask_again(turn, entry, replace(result, blows=blows))
        return
    if number in turn.game.entries and not turn.game.entries[number].landed:
        raise Refusal(f"#{number} has no result yet.", Show("queue"))
    posted = _harm_posted(history.in_effect(turn, number))
    turn.enter(number, history.title(turn, number))
    for name, amount in _amounts(command, number, posted).items():
        _adjust_posted(turn, number, name, amount, was=posted[name])


def _adjust_posted(turn: Turn, number: int, name: str, amount: int, was: int) -> None:
    """Change a posted blow's amount. If it no longer makes a PC untenable, undo what they chose then, even death."""
    done = history.in_effect(turn, number)
    blows = [fact.blow for fact in done if isinstance(fact, e.Harmed) and fact.name == name and fact.blow]
    dealing.shift(turn, name, amount, "adjust", replace(blows[-1], amount=amount, adjusted=True, used=()), was)
    hx.follow_adjustment(turn, done, name, amount)
    fate = turn.ledger.steps_of_fate(number, name)
    survived = any(step.now == "dead" for step in fate) and turn.game.sheets[name].harm_left > 0
    if survived or any(step.kind == "comeback" and step.before for step in fate):
        turn.ledger.withdraw(turn.game, fate)
        turn.publish(r.OfCharacter("never untenable", name))
        recalculation.apply(turn)
        for fact in reversed(done):
            if isinstance(fact, e.EffectRemoved) and fact.effect.holder == name and not fact.used:
                undo.reverse_fact(turn, number, fact)
    untenable.settle(turn, name)


def _healing(entry: Entry, command: Adjust) -> Entry:
    """A player's healing, with the amount that the MC gives."""
    side = entry.sides[0]
    (heals,) = _amounts(command, entry.number, {side.ally or "": side.heals}, "heals").values()
    if heals < 1:
        raise Refusal("That would heal nothing.", Reject(entry.number))
    return replace(entry, sides=(replace(side, heals=heals),))


def reject(turn: Turn, command: Reject) -> None:
    number = _entry_meant(turn, command)
    entry = turn.game.entries.get(number)
    turn.enter(number, entry.title if entry else history.title(turn, number))
    if sessions.is_ending(turn.game, number):
        turn.publish(r.Rejected(command.reason, result_stands=True))
        sessions.give_results(turn)
    elif entry and entry.landed:
        turn.publish(r.Rejected(command.reason, result_stands=True))
        flow.close(turn, number)
    elif entry or any(question.called for question in turn.questions(number)):
        undo.reverse(turn, number, r.Rejected(command.reason))
    else:
        raise Refusal(f"#{number} is finished. To take it back, undo it.", Undo(number))
