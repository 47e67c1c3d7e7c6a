"""The fields of a new character."""

from dataclasses import replace

from forum_bridge.commands import Vocabulary
from forum_bridge.commands.sheets import listing
from forum_bridge.commands.writing import rating
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Join, SheetLines
from forum_bridge.rules.model.state import HIGHEST, LOWEST, Gear, Weapon
from forum_bridge.rules.rulebook import Rulebook
from webhook.composer.form import Form, named

GEAR_ROWS = (1, 2)
_WEAPONS = (*(Weapon("", harm, ap) for ap in (False, True) for harm in range(1, 7)), Weapon("", 0, stun=True))
_RATINGS = {rating(weapon): weapon for weapon in _WEAPONS}


def join(form: Form, rulebook: Rulebook) -> Join | None:
    """Adds the fields of a new character. Returns None until the Name field is filled in."""
    name = form.text("join_name", "Name")
    stats = {stat: form.number(f"join_{stat}", stat.capitalize(), LOWEST, HIGHEST) for stat in rulebook.stats}
    lines = _with_gear(form, SheetLines(stats), Vocabulary(rulebook)) if rulebook.game.harm else SheetLines(stats)
    return Join(name, lines) if name else None


def _with_gear(form: Form, lines: SheetLines, vocabulary: Vocabulary) -> SheetLines:
    armor = form.number("join_armor", "Armor", 0, 3)
    weapons, gear = {}, {}
    for row in GEAR_ROWS:
        called = form.text(f"join_gear{row}", f"Gear {row}")
        harm = form.select(f"join_harm{row}", f"Harm of gear {row}", named(_RATINGS, "None, or as typed"))
        for thing in _things(called, _RATINGS.get(harm), vocabulary):
            if isinstance(thing, Weapon):
                weapons[names.key(thing.name)] = thing
            else:
                gear[names.key(thing.name)] = thing
    worn = max((thing.armor or 0 for thing in gear.values()), default=0)
    own_armor = None if worn and worn >= armor else armor  # with None, the sheet's armor is that of its gear
    return replace(lines, armor=own_armor, weapons=tuple(weapons.values()), gear=tuple(gear.values()))


def _things(called: str, rated: Weapon | None, vocabulary: Vocabulary) -> tuple[Weapon | Gear, ...]:
    """The weapons and gear in one Gear box. A rating typed there, as in "shotgun 3-harm", overrides `rated`."""
    typed = listing.whole(f"add {called}", vocabulary)
    if typed and (typed.weapons or any(thing.armor is not None or thing.plus for thing in typed.gear)):
        return *typed.weapons, *typed.gear
    return (replace(rated, name=called) if rated else Gear(called),) if called else ()
