"""Reading changes that are told and not listed: "raise hard by 1", "+1 Hx with Marie", "spend 2 barter"."""

import re
from collections.abc import Callable
from contextlib import suppress

from forum_bridge.commands.language import english
from forum_bridge.commands.language.roles import Roles, gather
from forum_bridge.commands.language.values import checked_name, number
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import Sheet
from forum_bridge.rules.model.stems import stem

_GAINS = english.words("add gain get take mark earn give award find found receive tick")
_RAISES = frozenset(map(stem, _GAINS | english.words("raise increase improve improvement advance bump boost")))
_LOWERS = frozenset(map(stem, english.words("lower decrease reduce lose spend pay remove subtract erase drop")))
_PAYS = frozenset(map(stem, ["pay", "paid", "give"]))
_XP = {"experience": "xp", "exp": "xp"}
_RATINGS = {"hx": "hx", "armor": "armor", "armour": "armor", "up": "up", "down": "down", "stat": "", "max + 3": ""}


_Change = Callable[[int], c.Command]


def _direction(words: Words, lead: Lead) -> int:
    return direction_of(words.lower[lead.start]) if words.at > lead.start else 0


def direction_of(verb: str) -> int:
    """Whether it raises (1), lowers (−1), or only sets (0)."""
    return 1 if stem(verb) in _RAISES else -1 if stem(verb) in _LOWERS else 0


def _whose(words: Words, lead: Lead, named: tuple[str, ...]) -> tuple[str | None, Sheet]:
    who = lead.who or next(iter(named), None)
    if (sheet := words.vocabulary.sheet(who)) is None:
        raise Refusal("Say whose sheet that changes, with “as” and the character.")
    return who, sheet


def rating(words: Words, lead: Lead) -> c.Command | None:
    """A change to one stat, one Hx or armor. With no verb, "+1 hard" could raise it or set it."""
    roles = gather(words.fork(words.at), _RATINGS)
    if [each.link for each in roles.amounts] == ["from", "to"]:
        del roles.amounts[0]
    what = [*roles.stats, *(key for key in roles.keys if key in ("hx", "armor"))]
    direction = -1 if "down" in roles.keys else 1 if "up" in roles.keys else _direction(words, lead)
    if (
        len(what) != 1
        or len(roles.amounts) > 1
        or roles.unknown
        or not (roles.amounts or (direction and roles.stats and words.lower[lead.start] != "mark"))
    ):
        return None
    others = tuple(each.text for each in roles.names)
    if what == ["hx"] and not others:
        return None
    if what == ["hx"] and words.find(("with me", "for me")):
        raise Refusal(f"{others[0]}'s Hx is on {others[0]}'s sheet, so their player or the MC changes it.")
    other = others[-1] if what == ["hx"] else ""
    who, sheet = _whose(words, lead, others[:-1] if other else others)
    if other:
        have = sheet.hx.get(names.exact(words.vocabulary.character(other) or other, sheet.hx) or "", 0)
    else:
        have = sheet.armor if what == ["armor"] else sheet.stats[what[0]]

    def line(value: int) -> c.ChangeSheet:
        if what == ["armor"]:
            return c.ChangeSheet(c.SheetLines(armor=number(str(value), "Armor")), who)
        value = number(f"{value:+d}", "Hx" if other else "A stat", -3, 3)
        return c.ChangeSheet(c.SheetLines(hx={other: value}) if other else c.SheetLines({what[0]: value}), who)

    def moved(amount: int) -> c.Command:
        if other and amount:
            return c.ShiftHx(other, number(str(amount), "A shift of Hx", -LARGEST_MODIFIER, LARGEST_MODIFIER), who)
        return line(have + amount)

    return _shifted(words, lead, roles, direction, have, line, moved)


def _shifted(
    words: Words, lead: Lead, roles: Roles, direction: int, have: int, line: _Change, moved: _Change
) -> c.Command:
    typed = roles.amounts[0].text if roles.amounts else "1"
    amount, link = number(typed, "An amount", -99), roles.amounts[0].link if roles.amounts else "by"
    is_first = words.next.startswith(typed)
    has_verb = words.at > lead.start and stem(words.lower[lead.start]) != stem("change")  # "change" could be either
    if (
        link in ("to", "at")
        or (link != "by" and words.find(("is", "now", "=")))
        or (has_verb and not direction and link != "by" and not is_first)
    ):
        return line(amount)
    if direction or link == "by":
        return moved(amount if typed[0] in "+-" and direction >= 0 else abs(amount) * (direction or 1))
    if "hx" in roles.keys and is_first and typed[0] in "+-" and not has_verb:
        return moved(amount)
    if (not is_first and not roles.stats) or (typed[0] not in "+-" and has_verb):
        return line(amount)
    readings: list[c.Command | str] = []
    for value in dict.fromkeys((have + amount, amount)):
        with suppress(Refusal):
            readings.append(line(value))
    if words.at > lead.start and not have:  # both readings are the same
        return line(amount)
    rolls = [] if words.at > lead.start or not roles.stats else [f"roll +{roles.stats[0]}"]
    first, *others = [*readings, *rolls] or [line(amount)]
    raise Refusal(
        f"It is {names.signed(have)} now. Does {typed} change it by that much, or set it?", first, others=others
    )


def counter(words: Words, lead: Lead) -> c.Command | None:
    """ "spend 2 barter", "gain xp" and "+1 xp", for a counter that the game knows."""
    keys = {**{name.lower(): name.lower() for name in words.vocabulary.counters}, **_XP}
    roles = gather(words.fork(words.at), keys)
    if len(set(roles.keys)) != 1 or roles.unknown or roles.stats or len(roles.amounts) > 1:
        return None
    typed, direction = roles.amounts[0].text if roles.amounts else "1", _direction(words, lead)
    if (not direction and typed[0] not in "+-") or (roles.amounts and roles.amounts[0].link == "to"):
        return None
    npcs = [each for each in roles.names if words.vocabulary.character(each.text) in words.vocabulary.npcs]
    named = tuple(each.text for each in roles.names if not (each in npcs and each.link == "from"))
    if payment := _payment(words, lead, roles, typed):
        return payment
    vocabulary = words.vocabulary
    gives = words.lower[lead.start].startswith("giv") and not vocabulary.by_mc and words.next != "me"
    loses = direction < 0 or gives
    names_a_pc = bool(named) and vocabulary.character(named[0]) in vocabulary.pcs
    is_anothers = loses and names_a_pc and not vocabulary.by_mc and not vocabulary.is_own(named[0])
    if is_anothers or (len({*named, *lead.subjects}) > 1 and direction > 0):
        raise Refusal("A counter is marked for one character at a time, by their player or the MC.")
    amount = number(typed, "An amount", -999, 999, words.text)
    is_theirs = not loses or (vocabulary.by_mc and names_a_pc)
    who = lead.who or (named[0] if named and is_theirs else None)
    return c.Mark(roles.keys[0], -abs(amount) if loses else amount, who)


def _payment(words: Words, lead: Lead, roles: Roles, typed: str) -> c.Command | None:
    """ "pay Bish 2 barter". What the MC gives comes from nobody's sheet."""
    vocabulary, verb, payees = words.vocabulary, stem(words.lower[lead.start]), roles.named("", "to")
    if verb not in _PAYS or len(payees) != len(roles.names) or len(payees) != 1 or typed[0] == "-":
        return None
    if vocabulary.character(payees[0]) not in vocabulary.pcs or len(lead.subjects) > 1:
        return None
    amount = number(typed, "An amount", 1, 999, words.text)
    if lead.who or not vocabulary.by_mc:
        return c.Pay(payees[0], roles.keys[0], amount, lead.who)
    gift = c.Mark(roles.keys[0], amount, payees[0])
    if verb != stem("give") and (own := vocabulary.sheet()):
        raise Refusal(f"Does {own.name} pay that?", c.Pay(payees[0], roles.keys[0], amount, own.name), others=[gift])
    return gift


def mark(words: Words, lead: Lead) -> c.Command:
    """`mark` with any name makes a counter."""
    who, vocabulary = lead.who, words.vocabulary
    if words.skip() and words.at_known() and words.known() < len(words):
        who = words.take_known()
    text = words.rest().rstrip("!")
    if named := re.search(r"(?i)(?:^|,? )(?:as|for) ([^,]{1,62}?)(?=,? [+-] ?\d+$|$)", text):
        who, text = checked_name(named[1]), text[: named.start()] + text[named.end() :]
    text = " ".join(re.sub("[,:=]", " ", text).split())
    parts = re.fullmatch(r"(?:([+-]? ?\d+)[ -]?)?([^\W\d][^\d+]*?) ?([+-]? ?\d+)?", text)
    if not parts or (parts[1] and parts[3]) or parts[2].endswith(("*", "/")):
        raise Refusal("Name a counter, and an amount if it is not +1.", c.Mark("xp", 1, who), example=True)
    name = checked_name(parts[2].lower())
    amount = number((parts[1] or parts[3] or "1").strip(), "An amount", -999, 999, words.text)
    said = set(name.split())
    is_new = name not in map(str.lower, vocabulary.counters)
    if is_new and (guess := names.near(name, [each for each in (*_XP, "barter") if len(each) > 3])):
        raise Refusal(f"Did you mean “{guess}” by “{name}”?", c.Mark(_XP.get(guess, guess), amount, who))
    if is_new and (
        said & {*vocabulary.stats, "harm", "hx", "xp", *_XP, *english.NEGATIONS, *english.CONDITIONS}
        or vocabulary.character(name)
    ):
        raise Refusal(f"“{name}” is no name for a counter. Stats, Harm and Hx are changed with “sheet”.")
    return c.Mark(name, amount, who)


def highlight(words: Words, lead: Lead) -> c.Command | None:
    roles = gather(words.fork(words.at), {"stats": "", "stat": ""})
    if roles.unknown or roles.amounts or not roles.stats or len(roles.names) > 1:
        return None
    named, stats = next((each.text for each in roles.names), None), tuple(dict.fromkeys(roles.stats))
    if len(stats) > 1:
        return c.ChangeSheet(c.SheetLines(highlights=stats), named or lead.who)
    if words.vocabulary.by_mc and not named:
        return c.Highlight(stats[0], lead.who)
    return c.Highlight(stats[0], named, lead.who)
