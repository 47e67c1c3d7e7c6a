"""Reading `improve`, `rename` and `leave game`."""

import re

from forum_bridge.commands.language import roles
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.sheets.items import grammar
from forum_bridge.commands.sheets.lines import read_sheet
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

LONGEST_IMPROVEMENT = 200
_GETS = r"(?:(?:i|i'll|get|take|gain|raise|increase|add|my|her|his|their|a) )*"
_ONE = r"(?:\+ ?1|plus one|by (?:\+?1|one))"


def improve(words: Words, lead: Lead) -> c.Command | None:
    """Free text needs the colon: "improve my position" must not cost 5 xp."""
    who = lead.who
    if words.next != ":" and words.fork(words.known(words.next == "for")).next == ":":
        words.take("for")
        who = words.take_known() or who
    has_colon, text = words.next in (":", "-", ","), words.rest()
    if len(text) > LONGEST_IMPROVEMENT:
        raise Refusal(f"An improvement has at most {LONGEST_IMPROVEMENT} characters.")
    if not names.key(text):
        raise Refusal("Say what improves.", f"improve: +1 {words.vocabulary.stats[0]}", example=True)
    if stat := _raised(text, words, who):
        return c.Improve(f"+1 {stat}", stat=stat, who=who)
    if names.is_forced(text):
        return c.Improve(names.unquoted(text), who=who)
    if not has_colon:
        if "hx" in words.lower:
            return None
        raise Refusal("To spend xp on that, put a colon after “improve”.", f"improve: {text}")
    return c.Improve(text, lines=_lines(text, words), who=who)


def _raised(text: str, words: Words, who: str | None) -> str | None:
    stat = f"({grammar(words.vocabulary.stats).stat})"
    forms = rf"{_GETS}(?:{_ONE} ?(?:to |in )?(?:my )?{stat}|{stat} ?{_ONE}?)(?:,? \(?max ?\+? ?(\d)\)?)?[!.]*"
    if not (found := re.fullmatch(forms, text.lower())):
        return None
    name, sheet = found[1] or found[2], words.vocabulary.sheet(who)
    if found[3] and sheet and sheet.stats.get(name, 0) >= int(found[3]):
        raise Refusal(f"{sheet.name}'s {name} is at that most already. No xp is spent.")
    return name


def _lines(text: str, words: Words) -> c.SheetLines | None:
    """None for free text. What has a sheet's numbers in it and can't be read is asked about."""
    stat, note = grammar(words.vocabulary.stats).stat, c.Improve(text)
    if re.search(rf"(?i)(?:^|[,;] |get |and )[+-] ?\d ?(?:{stat}|hx)\b|{stat} ?\+ ?1\b", text):
        cause = "An improvement raises one stat by 1, with nothing else in the line. In quotes, it is only noted."
        named = next((word for word in words.lower if word in words.vocabulary.stats), words.vocabulary.stats[0])
        raise Refusal(cause, f"improve: +1 {named}", others=[note], example=True)
    try:
        return read_sheet(text, words.text, words.vocabulary)
    except Refusal as refusal:
        if re.search(rf"(?i)[+-] ?\d|\d ?-?(?:harm|armo)|{stat} \d", text):
            refusal.others = [note] if refusal.line else []
            refusal.line = refusal.line or note
            raise
        return None


def rename(words: Words, lead: Lead) -> c.Command:
    who, rest = lead.who, words.fork(words.at)
    if (old := rest.take_known()) and rest.next in ("to", "as", ":", "->", "→", "=>"):
        who, words.at = old, rest.at + 1
    else:
        words.take("me", "myself", "my character", "my pc", "character")
        words.take("to", "as")
    if not (name := words.rest()):
        raise Refusal("Give the new name.", c.Rename("Newcomer", who), example=True)
    if not names.is_forced(name) and re.search(r"(?i)[,;:?]| (?:to|as|please|thanks|because|if)\b", name):
        raise Refusal("Give only the new name. One that holds other words goes in double quotes.")
    return c.Rename(checked_name(name), who)


def leave(words: Words, lead: Lead) -> c.Command:
    who = words.take_known() if words.take("as") else lead.who
    roles.end(words)
    return c.Leave(who)
