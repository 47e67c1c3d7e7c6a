"""Sentences whose verb says little, but whose game words can mean only one thing: "Rolf has 2-harm and 1-armor".

They are tried when no verb's reader made anything of the text. Each gives the plain command, or None.
"""

import re
from collections.abc import Callable

from forum_bridge.commands.language import english
from forum_bridge.commands.language.roles import gather
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.clauses import own_weapon
from forum_bridge.commands.sheets.items import grammar
from forum_bridge.commands.writing import spell

_NAME = r"(?P<name>\"[^\"]{1,60}\"|[A-Z][\w'-]*(?: [A-Z][\w'-]*){0,3})"
_INTRODUCED = re.compile(rf"(?i:\b(?:as|is|playing|play|named|called|char|character|pc|npc|enemy)\b:?) {_NAME}")
_OPENING = re.compile(rf"(?i:(?:introduc\w+|update|set|new gang|new|meet|add|create) )?{_NAME}")
_RATING = re.compile(r"(?i)\b(\d+|s)[ -]?(harm|armou?r|dmg|h|a)\b|\b(harm|armou?r)(?: to| is)?[ :=]+(\d+)\b")
_TRAIT = re.compile(r"(?i)\b(?:ap|(?:small|medium|large) gang)\b")
_ACQUIRED = re.compile(
    r"(?i)(?:new weapon:?|i (?:now )?(?:have|found|carry|bought)) (?:an? |some )?"
    r"([a-z][a-z ]{1,40}[ ,(]+\d+-harm[a-z /)]*)"
)
_IDLE = english.FILLER | english.SEPARATORS | english.JOINERS | english.LINKS | english.PRONOUNS
_OF_AN_NPC = _IDLE | english.words(
    "npc enemy new named called who with carries wears deals introduce update set add meet"
)
_ASSENTS = english.words("ok okay yes yep yeah fine good correct agree agreed works ship stand stands")
_AROUND_AN_ASSENT = english.words("all sounds seems looks as")
_SETS = english.words("set put have has is now at to down left currently change update = wear wears wearing")
_LOSES = english.words("drop dropped remove delete lose lost discard rid off ditch")


def _name_before(words: Words, end: int) -> re.Match[str] | None:
    found = _INTRODUCED.search(words.text, 0, end) or _OPENING.match(words.text, 0, end)
    return found if found and found["name"].split()[0].lower() not in english.SMALL_WORDS - {"the"} else None


def _newcomer(words: Words) -> str | None:
    """ "I'm playing Vega (cool +1, …)": every stat, from someone who has no character."""
    vocabulary = words.vocabulary
    if vocabulary.by_mc or vocabulary.game.characters_of(vocabulary.account):
        return None
    first = re.search(rf"(?i)\b{grammar(vocabulary.stats).stat}[ :=]*[+-]?\d", words.text)
    if not first or sum(stat in words.text.lower() for stat in vocabulary.stats) < len(vocabulary.stats) - 1:
        return None
    named = _name_before(words, first.start())
    if named is None or re.search(r"\d", words.text[: first.start()]):
        return None
    return f"join as {named['name']}: {words.text[first.start() :]}"


def _npc(words: Words) -> str | None:
    """ "Dremmer has 2 armor now" and "Rolf: 2-harm, 1-armor". Harm with no armor might be a blow."""
    vocabulary, ratings = words.vocabulary, list(_RATING.finditer(words.text))
    if not (vocabulary.by_mc and ratings and (named := _name_before(words, ratings[0].start()))):
        return None
    name = named["name"].removesuffix("'s").removeprefix("The ")
    numbers = [f"{each[1] or each[4]}-{'armor' if (each[2] or each[3])[0] in 'aA' else 'harm'}" for each in ratings]
    if vocabulary.character(name) in vocabulary.pcs or not any(each.endswith("armor") for each in numbers):
        return None
    rest = Words(_TRAIT.sub("", _RATING.sub("", words.text.replace(named["name"], "", 1))), vocabulary).lower
    unknown = [word for word in rest if word not in _OF_AN_NPC]
    if unknown and not re.search(rf"(?i)harm {re.escape(' '.join(unknown))}\b(?<!gang)", words.text):
        return None  # only a weapon's name may be left over
    return f"npc {name}: {', '.join((*numbers, *_TRAIT.findall(words.text)))}"


def _standing(words: Words) -> str | None:
    """ "set my barter to 1", "hard is now 3" and "I'm down to 3 harm left"."""
    vocabulary = words.vocabulary
    things = {name: name for name in (*vocabulary.counters, "armor", "harm")} | {"armour": "armor"}
    roles = gather(words.fork(0), things | dict.fromkeys(_SETS - {"to", "at"}, ""))
    what = [*roles.stats, *filter(None, roles.keys)]
    if roles.unknown or roles.reason or len(what) != 1 or len(roles.amounts) != 1 or len(roles.names) > 1:
        return None
    if words.find(("start harm",)):  # the MC's setting
        return None
    # Harm counts down, so "I have 2 harm" could be what is left or what was taken.
    is_set = words.find(("left", "set", "down to")) if what == ["harm"] else not _SETS.isdisjoint(words.lower)
    whose = "".join(f" {spell(each.text)}" for each in roles.names)
    moves_by = roles.amounts[0].link == "by" or (words.find(("down",)) and roles.amounts[0].link != "to")
    return f"sheet{whose}: {what[0]} {roles.amounts[0].text}" if is_set and not moves_by else None


def _new_weapon(words: Words) -> str | None:
    """ "I now have grenades (4-harm)", from a player."""
    found = None if words.vocabulary.by_mc else _ACQUIRED.fullmatch(words.text)
    return f"sheet: {found[1]}" if found and found[1].split()[0].lower() not in english.SMALL_WORDS else None


def _experience(words: Words) -> str | None:
    """ "xp" and "1 xp please": nobody gives experience back."""
    said = [word for word in words.lower if word not in english.POLITE | english.SEPARATORS | {"+", "1", "one", "tick"}]
    return "mark xp" if said in (["xp"], ["exp"], ["experience"]) and "-" not in words.lower else None


def _stat_roll(words: Words) -> str | None:
    """ "+hard" and "make a hard check"."""
    rolling = {"+", "roll", "check", "test"}
    said = [word for word in words.lower if word not in _IDLE | rolling | {"straight", "plain", "flat"}]
    is_a_roll = len(said) == 1 and said[0] in words.vocabulary.stats and not rolling.isdisjoint(words.lower)
    return f"roll +{said[0]}" if is_a_roll and "-" not in words.lower else None


def _lost_weapon(words: Words) -> str | None:
    """ "take the shotgun off my sheet, it fell in the river"."""
    clause = words.until(words.lower.index(",") if "," in words.lower else len(words))
    sheet, weapons, rest = words.vocabulary.sheet(), [], set()
    while word := clause.next:
        if weapon := own_weapon(clause, sheet):
            weapons.append(weapon)
        else:
            rest.add(word)
            clause.at += 1
    is_only_that = rest <= _IDLE | _LOSES | {"take", "get", "sheet", "gear", "inventory"}
    is_lost = len(weapons) == 1 and rest & _LOSES and not any(map(str.isdecimal, "".join(words.lower[len(clause) :])))
    return f"sheet: drop {spell(weapons[0])}" if is_lost and is_only_that else None


def _npc_out(words: Words) -> str | None:
    """ "take Dog Head out", from the MC."""
    vocabulary = words.vocabulary
    keys = dict.fromkeys(("out", "dead", "gone", "kill", "killed", "remove"), "out")
    roles = gather(words.fork(0), keys | dict.fromkeys(("take", "mark", "been", "from the fight", "of the fight"), ""))
    if not vocabulary.by_mc or roles.unknown or roles.amounts or "out" not in roles.keys or len(roles.names) != 1:
        return None
    name = roles.names[0].text
    is_the_victim = words.lower[-1] != "kill" and not roles.reason
    return f"out {spell(name)}" if is_the_victim and vocabulary.character(name) in vocabulary.npcs else None


def _assent(words: Words) -> str | None:
    """The MC's "ok" or "fine by me", while a result waits for them."""
    game, account = words.vocabulary.game, words.vocabulary.account
    waits = any(each.kind == "approval" and account in game.addressees(each) for each in game.questions.values())
    numbers = [word for word in words.lower if word.lstrip("#").isdecimal()]
    said = set(words.lower) - (_IDLE - _ASSENTS) - set(numbers)
    is_assent = (said & _ASSENTS or words.find(("looks right",))) and said <= _ASSENTS | _AROUND_AN_ASSENT
    return f"approve {' '.join(numbers)}" if waits and is_assent and len(numbers) < 2 else None


STATEMENTS: tuple[Callable[[Words], str | None], ...] = (
    _newcomer,
    _npc,
    _standing,
    _new_weapon,
    _experience,
    _stat_roll,
    _lost_weapon,
    _npc_out,
    _assent,
)


def plain_form(words: Words) -> str | None:
    """The command that this sentence comes to, unless it denies, doubts or asks."""
    if not english.UNSURE.isdisjoint(words.lower) or words.find(english.RETRACTIONS):
        return None
    return next(filter(None, (statement(words) for statement in STATEMENTS)), None)
