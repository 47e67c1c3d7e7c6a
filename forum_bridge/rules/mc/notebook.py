"""The MC's clocks and notes. They take no entry numbers, since players would notice the gaps in the numbering."""

from dataclasses import replace

from forum_bridge.rules import unmet
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Clock
from forum_bridge.rules.turn import Turn

CLOCKS = 50
NOTES = 1000
NOTES_EACH = 20


def _publish_if_shown(turn: Turn, fact: e.ClockSet | e.ClockDropped) -> None:
    if fact.clock.shown:
        turn.publish(fact)
    else:
        turn.echo(fact)


def _clock(turn: Turn, typed: str | None, command: c.Tick | c.ChangeClock) -> Clock:
    clocks = turn.game.clocks
    if not clocks:
        line = c.SetClock(typed or "Raiders arrive")
        raise Refusal("There is no clock yet. Make one first.", line, example=True)
    name = names.find(typed, clocks) if typed else next(iter(clocks)) if len(clocks) == 1 else None
    if name is None:
        cause = f"Say which clock: {names.listed(clocks, 'or')}."
        raise Refusal(cause, replace(command, name=next(iter(clocks))), example=True)
    return clocks[name]


def set_clock(turn: Turn, command: c.SetClock) -> None:
    clocks = turn.game.clocks
    old = clocks.get(names.exact(command.name, clocks) or "")
    if old is None and (alike := names.find(command.name, clocks)):
        cause = f"Is “{command.name}” the clock {alike}? For a new one, put its name in double quotes."
        raise Refusal(cause, replace(command, name=alike), replace(command, name=f'"{command.name}"'))
    if old is None and len(clocks) >= CLOCKS:
        raise Refusal(f"A game has at most {CLOCKS} clocks. Use “drop clock” on one first.")
    clock = old or Clock(names.unquoted(command.name))
    filled = clock.filled if command.filled is None else command.filled
    segments = command.segments or clock.segments
    if filled > segments:
        cause = f"A clock of {segments} segments can't have {filled} filled."
        raise Refusal(cause, replace(command, filled=filled, segments=filled), example=True)
    _publish_if_shown(turn, e.ClockSet(replace(clock, filled=filled, segments=segments), old))


def tick(turn: Turn, command: c.Tick) -> None:
    clock = _clock(turn, command.name, command)
    filled = max(0, min(clock.segments, clock.filled + command.amount))
    if filled == clock.filled:
        raise Refusal(f"That would leave {clock.name} where it is, at {filled} of {clock.segments}.")
    _publish_if_shown(turn, e.ClockSet(replace(clock, filled=filled), clock, ticks=command.amount))


def change_clock(turn: Turn, command: c.ChangeClock) -> None:
    clock = _clock(turn, command.name, command)
    if command.how == "drop":
        _publish_if_shown(turn, e.ClockDropped(clock))
    else:
        _publish_if_shown(turn, e.ClockSet(replace(clock, shown=command.how == "show"), clock))


def _note_subject(turn: Turn, typed: str) -> str:
    """The name to file a note under. It need not be a PC or an NPC yet."""
    game = turn.game
    if noted := names.exact(typed, game.notes):
        return noted
    name = cast.anyone(game, typed, by_mc=True)
    found = game.figure(name) or unmet.npc_called(game, name)
    return found.name if found else names.find(typed, game.notes) or name


def show_npcs(turn: Turn, command: c.ShowNpcs) -> None:
    name = command.name and _note_subject(turn, command.name)
    if name and name not in turn.game.notes and name not in turn.game.npcs:
        raise Refusal(f"Your notebook has nothing on {name}.", c.ShowNpcs(), example=True)
    turn.confide((turn.author,), e.Shown("npcs", name))


def note(turn: Turn, command: c.Note) -> None:
    name = _note_subject(turn, command.name)
    notes = turn.game.notes.get(name, ())
    if len(notes) >= NOTES_EACH or sum(map(len, turn.game.notes.values())) >= NOTES:
        raise Refusal(f"A game has at most {NOTES:,} notes, and {NOTES_EACH} on anyone. “drop note” removes one.")
    turn.echo(e.NoteAdded(name, command.text))


def drop_note(turn: Turn, command: c.DropNote) -> None:
    name = _note_subject(turn, command.name)
    notes = turn.game.notes.get(name, ())
    if not notes:
        raise Refusal(f"You have no note on {name}.")
    number = command.number or (1 if len(notes) == 1 else 0)
    if not 0 < number <= len(notes):
        menu = "; ".join(f"{place}) {text[:40]}" for place, text in enumerate(notes, 1))
        raise Refusal(f"Say which note on {name}: {menu}", replace(command, number=1), example=True)
    turn.echo(e.NoteDropped(name, number - 1, notes[number - 1]))
