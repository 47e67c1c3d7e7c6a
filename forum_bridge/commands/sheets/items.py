"""Walking a list of items such as `3-harm, 1-armor`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from forum_bridge.commands.language.tokens import mended
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_NUMBER, Refusal
from forum_bridge.rules.model.state import SIZES, Weapon

QUOTED = r'"[^"]+"'
IS = r" ?[=:,]? ?"
WHOLE = r"(?!\d|\.\d)"
SIZE = "(?:small|medium|large)"
AP = r"(?:ap|armou?r[ -]piercing)"
RATING = r"(?<![^\s(:=,])(\d+|s) ?-? ?harm\b"
_NONE = r"no armou?r\b|unarmou?red"
ARMOR = rf"(?:(?<![\d.-])(\d+) ?-? ?armou?r\b(?![ -]piercing)|armou?r{IS}\+?(\d+){WHOLE}(?!-?harm|-armo)|{_NONE})"
TAGS = (
    rf"(?:{AP}|intimate|hand|close|far|area|autofire|loud|messy|reload|slow|valuable|hi-tech|infinite|refill|remote"
    r"|applied|implanted|worn)"
)
TAIL = rf"((?:[ /]{TAGS}\b(?! ?\(?(?:\d+|s)-harm))*(?: {AP}\b)?(?: ?\([^()\d]*\))?)"
KEYWORDS = (*SIZES[1:], "armor", "armour", "harm", "playbook", "highlight", "gang", "drop", "picks", "fights")

LONGEST_TAGS = 200
_GAP = re.compile(r"(?:[\s,;:|/•!]|\.(?!\d\d+ ?[^\W\d])|- |and\b|&)*", re.I)


@dataclass(frozen=True)
class Grammar:
    """The patterns that depend on a game's stats."""

    stat: str
    numbered: str  # the start of an item that has a number
    item_start: str


@lru_cache(maxsize=16)
def grammar(stats: tuple[str, ...]) -> Grammar:
    stat = f"(?:{'|'.join(map(re.escape, stats))})"
    numbered = (
        rf"{stat}{IS}\(?[±+-]? ?\d|[+-]\d ?{stat}\b|s-harm|(?:armou?r|harm){IS}\d"
        r"|\d+ ?-?(?:armou?r|harm)\b(?! \d+(?![\d-]| ?(?:harm|armo)))"  # not the "7 harm" of "Unit 7 harm 3"
    )
    worded = rf"(?:hx|playbook|highlights?|counts as|drop)\b|gang[ :(]+(?:\d|{SIZE})|{SIZE} gang|use \w+ for\b"
    return Grammar(stat, numbered, f"{numbered}|{worded}")


class Items:
    def __init__(self, text: str, whole: str, stats: tuple[str, ...] = ()) -> None:
        """`text` is the end of `whole`, the command."""
        self.text, self.whole, self.at, self.start = text, whole, 0, 0
        self.stats, self.grammar = stats, grammar(stats)
        self.groups: tuple[str, ...] = ()
        self.adding = False  # "add" or a heading such as "Gear:" has come, so words with no number are a thing

    @property
    def until(self) -> str:
        """The pattern of a name that runs to the next item."""
        return rf"({QUOTED}|[^,;]{{1,80}}?)(?= ?[,;]|\. | (?:{self.grammar.item_start})|$)"

    @property
    def short(self) -> str:
        """The pattern of a one-word name, where a weapon follows with no comma between."""
        weapon = rf" (?!{self.grammar.item_start})[^,;\d]{{1,60}}?[ (](?:\d+|s)-harm"
        return rf"((?:the )?(?:maestro d'?|[^\s,;\"]+))(?={weapon})"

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
            raise Refusal(refusal.cause, self.line(str(refusal.line or ""), self.at), example=True) from None

    def armor(self) -> int:
        return self.number("".join(self.groups) or "0", "Armor")

    def weapon(self, name: str, rating: str, tags: str) -> Weapon:
        stun = rating.lower() == "s"
        harm = 0 if stun else self.number(rating, "Harm")
        if piercing := re.search(rf"(?i) {AP}$", name):
            name = name[: piercing.start()]
        name = names.unquoted(checked_name(name.strip(" -"))) if name else ""
        ap, plain = bool(piercing or re.search(rf"(?i)\b{AP}\b", tags)), re.sub(rf"(?i)\b{AP}\b", "", tags)
        return Weapon(name, harm=harm, ap=ap, stun=stun, tags=tags_in(plain) if name else ())

    def line(self, put: str, end: int) -> str:
        """The command with this item replaced."""
        return mended(self.whole[: len(self.whole) - len(self.text) + self.start], put, self.text[end:])

    def twice(self, what: str) -> Refusal:
        return Refusal(
            f"{what} is given twice. Give it once, with the number that counts.", self.line("", self.at), example=True
        )

    def refusal(self, example: str) -> Refusal:
        stray = re.split(r"[,;]|\. ", self.text[self.start :])[0].strip()
        cause = f"I can't read “{stray[:60]}”. Items look like this: {example}."
        guess, is_sure = _guess(stray, self.stats)
        if not (guess or self.start) and re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", stray):
            guess = f"add {stray}"
        return Refusal(cause, self.line(guess, self.start + len(stray)), example=not is_sure)


def tags_in(text: str) -> tuple[str, ...]:
    if len(text) > LONGEST_TAGS:
        raise Refusal(f"A thing's tags have at most {LONGEST_TAGS} characters.")
    return tuple(re.findall(r"[^\s,;()]*\w[^\s,;()]*", text.lower()))


def misspelt(word: str, stats: Sequence[str]) -> str | None:
    known = (*stats, *KEYWORDS)
    return names.near(word, known) if len(word) > 2 and word.lower() not in known else None


def _guess(stray: str, stats: Sequence[str]) -> tuple[str, bool]:
    """What could stand in an item's place, and whether that keeps its meaning."""
    word = next(iter(re.findall(r"[^\W\d]+", stray)), "")
    if re.search(r"[*/+-]=", stray):
        return "", False
    if guess := misspelt(word, stats):
        return stray.replace(word, guess, 1), True
    if (whole := re.sub(r"(?<=\d)\.\d+", "", stray)) != stray:
        return whole, False
    if word.lower() in stats and stray == word:
        return f"{word} 0", False
    if word.lower() in ("armor", "armour", "harm") and "-" in stray and (digits := re.search(r"\d+", stray)):
        return f"{word} {digits[0]}", False
    if most := re.fullmatch(r"(?i)max(?:imum)? harm:? (\d+)", stray):
        return f"harm {most[1]}/{most[1]}", False
    if left := re.fullmatch(r"(?i)(?:current|starting|my) harm:? (\d+)", stray):
        return f"harm {left[1]}", False
    weapon = re.fullmatch(r"(?i)([^\d()]+?)[ (-]{1,3}(?:harm )?(\d+)(?:-harm)?\)?", stray)
    if weapon and weapon[1].lower() not in (*stats, *KEYWORDS, "barter", "xp"):
        return f"{weapon[1]} {weapon[2]}-harm", "harm" in stray.lower()
    return "", False
