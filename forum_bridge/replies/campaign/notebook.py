"""Clocks, NPCs and notes, in words."""

from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies import sheets
from forum_bridge.replies.play import effects
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.characters.cast import SAMPLE_NPC
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import NameEnemy, SetClock, WriteNpc
from forum_bridge.rules.model.names import exact
from forum_bridge.rules.model.renaming import whole_name
from forum_bridge.rules.model.state import Clock
from forum_bridge.rules.view import View


def _face(clock: Clock) -> str:
    return "●" * clock.filled + "○" * (clock.segments - clock.filled)


def clock_line(clock: Clock) -> Line:
    return [Bold(clock.name), f" {_face(clock)} {clock.filled} of {clock.segments}"]


def tell(fact: e.NotebookFact | e.SlipSuspected | e.SecretNameTaken, reader: Reader) -> Line:
    match fact:
        case e.ClockSet(clock, old):
            return ["Clock: ", *clock_line(clock), _clock_news(clock, old)]
        case e.ClockDropped(clock):
            return ["The clock ", Bold(clock.name), f" is dropped, at {clock.filled} of {clock.segments}."]
        case e.NoteAdded(name, text):
            return [f"Noted on {name}: {text}"]
        case e.NoteDropped(name, _, text):
            return [f"Dropped from the notes on {name}: {text}"]
        case e.SlipSuspected(entry, typed, meant, is_enemy):
            doubt = f"“{typed}” may be a slip for {meant}, whom the players have not met."
            if is_enemy:
                return [f"{doubt} If so, the dice stand when you send ", reader.copy(NameEnemy(entry, meant))]
            return [f"{doubt} I have taken it for someone new."]
        case e.SecretNameTaken(name, npc):
            taken = f"A player has called their character {name}, which was your secret name for an NPC."
            return [f"{taken} That NPC is now ", Bold(npc), ". The player has been told nothing."]


def _clock_news(clock: Clock, old: Clock | None) -> str:
    moved = old and (old.filled, old.segments) != (clock.filled, clock.segments)
    text = f" (was {old.filled} of {old.segments})." if old and moved else "."
    if clock.filled == clock.segments:
        text += " It is full."
    return text if clock.shown else f"{text} It is secret."


def shown_clocks(view: View) -> Document:
    """The clocks that `status` lists. Secret ones are left out even for the MC."""
    return [["Clock: ", *clock_line(clock)] for clock in view.clocks.values() if clock.shown]


def clocks(reader: Reader) -> Document:
    view = reader.view
    lines: Document = [[*clock_line(clock), "" if clock.shown else " · secret"] for clock in view.clocks.values()]
    if not lines and reader.account in view.mcs:
        lines = [["None yet. To make one, send a line like ", reader.copy(SetClock("Raiders arrive", 0, 6))]]
    return [[Bold(view.name), " · clocks"], *(lines or [["No clock is on show."]])]


def npcs(reader: Reader, only: str | None) -> Document:
    view = reader.view
    if only:
        return page(view, exact(only, view.roster) or only)
    lines = [line for name in listed_names(view) for line in page(view, name)]
    if not lines:
        lines = [["None yet. To make one, send a line like ", reader.copy(WriteNpc("Stranger", SAMPLE_NPC))]]
    return [[Bold(view.name), " · NPCs"], *lines]


def listed_names(view: View) -> list[str]:
    """The NPCs, and then anyone else who has a note."""
    numbered = [npc.name for npc in sorted(view.roster.values(), key=lambda npc: npc.status == "out")]
    return [*numbered, *(name for name in view.notes if not exact(name, numbered))]


def page(view: View, name: str) -> Document:
    """The MC's notebook entry for one name: the NPC's numbers, if it has any, and the notes."""
    parts = []
    if npc := view.roster.get(name):
        parts = [sheets.npc_line(npc), f"{npc.harm_taken} harm taken"]
        parts += [effects.describe(effect) for effect in view.held_by(name)]
        if npc.status == "out":
            parts.append("out of the fight")
        elif not (npc.met or npc.known):
            parts.append("not seen yet")
        if (whole := whole_name(view, name)) != name:
            parts.insert(0, f"{whole}, known to the players as {name}")
    notes = view.notes.get(exact(name, view.notes) or "", ())
    lines: Document = [[f"{number}) {text}"] for number, text in enumerate(notes, 1)]
    return [[Bold(name), "".join(f" · {part}" for part in parts)], *lines]
