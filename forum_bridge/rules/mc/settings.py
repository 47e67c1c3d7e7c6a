"""A game's settings."""

from dataclasses import replace

from forum_bridge.rules.characters import sheets
from forum_bridge.rules.mc import threads
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Numbers, Set
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Npc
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
        case "remind", int(value):
            new = replace(old, remind_hours=value)
        case "remind", _:
            new = replace(old, remind_hours=None)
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
    confirmed = r.SettingConfirmed(command.setting, value)
    if command.setting == "default npc":
        turn.echo(confirmed)
    else:
        turn.acknowledge(confirmed)


def _change_page(turn: Turn, value: object) -> None:
    """Once an address is turned off or replaced, it never works again."""
    kept = turn.game.page if value == "on" else None
    token = None if value is None else kept or turn.context.world.new_token()
    turn.confide((turn.author,), e.PageSet(token))
