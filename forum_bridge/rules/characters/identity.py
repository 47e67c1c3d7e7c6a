"""Renaming a character, and leaving the game."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, sheets
from forum_bridge.rules.harm import untenable
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model.commands import Leave, Rename
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.turn import Turn


def rename(turn: Turn, command: Rename) -> None:
    game, sheet = turn.game, cast.speaker(turn, command.who, command, mc_may=True)
    name = sheets.new_name(turn, command.name)
    if name == sheet.name:
        raise Refusal(f"That is {name}'s name already.")
    sheets.check_no_conflict(game, sheet, "Rename them")
    everyone = (*game.sheets, *game.npcs, *game.former_names, *cast.mentioned(game))
    others = [each for each in everyone if renaming.today(game, each) not in (sheet.name, sheet.gang)]
    if names.exact(name, others) or names.exact(replace(sheet, name=name).gang, others):
        raise Refusal(f"The name {name} is taken in {game.name}.")
    limits.check_rename(game, sheet, name)
    turn.publish(e.Renamed(sheet.name, name, first_use=not names.exact(name, game.former_names)))


def leave(turn: Turn, command: Leave) -> None:
    sheet = cast.speaker(turn, command.who, command)
    sheets.check_no_conflict(turn.game, sheet, "They can leave")
    turn.begin(turn.title(sheet.name, "leave game"))
    untenable.leave(turn, sheet.name, "retired")
