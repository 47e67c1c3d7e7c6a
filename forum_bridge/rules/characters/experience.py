"""Giving a highlight, and spending experience on an improvement."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, sheets
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import ChangeSheet, Highlight, Improve, SheetLines
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import HIGHEST, XP, Sheet
from forum_bridge.rules.turn import Turn

_GIVERS = ("player", "mc")


def highlight(turn: Turn, command: Highlight) -> None:
    """A sheet has one highlight from a player and one from the MC. An MC who types "as" gives the player's."""
    if turn.context.rulebook.game.experience != "highlights":
        raise Refusal(f"Highlights mark no {turn.context.rulebook.game.xp_name} in {turn.game.name}.")
    giver = None if turn.by_mc and not command.who else cast.speaker(turn, command.who, command, mc_may=True).name
    if (typed := command.name or giver) is None:
        raise Refusal("Say whose stat that is, with “for” and the character.")
    sheet, kind = cast.pc(turn.game, typed), "player" if giver else "mc"
    old = sheet.highlighted_by or dict(zip(_GIVERS, sheet.highlights, strict=False))
    new = old | {kind: command.stat}
    stats = tuple(dict.fromkeys(new[each] for each in _GIVERS if each in new))
    turn.record(e.SheetWritten(replace(sheet, highlights=stats, highlighted_by=new)))
    turn.publish(r.Highlighted(sheet.name, by=giver, stat=command.stat, was=old.get(kind), now=stats))


def improve(turn: Turn, command: Improve) -> None:
    sheet = cast.speaker(turn, command.who, command, mc_may=True)
    xp = turn.context.rulebook.game.xp_name
    lines = _raised(sheet, command.stat, xp) if command.stat else command.lines
    cost, have = turn.context.rulebook.game.improve_at, sheet.counters.get(XP, 0)
    if have < cost:
        plain = ChangeSheet(lines or SheetLines(notes={"Improvement": command.text}), command.who)
        cause = f"An improvement costs {cost} {xp}, and {sheet.name} has {have}. Without {xp}, change the sheet itself."
        raise Refusal(cause, plain)
    if lines and XP in lines.counters:
        raise Refusal(f"An improvement takes its {xp} by itself, so leave {xp} out.")
    improved = replace(sheet, improvements=(*sheet.improvements, command.text))
    limits.check_sheet(sheet, improved)
    turn.record(e.SheetWritten(improved))
    turn.publish(r.Improved(sheet.name, command.text, noted=lines is None))
    turn.publish(e.Marked(sheet.name, XP, change=-cost, now=have - cost))
    if command.stat:  # recorded as +1, not as a value, so that undoing an earlier improvement lowers it
        old = turn.game.sheets[sheet.name]
        turn.record(e.StatShifted(sheet.name, command.stat, change=1, now=old.stats.get(command.stat, 0) + 1))
        turn.publish(r.SheetChanged(old, turn.game.sheets[sheet.name], by_mc=sheet.account != turn.author))
    elif lines and not sheets.change(turn, ChangeSheet(lines, sheet.name)):
        raise Refusal(f"{sheet.name}'s sheet says that already, so no {xp} is spent.")


def _raised(sheet: Sheet, stat: str, xp: str) -> SheetLines:
    if (have := sheet.stats.get(stat, 0)) >= HIGHEST:
        raise Refusal(f"{sheet.name}'s {stat} is +{HIGHEST} already, which is the most. No {xp} is spent.")
    return SheetLines({stat: have + 1})
