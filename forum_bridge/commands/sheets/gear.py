"""The items of a sheet that are weapons, armor, plain gear or standing bonuses."""

import re
from dataclasses import replace
from typing import Literal

from forum_bridge.commands.language import english
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.sheets.items import AP, ARMOR, KEYWORDS, QUOTED, RATING, TAGS, TAIL, Items, misspelt, tags_in
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import SheetLines
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import SIZES, Gear, StandingBonus

_ADD = r"(?:add:? |an? |new |some )*"
_THING = rf"{_ADD}({QUOTED}|[^\d,;()+=\"]{{1,60}}?)"
_ENDS = r"(?= ?[,;]|\. |$)"
_MORE_TAGS = r"(?:([^()\d]*)\))?"
_PLUS = r"([+-] ?\d+) ?-?(harm|armou?r)\b"
_ITEM_WORDS = {*KEYWORDS, "hx", "add", "use"} - {*SIZES}
_NO_THING = english.FILLER - english.ARTICLES | english.NEGATIONS | english.HEDGES | {"total", "in", "now"}


def _with(lines: SheetLines, name: str, tags: str = "", armor: int | None = None, plus: int = 0) -> SheetLines:
    name = names.unquoted(checked_name(re.sub(r"(?i) worth$", "", name.strip(" :-"))))
    return replace(lines, gear=(*lines.gear, Gear(name, armor=armor, plus=plus, tags=tags_in(tags))))


def armor(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    """ "1-armor" sets it outright, and "1-armor leathers" is gear."""
    if not items.take(f"(?:add )?{ARMOR}"):
        return None
    rating, end = items.armor(), items.at
    if items.take(rf" (?!and |{items.grammar.item_start}|gang|no )([a-z' -]{{1,60}})(?=[,;]|$)| ?\(([^()\d]*)\)"):
        name = "".join(items.groups).strip()
        if name and not (_NO_THING & set(name.lower().split()) or re.fullmatch(rf"(?i)(?:{TAGS}[ ,]*)+", name)):
            return _with(lines, name, armor=rating)
    if lines.armor not in (None, rating) or (lines.armor and not items.text[items.start :].lower().startswith("armo")):
        items.at = end
        raise items.twice("Armor")
    return replace(lines, armor=rating)


def worn(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    if items.take(rf"{_THING}[ (]+\+(\d+) ?-?armou?r\b{_MORE_TAGS}"):
        name, plus, tags = items.groups
        return _with(lines, name, tags, plus=items.number(plus, "Armor"))
    if items.take(rf"{_THING}[ (]+(?:worn )?{ARMOR}{_MORE_TAGS}"):
        name, *rating, tags = items.groups
        return _with(lines, name, tags, armor=items.number("".join(rating) or "0", "Armor"))
    return None


def bonus(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    """ "+1harm (bloodcrazed)". The other way round, as in "scope (+1harm)", it may be only one weapon's."""
    if items.take(rf"{_THING}[ (]+(\+\d+) ?-?harm\)?{_ENDS}") and items.groups[0].lower() != "add":
        name, amount = items.groups[0].strip(" :"), items.groups[1]
        cause = f"Does {name} add to all the harm that you inflict? If it is one weapon's, put it in that rating."
        raise Refusal(cause, items.line(f"{amount}harm ({name})", items.at))
    items.at = items.start
    if not items.take(rf"(?:add )?{_PLUS}"):
        return None
    amount, unit = items.groups
    on: Literal["harm", "armor"] = "harm" if unit.lower() == "harm" else "armor"
    if not (items.take(r" ?\(([^()]+)\)") or items.take(rf" (?:from|for) {items.until}")):
        if amount[0] == "-":
            items.at = items.start
            return None
        line = items.line(f"{amount}{on} (bonus)", items.at)
        raise Refusal("A standing bonus needs its name in brackets, to show in each sum.", line, example=True)
    reason = names.unquoted(checked_name(items.groups[0].strip()))
    if not (size := items.number(amount, "A bonus", -LARGEST_MODIFIER, LARGEST_MODIFIER)):
        raise Refusal("That would add nothing. To end a bonus, drop it.", items.line(f"drop {reason}", items.at))
    return replace(lines, bonuses=(*lines.bonuses, StandingBonus(reason, on, size)))


def tags(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    """Tags after a comma are the last weapon's."""
    if not (lines.weapons and items.take(rf"({TAGS}(?:[ /]{TAGS})*)(?= ?[,;]|$)")):
        return None
    last = lines.weapons[-1]
    more = items.weapon("it", "0", " ".join((*last.tags, items.groups[0])))
    return replace(lines, weapons=(*lines.weapons[:-1], replace(last, ap=last.ap or more.ap, tags=more.tags)))


def plain(items: Items, lines: SheetLines, _: Vocabulary) -> SheetLines | None:
    """A thing with no rating. It must follow "add", a heading or other gear, or any slip would become one."""
    name = rf"({QUOTED}|(?:\d+[a-z]{{0,2}} )?[^\s\d,;:()+=\".-][^\d,;:()+=\"]{{0,60}}?)"
    stands_alone = re.search(r"(?i)(?:^|[,;:.•&)]| and| -) ?$", items.text[max(0, items.at - 6) : items.at])
    if not (stands_alone and items.take(rf"{_ADD}{name}(?: ?\(([^()]*)\))?(?:{_ENDS}|(?= and ))")):
        return None
    name, tags = items.groups
    said = name.lower().split()
    if items.adding and name.lower() in ("none", "nothing"):
        return lines
    is_item = said[0] in _ITEM_WORDS or said[-1] in items.stats or re.search(r"(?i)\d ?-?(?:harm|armo)", tags)
    follows_gear = (lines.weapons or lines.gear or (tags and lines.stats)) and not lines.drops
    may_be_a_slip = misspelt(said[0], items.stats) or set(said) & {*items.stats, *_ITEM_WORDS, *_NO_THING}
    if not is_item and (items.adding or (follows_gear and not may_be_a_slip)):
        return _with(lines, name, tags)
    items.at = items.start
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
    elif items.take(rf"{thing}[ :(]{{1,3}}(?:(?:dmg|damage) (\d+)|(\d+)[ -]?(?:dmg|damage))\b\)?{TAIL}"):
        name, before, after, tagged = items.groups
        rating = before or after
    else:
        return None
    # In "coool 1 knife 2-harm", a slip in one item must not become part of the next one's name.
    slip = re.match(r"(\w+) \d+ ", name)
    if (slip and misspelt(slip[1], items.stats)) or re.fullmatch(rf"(?i)[^\"]*\d ?-?(?:harm|armou?r)\b.*|{stat}", name):
        return None
    return replace(lines, weapons=(*lines.weapons, items.weapon(name, rating, tagged)))
