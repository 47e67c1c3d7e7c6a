"""A game's settings."""

from dataclasses import replace

from forum_bridge.rules.characters import sheets
from forum_bridge.rules.characters.wording import npc_line
from forum_bridge.rules.mc import threads
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Numbers, Set
from forum_bridge.rules.turn import Turn

_APPROVAL = {
    "conflicts": "Conflicts between PCs wait for your approval, and nothing else does.",
    "all": "Every move that harms someone waits for your approval.",
    "off": "Nothing new will wait for your approval.",
}


def change(turn: Turn, command: Set) -> None:
    if command.setting == "page":
        _change_page(turn, command.value)
        return
    old = turn.game.settings
    match command.setting, command.value:
        case "approval", str(mode):
            new, text = replace(old, approval=mode), _APPROVAL[mode]
        case "remind", int(hours):
            new, text = replace(old, remind_hours=hours), f"Reminders go out after {hours} hours."
        case "remind", _:
            new, text = replace(old, remind_hours=None), "Reminders are off."
        case "start harm", int(harm):
            new, text = replace(old, start_harm=harm), f"New characters start with Harm {harm}."
        case "comeback harm", int(harm):
            new, text = replace(old, comeback_harm=harm), f"Characters come back with Harm {harm}."
        case "default npc", Numbers() as numbers:
            npc = sheets.npc_from(turn, "", numbers)
            new, text = replace(old, default_npc=npc), f"An unknown enemy now has {npc_line(npc)}."
        case "default npc", _:
            new, text = replace(old, default_npc=None), "I will ask you for an unknown enemy's numbers."
        case "replies", str(url):
            new, text = replace(old, replies=threads.adopt(turn, url)), "Outcomes now go to that thread."
        case _:
            new, text = replace(old, replies=None), "Outcomes go to the thread where the move was made."
    turn.record(e.SettingsChanged(new))
    turn.echo(text) if command.setting == "default npc" else turn.acknowledge(text)


def _change_page(turn: Turn, value: object) -> None:
    """Once an address is turned off or replaced, it never works again."""
    kept = turn.game.page if value == "on" else None
    token = None if value is None else kept or turn.context.world.new_token()
    turn.confide((turn.author,), e.PageSet(token))
