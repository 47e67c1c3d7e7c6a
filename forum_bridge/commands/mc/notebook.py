"""Reading the commands of the MC's notebook: clocks, notes and the list of NPCs."""

import re
from collections.abc import Callable
from typing import Literal

from forum_bridge.commands.language import english
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LONGEST_SAY, Refusal

MOST_SEGMENTS = 24
_HOURS = {"0": 0, "3": 1, "6": 2, "9": 3, "10": 4, "11": 5, "12": 6}  # on the book's clock of six segments
_NAME = r'(?P<name>"[^"]*"|.*?)(?:^|[ ,:=(]+|(?<="))(?:-[ ])?'
_SETTING = re.compile(
    rf"""{_NAME}(?:(?:is\ )?(?:at|to|is|with|of)\ )?
    (?: (?P<hour>\d+)(?::00|\ o'clock)
      | (?P<size>\d+)[ -]segments?(?:,\ (?P<so_far>\d+)\ filled)?
      | (?P<filled>\d+)(?:\ ?(?:/|of|out\ of)\ ?(?P<segments>\d+))?(?:\ segments?|\ filled)?
    )\)?""",
    re.I | re.X,
)
_STEP = re.compile(
    rf"{_NAME}(?P<way>(?:forward|up|on|back|down) )?(?P<link>by |x|to )?"
    rf"(?P<amount>[+-]?\d+|once|twice|{'|'.join(english.NUMBERS)})(?: (?:segments?|steps?|ticks?|times))?\)?",
    re.I,
)
_COUNTS = {**english.NUMBERS, "once": 1, "twice": 2}


def _text(words: Words) -> str:
    words.take("called", "named")
    return re.sub(r"(?i),? please$", "", words.rest())


def _is_a_clock(typed: str, words: Words) -> bool:
    """Only the MC's words are held against the clocks, so that no one else can probe for one."""
    return words.vocabulary.by_mc and names.exact(typed, words.vocabulary.game.clocks) is not None


def _name(typed: str, words: Words) -> str | None:
    """ "the Raiders clock" is Raiders."""
    if not _is_a_clock(typed, words):
        typed = re.sub(r"(?i)^(?:the )?(?:clock|countdown)\b[ :]*|^the (.*) (?:clock|countdown)$", r"\1", typed)
    if not _is_a_clock(typed, words):
        typed = re.sub(r"(?i) (?:clock|countdown)$", "", typed)
    return checked_name(typed) if typed else None


def set_clock(words: Words, _: Lead) -> c.Command:
    if not (text := _text(words)):
        return c.Show("clocks")
    found = None if _is_a_clock(text, words) else _SETTING.fullmatch(text)
    if not (name := found["name"] if found else text):
        raise Refusal("Give the clock's name first.", f"clock Raiders arrive {text}", example=True)
    if not names.is_forced(name) and (step := re.fullmatch(r"(.+?) ?([+-])= ?(\d+)", text)):
        raise Refusal("To move a clock by an amount, use “tick”.", f"tick {step[1]} {step[2]}{step[3]}")
    if re.search(r"\d ?/|\d:\d| [+-]\d", name) and not names.is_forced(name):
        raise Refusal("Give the clock's name, and then how far it is.", "clock Raiders arrive 2/6", example=True)
    name = checked_name(name)
    if found is None:
        return c.SetClock(name)
    if found["hour"]:
        if found["hour"] not in _HOURS:
            raise Refusal("A clock's hours are 3, 6, 9, 10, 11 and 12.", c.SetClock(name, 1, 6), example=True)
        return c.SetClock(name, _HOURS[found["hour"]], 6)
    filled, segments = found["filled"] or found["so_far"], found["segments"] or found["size"]
    return c.SetClock(
        name,
        number(filled, "A clock's count", 0, MOST_SEGMENTS, words.text) if filled else None,
        number(segments, "A clock's size", 1, MOST_SEGMENTS, words.text) if segments else None,
    )


def tick(words: Words, lead: Lead) -> c.Command:
    text, back = _text(words), words.lower[lead.start].startswith(("untick", "rewind", "rewound"))
    if _is_a_clock(text, words):
        return c.Tick(text, -1 if back else 1)
    if re.search(r"(?i)\b(?:to|at) \d|\d ?/ ?\d|\d:00", text) and (found := _SETTING.fullmatch(text)):
        rest = text[found.end("name") :]
        raise Refusal("To put a clock at a number, use “clock”.", f"clock {_name(found['name'], words) or ''}{rest}")
    if turned := re.fullmatch(r"(?i)(?:back|down) (.*)|(.*?) (?:back|down)", text):
        text, back = turned[1] or turned[2], True
    amount = 1
    if found := _STEP.fullmatch(text):
        text, typed = found["name"], found["amount"].lower()
        amount = number(str(_COUNTS.get(typed, typed)), "A tick", -MOST_SEGMENTS, MOST_SEGMENTS, words.text)
        back |= (found["way"] or "").lower() in ("back ", "down ")
    return c.Tick(_name(text, words), -abs(amount) if back else amount)


def change_clock(how: Literal["show", "hide", "drop"]) -> Callable[[Words, Lead], c.Command]:
    return lambda words, _: c.ChangeClock(how, _name(_text(words), words))


def note(words: Words, _: Lead) -> c.Command | None:
    """With neither a name that the game knows nor a colon, it is talk: "note that I am away"."""
    words.take("on", "for", "about", "to", "re")
    if not words.skip():
        return c.ShowNpcs()
    name, rest = None, words.fork(words.at)
    if (known := rest.take_known(expected=True)) and not (":" in words.lower and rest.name_goes_on()):
        name, text = known, rest.rest()
    elif found := re.fullmatch(r'("[^"]*"|[^:]{1,60}) ?:(.*)', words.slice(words.at, len(words))):
        name, text = found[1].strip(), found[2].strip()
    if name is None or (not words.vocabulary.by_mc and ":" not in words.lower):
        return None
    if len(text) > LONGEST_SAY:
        raise Refusal(f"A note has at most {LONGEST_SAY} characters.", c.Note(name, text[:LONGEST_SAY]), example=True)
    return c.Note(checked_name(name), text) if text else c.ShowNpcs(checked_name(name))


def drop_note(words: Words, _: Lead) -> c.Command:
    first = words.next.lstrip("#") if words.skip() and words.next.lstrip("#").isdecimal() else ""
    words.at += bool(first)
    words.take("on", "for", "about", "from", "of")
    name = words.rest()
    if not (first or words.vocabulary.character(name)) and (found := re.fullmatch(r"(.+?)[ ,:]+#?(\d+)", name)):
        name, first = found[1], found[2]
    if not name:
        raise Refusal("Say whose note, and which.", c.DropNote("Stranger", 1), example=True)
    return c.DropNote(checked_name(name), number(first, "A note's number", 1) if first else None)


def npc_sheet(words: Words, _: Lead) -> c.Command | None:
    """The MC's "sheet Dremmer". Anyone else's is read as a PC's, so that it tells nothing."""
    vocabulary = words.vocabulary
    words.take("for", "of")
    typed = words.rest()
    name = vocabulary.character(typed) or names.exact(typed, vocabulary.game.notes)
    return c.ShowNpcs(typed) if vocabulary.by_mc and name and name not in vocabulary.game.sheets else None
