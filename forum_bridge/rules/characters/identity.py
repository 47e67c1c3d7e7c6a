"""Renaming a character, retiring one, and handing one to another player."""

from dataclasses import replace

from forum_bridge.rules import limits
from forum_bridge.rules.characters import cast, sheets
from forum_bridge.rules.harm import untenable
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names, renaming
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Hand, Leave, Rename, Retire
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Sheet
from forum_bridge.rules.turn import Turn


def rename(turn: Turn, command: Rename) -> None:
    game, sheet = turn.game, cast.speaker(turn, command.who, command, mc_may=True)
    name = sheets.new_name(turn, command.name)
    if name == sheet.name:
        raise Refusal(f"That is {name}'s name already.")
    check_no_conflict(game, sheet, "Rename them")
    everyone = (*game.sheets, *game.npcs, *game.former_names, *game.secret_names, *cast.mentioned(game))
    others = [each for each in everyone if renaming.today(game, each) not in (sheet.name, sheet.gang)]
    if names.exact(name, others) or names.exact(replace(sheet, name=name).gang, others):
        raise Refusal(f"The name {name} is taken in {game.name}.")
    limits.check_rename(game, sheet, name)
    turn.publish(e.Renamed(sheet.name, name, first_use=not names.exact(name, game.former_names)))


def leave(turn: Turn, command: Leave) -> None:
    sheet = cast.speaker(turn, command.who, command)
    check_no_conflict(turn.game, sheet, "They can leave")
    turn.begin(turn.title(sheet.name, "leave game"))
    untenable.leave(turn, sheet.name, "retired")


def retire(turn: Turn, command: Retire) -> None:
    sheet = cast.pc(turn.game, command.name)
    turn.begin(turn.title("MC", f"retire {sheet.name}"))
    untenable.leave(turn, sheet.name, "retired")


def check_no_conflict(game: Game, sheet: Sheet, advice: str) -> None:
    for entry in game.entries.values():
        if entry.is_conflict and entry.side(sheet.name):
            raise Refusal(f"{sheet.name} is in a conflict, #{entry.number}. {advice} when it has ended.")


def hand(turn: Turn, command: Hand) -> None:
    sheet = cast.pc(turn.game, command.name)
    check_no_conflict(turn.game, sheet, "Hand them over")
    player = cast.person(turn, command.account)
    turn.record(e.AccountNamed(player.id, player.name))
    turn.record(e.SheetWritten(replace(sheet, account=player.id)))
    turn.publish(r.RoleGiven("player", player.name, of=sheet.name))
    for question in list(turn.game.questions.values()):
        if question.character == sheet.name and question.kind != "enemy":
            turn.publish(e.Asked(replace(question, asked_at=turn.context.at, reminded=0)))
