"""Reading an NPC's or a gang's numbers."""

import re
from dataclasses import replace

from forum_bridge.commands.sheets.items import AP, ARMOR, IS, RATING, SIZE, TAGS, TAIL, WHOLE, Items
from forum_bridge.rules.model.commands import Numbers
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import SIZES

_GANG_TAGS = r"(?:savage|unruly|disciplined|mobile|rich|loyal)\b"
_NUMBER_ITEM = rf"(?:\d+|s) ?-? ?(?:harm|armou?r)|armou?r|ap\b|{SIZE}\b|(?:and )?(?:fights? on|ends?)\b"
_NO_THING = rf"(?! (?!{_NUMBER_ITEM}|{TAGS}|{_GANG_TAGS}|picks?|harm|no )[a-z])"
_HEADS = r"(?:about |around |some |~)?(\d+) ?(?:of them|people|guys|men|members|fighters|strong)\b"
_MOST_HEADS = (1, 22, 45)  # for each size below large: about 15 make a small gang, 30 a medium one, and 60 a large one


def _number_item(items: Items) -> Numbers | None:
    if items.take(ARMOR):
        return Numbers(armor=items.armor())
    if items.take(RATING + TAIL):
        return Numbers(items.weapon("", *items.groups))
    if items.take(rf"harm{IS}(\d+){WHOLE}(?! ?/| of )"):
        return Numbers(items.weapon("", items.groups[0], ""))
    if items.take(_HEADS) and (heads := items.number(items.groups[0], "A gang", 1, 9999)):
        return Numbers(size=sum(heads > most for most in _MOST_HEADS))
    # The "small" of "small knife" is no gang's.
    if items.take(rf"(?:an? |gang |size:? )?({SIZE})(?:(?:[ -]sized?)? (?:gang|group)\b|\b{_NO_THING})"):
        return Numbers(size=SIZES.index(items.groups[0].lower()))
    return Numbers(size=0) if items.take(r"one person\b") else None


def _merged(old: Numbers, new: Numbers) -> Numbers | None:
    """None if a number would be given twice."""
    given = {part: value for part in ("weapon", "armor", "size") if (value := getattr(new, part)) is not None}
    return None if any(getattr(old, part) is not None for part in given) else replace(old, **given)


def _piercing(numbers: Numbers) -> Numbers:
    return replace(numbers, weapon=replace(numbers.weapon, ap=True)) if numbers.weapon else numbers


def read_numbers(text: str, whole: str) -> Numbers:
    items, numbers, ap = Items(text, whole), Numbers(), False
    unsized: tuple[int, int] | None = None
    while items.more():
        if items.take(rf"{AP}\b"):
            ap = True
        elif read := _number_item(items):
            if (merged := _merged(numbers, read)) is None:
                raise items.twice("A weapon" if read.weapon else "Armor" if read.armor is not None else "The size")
            numbers = merged
        elif items.take(rf"picks?[:,]? ([^,;]{{1,60}}?)(?= ?[,;]|\. | (?:{_NUMBER_ITEM})|$)"):
            numbers = replace(numbers, picks=items.groups[0].lower())
        elif items.take(r"(?:(fights?,? on)|ends?(?: it| the fight)?)\b"):
            numbers = replace(numbers, ending="fight on" if items.groups[0] else "end")
        elif items.take(r"(?:an? )?gang\b(?! of)"):
            unsized = items.start, items.at
        elif not (items.take(rf"[()]|{TAGS}\b|{_GANG_TAGS}|(?:with|has|a gang of|gang of)\b") or _gear_name(items)):
            raise items.refusal("3-harm, 1-armor, ap, small gang, picks terrible harm, fights on")
    if unsized and numbers.size is None:
        items.start = unsized[0]
        first, *others = (items.line(f"{size} gang", unsized[1]) for size in SIZES[1:])
        raise Refusal("How big is the gang?", first, others=others)
    if ap and numbers.weapon is None:
        raise Refusal("“ap” goes with a weapon rating, such as 2-harm ap.", f"{whole}, 2-harm", example=True)
    if numbers == Numbers():
        raise Refusal("Give a weapon rating and armor.", f"{whole}, 2-harm, 1-armor", example=True)
    return _piercing(numbers) if ap else numbers


def _gear_name(items: Items) -> bool:
    """Pass over the `shotgun` of `shotgun 3-harm`, but over nothing that would change the numbers."""
    start = items.at
    follows = re.search(r"(?i)(?:harm|armou?r|ap) $", items.text[max(0, start - 7) : start])
    before = rf"([^\d,;()]{{1,60}}?)(?= ?\(?(?:{RATING}|{ARMOR}|{AP}\b))"
    if not (items.take(before) or (follows and items.take(r"([^\d,;()]{1,60})(?=[,;)]|$)"))):
        return False
    if re.search(rf"(?i)\b(?:gang|fights?|picks?|no|not)\b|\b{SIZE}$|-$", items.groups[0]):
        items.at = start
    return items.at > start


def read_gang(items: Items, numbers: Numbers) -> Numbers:
    """A gang's numbers run on, over commas too, until one of them would be given twice."""
    bracketed = listed = False
    while True:
        mark = items.at
        items.take(r"[ :]*(\(?)")
        bracketed |= bool(items.groups[0])
        comma = items.take(r"[,;] *")
        if items.take(rf"{_GANG_TAGS}|gang\b(?! {SIZE})"):
            continue
        if numbers.weapon and items.take(rf"{AP}\b"):
            numbers = _piercing(numbers)
            continue
        # After a comma, `small knife 2-harm` and `3-harm shotgun` are the PC's.
        own_item = comma and items.take(rf"(?=(?:{SIZE}|\d+-harm) (?!{_NUMBER_ITEM}|gang|{TAGS}|{_GANG_TAGS})[a-z])")
        read = None if own_item else _number_item(items)
        merged = read and _merged(numbers, read)
        # In `gang 2-harm small, 1-armor` the comma ends the gang, but not in `gang small, 2-harm, 1-armor`.
        finished = comma and not (listed or bracketed) and numbers.weapon and numbers.size is not None
        if not merged or finished:
            items.at = mark
            items.take(r" ?\)")
            return numbers
        numbers, listed = merged, listed or comma
