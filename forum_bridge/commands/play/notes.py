"""Judging a move's note: it is harmless only if nothing in it could change the result."""

import re
from dataclasses import dataclass, replace

from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.play.ranking import Ranking
from forum_bridge.commands.play.walk import Loose, Walk
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Choice
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_RATING = re.compile(r"(\d+)-?(harm|armou?r)")
_OPTION_LIKE = re.compile(r"[+-]\d+(?:harm|choice)")
_GAME_UNITS = frozenset(
    ("harm", "armor", "armour", "forward", "ongoing", "hold", "xp", "dice", "times", "more", "damage")
)
_CLAUSE_SLIPS = ("pick", "against", "versus")


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something in the note that may matter, and how the move would read if it did."""

    cause: str
    enemy: str | None = None
    weapon: str | None = None
    option: str | None = None
    either: bool = False  # the move as it was read is a fair reading too

    def refusal(self, command: Act) -> Refusal:
        choices = (*command.choices, Choice(self.option)) if self.option else command.choices
        other = replace(
            command, enemy=self.enemy or command.enemy, weapon=self.weapon or command.weapon, choices=choices
        )
        if other == command:
            return Refusal(self.cause, command, example=not self.either)
        return Refusal(self.cause, command, others=[other]) if self.either else Refusal(self.cause, other)


def judge(walk: Walk) -> Doubt | None:
    """Fill what the note plainly gives, such as the only name in it, and return the first doubt that is left."""
    return _names(walk) or _weapons(walk) or _words(walk) if walk.loose else None


def _stands_alone(walk: Walk, loose: Loose) -> bool:
    """ "…, Raiders" or "and the Raiders", with no story around it."""
    before, after = walk.words.fork(loose.start), walk.words.fork(loose.end)
    while before.peek(-1) in english.ARTICLES:
        before.at -= 1
    opened = before.peek(-1) in english.SEPARATORS | english.JOINERS | {"or", ""}
    return opened and (after.at_clause() or after.next in english.JOINERS | english.POLITE | {"too", "instead"})


def _names(walk: Walk) -> Doubt | None:
    found, vocabulary, move = walk.found, walk.words.vocabulary, walk.move
    sheet = vocabulary.sheet(found.who)
    for loose in [each for each in walk.loose if each.kind in ("name", "owner")]:
        name = loose.text
        if any(
            vocabulary.same(name, other)
            for other in (found.enemy, found.ally, found.who, sheet.name if sheet else None)
        ):
            continue
        is_pc, alone = vocabulary.character(name) in vocabulary.pcs, _stands_alone(walk, loose)
        before = walk.words.lower[loose.start - 1] if loose.start else ""
        if before in english.NEGATIONS and found.enemy:
            continue
        if alone and vocabulary.is_own(name) and found.who is None:
            found.who = name
        elif move and move.ally != "none" and found.ally is None and is_pc and not loose.explains:
            found.ally = name
        elif found.enemy is None and (walk.aimed or alone) and not (move and move.stat == "hx"):
            rivals = {vocabulary.character(each.text) for each in walk.loose if each.kind in ("name", "owner")}
            rivals -= {sheet.name if sheet else None, found.ally and vocabulary.character(found.ally)}
            unsure = len(rivals) > 1 or before in english.NEGATIONS | english.WEAPON_WORDS
            if unsure or (not alone and (is_pc and (walk.harmful or loose.explains))):
                return Doubt(f"Is {name} the enemy? Say so with “vs”.", enemy=name, either=True)
            found.enemy = name
        elif alone or (
            walk.aimed and found.enemy and not (loose.explains or is_pc or loose.kind == "owner") and walk.harmful
        ):
            if move and move.ally != "none" and is_pc:
                return Doubt(f"A move has one ally, and this names {found.ally} and {name}.")
            return Doubt(f"A move has one enemy, and this names {found.enemy} and {name}.", enemy=name, either=True)
    return None


def _weapons(walk: Walk) -> Doubt | None:
    found, words = walk.found, walk.words
    sheet = words.vocabulary.sheet(found.who)
    usual = sheet.weapons[0].name if sheet and sheet.weapons else "unarmed"
    mentioned = [each for each in walk.loose if each.kind == "weapon"]
    for loose in [each for each in walk.loose if each.kind in ("weapon", "denied weapon")]:
        in_use = names.key(loose.text).split()[-1] == names.key(found.weapon or usual).split()[-1]
        before = {stem(word) for word in words.lower[max(0, loose.start - 3) : loose.start]}
        after = words.lower[loose.end : loose.end + 2]
        held = _stands_alone(walk, loose) or bool(before & english.WIELDS) or after[:1] in (["out"], ["drawn"], ["in"])
        if loose.kind == "denied weapon":
            if in_use and walk.harmful and not mentioned:
                return Doubt(f"Which weapon, if not the {loose.text}? Say so with “with”.")
        elif (
            found.weapon is None
            and held
            and len(mentioned) == 1
            and (walk.aimed or walk.harmful)
            and not loose.explains
        ):
            found.weapon = loose.text
        elif walk.harmful and not in_use and (found.weapon is None or _stands_alone(walk, loose)):
            return Doubt(
                f"Is the {loose.text} the weapon for this? Say so with “with”.", weapon=loose.text, either=True
            )
    return None


def _words(walk: Walk) -> Doubt | None:
    words, move = walk.words, walk.move
    notes = [each for each in walk.loose if each.kind == "word"]
    for loose in notes:
        word, here = loose.text, words.fork(loose.start)
        if names.is_forced(word):
            continue
        if _OPTION_LIKE.fullmatch(word) and move and Ranking([move.options], walk.lexicon).named([word]):
            return Doubt(f"“{word}” is an option, so it goes after “pick”.", option=word)
        if _is_number(walk, loose) or word in english.DICE_TALK or set(word) & set("[]+"):
            return Doubt(f"I don't know what “{words.slice(loose.start, loose.end)[:60]}” does to the roll.")
        if word in english.CONDITIONS and _is_condition(walk, loose):
            return Doubt(
                f"Dice can't wait on “{word}”. Send the move when it happens.",
                either=word == "if" and not (move and move.options),
            )
        if (
            word in ("or", "maybe")
            and not loose.explains
            and here.peek(1) != "else"
            and _in_first_sentence(walk, loose)
        ):
            return Doubt(f"“{word.capitalize()}” leaves open what you do.")
        if word in english.NEGATIONS and (not here.peek(1) or here.peek(1) in english.SEPARATORS):
            return Doubt(f"I can't tell what “{word}” takes back.")
        if (
            len(word) > 3
            and not loose.explains
            and (slip := names.near(word, _CLAUSE_SLIPS))
            and sorted(slip) == sorted(word)
        ):
            raise Refusal(f"Did you mean “{slip}” by “{word}”?", words.without(loose.start, loose.end, slip))
    if move and move.options and not move.gives_hold:
        return _options(walk, notes)
    return None


def _options(walk: Walk, notes: list[Loose]) -> Doubt | None:
    assert walk.move is not None
    ranking = Ranking([walk.move.options], walk.lexicon)
    own = set(walk.move.name.split())
    said = [each.text for each in notes if not names.is_forced(each.text) and each.text not in own]
    if walk.move.flow == "single combat" and (ending := next((w for w in ("end", "fight", "flee") if w in said), None)):
        return Doubt(f"To say “{ending}” in advance, add “then end” or “then fight on”.")
    weak = english.PLACES | english.LINKS | english.REASONS | english.NEGATIONS | {"way", "all", "get", "fire", "force"}
    for option in ranking.mentioned([word for word in said if word not in weak and word.replace("'", "").isalpha()]):
        if not any(option in ranking.named([choice.words]) for choice in walk.found.choices):
            denied = bool(english.NEGATIONS & set(said))
            cause = f"Is “{option.name}” a pick? Picks go last, after “pick”."
            return Doubt(cause, option=None if denied else option.name, either=True)
    return None


def _is_number(walk: Walk, loose: Loose) -> bool:
    """ "20 feet" is story, and "2-harm" may restate the sheet. Any other number may be meant for the roll."""
    here = walk.words.fork(loose.start)
    word, unit = loose.text, here.peek(1)
    if rated := _RATING.fullmatch(word) or (word.isdecimal() and _RATING.fullmatch(word + unit)):
        return not _restates(walk, int(rated[1][:3]), rated[2])
    if tokens.dice(word) or (word[0] in "+-" and word[1:2].isdecimal()):
        return True
    if not word.replace(".", "").replace("-", "").strip("x").isdecimal():
        return False
    is_unit = unit.isalpha() and unit not in _GAME_UNITS and unit not in walk.words.vocabulary.stats
    return not is_unit or unit in english.CLAUSE_WORDS | english.LINKS | english.JOINERS


def _restates(walk: Walk, amount: int, what: str) -> bool:
    sheet, weapon = walk.words.vocabulary.sheet(walk.found.who), walk.found.weapon
    if sheet is None or what != "harm":
        return sheet is not None and sheet.armor == amount
    used = [each for each in sheet.weapons if weapon is None or names.key(weapon).split()[-1] in names.key(each.name)]
    return bool(used) and used[0].harm == amount


def _in_first_sentence(walk: Walk, loose: Loose) -> bool:
    return not {":", ".", "?", "!"} & set(walk.words.lower[: loose.start])


def _is_condition(walk: Walk, loose: Loose) -> bool:
    """ "go aggro if he stays" may not be meant yet. In "go aggro: if he stays, I shoot" it is the threat."""
    words = walk.words
    around = " ".join(words.lower[max(0, loose.start - 1) : loose.start + 4])
    if any(phrase in around for phrase in english.NOT_HEDGES):
        return False
    explained = any(each.explains and each.end == loose.start for each in walk.loose)
    return not explained and (_in_first_sentence(walk, loose) or walk.harmful)
