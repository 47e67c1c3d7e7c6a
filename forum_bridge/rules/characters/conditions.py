"""Conditions, such as "afraid". The MC defines them, and players mark and clear them on their own characters."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, counters
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import MarkCondition, SetCondition
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Sheet
from forum_bridge.rules.turn import Turn


def define(turn: Turn, command: SetCondition) -> None:
    """Define, redefine or drop a condition. This takes effect at once for everyone who has it marked."""
    settings = turn.game.settings
    conditions = dict(settings.conditions)
    if command.condition is None:
        name = _defined(turn.game, command.name)
        del conditions[name]
        for sheet in [sheet for sheet in turn.game.sheets.values() if name in sheet.conditions]:
            set_marked(turn, sheet, name, marked=False)
    else:
        name = names.exact(command.name, conditions) or counters.free_name(turn, command.name, "a condition")
        conditions[name] = command.condition
        limits.check_shared("conditions", len(conditions))
    turn.record(e.SettingsChanged(replace(settings, conditions=conditions)))
    turn.acknowledge(r.ConditionDefined(name, command.condition))


def mark(turn: Turn, command: MarkCondition) -> None:
    sheet = cast.speaker(turn, command.who, command, mc_may=True)
    name = _defined(turn.game, command.name)
    if (name in sheet.conditions) == command.marked:
        raise Refusal(f"{sheet.name} has {name} marked already." if command.marked else f"{sheet.name} is not {name}.")
    set_marked(turn, sheet, name, command.marked)


def set_marked(turn: Turn, sheet: Sheet, name: str, marked: bool) -> None:
    others = tuple(each for each in sheet.conditions if each != name)
    turn.record(e.SheetWritten(replace(sheet, conditions=(*others, name) if marked else others)))
    turn.publish(r.ConditionMarked(sheet.name, name, turn.game.settings.conditions[name] if marked else None))


def _defined(game: Game, typed: str) -> str:
    known = game.settings.conditions
    if found := names.exact(typed, known):
        return found
    have = f"Its conditions are {names.listed(known)}." if known else "The MC defines one with “condition”."
    raise Refusal(f"{game.name} has no condition called “{typed}”. {have}")
