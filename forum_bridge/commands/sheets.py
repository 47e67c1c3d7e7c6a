"""The items of a character sheet, and the name that comes before them."""

import re
from dataclasses import replace

from forum_bridge.commands.items import AP, ARMOR, IS, RATING, SIZE, TAGS, TAIL, WHOLE, Items, misspelt, read_gang
from forum_bridge.commands.lexicon import lexicon
from forum_bridge.commands.words import checked_name
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Numbers, SheetLines
from forum_bridge.rules.model.moves import STATS
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import SIZES, Weapon
from forum_bridge.rules.play.rolling import BATTLE_MOVES
from forum_bridge.rules.rulebook import Rulebook

_STAT = f"(?:{'|'.join(STATS)})"
_SIGNED = rf"±?([+-]? ?\d+){WHOLE}(?! ?-(?:harm|armou?r))"
_QUOTED = r'"[^"]+"'
_THING = rf"({_QUOTED}|(?:(?! -\d| {_STAT} ?\d)[^,;:()+=]){{1,80}}?)"
_NUMBERED = (
    rf"{_STAT}{IS}[±+-]? ?\d|[+-]\d ?{_STAT}\b|s-harm|(?:armou?r|harm){IS}\d"
    r"|\d+ ?-?(?:armou?r|harm)\b(?! \d+(?![\d-]| ?(?:harm|armo)))"  # not the "7 harm" of "Unit 7 harm 3"
)
_ITEM_START = (
    rf"{_NUMBERED}|(?:hx|playbook|highlights?|counts as|drop)\b|gang[ :(]+(?:\d|{SIZE})|{SIZE} gang|use \w+ for\b"
)
_NPC_START = rf"{_NUMBERED}|{SIZE} gang|gang {SIZE}|{AP}\b|picks |fights on"
_UNTIL = rf"({_QUOTED}|[^,;]{{1,80}}?)(?= ?[,;]|\. | (?:{_ITEM_START})|$)"
# With no commas, a weapon's name may follow. Then only the first word is taken.
_SHORT = r"((?:the )?(?:maestro d'?|[^\s,;\"]+))(?= (?!" + _ITEM_START + r")[^,;\d]{1,60}?[ (](?:\d+|s)-harm)"
_FIELD = re.compile(rf"(?i)(?:^| )(?:(?:{_STAT}|armou?r|harm) ?: ?[+-]? ?\d+(?![\d-])|(?:playbook|highlights?|hx) ?:)")


def split_name(text: str, npc: bool = False) -> tuple[str, str]:
    """A name, and the items after it. With a colon, everything before it is the name, unless that is an item."""
    quoted = re.match(rf"{_QUOTED}(?: for {_QUOTED})?|[^,:\"]+ for {_QUOTED}", text)
    after = quoted.end() if quoted else 0
    head, colon, tail = text[after:].partition(":")
    is_item = re.search(rf"(?i),| (?:{_NUMBERED})|\d-(?:harm|armo)", head) or any(
        field.start() <= len(head) for field in _FIELD.finditer(text[after:])
    )
    if colon and not is_item:
        return (text[:after] + head).strip(), tail
    start = _NPC_START if npc else _ITEM_START
    if not quoted and re.match(f"(?i){_NUMBERED}", text):
        return "", text
    end = re.compile(rf" ?[:,;]| - |\.? (?={start}|\((?:\d|s-harm))|$", re.I).search(text, after)
    assert end is not None
    return text[: end.start()].strip(), text[end.end() :]


def starts_with_item(text: str) -> bool:
    return re.match(_ITEM_START, text, re.I) is not None


def starts_with_rating(text: str) -> bool:
    return re.match(r"(?i) ?\(?(?:\d+|s) ?-? ?harm\b", text) is not None


def read_sheet(text: str, whole: str, rulebook: Rulebook) -> SheetLines:
    items, lines = Items(text, whole), SheetLines()
    while items.more():
        change = _numbers(items, lines) or _hx(items, lines) or _traits(items, lines, rulebook) or _gear(items, lines)
        if change is None:
            raise items.refusal("hard +2, 1-armor, shotgun 3-harm, hx Bish +1, highlight cool")
        lines = change
    return lines


def _numbers(items: Items, lines: SheetLines) -> SheetLines | None:
    if items.take(rf"({_STAT}){IS}{_SIGNED}") or items.take(rf"([+-]\d+|0) ?({_STAT})\b"):
        typed, stat = sorted((group.lower().strip() for group in items.groups), key=str.isalpha)
        value = items.number(typed, "A stat", -3, 3)
        if lines.stats.get(stat, value) != value:
            raise items.twice(stat.capitalize())
        lines = replace(lines, stats={**lines.stats, stat: value})
        return _highlighted(lines, [stat]) if items.take(r" ?\(highlight(?:ed)?\)") else lines
    if items.take(ARMOR):
        lines = _armored(items, lines)
        items.take(rf" (?!and |{_ITEM_START}|gang|no )[a-z' -]{{1,60}}(?=[,;]|$)| ?\([^()\d]*\)")  # what it is made of
        return lines
    if items.take(rf"harm{IS}(\d+){WHOLE}(?: ?(?:/|of) ?(\d+))?(?: left)?"):
        left, most = items.groups
        if lines.harm_left is not None:
            raise items.twice("Harm")
        most_harm = items.number(most, "The most Harm", 1) if most else None
        return replace(lines, harm_left=items.number(left, "Harm"), harm_max=most_harm)
    return None


def _armored(items: Items, lines: SheetLines) -> SheetLines:
    if lines.armor is not None:
        raise items.twice("Armor")
    return replace(lines, armor=items.armor())


def _highlighted(lines: SheetLines, stats: list[str]) -> SheetLines:
    return replace(lines, highlights=tuple(dict.fromkeys((*(lines.highlights or ()), *stats))))


def _hx(items: Items, lines: SheetLines) -> SheetLines | None:
    last = r"(?! ?[+-]\d| ?(?:harm|armo)\w*\b(?! ?\d))"  # a name can hold a number too
    one = rf"(?:with )?@?({_QUOTED}|[^,;=:]{{1,61}}?)(?:{IS}(?=[+-])|[ =:]+){_SIGNED}{last}"
    if items.take(rf"hx{IS}([+-]\d+) (?:with |for )?{_UNTIL}"):
        typed, name = items.groups
    elif items.take(rf"hx[:,]? {one}"):
        name, typed = items.groups
    else:
        return None
    hx = dict(lines.hx)
    while True:
        hx[checked_name(name.strip())] = items.number(typed.strip(), "Hx", -3, 3)
        # One "hx" can head a list: hx Bish +2, Marie -1.
        mark = items.at
        if not items.take(rf"(?:,| and)? (?!{_ITEM_START}|gang)({_QUOTED}|[^,;=:\d+-]{{1,60}}?) ?(?=[+-]|0){_SIGNED}"):
            return replace(lines, hx=hx)
        name, typed = items.groups
        if misspelt(name):
            items.at = mark
            return replace(lines, hx=hx)


def _traits(items: Items, lines: SheetLines, rulebook: Rulebook) -> SheetLines | None:
    take = items.take
    if take(rf"playbook\b{IS}{_SHORT}") or take(rf"playbook\b{IS}{_UNTIL}"):
        return replace(lines, playbook=names.unquoted(checked_name(items.groups[0])))
    unvalued = rf"{_STAT}\b(?!{IS}[+-]? ?\d+(?![\d-]))"
    listed = rf"(?: and| &|, and)? {unvalued}|[,/] ?{unvalued}(?! (?!and |{_ITEM_START})[a-z])"
    if take(rf"highlight(?:s|ed)?[:,]? (?:none|({_STAT}(?:{listed})*))"):
        return _highlighted(lines, re.findall(_STAT, items.groups[0].lower()))
    if take(rf"counts?,? as,? (?:an? )?(?:({SIZE})(?:,? gang)?|one person)"):
        return replace(lines, size=SIZES.index(items.groups[0].lower() or SIZES[0]))
    if take(rf"(?:an? )?(?:({SIZE}) )?gang\b(?=[ :(,]*(?:\d|s-harm|harm|armou?r|{SIZE})|$|,)"):
        size = SIZES.index(items.groups[0].lower()) if items.groups[0] else None
        return replace(lines, gang=read_gang(items, Numbers(size=size)))
    if take(rf"(?=\d+-harm (?:{AP} )?(?:{SIZE} )?gang\b(?! [^,;\d]*\d+-harm))"):
        return replace(lines, gang=read_gang(items, Numbers()))
    if take(rf"use ({_STAT})(?: instead of {_STAT})? (?:for|to) "):
        stat = items.groups[0].lower()
        return replace(lines, swaps={**lines.swaps, _swapped_move(items, rulebook): stat})
    if take(rf"drop[:,]? (?!\S+ and ){_SHORT}") or take(rf"drop[:,]? {_UNTIL}"):
        typed = items.groups[0]
        drops = [typed] if names.is_forced(typed) else re.split(r"(?i) and ", typed)
        return replace(lines, drops=(*lines.drops, *map(checked_name, drops)))
    return None


def _swapped_move(items: Items, rulebook: Rulebook) -> str:
    forms = lexicon(rulebook).moves | dict.fromkeys(
        (BATTLE_MOVES, "battle move", "all battle moves", "battle"), BATTLE_MOVES
    )
    start = items.at
    typed = re.split(r"[,;]", items.text[start : start + 100])[0]
    words = typed.split(" ")
    for count in range(len(words), 0, -1):
        said = " ".join(words[:count])
        if found := forms.get(said.lower().rstrip(".").replace("my ", "your ")):
            items.at += len(said)
            return found
    guess = names.near(typed, forms) or BATTLE_MOVES
    line = items.line(items.text[items.start : start] + guess, start + len(typed))
    raise Refusal(f"“{typed[:60]}” is no move of this game.", line)


def _gear(items: Items, lines: SheetLines) -> SheetLines | None:
    take = items.take
    if lines.weapons and take(rf"({TAGS}(?:[ /]{TAGS})*)(?= ?[,;]|$)"):
        last = lines.weapons[-1]
        ap = last.ap or items.weapon("", "0", items.groups[0]).ap
        return replace(lines, weapons=(*lines.weapons[:-1], replace(last, ap=ap)))
    take(r"add (?=\S)")
    if take(rf"[^\d,;()+=\"]{{1,60}}?[ (]+(?:worn )?{ARMOR}(?:[^(),\d]*\))?"):
        return _armored(items, lines)
    weapon = _weapon(items)
    return replace(lines, weapons=(*lines.weapons, weapon)) if weapon else None


def _weapon(items: Items) -> Weapon | None:
    if items.take(rf"{RATING}( {AP})? (?!{TAGS} ?(?:[,;]|$)){_UNTIL}"):
        rating, tags, name = items.groups
    elif items.take(rf"{_THING}[ :=,]{{0,3}}\(([^()]{{0,100}}?){RATING}([^()]*)\)"):
        name, before, rating, after = items.groups
        tags = f"{before} {after}"
    elif items.take(rf"{_THING}[ :=,]{{1,3}}{RATING}{TAIL}"):
        name, rating, tags = items.groups
    else:
        return None
    # In "coool 1 knife 2-harm", a slip in one item must not become part of the next one's name.
    slip = re.match(r"(\w+) \d+ ", name)
    if (slip and misspelt(slip[1])) or re.fullmatch(rf"(?i)[^\"]*\d ?-?(?:harm|armou?r)\b.*|{_STAT}", name):
        return None
    return items.weapon(name, rating, tags)
