"""The items of a character sheet, and an NPC's numbers."""

import re
from collections.abc import Callable
from dataclasses import replace

from forum_bridge.commands.words import checked_name, number
from forum_bridge.rules import names
from forum_bridge.rules.commands import Numbers, SheetLines
from forum_bridge.rules.moves import STATS
from forum_bridge.rules.refusal import Refusal
from forum_bridge.rules.rolling import BATTLE_MOVES
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.state import SIZES, Weapon

_STAT = "(?:cool|hard|hot|sharp|weird)"
_IS = r" ?[=:]? ?"
_SIGNED = r"([+-]? ?\d+)(?![\d.]\d| ?-(?:harm|armou?r))"
_RATING = r"(?<![^\s(:=,])(\d+|s) ?-? ?harm\b"
_ARMOR = r"(?:(?<![\d.-])(\d+) ?-? ?armou?r\b|armou?r" + _IS + r"\+?(\d+)(?!\.\d))"
_TAGS = (
    "ap|intimate|hand|close/far|close|far|area|autofire|loud|messy|reload|slow|valuable|hi-tech|infinite|refill|remote"
)
_TAIL = rf"((?: (?:{_TAGS})\b(?! ?\(?(?:\d+|s)-harm))*(?: ap\b)?(?: ?\([^()\d]*\))?)"
_THING = r"""("[^"]+"|(?:(?! -\d)[^,;:()+=]){1,61}?)"""
_ITEM_START = (
    rf"{_STAT}{_IS}[+-]? ?\d|[+-]\d ?{_STAT}\b|\d+ ?-? ?(?:armou?r|harm)\b|s-harm|(?:armou?r|harm){_IS}\d"
    r"|(?:hx|playbook|highlights?|counts as|drop)\b|gang[ :(]+(?:\d|small|medium|large)|use \w+ for\b"
)
_UNTIL = rf"([^,;]+?)(?= ?[,;]| (?:{_ITEM_START})|$)"
_GAP = re.compile(r"(?:[\s,;:.|/]|- |and\b)*", re.I)
_NAME_END = re.compile(rf" ?[:,;]| - | (?={_ITEM_START}|\((?:\d|s-harm))|$", re.I)
_KEYWORDS = (
    *STATS,
    "armor",
    "harm",
    "playbook",
    "highlight",
    "gang",
    "drop",
    "small",
    "medium",
    "large",
    "picks",
    "fights",
)


def split_name(text: str) -> tuple[str, str]:
    """A name, and the items after it. With a colon, everything before it is the name."""
    quoted = re.match(r'"[^"]*"(?: for "[^"]*")?', text)
    end = _NAME_END.search(text, quoted.end() if quoted else 0)
    assert end is not None
    colon = text.find(":", end.start())
    if colon > end.start() and text[end.start()] == " " and not re.search(r"[\d,]", text[end.start() : colon]):
        word = text[:colon].rpartition(" ")[2].lower()
        if word not in _KEYWORDS:
            return text[:colon].strip(), text[colon + 1 :]
    return text[: end.start()].strip(), text[end.end() :]


def starts_with_item(text: str) -> bool:
    return re.match(_ITEM_START, text, re.I) is not None


class _Items:
    def __init__(self, text: str, whole: str) -> None:
        self.text, self.whole, self.at = text, whole, 0
        self.groups: tuple[str, ...] = ()

    def more(self) -> bool:
        gap = _GAP.match(self.text, self.at)
        self.at = gap.end() if gap else self.at
        return self.at < len(self.text)

    def take(self, pattern: str) -> bool:
        if found := re.compile(pattern, re.I).match(self.text, self.at):
            self.at, self.groups = found.end(), tuple(group or "" for group in found.groups())
        return found is not None

    def number(self, text: str, what: str, low: int = 0, high: int = 99) -> int:
        return number(text, what, low, high, self.whole)

    def weapon(self, name: str, rating: str, tags: str) -> Weapon:
        stun = rating.lower() == "s"
        harm = 0 if stun else self.number(rating, "Harm")
        name = checked_name(names.unquoted(name.strip(" -"))) if name else ""
        return Weapon(name, harm, "ap" in re.findall(r"\w+", tags.lower()), stun)

    def refusal(self, example: str) -> Refusal:
        stray = re.split(r"[,;]", self.text[self.at :])[0].strip()
        word = next(iter(re.findall(r"[^\W\d]+", stray)), "")
        guess = names.near(word, _KEYWORDS) if len(word) > 2 else None
        mended = stray.replace(word, guess, 1) if guess and guess != word.lower() else ""
        head = self.whole[: len(self.whole) - len(self.text) + self.at]
        line = head + mended + self.text[self.at + len(stray) :].lstrip(" ,;" * (not mended))
        return Refusal(f"I can't read “{stray[:60]}”. Items look like this: {example}.", line)


def _number_item(items: _Items, numbers: Numbers) -> Numbers | None:
    if items.take(_ARMOR):
        return replace(numbers, armor=items.number("".join(items.groups), "Armor"))
    if items.take(_RATING + _TAIL):
        return replace(numbers, weapon=items.weapon("", *items.groups))
    if items.take(r"harm" + _IS + r"(\d+)\b(?!/)"):
        return replace(numbers, weapon=items.weapon("", items.groups[0], ""))
    if items.take(r"(?:gang )?(small|medium|large)(?: gang)?\b"):
        return replace(numbers, size=SIZES.index(items.groups[0].lower()))
    if numbers.weapon and items.take(r"ap\b"):
        return replace(numbers, weapon=replace(numbers.weapon, ap=True))
    return None


def read_numbers(text: str, whole: str) -> Numbers:
    items, numbers = _Items(text, whole), Numbers()
    early_ap = False
    while items.more():
        if items.take(r"[()]"):
            continue
        if read := _number_item(items, numbers):
            numbers = read
        elif items.take(r"ap\b"):
            early_ap = True
        elif items.take(r"picks? ([^,;]+?)(?= ?[,;]| (?:and )?(?:fights? on|ends?)\b|$)"):
            numbers = replace(numbers, picks=items.groups[0].lower())
        elif items.take(r"(?:(fights? on)|ends?(?: it| the fight)?)\b"):
            numbers = replace(numbers, ending="fight on" if items.groups[0] else "end")
        elif items.take(r"one person\b"):
            numbers = replace(numbers, size=0)
        elif not items.take(rf"(?:{_TAGS})\b") and not items.take(
            rf"[^\d,;()]{{1,60}}?(?= ?\(?(?:{_RATING}|{_ARMOR}))"
        ):
            raise items.refusal("3-harm, 1-armor, ap, small gang, picks terrible harm, fights on")
    if early_ap and numbers.weapon is None:
        raise Refusal("“ap” goes with a weapon rating, such as 2-harm ap.", f"{whole}, 2-harm")
    return replace(numbers, weapon=replace(numbers.weapon, ap=True)) if early_ap and numbers.weapon else numbers


def _gang(items: _Items, size: str) -> Numbers:
    """A gang's numbers run on, over commas too, until one of them would be given twice."""
    numbers = Numbers(size=SIZES.index(size.lower()) if size else None)
    while True:
        mark = items.at
        items.take(r"[\s:(]*")
        # After a comma, armor may be the PC's own; it is the gang's only while its size is still to come.
        comma = items.take(r"[,;] *")
        read = _number_item(items, numbers)
        twice = read and any(
            getattr(numbers, f) is not None and getattr(numbers, f) != getattr(read, f) for f in ("armor", "size")
        )
        whole = numbers.weapon and numbers.size is not None and (numbers.armor is not None or not size)
        if read is None or twice or (comma and whole and read.weapon == numbers.weapon):
            items.at = mark
            items.take(r" ?\)")
            return numbers
        numbers = read


def _swap(items: _Items, rulebook: Rulebook, typed: str) -> str:
    wanted = typed.lower().strip()
    forms = {form: move.name for move in rulebook.moves.values() for form in (move.name, *move.aliases)}
    forms |= dict.fromkeys((BATTLE_MOVES, "battle move", "all battle moves", "battle"), BATTLE_MOVES)
    if found := forms.get(wanted.replace("my ", "your ")):
        return found
    guess = names.near(wanted, forms) or BATTLE_MOVES
    raise Refusal(f"“{typed[:60]}” is no move of this game.", items.whole.replace(typed, guess))


def read_sheet(text: str, whole: str, rulebook: Rulebook) -> SheetLines:
    items, lines = _Items(text, whole), SheetLines()
    while items.more():
        if (change := _sheet_item(items, lines, rulebook)) is None:
            raise items.refusal("hard +2, 1-armor, shotgun 3-harm, hx Bish +1, highlight cool")
        lines = change
    return lines


def _sheet_item(items: _Items, lines: SheetLines, rulebook: Rulebook) -> SheetLines | None:
    take: Callable[[str], bool] = items.take
    if take(rf"({_STAT}){_IS}{_SIGNED}") or take(rf"([+-]\d+) ?({_STAT})\b"):
        value, stat = sorted(items.groups, key=lambda group: group[0].isalpha())
        return replace(lines, stats={**lines.stats, stat.lower(): items.number(value.strip(), "A stat", -3, 3)})
    if take(_ARMOR):
        return replace(lines, armor=items.number("".join(items.groups), "Armor"))
    if take(rf"harm{_IS}(\d+)(?: ?(?:/|of) ?(\d+))?(?: left)?"):
        left, most = items.groups
        most_harm = items.number(most, "The most Harm", 1) if most else lines.harm_max
        return replace(lines, harm_left=items.number(left, "Harm"), harm_max=most_harm)
    if take(rf"""hx:? (?:with )?@?("[^"]+"|[^,;=:]{{1,61}}?)(?:{_IS}(?=[+-])|[ =:]+){_SIGNED}(?! ?[+-]\d)"""):
        amount = items.number(items.groups[1].strip(), "Hx", -3, 3)
        return replace(lines, hx={**lines.hx, checked_name(items.groups[0].strip()): amount})
    if take(rf"playbook{_IS}{_UNTIL}"):
        return replace(lines, playbook=checked_name(names.unquoted(items.groups[0])))
    if take(rf"highlight(?:s|ed)?:? (?:none|({_STAT}(?:(?:,| and| &|, and)? {_STAT}\b(?!{_IS}[+-]? ?\d+(?![\d-])))*))"):
        stats = re.findall(_STAT, items.groups[0].lower())
        return replace(lines, highlights=tuple(dict.fromkeys((*(lines.highlights or ()), *stats))))
    if take(r"counts? as (?:an? )?(?:(small|medium|large)(?: gang)?|one person)"):
        return replace(lines, size=SIZES.index(items.groups[0].lower() or SIZES[0]))
    if take(r"(?:(small|medium|large) )?gang\b(?=[ :(,]*(?:\d|s-harm|harm|armou?r|small|medium|large)|$|,)"):
        return replace(lines, gang=_gang(items, items.groups[0]))
    if take(rf"use ({_STAT}) for {_UNTIL}"):
        stat, move = items.groups
        return replace(lines, swaps={**lines.swaps, _swap(items, rulebook, move): stat.lower()})
    if take(rf"""drop ("[^"]+"|{_UNTIL})"""):
        return replace(lines, drops=(*lines.drops, checked_name(items.groups[0])))
    if lines.weapons and take(rf"({_TAGS})(?= ?[,;]|$)"):
        last = lines.weapons[-1]
        return replace(
            lines, weapons=(*lines.weapons[:-1], replace(last, ap=last.ap or items.groups[0].lower() == "ap"))
        )
    if take(rf"{_RATING}( ap)? (?!(?:{_TAGS}) ?(?:[,;]|$)){_UNTIL}"):
        rating, tags, name = items.groups
        return replace(
            lines, weapons=(*lines.weapons, items.weapon(name, rating, tags + " ap" * name.lower().endswith(" ap")))
        )
    if take(rf"{_THING}[ :=]*\(([^()]*?){_RATING}([^()]*)\)"):
        name, before, rating, after = items.groups
        return replace(lines, weapons=(*lines.weapons, items.weapon(name, rating, f"{before} {after}")))
    if take(rf"{_THING}[ :=]+{_RATING}{_TAIL}"):
        return replace(lines, weapons=(*lines.weapons, items.weapon(*items.groups)))
    if take(rf"[^\d,;()+=]{{1,60}}? ?\(?{_ARMOR}(?:[^(),]*\))?"):
        return replace(lines, armor=items.number("".join(items.groups), "Armor"))
    return None
