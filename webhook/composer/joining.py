"""The fields of a new character."""

from dataclasses import replace

from forum_bridge.commands.writing import rating
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Join, SheetLines
from forum_bridge.rules.model.state import Gear, Weapon
from forum_bridge.rules.rulebook import Rulebook
from webhook.composer.form import Form, named

GEAR_ROWS = (1, 2)
_WEAPONS = (*(Weapon("", harm, ap) for ap in (False, True) for harm in range(1, 7)), Weapon("", 0, stun=True))
_RATINGS = {rating(weapon): weapon for weapon in _WEAPONS}


def join(form: Form, rulebook: Rulebook) -> Join | None:
    """None until there is a name."""
    name = form.text("join_name", "Name")
    stats = {stat: form.number(f"join_{stat}", stat.capitalize(), -3, 3) for stat in rulebook.stats}
    lines = _with_gear(form, SheetLines(stats)) if rulebook.game.harm else SheetLines(stats)
    return Join(name, lines) if name else None


def _with_gear(form: Form, lines: SheetLines) -> SheetLines:
    armor = form.number("join_armor", "Armor", 0, 3)
    weapons, gear = {}, {}
    for row in GEAR_ROWS:
        called = form.text(f"join_gear{row}", f"Gear {row}")
        rated = form.select(f"join_harm{row}", f"Harm of gear {row}", named(_RATINGS, "Not a weapon"))
        if called and rated:
            weapons[names.key(called)] = replace(_RATINGS[rated], name=called)
        elif called:
            gear[names.key(called)] = Gear(called)
    return replace(lines, armor=armor, weapons=tuple(weapons.values()), gear=tuple(gear.values()))
