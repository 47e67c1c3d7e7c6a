"""The settings that adapt the referee to another game: its stats, its moves, its experience and its harm."""

from dataclasses import replace

from forum_bridge.rules.characters import counters
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import SetRule
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import XP
from forum_bridge.rules.printed.moves import checked_stats
from forum_bridge.rules.turn import Turn


def change(turn: Turn, command: SetRule) -> None:
    old, value = turn.game.settings, command.value
    gone: tuple[str, ...] = ()
    match command.rule:
        case "stats":
            if turn.game.sheets:
                raise Refusal("Stats can only be set before anyone has joined, since every sheet has them.")
            stats, rulebook = checked_stats(value.split(", ")), turn.context.rulebook
            kept = rulebook.overlaid(stats=stats).moves
            new, value = replace(old, stats=stats), ", ".join(stats)
            gone = tuple(name for name in rulebook.moves if name not in kept)
        case "moves":
            new = replace(old, own_moves_only=value == "own")
        case "xp":
            new = replace(old, experience="miss" if value == "on miss" else "none" if value == "off" else "highlights")
        case "improve at":
            new = replace(old, improve_at=int(value))
        case "xp name":
            value = _xp_name(turn, value)
            new = replace(old, xp_name=value)
        case "harm" if value in ("up", "down"):
            new = replace(old, harm=True, harm_up=value == "up")
        case "harm":
            if value == "off" and (waiting := _waits_on_harm(turn)):
                raise Refusal(f"#{waiting} is unfinished, and harm is part of it. Finish or reject it first.")
            new = replace(old, harm=value == "on")
    turn.record(e.SettingsChanged(new))
    turn.acknowledge(r.RuleSet(command.rule, value, gone))


def _xp_name(turn: Turn, typed: str) -> str:
    """Check a new name for experience. Any plain counter of that name on a sheet is converted into experience."""
    if names.key(typed) in (XP, "experience", turn.context.rulebook.game.xp_name):
        return names.key(typed)
    name = counters.free_name(turn, typed, "experience", on_sheets=False)
    for sheet in list(turn.game.sheets.values()):
        if have := counters.count(sheet, name):
            counters.add(turn, sheet.name, name, -have)
            counters.add(turn, sheet.name, XP, have)
    return name


def _waits_on_harm(turn: Turn) -> int | None:
    game = turn.game
    fights = (entry.number for entry in game.entries.values() if entry.outcome or entry.sides[0].move.exchange)
    dying = (question.entry for question in game.questions.values() if question.kind in ("untenable", "enemy"))
    return next(fights, None) or next(dying, None)
