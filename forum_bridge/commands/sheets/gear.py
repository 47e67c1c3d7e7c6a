"""The items of a sheet that are weapons or armor."""

import re
from dataclasses import replace

from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.sheets.items import AP, ARMOR, QUOTED, RATING, TAGS, TAIL, Items, misspelt
from forum_bridge.rules.model.commands import SheetLines

_ADD = r"(?:(?:add|an?|new|i|s?he|has|have|carr(?:y|ies|ying)|with|armed|got) )*"
_THING = r"[^\d,;()+=\"]{1,60}?"


def armor(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    if not items.take(ARMOR):
        return None
    lines = _armored(items, lines)
    made_of = rf" (?!and |{items.grammar.item_start}|gang|no )[a-z' -]{{1,60}}(?=[,;]|$)| ?\([^()\d]*\)"
    items.take(made_of)
    return lines


def _armored(items: Items, lines: SheetLines) -> SheetLines:
    if lines.armor not in (None, items.armor()) or (
        lines.armor and not items.text[items.start :].lower().startswith("armo")
    ):
        raise items.twice("Armor")
    return replace(lines, armor=items.armor())


def worn(items: Items, lines: SheetLines, vocabulary: Vocabulary) -> SheetLines | None:
    """ "leathers (1-armor)" sets the armor, and "shield (+1armor)" after it adds to that."""
    if lines.armor is not None and items.take(rf"{_THING}[ (]+\+(\d+) ?-?armou?r\b(?:[^(),\d]*\))?"):
        return replace(lines, armor=items.number(str(lines.armor + items.armor()), "Armor"))
    if items.take(rf"{_THING}[ (]+(?:worn )?{ARMOR}(?:[^(),\d]*\))?"):
        return _armored(items, lines)
    return None


def tags(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    """Tags after a comma are the last weapon's. Gear that has only tags, like "ap ammo (ap)", is passed over."""
    if lines.weapons and items.take(rf"({TAGS}(?:[ /]{TAGS})*)(?= ?[,;]|$)"):
        last = lines.weapons[-1]
        ap = last.ap or items.weapon("", "0", items.groups[0]).ap
        return replace(lines, weapons=(*lines.weapons[:-1], replace(last, ap=ap)))
    if lines.stats and items.take(rf"{_THING} \({TAGS}(?:,? {TAGS})*\)(?= ?[,;]|$)"):
        return lines
    return None


def weapon(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    stat = items.grammar.stat
    thing = rf"{_ADD}({QUOTED}|(?:(?! -\d| {stat} ?\d)[^,;:()+=]){{1,80}}?)"
    if items.take(rf"{_ADD}{RATING}( {AP})? (?!{TAGS} ?(?:[,;]|$)){items.until}"):
        rating, tagged, name = items.groups
    elif items.take(rf"{thing}[ :=,]{{0,3}}\(([^()]{{0,100}}?){RATING}([^()]*)\)"):
        name, before, rating, after = items.groups
        tagged = f"{before} {after}"
    elif items.take(rf"{thing}[ :=,]{{1,3}}{RATING}{TAIL}"):
        name, rating, tagged = items.groups
    else:
        return None
    # In "coool 1 knife 2-harm", a slip in one item must not become part of the next one's name.
    slip = re.match(r"(\w+) \d+ ", name)
    if (slip and misspelt(slip[1], items.stats)) or re.fullmatch(rf"(?i)[^\"]*\d ?-?(?:harm|armou?r)\b.*|{stat}", name):
        return None
    return replace(lines, weapons=(*lines.weapons, items.weapon(name, rating, tagged)))
