"""Clauses for one move alone: more harm, a weapon that is not on the sheet, and the roll that late help is for."""

import re

from forum_bridge.commands.language import english
from forum_bridge.commands.language.values import checked_name, entry_number, number
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.bonuses import reason_for
from forum_bridge.commands.play.clauses import Clauses, own_weapon
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, Refusal
from forum_bridge.rules.model.state import Term, Weapon

NO_REASON = "extra"
_MORE_HARM = re.compile(r"([+-]\d+)harm")
_THING = r"(?:(?:an?|the|my|his|her|their|some) )?+"
_RATING = r"(?P<harm>\d+|s)[ -]?harm\b"
_RATED = (
    re.compile(rf'(?i){_THING}(?P<name>"[^"]*"|[^\W\d][^\d,;:()+]*?),? ?\( ?{_RATING}(?P<tags>[^()]*)\)'),
    re.compile(rf'(?i){_THING}(?P<name>"[^"]*"|[^\W\d][^\d,;:()+]*?) {_RATING}(?P<tags> ap\b)?'),
    re.compile(rf"(?i){_THING}{_RATING}(?P<tags> ap\b)? (?P<name>[^\W\d]+)(?=$|[,;.]| (?:vs|pick|against|on)\b)"),
)
_PAST = ("last", "latest", "previous", "earlier", "recent", "most recent")
_A_ROLL = ("roll", "move", "one", "try", "attempt")


def more_harm(words: Words, found: Clauses) -> bool:
    """ "+1harm (merciless)". With no reason, it may be the option of that name, and is asked about."""
    if not (more := _MORE_HARM.fullmatch(words.next)):
        return False
    rest, options = words.fork(words.at + 1), found.move.options if found.move else ()
    is_option = found.move is None or any(words.next in (option.name, *option.aliases) for option in options)
    reason = reason_for(rest, found) if rest.next in ("(", "from", "for") else ""
    if is_option and (not reason or any(names.key(reason) in option.name for option in options)):
        return False
    amount = number(more[1], "More harm", -LARGEST_MODIFIER, LARGEST_MODIFIER, words.text)
    found.more_harm.append(Term(checked_name(re.sub("^(?:from|for) ", "", reason) or NO_REASON), amount))
    if len(found.more_harm) > LARGEST_MODIFIER:
        raise Refusal(f"A move has at most {LARGEST_MODIFIER} bonuses to its harm.")
    words.at = rest.at
    return True


def rated_weapon(words: Words, found: Clauses) -> bool:
    """ "with crowbar (2-harm)". A weapon on the sheet keeps the sheet's rating."""
    if words.next not in english.WEAPON_WORDS or not words.peek(1):
        return False
    start = words.spans[words.at + 1][0]
    if not (rated := next(filter(None, (form.match(words.text, start) for form in _RATED)), None)):
        return False
    end = sum(begins < rated.end() for begins, _ in words.spans)
    name, sheet = rated["name"], words.vocabulary.sheet(found.who)
    if not names.is_forced(name):
        inside = [words.fork(at) for at in range(words.at + 1, end) if words.spans[at][0] < rated.end("name")]
        if any(each.next in (*english.CLAUSE_WORDS, "gang") or own_weapon(each, sheet) for each in inside):
            return False
    stun = rated["harm"].lower() == "s"
    ap = re.search(r"(?i)\b(?:ap|armou?r.piercing)\b", rated["tags"] or "") is not None
    harm = 0 if stun else number(rated["harm"], "Harm", source=words.text)
    opening, words.at = words.at, end
    found.once("weapon", checked_name(name), words, opening)
    found.rating = Weapon("", harm, ap=ap, stun=stun)
    return True


def past_roll(words: Words, found: Clauses) -> bool:
    """ "on her last roll", "with that roll" and "on 7"."""
    if found.move is None or not found.move.changes_allys_roll:
        return False
    rest = words.fork(words.at)
    linked = rest.take("on", "with", "for", "in", "at")
    if rest.take("retroactively", "after the fact"):
        found.last_roll = True
    elif linked and (rest.take("roll", "entry", "move") or linked == "on") and rest.next.isdecimal():
        found.entry = entry_number(rest.next)
        rest.at += 1
    else:
        rest.at = words.at + bool(linked)
        owner = rest.owner()
        points = not owner and rest.take(*english.OWN, "the", "that") == "that"
        is_past = rest.take(*_PAST)
        is_roll = rest.take(*_A_ROLL)
        if not ((is_past or points) and (is_roll or (linked == "on" and rest.at_clause()))):
            return False
        if owner:
            found.once("ally", owner, words, words.at)
        found.last_roll = True
    words.at = rest.at
    return True
