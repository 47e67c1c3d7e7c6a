"""Editing the lists on a sheet: weapons, gear and the armor that it gives, standing bonuses, notes and improvements."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import SheetLines
from forum_bridge.rules.model.refusal import LARGEST_NUMBER, Refusal
from forum_bridge.rules.model.state import Gear, Sheet, Weapon

_Thing = TypeVar("_Thing", bound=Weapon | Gear)
_ARTICLE = re.compile(r"^(?:my|the|an?|her|his|their) ")
_IMPROVEMENT = re.compile(r"(?:last )?improvement(?: #?(\d{1,3}))?")


def edited(old: Sheet, lines: SheetLines, drops: Iterable[str]) -> Sheet:
    sheet = old
    for typed in drops:
        sheet = _dropped(sheet, typed)
    bonuses = {(names.key(each.reason), each.on): each for each in (*sheet.bonuses, *lines.bonuses)}
    sheet = replace(
        sheet,
        weapons=_merged(sheet.weapons, lines.weapons),
        gear=_merged(sheet.gear, lines.gear),
        bonuses=tuple(bonuses.values()),
        notes=sheet.notes | {names.exact(label, sheet.notes) or label: text for label, text in lines.notes.items()},
    )
    sheet = _without_plain_copies(sheet)
    return replace(sheet, armor=max(0, min(LARGEST_NUMBER, _armor(old, sheet, lines))))


def _merged(have: tuple[_Thing, ...], given: tuple[_Thing, ...]) -> tuple[_Thing, ...]:
    """Add items to a list. An item with a name that is listed already replaces the old one, in the same position."""
    return tuple({names.key(thing.name): thing for thing in (*have, *given)}.values())


def _without_plain_copies(sheet: Sheet) -> Sheet:
    """Drop plain gear that shares a weapon's name, so "add knife" never lists a rated knife a second time."""
    armed = {names.key(weapon.name) for weapon in sheet.weapons}
    plain = [thing for thing in sheet.gear if thing.armor is None and not thing.plus]
    return replace(sheet, gear=tuple(t for t in sheet.gear if not (t in plain and names.key(t.name) in armed)))


def armor_with(sheet: Sheet, gear: tuple[Gear, ...]) -> int:
    """The armor that a sheet would have if its gear were replaced with `gear`."""
    return max(0, _armor(sheet, replace(sheet, gear=gear), SheetLines()))


def _armor(old: Sheet, new: Sheet, lines: SheetLines) -> int:
    """Total armor: the best gear rating, plus every "+1armor". A bare "2-armor" is kept until rated gear changes.

    "1-armor, shield (+1armor)" makes 2. So does "2-armor, leathers (1-armor), shield (+1armor)", because a bare number
    that is listed with rated gear is taken to be the total.
    """
    if lines.armor is not None:
        return lines.armor + (0 if _ratings(lines.gear) else _pluses(lines.gear))
    if _ratings(old.gear) != _ratings(new.gear) or _ratings(lines.gear):
        return max(_ratings(new.gear), default=0) + _pluses(new.gear)
    return old.armor - _pluses(old.gear) + _pluses(new.gear)


def _ratings(gear: Iterable[Gear]) -> list[int]:
    return [thing.armor for thing in gear if thing.armor is not None]


def _pluses(gear: Iterable[Gear]) -> int:
    return sum(thing.plus for thing in gear)


def droppable(sheet: Sheet) -> list[str]:
    things: tuple[Weapon | Gear, ...] = (*sheet.weapons, *sheet.gear)
    return list(dict.fromkeys((*(t.name for t in things), *(bonus.reason for bonus in sheet.bonuses), *sheet.notes)))


def _dropped(sheet: Sheet, typed: str) -> Sheet:
    have = droppable(sheet)
    wanted = without_article(typed, have)
    if (which := _IMPROVEMENT.fullmatch(wanted)) and not names.exact(wanted, have):
        return _without_improvement(sheet, int(which[1]) if which[1] else len(sheet.improvements))
    cause = f"What is “{typed}”? {sheet.name}'s sheet has {names.listed(have[:20]) or 'nothing to drop'}."
    gone = find(typed, have, cause, example=have[0] if have else None)
    return replace(
        sheet,
        weapons=tuple(each for each in sheet.weapons if not names.same(each.name, gone)),
        gear=tuple(each for each in sheet.gear if not names.same(each.name, gone)),
        bonuses=tuple(each for each in sheet.bonuses if not names.same(each.reason, gone)),
        notes={label: text for label, text in sheet.notes.items() if not names.same(label, gone)},
    )


def without_article(typed: str, have: Sequence[str]) -> str:
    """Drop a leading article, so "my knife" is "knife", unless the sheet has an item named "my knife"."""
    return names.key(typed) if names.exact(typed, have) else _ARTICLE.sub("", names.key(typed))


def find(typed: str, have: Sequence[str], cause: str, example: str | None) -> str:
    """The item in `have` that `typed` names in full, by one word or by its first letters. Otherwise refuses."""
    wanted = without_article(typed, have)
    fits = [name for name in have if wanted in names.key(name).split() or names.key(name).startswith(wanted)]
    if found := names.exact(wanted, have) or (fits[0] if len(fits) == 1 else None):
        return found
    if guesses := fits[:4] or list(filter(None, [names.near(wanted, have)])):
        raise Refusal(cause, swap=(typed, *guesses))
    raise Refusal(cause, swap=(typed, example) if example else (), example=True)


def _without_improvement(sheet: Sheet, number: int) -> Sheet:
    if not 0 < number <= len(sheet.improvements):
        raise Refusal(f"{sheet.name}'s sheet has no such improvement: it lists {len(sheet.improvements)}.")
    return replace(sheet, improvements=sheet.improvements[: number - 1] + sheet.improvements[number:])
