"""Reading the MC's commands."""

import re
from typing import Literal

from forum_bridge.commands import sheets
from forum_bridge.commands.items import read_numbers
from forum_bridge.commands.words import (
    ENEMY_WORDS,
    SEPARATORS,
    Words,
    account_name,
    checked_name,
    entry_number,
    is_entry,
    is_signed,
    number,
    resembles,
)
from forum_bridge.rules.characters.cast import SAMPLE_NPC
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, LONGEST_SAY, Refusal
from forum_bridge.rules.model.state import Weapon

_URL = re.compile(r"(?i)(?<![\w.-])(?:https?://|[\w-]+(?:\.[\w-]+)+(?::\d+)?/|localhost[:/])[^\s<>]*")
_GIFTS: dict[str, Literal["forward", "ongoing", "choice", "hold"]]
_GIFTS = {"forward": "forward", "fwd": "forward", "ongoing": "ongoing", "choice": "choice", "hold": "hold"}
_AMOUNT = re.compile(r"(?:(\d+(?:\.\d+)?)(?:-?harm)?|(s)-harm)(-?ap)?")
_SUFFERS = ("suffers", "suffer", "takes", "take")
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
    text, url = words.rest(), None
    quoted = re.match(r'"[^"]*"', text)
    if found := _URL.search(text, quoted.end() if quoted else 0):
        before = re.sub(r"(?:[,:(\[] ?(?i:thread)|(?: in)? thread):? ?$", "", text[: found.start()]).rstrip(" ,:-([<")
        text, url = before or text[found.end() :].lstrip(" ,:->"), _unwrapped(found[0])
    if not text:
        raise Refusal("Give the game a name.", c.StartGame("Our Game", url))
    return c.StartGame(checked_name(text), url)


def whole_name(words: Words, after: str) -> str:
    if text := words.rest():
        return checked_name(text.removeprefix("@"))
    raise Refusal(f"A name must follow “{after}”.")


def account(words: Words, after: str) -> str:
    while words.next in (",", ":"):
        words.at += 1
    if text := words.slice(words.at, len(words.lower)):
        return account_name(text)
    raise Refusal(f"An account's name must follow “{after}”.")


def hand(words: Words) -> c.Command:
    name = words.name("hand", lambda: words.next in ("to", "over"))
    if not words.take("over to", "to"):
        line = c.Hand(name, account(words, "to")) if words.skip() else None
        raise Refusal("Say to whom: hand NAME to ACCOUNT.", line)
    return c.Hand(name, account(words, "to"))


def npc(words: Words) -> c.Command:
    text = words.rest()
    name, items = sheets.split_name(text, npc=True)
    if not name:
        raise Refusal("Give the NPC's name, then its numbers.", f"npc Stranger: {text or '2-harm, 1-armor'}")
    name = checked_name(name.removeprefix("@"))
    if not items.strip():
        raise Refusal(f"Give {name}'s numbers.", c.WriteNpc(name, SAMPLE_NPC))
    if re.match(r"[^\d:]*,[^\d:]*:", text) and not names.is_forced(name) and text[len(name) :].startswith(","):
        raise Refusal("One command writes one NPC.", f"npc {name}:{text.partition(':')[2]}")
    return c.WriteNpc(name, read_numbers(items, words.text))


def which(words: Words, text_follows: bool = False) -> c.Which:
    """An entry's number, `last`, or a character. Where text follows, a new name counts only before a colon."""
    if words.next == ":" and text_follows:
        return None
    words.take("entry")
    if not words.skip():
        return None
    start, end = words.at, words.known()
    if end == start and words.take("the last move", "last move", "the last", "last"):
        return "last"
    if end == start and (words.next.isdecimal() or is_entry(words.next)):
        words.at += 1
        return entry_number(words.peek(-1))
    if not text_follows:
        return re.sub(r"(?i)'s (?:last )?(?:move|roll)$", "", whole_name(words, ""))
    if end == start and names.is_forced(words.next) and words.peek(1) in ("", ":"):
        end += 1
    elif end == start and ":" in words.lower[start : start + 5]:
        end = words.lower.index(":", start)
    elif end == start and not words.peek(1) and resembles(words.next, words.vocabulary.pcs):
        end += 1
    elif end > start and words.lower[end + 1 : end + 2] == [":"] and not words.at_known(end - start):
        end += words.lower[end].isalpha() and words.lower[end] not in _SUFFERS  # Dan Brown, who is not Dan
    words.at = end
    return checked_name(words.slice(start, end)) if end > start else None


def needed(words: Words, verb: str) -> c.Which:
    if (found := which(words)) is None:
        raise Refusal(f"Say what to {verb}: an entry's number, a character, or “last”.", f"{verb} last")
    words.end()
    return found


def enemy(words: Words) -> c.Command:
    start = words.at
    found = which(words, text_follows=True)
    if found is None and words.peek(1) and words.next != ":" and resembles(words.next, words.vocabulary.pcs):
        found, words.at = words.slice(words.at, words.at + 1), words.at + 1
    if isinstance(found, str) and found != "last" and not words.skip():
        found, words.at = None, start
    words.take("is", *ENEMY_WORDS)
    return c.NameEnemy(found, whole_name(words, "enemy"))


def approve(words: Words) -> c.Command:
    command = c.Approve(everything=True) if words.take("all") else c.Approve(which(words))
    words.end()
    return command


def _at_amount(words: Words) -> bool:
    return words.next in _SUFFERS or _AMOUNT.fullmatch(words.next) is not None


def adjust(words: Words) -> c.Command:
    start = words.at
    found = which(words, text_follows=True)
    if isinstance(found, str) and found != "last" and words.skip() and _at_amount(words) and not words.at_known():
        found, words.at = None, start  # the name is who suffers
    amounts: list[tuple[str, int]] = []
    while words.skip():
        name = words.name("adjust", lambda: _at_amount(words))
        words.take(*_SUFFERS)
        words.skip()
        amount = re.fullmatch(r"([+-]? ?\d+(?:\.\d+)?)(?: ?-?harm)?|no|none|nothing", words.next)
        if not amount:
            raise Refusal(f"Say how much {name} suffers.", c.Adjust(found, (*amounts, (name, 1))))
        if is_signed(words.next):
            line = words.without(words.at, words.at + 1, words.next.lstrip("+- "))
            raise Refusal(f"Give all that {name} suffers, not the change in it.", line)
        words.at += 1
        amounts.append((name, number(amount[1] or "0", "Harm", source=words.text)))
        words.take("harm")
        words.take("and", "&")
    if not amounts:
        sample = next(iter(words.vocabulary.pcs), "Someone")
        raise Refusal("Say who suffers how much.", c.Adjust(found, ((sample, 1),)))
    return c.Adjust(found, tuple(amounts))


def reject(words: Words) -> c.Command:
    found, reason = which(words, text_follows=True), words.rest()
    if len(reason) > LONGEST_SAY:
        raise Refusal(f"A reason has at most {LONGEST_SAY} characters.", c.Reject(found, reason[:LONGEST_SAY]))
    return c.Reject(found, reason)


def _targets(words: Words, verb: str) -> tuple[str, ...]:
    def ends() -> bool:
        return words.next in ("and", "&", "from", "by", "ap") or _AMOUNT.fullmatch(words.next) is not None

    if words.skip() and _AMOUNT.fullmatch(words.next) and words.peek(1) and not words.at_known():
        amount = words.next
        words.at += 1
        start = words.at - 1
        words.take("harm")
        words.take("to", "on")
        raise Refusal("The name comes first, then the amount.", f"{words.without(start, words.at)} {amount}")
    found = []
    while words.skip() and (words.at_known() or not (ends() or words.at_clause())):
        found.append(words.name(verb, ends))
        words.take("and", "&")
    if not found:
        sample = next(iter(words.vocabulary.pcs), None)
        raise Refusal(f"Say whom to {verb}.", words.without(words.at, words.at, sample) if sample else None)
    return tuple(found)


def harm(words: Words) -> c.Command:
    targets, weapon, source, ap = _targets(words, "harm"), None, None, False
    while words.skip():
        if words.take("from", "by"):
            source = words.name("from", lambda: words.next == "ap" or _AMOUNT.fullmatch(words.next) is not None)
        elif words.take("ap", "(ap)", "armor-piercing"):
            ap = True
        elif weapon is None and (rating := _AMOUNT.fullmatch(words.next)):
            weapon = Weapon("", number(rating[1] or "0", "Harm", source=words.text), stun=bool(rating[2]))
            ap |= bool(rating[3])
            words.at += 1
            words.take("harm")
        elif weapon is None and is_signed(words.next):
            line = words.without(words.at, words.at + 1, words.next.lstrip("+- "))
            raise Refusal("Harm is a weapon rating, with no sign. “heal” takes harm off.", line)
        elif not words.take("for"):
            words.end()
    return c.Harm(targets, weapon=weapon, source=source, ap=ap)


def heal(words: Words) -> c.Command:
    targets = _targets(words, "heal")
    words.take("by", "for")
    words.skip()
    if not (amount := re.fullmatch(r"\+? ?(\d+(?:\.\d+)?)(?: ?-?harm)?", words.next)):
        raise Refusal("Say how much to heal.", c.Heal(targets, 1))
    words.at += 1
    words.take("harm")
    words.end()
    return c.Heal(targets, number(amount[1], "Healing", 1, source=words.text))


def give(words: Words) -> c.Command:
    start = words.at
    if words.skip() and (is_signed(words.next) or words.next == "hold") and "to" in words.lower[start:]:
        to = words.lower.index("to", start)
        raise Refusal("The name comes first.", f"give {words.slice(to + 1, len(words.lower))} {words.slice(start, to)}")
    name = words.name("give", lambda: words.next in ("hold", "a") or words.next[0].isdecimal())
    words.take("a")
    text, reason = words.rest(), ""
    if why := re.search(r"\(([^()]*)\)$", text):
        text, reason = text[: why.start()], why[1].strip() and checked_name(why[1].strip())
    typed = re.search(r"[+-]? ?\d+(?:\.\d+)?", text)
    word = (text.replace(typed[0], " ", 1) if typed else text).lower().strip(" ,:=-").removesuffix("s")
    amount = number(typed[0].strip() if typed else "1", "An amount", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    if word not in _GIFTS:
        guess = names.near(word.rpartition(" ")[2], _GIFTS) or "forward"
        line = c.Give(name, _GIFTS[guess], amount=amount, reason=reason)
        raise Refusal("I can give one PC +1 forward, +1 ongoing, +1choice or hold 2.", line)
    return c.Give(name, _GIFTS[word], amount=amount, reason=reason)


def setting(words: Words) -> c.Command:
    start, words = words.at, Words(re.sub(r"^([a-zA-Z ,:]+)=", r"\1 ", words.text), words.vocabulary)
    words.at = start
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
    )
    if name is None:
        known = ("approval", "remind", "start harm", "comeback harm", "default npc", "replies", "page")
        start = words.at + (words.next in SEPARATORS)
        guess = names.near("".join(words.lower[start : start + 1]), known)
        line = words.without(start, start + 1, guess.split()[0]) if guess else "set approval conflicts"
        raise Refusal(f"The settings are {names.listed(known)}.", line)
    words.take("to", "=")
    start = words.at
    value = words.rest()
    off = value.lower().rstrip("!") in _OFF
    if name.startswith("approval"):
        mode = "off" if off else {"conflict": "conflicts"}.get(value.lower(), value.lower())
        if mode not in ("conflicts", "all", "off"):
            raise Refusal("Approval is conflicts, all or off.", c.Set("approval", "conflicts"))
        return c.Set("approval", mode)
    if name.endswith("page"):
        if not off and value.lower() not in ("on", "new"):
            raise Refusal("The page is on, off, or new for a new address.", c.Set("page", "new"))
        return c.Set("page", None if off else value.lower())
    if name.startswith("remind"):
        return c.Set("remind", None if off else _hours(value))
    if name == "default npc":
        if not value:
            raise Refusal("Give the default NPC's numbers, or “off”.", c.Set("default npc", SAMPLE_NPC))
        return c.Set("default npc", None if off else read_numbers(value, words.text))
    if name == "replies":
        words.at = start
        if not off and (url := address(words)) is None:
            raise Refusal("Give the address of the thread for outcomes, or “off”.", c.Set("replies", None))
        return c.Set("replies", None if off else url)
    which_harm: Literal["start harm", "comeback harm"] = "comeback harm" if name == "comeback harm" else "start harm"
    if not value.isdecimal():
        raise Refusal(f"{which_harm.capitalize()} is a number.", c.Set(which_harm, 1 if name == "comeback harm" else 6))
    return c.Set(which_harm, number(value, "Harm", 1, source=words.text))


def _hours(value: str) -> int:
    found = re.fullmatch(r"(?i)(\d+) ?(h|hrs?|hours?|d|days?)?", value)
    if not found:
        raise Refusal("Give the wait in hours or days, or “off”.", c.Set("remind", 48))
    if (found[2] or "h").lower().startswith("d"):
        return 24 * number(found[1], "The wait, in days,", 1, 365, f"set remind {value}")
    return number(found[1], "The wait, in hours,", 1, 8760, f"set remind {value}")
