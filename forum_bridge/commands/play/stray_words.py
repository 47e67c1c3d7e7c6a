"""The words of a move's note that are no name or weapon. Any that might be meant for the roll raises a doubt."""

import re
from collections.abc import Callable

from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.notes import Doubt, stands_alone
from forum_bridge.commands.play.ranking import Ranking
from forum_bridge.commands.play.walk import Loose, Walk
from forum_bridge.rules.model import names

_RATING = re.compile(r"(\d+)-?(harm|armou?r)")
_OPTION_LIKE = re.compile(r"[+-]\d+(?:harm|choice)")
_GAME_UNITS = english.words("harm armor armour forward ongoing hold xp dice times more damage point points off")
_NO_UNIT = _GAME_UNITS | english.CLAUSE_WORDS | english.LINKS | english.JOINERS
_TELLS_NO_OPTION = (
    english.PLACES | english.LINKS | english.REASONS | english.NEGATIONS | english.words("way all get fire force")
)
_EVERYDAY = english.SMALL_WORDS | english.words("too instead npc pc enemy target attack fight battle")
_BEFORE_AN_AMOUNT = english.words("add adding subtract subtracting extra")
_AFTER_AN_AMOUNT = english.words("extra more less off bonus harm forward ongoing")
_ABOUT_ARMOR = english.words("ap armor armour unarmored unarmoured armor-piercing armour-piercing")
_PUTS_OFF = ("as soon as", "tomorrow", "soon", "eventually", "someday")
_PUTS_OFF_A_FIGHT = ("in case", "as long as", "later")
_SHORTEST_SLIP = 4  # letters


def judge(walk: Walk) -> Doubt | None:
    notes = [each for each in walk.loose if each.kind == "word" and not names.is_forced(each.text)]
    if quotes_the_rules(walk.words):
        notes = [each for each in notes if each.text not in ("when", "or")]
    for loose in notes:
        here = walk.words.fork(loose.start)
        for check in CHECKS:
            if doubt := check(walk, loose, here):
                return doubt
    return _unannounced_option(walk, notes)


def quotes_the_rules(words: Words) -> bool:
    """ "When you go aggro on someone, roll+hard" sets no condition."""
    opens_like_a_rule = words.lower[:2] in (["when", "you"], ["when", "you're"])
    return opens_like_a_rule and words.find(("roll +", "someone", "something")) is not None


def _signed_option(walk: Walk, loose: Loose, _: Words) -> Doubt | None:
    word, move = loose.text, walk.move
    if move and _OPTION_LIKE.fullmatch(word) and Ranking([move.options], walk.lexicon).named([word]):
        return Doubt(f"“{word}” is an option, so it goes after “pick”.", option=word)
    return None


def _for_the_dice(walk: Walk, loose: Loose, here: Words) -> Doubt | None:
    beside = (here.peek(-1), here.peek(2 if here.peek(1) in (":", "of", "=") else 1))
    is_label = loose.text in english.MODIFIER_WORDS and ("no" in beside or any(map(tokens.is_signed, beside)))
    is_notation = not set(loose.text).isdisjoint("[]+") and loose.text not in ("10+", "12+")
    is_notation |= loose.text.endswith("'s") and loose.text[:-2] in here.vocabulary.stats  # "cool's +1"
    if _is_number(walk, here) or (loose.text in english.DICE_TALK and not is_label) or is_notation:
        return Doubt(f"I don't know what “{here.slice(loose.start, loose.end)[:60]}” does to the roll.")
    return None


def _spelt_number(_: Walk, loose: Loose, here: Words) -> Doubt | None:
    """ "add one" and "two extra" may be modifiers, but "one shot" is story."""
    if loose.text in english.NUMBERS and (here.peek(-1) in _BEFORE_AN_AMOUNT or here.peek(1) in _AFTER_AN_AMOUNT):
        return Doubt(f"I don't know what “{loose.text}” does to the roll. A modifier looks like +1 or -1.")
    return None


def _armor(walk: Walk, loose: Loose, here: Words) -> Doubt | None:
    is_rated = here.peek(-1).isdecimal() or here.peek(1).isdecimal()  # then `_is_number` holds it against the sheet
    if walk.harmful and loose.text in _ABOUT_ARMOR and not is_rated:
        return Doubt(f"I take armor and ap from the sheets, so “{loose.text}” would change nothing here.", either=True)
    return None


def _is_number(walk: Walk, here: Words) -> bool:
    """ "20 feet" and "hoping for a 10+" are story, and "2-harm" may restate the sheet."""
    word, unit = here.next, here.peek(1)
    if rated := _RATING.fullmatch(word + unit if word.isdecimal() else word):
        return not _restates(walk, int(rated[1][:3]), rated[2])
    if tokens.dice(word) or (word[0] in "+-" and word[1:2].isdecimal()):
        return True
    is_number = word.replace(".", "").replace("-", "").strip("x").isdecimal()
    return is_number and (not unit.isalpha() or unit in _NO_UNIT or unit in here.vocabulary.stats)


def _restates(walk: Walk, amount: int, what: str) -> bool:
    sheet, weapon = walk.words.vocabulary.sheet(walk.found.who), walk.found.weapon
    if sheet is None or what != "harm":
        return sheet is not None and sheet.armor == amount
    used = [each for each in sheet.weapons if weapon is None or names.key(weapon).split()[-1] in names.key(each.name)]
    return bool(used) and used[0].harm == amount


def _condition(walk: Walk, loose: Loose, here: Words) -> Doubt | None:
    """ "go aggro if he stays" may not be meant yet. In "go aggro: if he stays, I shoot" it is the threat."""
    fights = walk.move is not None and walk.move.exchange
    phrase = here.fork(here.at).take(*_PUTS_OFF, *(_PUTS_OFF_A_FIGHT if fights else ()))
    if not phrase and (loose.text not in english.CONDITIONS or loose.text == "until"):
        return None
    around = " ".join(here.lower[max(0, loose.start - 1) : loose.start + 4])
    is_explanation = any(each.explains and each.end == loose.start for each in walk.loose)
    if is_explanation or any(idiom in around for idiom in english.NOT_HEDGES):
        return None
    if not (walk.harmful or _in_first_sentence(here)):
        return None
    has_picks = walk.move is not None and bool(walk.move.options)
    may_be_now = loose.text != "when" and not (has_picks and loose.text == "if")
    return Doubt(f"Dice can't wait on “{phrase or loose.text}”. Send the move when it happens.", either=may_be_now)


def _in_first_sentence(here: Words) -> bool:
    before = here.lower[: here.at]
    return {":", ".", "?", "!", "-"}.isdisjoint(before) and before.count("(") == before.count(")")


def _open_choice(_: Walk, loose: Loose, here: Words) -> Doubt | None:
    if loose.text in ("or", "maybe") and not loose.explains and here.peek(1) != "else" and _in_first_sentence(here):
        return Doubt(f"“{loose.text.capitalize()}” leaves open what you do.")
    return None


def _bare_negation(_: Walk, loose: Loose, here: Words) -> Doubt | None:
    if (
        loose.text in english.NEGATIONS
        and not loose.explains
        and (not here.peek(1) or here.peek(1) in english.SEPARATORS)
    ):
        return Doubt(f"I can't tell what “{loose.text}” takes back.")
    return None


def _slip(walk: Walk, loose: Loose, _: Words) -> Doubt | None:
    """A word that is nearly a name or a weapon, while the move lacks one. A slip is offered, never run."""
    word, found, vocabulary = loose.text, walk.found, walk.words.vocabulary
    if len(word) < _SHORTEST_SLIP or word in _EVERYDAY or loose.explains:
        return None
    sheet = vocabulary.sheet(found.who)
    carried = [weapon.name for weapon in sheet.weapons] if sheet and walk.harmful and not found.weapon else []
    if (weapon := names.near(word, carried)) and word[0] == weapon[0].lower():
        return Doubt(f"Did you mean the {weapon} by “{word}”?", weapon=weapon, either=True)
    seen = [name for key, name in vocabulary.cast.parts.items() if key[0] == word[0] and names.slips(word, key) == 1]
    if seen and walk.aimed and not (found.enemy or found.ally or vocabulary.is_own(seen[0])):
        name = seen[0] if seen[0] not in vocabulary.unseen else seen[0].split()[0]
        return Doubt(f"Did you mean {name} by “{word}”?", enemy=name, either=True)
    return None


def _unknown_thing(walk: Walk, loose: Loose, here: Words) -> Doubt | None:
    """One word by itself is no story: "vs Dremmer and Rolfball", or "vs Dremmer, grenade"."""
    word = loose.text
    is_a_label = here.peek(1) == ":"
    if not (walk.harmful and word.isalpha() and stands_alone(walk, loose)) or word in _EVERYDAY or is_a_label:
        return None
    if _ending(walk):
        return None
    if here.is_capital() and here.peek(-1) in ("and", "&", ",") and walk.found.enemy:
        return Doubt(f"A move has one enemy. Is “{here.slice(loose.start, loose.end)}” another?", either=True)
    if walk.found.weapon is None and here.peek(-1) in (",", "(") and not word.endswith(("ly", "ing", "ed")):
        return Doubt(f"If “{word}” is a weapon, it must be on the sheet, and follow “with”.", either=True)
    return None


def _unknown_pick(walk: Walk, loose: Loose, here: Words) -> Doubt | None:
    """In "seize Dremmer grabby, terrible", the one word that is left over may be the first pick."""
    is_listed = here.peek(1) == "," and bool(walk.tries and walk.found.choices) and len(walk.loose) == 1
    if is_listed and loose.text not in _EVERYDAY and not loose.text.endswith("ly"):
        return Doubt(f"Is “{loose.text}” a pick? It is none of the options.")
    return None


# Each is asked about each word, in this order.
CHECKS: tuple[Callable[[Walk, Loose, Words], Doubt | None], ...] = (
    _signed_option,
    _for_the_dice,
    _spelt_number,
    _armor,
    _condition,
    _open_choice,
    _bare_negation,
    _slip,
    _unknown_thing,
    _unknown_pick,
)


def _ending(walk: Walk) -> str | None:
    """What is to follow single combat, said with no "then"."""
    is_open = walk.move is not None and walk.move.flow == "single combat" and not walk.found.then
    return walk.words.find(("end", "fight on", "flee")) if is_open else None


def _unannounced_option(walk: Walk, notes: list[Loose]) -> Doubt | None:
    move = walk.move
    if move is None or not move.options or move.gives_hold:
        return None
    ranking = Ranking([move.options], walk.lexicon)
    said = [each.text for each in notes if each.text not in move.name.split()]
    if ending := _ending(walk):
        return Doubt(f"To say “{ending}” in advance, add “then end” or “then fight on”.")
    telling = [word for word in said if word not in _TELLS_NO_OPTION and word.replace("'", "").isalpha()]
    for option in ranking.mentioned(telling):
        if not any(option in ranking.named([choice.words]) for choice in walk.found.choices):
            denied = not english.NEGATIONS.isdisjoint(said)
            cause = f"Is “{option.name}” a pick? Picks go last, after “pick”."
            return Doubt(cause, option=None if denied else option.name, either=True)
    return None
