"""Reading the MC's commands."""

import re
from typing import Literal

from forum_bridge.commands import sheets
from forum_bridge.commands.words import SEPARATORS, Words, checked_name, is_entry, number
from forum_bridge.rules import commands as c
from forum_bridge.rules import names
from forum_bridge.rules.refusal import LARGEST_MODIFIER, LONGEST_SAY, Refusal
from forum_bridge.rules.rulings import SAMPLE_NPC
from forum_bridge.rules.state import Weapon

_URL = r"<?((?:https?://|[\w.-]+\.\w+(?::\d+)?/|localhost[:/])[^\s<>]*)>?"
_OFF = ("off", "none", "never", "no")


def address(words: Words) -> str | None:
    """The rest of the command, which is a thread's address or nothing."""
    text = words.rest()
    if text.lower() in ("", "here", "this"):
        return None
    if found := re.search(f"(?i){_URL}", text):
        return found[1]
    raise Refusal(f"“{text[:60]}” is not a thread's address. Paste the whole link.")


def start_game(words: Words) -> c.Command:
    text, url = words.rest(), None
    if found := re.search(rf"(?i)[ ,:]*\[?(?:(?:in )?\bthread:? ?)?{_URL}$", text):
        text, url = text[: found.start()], found[1].rstrip("]")
    if not text:
        raise Refusal("Give the game a name.", c.StartGame("Our Game", url))
    return c.StartGame(checked_name(text), url)


def whole_name(words: Words, after: str) -> str:
    if text := words.rest():
        return checked_name(text.removeprefix("@"))
    raise Refusal(f"A name must follow “{after}”.")


def hand(words: Words) -> c.Command:
    name = words.name("hand", lambda: words.next in ("to", "over"))
    if not words.take("over to", "to"):
        raise Refusal("Say to whom: hand NAME to ACCOUNT.")
    return c.Hand(name, whole_name(words, "to"))


def npc(words: Words) -> c.Command:
    text = words.rest()
    name, items = sheets.split_name(text)
    if not name or re.match(r"(?i)\d+-(?:harm|armou?r)", name):
        raise Refusal("Give the NPC's name, then its numbers.", f"npc Stranger: {text or '2-harm, 1-armor'}")
    if not items.strip():
        raise Refusal(f"Give {name[:60]}'s numbers.", c.WriteNpc(checked_name(name), SAMPLE_NPC))
    return c.WriteNpc(checked_name(name.removeprefix("@")), sheets.read_numbers(items, words.text))


def which(words: Words, text_follows: bool = False) -> c.Which:
    """An entry's number, `last`, or a character. Where free text follows, a name counts only before punctuation."""
    if words.next == ":" and text_follows:
        return None
    words.take("entry")
    if not words.skip():
        return None
    word, start = words.next, words.at
    if word.isdecimal() or is_entry(word) or word == "last":
        words.at += 1
        return "last" if word == "last" else number(word.lstrip("#"), "An entry's number", 0, 10**8)
    if not text_follows:
        return whole_name(words, "")
    end = words.known()
    colon = words.lower.index(":", start) if ":" in words.lower[start : start + 4] else start
    if end == start or "".join(words.lower[end : end + 1]) not in ("", *SEPARATORS):
        end = colon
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
    if found is None and words.skip() and names.exact(words.slice(words.at, words.known()), words.vocabulary.pcs):
        found, words.at = words.slice(words.at, words.known()), words.known()
    if isinstance(found, str) and found != "last" and not words.skip():
        found, words.at = None, start
    words.take("is")
    return c.NameEnemy(found, whole_name(words, "enemy"))


def approve(words: Words) -> c.Command:
    command = c.Approve(everything=True) if words.take("all") else c.Approve(which(words))
    words.end()
    return command


def adjust(words: Words) -> c.Command:
    found = which(words, text_follows=True)
    amounts: list[tuple[str, int]] = []
    verbs = ("suffers", "suffer", "takes", "take")
    while words.skip():
        name = words.name("adjust", lambda: words.next in verbs or words.next.isdecimal())
        words.take(*verbs)
        words.skip()
        amount = re.fullmatch(r"([+-]? ?\d+)(?:-?harm)?|no|none|nothing", words.next)
        if not amount:
            raise Refusal(f"Say how much {name} suffers.", c.Adjust(found, (*amounts, (name, 1))))
        words.at += 1
        amounts.append((name, number(amount[1] or "0", "Harm", source=words.text)))
        words.take("harm")
        words.take("and")
    if not amounts:
        sample = next(iter(words.vocabulary.pcs), "Someone")
        raise Refusal("Say who suffers how much.", c.Adjust(found, ((sample, 1),)))
    return c.Adjust(found, tuple(amounts))


def reject(words: Words) -> c.Command:
    found, reason = which(words, text_follows=True), words.rest()
    if len(reason) > LONGEST_SAY:
        raise Refusal(f"A reason has at most {LONGEST_SAY} characters.", c.Reject(found, reason[:LONGEST_SAY]))
    return c.Reject(found, reason)


_AMOUNT = re.compile(r"(\d+)(?:-?harm)?|(s)-harm")


def _targets(words: Words, verb: str) -> tuple[str, ...]:
    def ends() -> bool:
        return words.next in ("and", "&", "from", "by", "ap") or _AMOUNT.fullmatch(words.next) is not None

    found = []
    while words.skip() and (words.known() > words.at or not (ends() or words.at_clause())):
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
        elif words.take("ap", "(ap)"):
            ap = True
        elif weapon is None and (rating := _AMOUNT.fullmatch(words.next)):
            weapon = Weapon("", number(rating[1] or "0", "Harm", source=words.text), stun=bool(rating[2]))
            words.at += 1
            words.take("harm")
        elif not words.take("for"):
            words.end()
    return c.Harm(targets, weapon, source, ap)


def heal(words: Words) -> c.Command:
    targets = _targets(words, "heal")
    words.take("by", "for")
    words.skip()
    if not (amount := re.fullmatch(r"\+?(\d+)(?: ?-?harm)?", words.next)):
        raise Refusal("Say how much to heal.", c.Heal(targets, 1))
    words.at += 1
    words.take("harm")
    words.end()
    return c.Heal(targets, number(amount[1], "Healing", 1, source=words.text))


def give(words: Words) -> c.Command:
    name = words.name("give", lambda: words.next == "hold" or words.next[0].isdecimal())
    text = words.rest()
    found = re.fullmatch(
        r"(?i)(?:hold ?(\+?\d+)?|([+-]? ?\d+) ?-?(forward|ongoing|choice|hold)s?)(?:,? ?\((.{1,60})\))?", text
    )
    if not found:
        raise Refusal("I can give +1 forward, +1 ongoing, +1choice or hold 2.", c.Give(name, "forward", 1))
    kinds: dict[str, Literal["forward", "ongoing", "choice", "hold"]]
    kinds = {"forward": "forward", "ongoing": "ongoing", "choice": "choice", "hold": "hold"}
    amount = number(found[1] or found[2] or "1", "An amount", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    return c.Give(name, kinds[(found[3] or "hold").lower()], amount, found[4] or "")


def setting(words: Words) -> c.Command:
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
    )
    if name is None:
        known = ("approval", "remind", "start harm", "comeback harm", "default npc", "replies")
        start = words.at + (words.next in SEPARATORS)
        guess = names.near("".join(words.lower[start : start + 1]), known)
        line = words.without(start, start + 1, guess.split()[0]) if guess else "set approval conflicts"
        raise Refusal(f"The settings are {names.listed(known)}.", line)
    words.take("to", "=")
    start = words.at
    value = words.rest()
    off = value.lower() in _OFF
    if name.startswith("approval"):
        mode = "off" if off else {"conflict": "conflicts"}.get(value.lower(), value.lower())
        if mode not in ("conflicts", "all", "off"):
            raise Refusal("Approval is conflicts, all or off.", c.Set("approval", "conflicts"))
        return c.Set("approval", mode)
    if name.startswith("remind"):
        return c.Set("remind", None if off else _hours(value))
    if name == "default npc":
        return c.Set("default npc", None if off else sheets.read_numbers(value, words.text))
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
