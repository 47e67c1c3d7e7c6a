"""A third or later PC joining an open conflict."""

from dataclasses import replace

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Act, Show
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game, Side
from forum_bridge.rules.play import conflict, prize
from forum_bridge.rules.turn import Turn


def _joinable(game: Game) -> list[Entry]:
    """The open conflicts that began as a seize move. One that began as single combat can never be joined."""
    return [entry for entry in game.entries.values() if entry.opened_as == "conflict" and not entry.landed]


def find(turn: Turn, side: Side, command: Act) -> Entry | None:
    """The conflict that this move joins, or None if it is a move of its own."""
    game = turn.game
    joinable = _joinable(game) if side.move.flow == "conflict" else []
    same_prize = [entry for entry in joinable if prize.same(entry.title.prize, command.prize)]
    if side.enemy in game.sheets and (own := [entry for entry in same_prize if entry.side(side.character)]):
        raise Refusal(_already_in(own[0], side))
    fitting = [
        entry
        for entry in (same_prize if command.prize else joinable)
        if entry.side(side.enemy) and command.entry in (None, entry.number)
    ]
    if not fitting:
        _check_not_meant_to_join(game, side, command)
        return None
    reasons = [_why_not(turn, entry, side) for entry in fitting]
    allowed = [entry for entry, reason in zip(fitting, reasons, strict=True) if reason is None]
    if not allowed:
        raise Refusal(reasons[0] or "")
    if len(allowed) > 1:
        which = listed((f"#{each.number} ({each.title.prize or 'no prize named'})" for each in allowed), "or")
        lines = (replace(command, entry=each.number) for each in allowed)
        raise Refusal(f"Which conflict does {side.character} join: {which}?", *lines)
    return allowed[0]


def _already_in(entry: Entry, side: Side) -> str:
    return f"{side.character} is in #{entry.number} already, and each side rolls once."


def _check_not_meant_to_join(game: Game, side: Side, command: Act) -> None:
    """Refuse a move that names a conflict's number but can't join it, so that it does not roll as a new move."""
    entry = game.entries.get(command.entry or 0)
    if not (side.move.flow and entry and entry.is_conflict):
        return
    if entry.side(side.character):
        raise Refusal(_already_in(entry, side))
    if entry.opened_as != "conflict" or side.move.flow != "conflict":
        plain = replace(command, entry=None)
        raise Refusal(f"{side.move.name.capitalize()} can't join #{entry.number}.", plain, example=True)
    sides = entry.others(side)
    line = replace(command, enemy=side.enemy if side.enemy in sides else sides[0], prize=None)
    cause = f"To join #{entry.number}, aim at {listed(sides, 'or')}, and name its prize or none."
    raise Refusal(cause, line, example=True)


def _why_not(turn: Turn, entry: Entry, side: Side) -> str | None:
    """Why this side can't join, if it can't."""
    if entry.side(side.character):
        return _already_in(entry, side)
    if side.character in entry.entrants:
        return f"{side.character} has left #{entry.number}, and can't come back into it."
    cannot = f"so {side.character} can't join it. Wait until it is over."
    # The author may already play another side. The refusal must not show whether that side has rolled.
    if _plays_in(turn.game, entry, turn.author):
        return f"You play a side of #{entry.number} already, {cannot}"
    if _has_been_shown(turn, entry):
        return f"You have been shown what is sealed in #{entry.number}, {cannot}"
    return None


def _plays_in(game: Game, entry: Entry, account: str) -> bool:
    return any(game.sheets[side.character].account == account for side in entry.sides)


def _has_been_shown(turn: Turn, entry: Entry) -> bool:
    """Whether the author may know a sealed roll. Any message to an MC may show one: "to pick 3" means a 10+."""
    if turn.author in entry.shown_to or (turn.by_mc and turn.context.hosted):
        return True
    for event in turn.logged(entry.number):
        told = turn.author in event.audience.accounts
        if (told and turn.by_mc) or (isinstance(event.fact, e.Rolled) and (told or event.audience == e.PUBLIC)):
            return True
    return False


def note_shown(turn: Turn, account: str) -> None:
    """Record that this MC may have seen sealed rolls, as in `queue`, so that they can no longer join as a player."""
    for entry in _joinable(turn.game):
        if account not in entry.shown_to and not _plays_in(turn.game, entry, account):
            turn.enter(entry.number, entry.title)
            turn.record(e.EntrySaved(replace(entry, shown_to=(*entry.shown_to, account))))


def join(turn: Turn, entry: Entry, side: Side, then: str | None) -> None:
    """Add a side to a conflict, and roll for it. `then` is its answer in advance to "end or fight on?"."""
    side = replace(side, joined_after=turn.game.last_entry)
    assert side.enemy is not None
    awaited_approval = entry.outcome is not None
    entry = replace(entry, sides=(*entry.sides, side), entrants=(*entry.entrants, side.character), outcome=None)
    turn.enter(entry.number, entry.title)
    turn.close_calls(side.character)
    joined = r.ConflictJoined(side.character, side.move.name, side.enemy, tuple(each.character for each in entry.sides))
    turn.publish(joined)
    if awaited_approval:
        turn.confide(turn.game.judges(entry), joined)
        turn.confide(turn.game.judges(entry), r.OfGame("approval put off"))
    for other in entry.sides:
        # The newcomer's target and the conflict's first target may now want to change their answers. A post in the
        # thread would not notify them.
        if not other.final and (other.character == side.enemy or entry.is_drawn_in(other)):
            player = (turn.game.sheets[other.character].account,)
            turn.confide(player, joined)
            if aim := conflict.aim_of(turn.game, entry, other):
                turn.confide(player, aim)
    conflict.attack(turn, entry, side, conflict.draw(turn, entry, side), then)


def check_seen(turn: Turn, entry: Entry) -> None:
    """Refuse the MC's ruling if someone joined after they read the result, since they have not read the new one."""
    if not entry.is_crowded:
        return
    seen = turn.context.world.seen()  # the id of the last question that the MC had been sent when they wrote
    read, replaced = False, False
    for event in turn.logged(entry.number):
        if isinstance(event.fact, e.Asked) and event.fact.question.kind == "approval":
            if event.fact.question.id <= seen:
                read, replaced = True, False
        elif isinstance(event.fact, r.ConflictJoined):
            replaced = read
    if replaced:
        raise Refusal(f"Someone joined #{entry.number} since you read it, so its result is new.", Show("queue"))
