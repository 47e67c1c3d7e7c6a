"""Walking a list of items such as `3-harm, 1-armor`, and reading an NPC's or a gang's numbers from it."""

import re
from dataclasses import replace

from forum_bridge.commands.words import checked_name, mended, number
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Numbers
from forum_bridge.rules.model.moves import STATS
from forum_bridge.rules.model.refusal import LARGEST_NUMBER, Refusal
from forum_bridge.rules.model.state import SIZES, Weapon

IS = r" ?[=:,]? ?"
WHOLE = r"(?!\d|\.\d)"
SIZE = "(?:small|medium|large)"
AP = r"(?:ap|armou?r[ -]piercing)"
RATING = r"(?<![^\s(:=,])(\d+|s) ?-? ?harm\b"
ARMOR = rf"(?:(?<![\d.-])(\d+) ?-? ?armou?r\b(?![ -]piercing)|armou?r{IS}\+?(\d+){WHOLE}(?!-?harm|-armo)|no armou?r\b)"
TAGS = (
    rf"(?:{AP}|intimate|hand|close|far|area|autofire|loud|messy|reload|slow|valuable|hi-tech|infinite|refill|remote"
    r"|applied|implanted|worn)"
)
TAIL = rf"((?:[ /]{TAGS}\b(?! ?\(?(?:\d+|s)-harm))*(?: {AP}\b)?(?: ?\([^()\d]*\))?)"
KEYWORDS = (*STATS, *SIZES[1:], "armor", "armour", "harm", "playbook", "highlight", "gang", "drop", "picks", "fights")

_GAP = re.compile(r"(?:[\s,;:|/•!]|\.(?!\d\d+ ?[^\W\d])|- |and\b)*", re.I)
_GANG_TAGS = r"(?:savage|unruly|disciplined|mobile|rich|loyal)\b"
_NUMBER_ITEM = rf"(?:\d+|s) ?-? ?(?:harm|armou?r)|armou?r|ap\b|{SIZE}\b|(?:and )?(?:fights? on|ends?)\b"


class Items:
    def __init__(self, text: str, whole: str) -> None:
        """`text` is the end of `whole`, the command."""
        self.text, self.whole, self.at, self.start = text, whole, 0, 0
        self.groups: tuple[str, ...] = ()

    def more(self) -> bool:
        gap = _GAP.match(self.text, self.at)
        self.start = self.at = gap.end() if gap else self.at
        return self.at < len(self.text)

    def take(self, pattern: str) -> bool:
        # ASCII only: otherwise "ſharp" would match "sharp", and then not be a stat.
        if found := re.compile(pattern, re.I | re.A).match(self.text, self.at):
            self.at, self.groups = found.end(), tuple(group or "" for group in found.groups())
        return found is not None

    def number(self, text: str, what: str, low: int = 0, high: int = LARGEST_NUMBER) -> int:
        try:
            return number(text, what, low, high, self.text[self.start : self.at])
        except Refusal as refusal:
            raise Refusal(refusal.cause, self.line(str(refusal.line or ""), self.at)) from None

    def armor(self) -> int:
        return self.number("".join(self.groups) or "0", "Armor")

    def weapon(self, name: str, rating: str, tags: str) -> Weapon:
        stun = rating.lower() == "s"
        harm = 0 if stun else self.number(rating, "Harm")
        if piercing := re.search(rf"(?i) {AP}$", name):
            name = name[: piercing.start()]
        name = names.unquoted(checked_name(name.strip(" -"))) if name else ""
        return Weapon(name, harm=harm, ap=bool(piercing or re.search(rf"(?i)\b{AP}\b", tags)), stun=stun)

    def line(self, put: str, end: int) -> str:
        """The command with this item replaced."""
        return mended(self.whole[: len(self.whole) - len(self.text) + self.start], put, self.text[end:])

    def twice(self, what: str) -> Refusal:
        return Refusal(f"{what} is given twice. Give it once, with the number that counts.", self.line("", self.at))

    def refusal(self, example: str) -> Refusal:
        stray = re.split(r"[,;]", self.text[self.start :])[0].strip()
        cause = f"I can't read “{stray[:60]}”. Items look like this: {example}."
        return Refusal(cause, self.line(_guess(stray), self.start + len(stray)))


def misspelt(word: str) -> str | None:
    return names.near(word, KEYWORDS) if len(word) > 2 and word.lower() not in KEYWORDS else None


def _guess(stray: str) -> str:
    word = next(iter(re.findall(r"[^\W\d]+", stray)), "")
    if guess := misspelt(word):
        return stray.replace(word, guess, 1)
    if (whole := re.sub(r"(?<=\d)\.\d+", "", stray)) != stray:
        return whole
    if word.lower() in STATS and stray == word:
        return f"{word} 0"
    if word.lower() in ("armor", "armour", "harm") and "-" in stray and (digits := re.search(r"\d+", stray)):
        return f"{word} {digits[0]}"
    if weapon := re.fullmatch(r"(?i)([^\d()]+?)[ (-]{1,3}(?:harm )?(\d+)(?:-harm)?\)?", stray):
        return f"{weapon[1]} {weapon[2]}-harm"
    return ""


def _number_item(items: Items) -> Numbers | None:
    if items.take(ARMOR):
        return Numbers(armor=items.armor())
    if items.take(RATING + TAIL):
        return Numbers(items.weapon("", *items.groups))
    if items.take(rf"harm{IS}(\d+){WHOLE}(?! ?/| of )"):
        return Numbers(items.weapon("", items.groups[0], ""))
    if items.take(rf"(?:an? |gang )?({SIZE})(?: gang)?\b"):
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
        elif not (items.take(rf"[()]|{TAGS}\b|{_GANG_TAGS}") or _gear_name(items)):
            raise items.refusal("3-harm, 1-armor, ap, small gang, picks terrible harm, fights on")
    if ap and numbers.weapon is None:
        raise Refusal("“ap” goes with a weapon rating, such as 2-harm ap.", f"{whole}, 2-harm")
    if numbers == Numbers():
        raise Refusal("Give a weapon rating and armor.", f"{whole}, 2-harm, 1-armor")
    return _piercing(numbers) if ap else numbers


def _gear_name(items: Items) -> bool:
    """Pass over the `shotgun` of `shotgun 3-harm`, but over nothing that would change the numbers."""
    start = items.at
    if not items.take(rf"([^\d,;()]{{1,60}}?)(?= ?\(?(?:{RATING}|{ARMOR}|{AP}\b))"):
        return False
    if re.search(rf"(?i)\b(?:gang|{SIZE}|fights?|picks?)\b|-$", items.groups[0]):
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
