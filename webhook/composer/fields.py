"""The fields that several kinds of command share: an enemy, an ally, a weapon and ranked picks."""

from collections.abc import Sequence

from forum_bridge import commands
from forum_bridge.commands.writing import rating
from forum_bridge.rules.characters import cast
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Option, typed
from forum_bridge.rules.model.state import UNARMED, Game, Sheet
from webhook.composer.form import Form, named

NOBODY = "No one named"


def _npcs(game: Game) -> list[str]:
    return [npc.name for npc in game.npcs.values() if npc.status == "active"]


def enemy(form: Form, game: Game, sheet: Sheet) -> str | None:
    """Adds a list of enemies and a box for a new name. A name typed in quotes keeps them, so it is never corrected."""
    others = [name for name in (*_npcs(game), *cast.other_pcs(game, sheet.name)) if name != sheet.gang]
    as_typed = commands.tidy(form.typed("stranger"))
    chosen = form.select("enemy", "Enemy", named(others, "The name typed" if as_typed else NOBODY))
    if not (name := form.text("stranger", "Or a new name")):
        return chosen or None
    if chosen:
        form.notes.append(f"The typed name is used, not {chosen}. Clear it to go back.")
    return f'"{name}"' if names.is_forced(as_typed) else name


def allies(game: Game, character: str, only_pcs: bool) -> list[str]:
    return cast.other_pcs(game, character) + ([] if only_pcs else _npcs(game))


def ally(
    form: Form, game: Game, sheet: Sheet, only_pcs: bool, optional: bool = False, label: str = "Ally"
) -> str | None:
    others = allies(game, sheet.name, only_pcs)
    return form.select("ally", label, named(others, NOBODY if optional or not others else "")) or None


def ally_for(form: Form, game: Game, sheet: Sheet, options: Sequence[Option]) -> str | None:
    """Adds the Ally field and returns its value, if any of these options needs an ally."""
    if not any(option.needs_ally for option in options):
        return None
    return ally(form, game, sheet, only_pcs=any(option.needs_pc for option in options))


def weapon(form: Form, game: Game, sheet: Sheet, default: str | None = None) -> str:
    # “with gang” always means the character's gang, so a weapon that is called “gang” can't be chosen.
    carried = [each for each in sheet.weapons if not names.same(each.name, GANG)]
    options = {each.name: f"{each.name} ({rating(each)})" for each in carried}
    options.setdefault(UNARMED.name, f"{UNARMED.name} ({rating(UNARMED)})")
    if sheet.gang in _npcs(game):
        options[GANG] = f"{sheet.gang} ({rating(game.npcs[sheet.gang].weapon)})"
    return form.select("weapon", "Weapon", options, default if default in options else None)


def ranking(
    form: Form, menu: Sequence[Option], for_ally: str | None, places: int, without: Sequence[str] = ()
) -> tuple[Choice, ...]:
    """Adds the fields pick1, pick2 and so on, and returns up to `places` options from the menu, best first."""
    usable = {each.name: each for each in menu if each.name not in without and (for_ally or not each.needs_ally)}
    ranks = range(1, min(places, len(usable)) + 1)
    ranked = [form.select(f"pick{rank}", f"Pick {rank}", named(usable, "Pick later")) for rank in ranks]
    distinct = [usable[name] for name in dict.fromkeys(ranked) if name]
    form.notes += [f"“{o.name}” counts once, at its highest rank." for o in distinct if ranked.count(o.name) > 1]
    return tuple(Choice(typed(option, menu), for_ally if option.needs_ally else None) for option in distinct)
