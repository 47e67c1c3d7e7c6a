"""The slots for what harm is dealt with: a weapon on the sheet, bare hands, a gang, or a weapon rated on the spot."""

from collections.abc import Iterator
from functools import lru_cache

from forum_bridge.commands.people import SMALL_WORDS
from forum_bridge.commands.rows import Found, NoReading, Words
from forum_bridge.commands.sheets import item_slots, npcs
from forum_bridge.commands.slots import checked_name, may_be_no_thing, starts_free_text
from forum_bridge.commands.wordings import Wordings, words_in
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import BREAKS
from forum_bridge.rules.harm.dealing import GANG
from forum_bridge.rules.model import names
from forum_bridge.rules.model.state import UNARMED, Sheet, Weapon

_NO_WEAPON = ("unarmed", "barehanded", "bare-handed", "empty-handed", "bare hands", "fist", "no weapon")
_MOST_TOKENS = 5  # in the name of a weapon that is not on the sheet

PHRASES = {
    "whose": "her|his|their|our|your",
    "with": "with|w|use|wielding|weapon",
    "ap": "([with] (ap|armor piercing) [ammo|round]|[that] (ignore|bypass|through) armor|no armor apply"
    "|armor doesn 't (count|apply)) =ap",
    "rated": "<harm> (<ap>|{known_tag})*",
    "weapon": "(<with> [<whose>]|,) {weapon} [in hand] [<rated>]|{drawn:weapon}"
    "|<with> [<whose>] (<gear> <rated>|<rated> <gear>)",
    "gear": "{gear:weapon}|{quoted:weapon}",
}


@lru_cache(maxsize=256)
def _index(carried: tuple[str, ...]) -> Wordings[str]:
    """Index the weapons by name, and by each word. A word that two share is left as it is, and the rules ask which."""
    index: Wordings[str] = Wordings()
    for name in carried:
        index.add(name, name)
        index.add(names.key(name), name)  # as it is written, without its markup
    for wording in _NO_WEAPON:
        index.add(wording, UNARMED.name)
    index.add(GANG, GANG)
    for word in {word for name in carried for word in words_in(name) if word.isalpha() and len(word) > 2} - SMALL_WORDS:
        having = [name for name in carried if word in words_in(name)]
        index.add((word,), having[0] if len(having) == 1 else word)
    return index


def weapon(words: Words, at: int) -> list[Hit]:
    """Matches a weapon on the writer's sheet, their gang, or a word such as "unarmed"."""
    return _index(words.vocabulary.weapons).at(words, at)


def drawn(words: Words, at: int) -> Iterator[Hit]:
    """Matches a weapon with no "with" before it. That may be the prize, so it is only suggested, unless "unarmed"."""
    is_anothers = words.token(at - 1) == "'s"
    return (hit for hit in weapon(words, at) if hit.value == UNARMED.name or (words.loose and not is_anothers))


def gear(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of a weapon that is not on the sheet, up to its rating or the next clause."""
    if not names.is_forced(words.tokens[at]) and (starts_free_text(words, at) or words.tokens[at].isalpha()):
        end = at
        while words.token(end) not in BREAKS | SMALL_WORDS | {""} and words.token(end + 1) != "harm":
            end += 1
        if at < end <= at + _MOST_TOKENS and not may_be_no_thing(words.typed(at, end), words):
            yield Hit(end, words.typed(at, end), free=True)


def known_tag(words: Words, at: int) -> Iterator[Hit]:
    """Matches one of the book's weapon tags, as in "(2-harm hand messy)", apart from "ap", which <ap> matches."""
    return (hit for hit in item_slots.tag(words, at) if not hit.free and hit.value != item_slots.AP)


SLOTS = (weapon, drawn, gear, known_tag)


def named(found: Found, sheet: Sheet | None) -> tuple[str | None, Weapon | None]:
    """The weapon's name, and its rating if it is not on the sheet. Raises NoReading if the sheet rates it otherwise."""
    name, rated = found.get("weapon"), npcs.weapon(found)
    own = next((each for each in sheet.weapons if names.same(each.name, name)), None) if sheet else None
    if own and rated and (own.harm, own.stun) != (rated.harm, rated.stun):
        raise NoReading
    return name and checked_name(name), None if own else rated
