"""Commands to suggest to a member, and whether each belongs in the thread or in a private message."""

from dataclasses import dataclass
from typing import Literal

from forum_bridge import commands
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.view import View

Box = Literal["thread", "conversation"]


@dataclass(frozen=True, slots=True)
class Starter:
    """A suggested command, shown under "Try this"."""

    label: str
    line: str
    box: Box


def box_for(line: str, shown_in: Box, seen: View, words: commands.Vocabulary) -> Box:
    """Where a suggested command must be sent: where it is shown, unless the referee accepts it only elsewhere."""
    try:
        command = commands.read(line, words)
    except Refusal:
        return shown_in
    invited = any(wait.question.kind == "invite" for wait in seen.waiting)
    match command:
        case c.Act(move=str(), enemy=str()) if not invited:  # an attack, even one that joins a sealed conflict
            return "thread"
        case c.Answer() | c.Act() if command.entry in seen.conflicts:
            return "conversation"
        case c.Act(entry=None, move=str()) if command.enemy or not invited:
            return "thread"
        case c.RollDice() | c.Join():
            return "thread"
        case _:
            return shown_in


def starters(seen: View, account: str) -> list[Starter]:
    pcs = [sheet for sheet in seen.sheets.values() if sheet.status == "active"]
    found = []
    if account in seen.mcs:
        found.append(Starter("See all that waits", "queue", "conversation"))
        if "Raiders" not in seen.roster:
            found.append(Starter("Bring in a gang", "npc Raiders: 2-harm, 1-armor, small gang", "conversation"))
        for sheet in pcs[:1]:
            found.append(Starter(f"Drop the roof on {sheet.name}", f"harm {commands.spell(sheet.name)} 2", "thread"))
        for sheet in [sheet for sheet in pcs if sheet.harm_left < sheet.harm_max][:1]:
            found.append(Starter(f"Patch up {sheet.name}", f"heal {commands.spell(sheet.name)} 1", "thread"))
    elif any(sheet.account == account for sheet in pcs):
        for rival in [sheet.name for sheet in pcs if sheet.account != account and not seen.conflicts][:1]:
            line = f"seize the peaches by force vs {commands.spell(rival)}"
            found.append(Starter(f"Fight {rival} for the peaches", line, "thread"))
        for npc in [npc.name for npc in seen.npcs.values() if npc.status == "active" and not npc.leader][:1]:
            found.append(Starter(f"Take on {npc} alone", f"single combat vs {commands.spell(npc)}", "thread"))
        for sheet in [sheet for sheet in pcs if sheet.account == account and sheet.name in seen.moves][:1]:
            for move in seen.moves[sheet.name].moves[:1]:
                found.append(Starter(f"Use {sheet.name}'s own move", commands.write(c.Act(move.name)), "thread"))
        found.append(Starter("Run for cover", "act under fire", "thread"))
    return [*found, Starter("Ask how things stand", "status", "conversation")]
