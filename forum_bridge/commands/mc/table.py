"""Reading the MC's commands about the table: games, threads, accounts and settings."""

import re
from typing import Literal

from forum_bridge.commands.language import roles
from forum_bridge.commands.language.values import account_name, checked_name, number
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.sheets.numbers import read_numbers
from forum_bridge.rules.characters.cast import SAMPLE_NPC
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

_URL = re.compile(r"(?i)(?<![\w.-])(?:https?://|[\w-]+(?:\.[\w-]+)+(?::\d+)?/|localhost[:/])[^\s<>]*")
_SETTINGS = (
    *("approval", "remind", "start harm", "comeback harm", "default npc", "replies", "page", "hx"),
    *("stats", "moves own", "xp on miss", "improve at", "harm off"),
)
_OFF = ("off", "none", "never", "no")


def address(words: Words) -> str | None:
    """The rest of the command, which is a thread's address or nothing."""
    text = words.rest()
    if text.lower() in ("", "here", "this"):
        return None
    if found := _URL.search(text):
        return _unwrapped(found[0])
    raise Refusal(f"“{text[:60]}” is not a thread's address. Paste the whole link.")


def _unwrapped(url: str) -> str:
    return url.rstrip("\"',;])")


def start_game(words: Words) -> c.Command:
    words.take("called", "named")
    text, url = words.rest(), None
    quoted = re.match(r'"[^"]*"', text)
    if found := _URL.search(text, quoted.end() if quoted else 0):
        before = re.sub(r"(?:[,:(\[] ?(?i:thread)|(?: in)? thread):? ?$", "", text[: found.start()]).rstrip(" ,:-([<")
        text, url = before or text[found.end() :].lstrip(" ,:->"), _unwrapped(found[0])
    if not text:
        raise Refusal("Give the game a name.", c.StartGame("Our Game", url), example=True)
    return c.StartGame(checked_name(text), url)


def whole_name(words: Words, after: str) -> str:
    rest = words.fork(words.at)
    if rest.skip() and (name := rest.take_known()) and not rest.name_goes_on():
        roles.end(rest)
        return name
    if text := words.rest():
        return checked_name(text.removeprefix("@"))
    raise Refusal(f"A name must follow “{after}”.")


def account(words: Words, after: str) -> str:
    while words.next in (",", ":"):
        words.at += 1
    if text := words.text[words.spans[words.at - 1][1] :].strip():
        return account_name(text)
    raise Refusal(f"An account's name must follow “{after}”.")


def hand(words: Words) -> c.Command:
    name = words.name("hand", lambda: words.next in ("to", "over"))
    if not words.take("over to", "to"):
        line = c.Hand(name, account(words, "to")) if words.skip() else None
        raise Refusal("Say to whom: hand NAME to ACCOUNT.", line)
    return c.Hand(name, account(words, "to"))


def setting(words: Words) -> c.Command:
    words.take("the")
    name = words.take(
        "approvals",
        "approval",
        "reminders",
        "reminder",
        "remind",
        "start harm",
        "starting harm",
        "comeback harm",
        "default npc",
        "replies",
        "table page",
        "page",
        "hx",
    )
    if name is None:
        words.skip()
        start = words.at
        guess = names.near("".join(words.lower[start : start + 1]), _SETTINGS)
        line = words.without(start, start + 1, guess.split()[0]) if guess else "set approval conflicts"
        raise Refusal(f"The settings are {names.listed(_SETTINGS)}.", line, example=not guess)
    words.take("to")
    words.at += words.next == "="
    start = words.at
    value = words.rest()
    off = value.lower().rstrip("!") in _OFF
    if name.startswith("approval"):
        mode = "off" if off else {"conflict": "conflicts"}.get(value.lower(), value.lower())
        if mode not in ("conflicts", "all", "off"):
            raise Refusal("Approval is conflicts, all or off.", c.Set("approval", "conflicts"), example=True)
        return c.Set("approval", mode)
    if name == "hx":
        modes = {"auto": "auto", "automatic": "auto", "on": "auto", "manual": "manual"}
        if not (off or value.lower() in modes):
            raise Refusal("Hx is auto or manual.", c.Set("hx", "auto"), example=True)
        return c.Set("hx", "manual" if off else modes[value.lower()])
    if name.endswith("page"):
        if not off and value.lower() not in ("on", "new"):
            raise Refusal("The page is on, off, or new for a new address.", c.Set("page", "new"), example=True)
        return c.Set("page", None if off else value.lower())
    if name.startswith("remind"):
        return c.Set("remind", None if off else _hours(value))
    if name == "default npc":
        if not value:
            raise Refusal("Give the default NPC's numbers, or “off”.", c.Set("default npc", SAMPLE_NPC), example=True)
        return c.Set("default npc", None if off else read_numbers(value, words.text))
    if name == "replies":
        words.at = start
        if not off and (url := address(words)) is None:
            raise Refusal(
                "Give the address of the thread for outcomes, or “off”.", c.Set("replies", None), example=True
            )
        return c.Set("replies", None if off else url)
    which_harm: Literal["start harm", "comeback harm"] = "comeback harm" if name == "comeback harm" else "start harm"
    if not value.isdecimal():
        raise Refusal(
            f"{which_harm.capitalize()} is a number.",
            c.Set(which_harm, 1 if name == "comeback harm" else 6),
            example=True,
        )
    return c.Set(which_harm, number(value, "Harm", 1, source=words.text))


def _hours(value: str) -> int:
    found = re.fullmatch(r"(?i)(\d+) ?(h|hrs?|hours?|d|days?)?", value)
    if not found:
        raise Refusal("Give the wait in hours or days, or “off”.", c.Set("remind", 48), example=True)
    if (found[2] or "h").lower().startswith("d"):
        return 24 * number(found[1], "The wait, in days,", 1, 365, f"set remind {value}")
    return number(found[1], "The wait, in hours,", 1, 8760, f"set remind {value}")
