"""A game's settings."""

from dataclasses import replace

from forum_bridge.rules.characters import counters, sheets
from forum_bridge.rules.mc import threads
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Numbers, Set, SetRule
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import XP, Game, Npc
from forum_bridge.rules.printed.moves import checked_stats
from forum_bridge.rules.turn import Turn


def change(turn: Turn, command: Set) -> None:
    if command.setting == "page":
        _change_page(turn, command.value)
        return
    old = turn.game.settings
    value: str | int | Npc | None = None
    match command.setting, command.value:
        case "approval", str(value):
            new = replace(old, approval=value)
        case "remind", int() | None as value:
            new = replace(old, remind_hours=value)
        case "start harm", int(value):
            new = replace(old, start_harm=value)
        case "comeback harm", int(value) if old.harm_up:
            if value >= old.start_harm:
                raise Refusal(f"Harm counts up here, and {value} of {old.start_harm} would still be untenable.")
            new = replace(old, comeback_harm=old.start_harm - value)
        case "comeback harm", int(value):
            new = replace(old, comeback_harm=value)
        case "default npc", Numbers() as numbers:
            value = sheets.npc_from(turn, "", numbers)
            new = replace(old, default_npc=value)
        case "default npc", _:
            new = replace(old, default_npc=None)
        case "hx", str(value):
            new = replace(old, hx="auto" if value == "auto" else "manual")
        case "replies", str(url):
            value = threads.adopt(turn, url)
            new = replace(old, replies=value)
        case _:
            new = replace(old, replies=None)
    turn.record(e.SettingsChanged(new))
    tell = turn.echo if command.setting == "default npc" else turn.acknowledge
    tell(r.SettingConfirmed(command.setting, value))


def _change_page(turn: Turn, value: object) -> None:
    """Turn the table page on or off, or give it a new address. An old address never works again."""
    kept = turn.game.page if value == "on" else None
    token = None if value is None else kept or turn.context.world.new_token()
    turn.confide((turn.author,), e.PageSet(token))


def change_rule(turn: Turn, command: SetRule) -> None:
    """The settings that adapt the referee to another game: its stats, its moves, its experience and its harm."""
    old, value = turn.game.settings, command.value
    gone: tuple[str, ...] = ()
    match command.rule:
        case "stats":
            check_stats_may_change(turn.game)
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
            new = replace(old, harm=old.harm if turn.context.rulebook.game.harm else True, harm_up=value == "up")
        case "harm":
            if value == "off":
                check_harm_may_stop(turn.game)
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


def check_stats_may_change(game: Game) -> None:
    if game.sheets:
        raise Refusal("Stats can only be set before anyone has joined, since every sheet has them.")


def check_harm_may_stop(game: Game) -> None:
    fights = (entry.number for entry in game.entries.values() if entry.outcome or entry.sides[0].move.exchange)
    dying = (question.entry for question in game.questions.values() if question.kind in ("untenable", "enemy"))
    if waiting := next(fights, None) or next(dying, None):
        raise Refusal(f"#{waiting} is unfinished, and harm is part of it. Finish or reject it first.")
