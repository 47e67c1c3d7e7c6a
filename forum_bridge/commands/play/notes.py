"""Judging a move's note: it is harmless only if nothing in it could change the result."""

from dataclasses import dataclass, replace

from forum_bridge.commands.language import english
from forum_bridge.commands.play.walk import Loose, Walk
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Choice
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_BEFORE_A_PART = english.SEPARATORS | english.JOINERS | {"or", ""}
_AFTER_A_PART = english.JOINERS | english.POLITE | {"too", "instead"}
_AT_THE_READY = english.words("out drawn in up ready raised blazing")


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


def stands_alone(walk: Walk, loose: Loose) -> bool:
    """ "…, Raiders" or "and the Raiders", with no story around it."""
    before, after = walk.words.fork(loose.start), walk.words.fork(loose.end)
    while before.peek(-1) in english.ARTICLES:
        before.at -= 1
    return before.peek(-1) in _BEFORE_A_PART and (after.at_clause() or after.next in _AFTER_A_PART)


def judge_names(walk: Walk) -> Doubt | None:
    """A name in the note fills the place that the move still lacks, if it is the only one that could."""
    found, vocabulary = walk.found, walk.words.vocabulary
    sheet = vocabulary.sheet(found.who)
    mentions = [each for each in walk.loose if each.kind in ("name", "owner")]
    for loose in mentions:
        placed = (found.enemy, found.ally, found.who, sheet.name if sheet else None)
        if any(vocabulary.same(loose.text, other) for other in placed):
            continue
        unplaced = {
            vocabulary.character(each.text)
            for each in mentions
            if not any(vocabulary.same(each.text, other) for other in placed)
        }
        if doubt := _place_name(walk, loose, is_the_only_one=len(unplaced) == 1):
            return doubt
    return None


def _place_name(walk: Walk, loose: Loose, is_the_only_one: bool) -> Doubt | None:
    found, vocabulary, move, name = walk.found, walk.words.vocabulary, walk.move, loose.text
    is_pc, alone = vocabulary.character(name) in vocabulary.pcs, stands_alone(walk, loose)
    before = walk.words.fork(loose.start).peek(-1)
    could_be_ally = is_pc and move is not None and move.ally != "none"
    could_be_enemy = (walk.aimed or alone) and not (move and move.stat == "hx")
    in_the_fight = walk.aimed and walk.harmful and loose.kind == "name" and not is_pc and not loose.explains

    if before in english.NEGATIONS and found.enemy:
        return None
    if alone and found.who is None and vocabulary.is_own(name):
        found.who = name
    elif could_be_ally and found.ally is None and (loose.kind == "owner" or not loose.explains):
        found.ally = name
    elif could_be_enemy and found.enemy is None:
        may_be_a_friend = is_pc and not alone and (walk.harmful or loose.explains)
        may_be_a_helper = before in english.WEAPON_WORDS and (is_pc or walk.harmful)
        if may_be_a_friend or may_be_a_helper or not is_the_only_one or before in english.NEGATIONS:
            return Doubt(f"Is {name} the enemy? Say so with “vs”.", enemy=name, either=True)
        found.enemy = name
    elif alone and could_be_ally:
        return Doubt(f"A move has one ally, and this names {found.ally} and {name}.")
    elif alone or (found.enemy and in_the_fight):
        return Doubt(f"A move has one enemy, and this names {found.enemy} and {name}.", enemy=name, either=True)
    return None


def judge_weapons(walk: Walk) -> Doubt | None:
    """The only weapon in the note is the move's, if it is in hand. One that is merely mentioned is asked about."""
    found = walk.found
    sheet = walk.words.vocabulary.sheet(found.who)
    usual = sheet.weapons[0].name if sheet and sheet.weapons else "unarmed"
    mentions = [each for each in walk.loose if each.kind == "weapon"]
    for loose in walk.loose:
        if loose.kind not in ("weapon", "denied weapon"):
            continue
        in_use = names.key(loose.text).split()[-1] == names.key(found.weapon or usual).split()[-1]
        takes_one = found.weapon is None and (walk.aimed or walk.harmful)
        if loose.kind == "denied weapon":
            if in_use and walk.harmful and not mentions:
                return Doubt(f"Which weapon, if not the {loose.text}? Say so with “with”.")
        elif takes_one and len(mentions) == 1 and _is_in_hand(walk, loose):
            found.weapon = loose.text
        elif walk.harmful and not in_use and (found.weapon is None or stands_alone(walk, loose)):
            cause = f"Is the {loose.text} the weapon for this? Say so with “with”."
            return Doubt(cause, weapon=loose.text, either=True)
    return None


def _is_in_hand(walk: Walk, loose: Loose) -> bool:
    """ "…, knife", "vs Dremmer knife", "I draw my knife" and "knife out"."""
    before, after = walk.words.lower[max(0, loose.start - 3) : loose.start], walk.words.fork(loose.end).next
    no_story = all(each.kind != "word" or each.text == "by" for each in walk.loose)
    is_wielded = not english.WIELDS.isdisjoint(map(stem, before)) or after in _AT_THE_READY
    is_swapped_in = not {"switch", "swap"}.isdisjoint(map(stem, before)) and "to" in before
    return is_swapped_in or (not loose.explains and (no_story or is_wielded or stands_alone(walk, loose)))
