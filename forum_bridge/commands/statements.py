"""Sentences whose verb says little, but whose game words can mean only one thing: "Rolf has 2-harm and 1-armor".

They are tried when no verb's reader made anything of the text. Each gives the plain command, or None.
"""

import re
from collections.abc import Callable

from forum_bridge.commands.language import english
from forum_bridge.commands.language.roles import gather
from forum_bridge.commands.language.tokens import is_signed
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.clauses import own_weapon
from forum_bridge.commands.sheets.items import grammar
from forum_bridge.commands.writing import spell
from forum_bridge.rules.model.stems import stem

_NAME = r"(?P<name>\"[^\"]{1,60}\"|[A-Z][\w'-]*(?: [A-Z][\w'-]*){0,3})"
_INTRODUCED = re.compile(rf"(?i:\b(?:as|is|playing|play|named|called|char|character|pc|npc|enemy)\b:?) {_NAME}")
_OPENING = re.compile(rf"(?i:(?:introduc\w+|npc|update|set|new gang|new|meet|add|create) )?{_NAME}")
_RATING = re.compile(r"(?i)\b(\d+|s)[ -]?(harm|armou?r|dmg|h|a)\b|\b(harm|armou?r)(?: to| is)?[ :=]+(\d+)\b")
_TRAIT = re.compile(r"(?i)\b(?:ap|(?:small|medium|large) gang)\b")
_WEAPON = r"[a-z][a-z ]{1,40}[ ,(]+\d+-harm[a-z /)]*"
_ACQUIRED = re.compile(
    rf"(?i)(?:new (?:weapon|gear):?|i (?:now )?(?:have|found|carry|bought)) (?:an? |some )?({_WEAPON})"
)
_NAMELESS_BLOW = re.compile(
    r"(?i)(?P<source>(?:the|an?) [a-z]+(?: [a-z]+)?) (?:hits|shoots|catches|does|deals|inflicts) (?P<rest>.*\d.*)"
)
_IDLE = english.FILLER | english.SEPARATORS | english.JOINERS | english.LINKS | english.PRONOUNS
_OF_AN_NPC = _IDLE | english.words(
    "npc enemy new named called who with carries wears deals introduce update set add meet down"
)
_ASSENTS = english.words("ok okay yes yep yeah fine good correct agree agreed works ship stand stands")
_AROUND_AN_ASSENT = english.words("all sounds seems looks as")
_STARTS = english.words("start starts starting begin begins beginning open opens new")
_ENDS = english.words("end ends ended ending over done finished wrap wraps wrapping close closed")
_BATTLES = english.words("battle fight combat fighting")
_SETTINGS = english.words("approval approvals remind reminder reminders")
_AROUND_A_CLOCK = english.words("the clock countdown is now set goes moves segment segments please")
_ADVANCES = frozenset(map(stem, english.words("advance tick bump up forward")))
_SETS = english.words("set put have has is now at to down left currently update = wear wears wearing")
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
    roles = gather(words.fork(0), things | dict.fromkeys(_SETS - {"to", "at"} | {"change"}, ""))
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


def _gift_of_gear(words: Words) -> str | None:
    """The MC's "give Keeler a crowbar (2-harm)"."""
    rest = words.fork(1)
    name = rest.take_known() if words.vocabulary.by_mc and words.lower[0] == "give" else None
    is_gear = name and rest.take("a", "an") and re.fullmatch(_WEAPON, text := rest.rest())
    return f"sheet {spell(name)}: {text}" if name and is_gear else None


def _new_numbers(words: Words) -> str | None:
    """ "my shotgun is now 4-harm" and "update: cool 2, hard 1", from a player."""
    rest, vocabulary = words.fork(0), words.vocabulary
    rest.take("my", "the")
    if (weapon := own_weapon(rest, vocabulary.sheet())) and rest.take("is now", "now does"):
        return f"sheet: {spell(weapon)} {rest.rest()}"
    is_an_update = rest.take("update", "new stats") and rest.skip() and rest.next in vocabulary.stats
    return f"sheet: {rest.rest()}" if is_an_update and not vocabulary.by_mc else None


def _nameless_blow(words: Words) -> str | None:
    """The MC's "the blast hits Keeler for 3". What deals it is nobody in the game, and so adds nothing."""
    found = _NAMELESS_BLOW.fullmatch(words.text) if words.vocabulary.by_mc else None
    if not found or Words(found["source"], words.vocabulary).names_anyone() or "gang" in words.lower:
        return None
    return f"deal {found['rest']}"


def _experience(words: Words) -> str | None:
    """ "xp", "1 xp please" and the MC's "2 xp for Keeler": nobody gives experience back."""
    roles = gather(words.fork(0), dict.fromkeys(("xp", "exp", "experience"), "xp") | {"tick": "", "+": ""})
    if roles.unknown or roles.stats or "xp" not in roles.keys or len(roles.names) > 1 or len(roles.amounts) > 1:
        return None
    amount = roles.amounts[0].text if roles.amounts else "1"
    is_a_gift = bool(roles.named("for", "to")) and words.vocabulary.by_mc
    if "-" in words.lower or not (is_a_gift or (amount == "1" and not roles.names and _SETS.isdisjoint(words.lower))):
        return None
    return f"{''.join(f'as {spell(each.text)}, ' for each in roles.names)}mark xp {amount}"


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


def _said(words: Words) -> list[str]:
    return [word.removesuffix("'s") for word in words.lower if word not in _IDLE or word in _STARTS | {"off", "over"}]


def _session(words: Words) -> str | None:
    """ "session 2 begins", "let's wrap up the session" and "fight's over", from the MC."""
    said = [word for word in _said(words) if word not in ("up", "folks", "everyone", "today")]
    numbers = [word for word in said if word.isdecimal()]
    rest = set(said) - {"session", *_BATTLES, *numbers}
    if not (words.vocabulary.by_mc and rest):
        return None
    if "session" in said and _BATTLES.isdisjoint(said) and (rest <= _STARTS or rest <= _ENDS):
        return f"{'start' if rest <= _STARTS else 'end'} session {' '.join(numbers)}"
    is_of_a_battle = not _BATTLES.isdisjoint(said) and "session" not in said and not numbers
    return "end battle" if is_of_a_battle and rest <= _ENDS and not words.vocabulary.open else None


def _setting(words: Words) -> str | None:
    """ "turn off approvals" and "remind every 24 hours", from the MC."""
    said = [word for word in _said(words) if word not in ("set", "turn", "switch", "every", "after", "players", "only")]
    setting = next((word for word in said if word in _SETTINGS), None)
    value = ["off" if word == "disable" else word for word in said if word != setting]
    return f"set {setting} {' '.join(value)}" if words.vocabulary.by_mc and setting and 0 < len(value) < 3 else None


def _clock(words: Words) -> str | None:
    """ "advance Raid", "Raid +1" and "set Raid to 4", for one of the MC's clocks."""
    for name in words.vocabulary.game.clocks if words.vocabulary.by_mc else ():
        before, found, after = words.text.lower().partition(name.lower())
        said = [word for word in f"{before} {after}".replace(":00", " o'clock").split() if word not in _AROUND_A_CLOCK]
        goes_on = any(stem(word) in _ADVANCES for word in said)
        rest = " ".join(word for word in said if stem(word) not in _ADVANCES)
        if found and re.fullmatch(r"(?:to|at) \d+(?: o'clock)?|(?:to |at )?\d+/\d+", rest):
            return f"clock {spell(name)} {rest}"
        if found and (re.fullmatch(r"(?:by )?(?:\d+|one|two|once|twice)|", rest) if goes_on else is_signed(rest)):
            is_a_character = words.vocabulary.character(name) and "clock" not in words.lower
            return None if is_a_character else f"tick {spell(name)} {rest}"
    return None


STATEMENTS: tuple[Callable[[Words], str | None], ...] = (
    _newcomer,
    _clock,
    _session,
    _setting,
    _npc,
    _standing,
    _new_weapon,
    _gift_of_gear,
    _new_numbers,
    _nameless_blow,
    _experience,
    _stat_roll,
    _lost_weapon,
    _npc_out,
    _assent,
)


def plain_form(words: Words) -> str | None:
    """The command that this sentence comes to, unless it denies, doubts or asks."""
    if words.find(("no armor",)):
        words = Words(re.sub(r"(?i)\bno armor\b", "0-armor", words.text), words.vocabulary)
    if not english.UNSURE.isdisjoint(words.lower) or words.find(english.RETRACTIONS + english.TRIALS):
        return None
    return next(filter(None, (statement(words) for statement in STATEMENTS)), None)
