"""Filling in a move's parts, which are its bands and options, with their effects and what they leave to the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from forum_bridge.rules.model.moves import AT_ONCE, Band, Grant, Move, Option, Unapplied
from forum_bridge.rules.printed import effects, layout, leftovers, roll, standing
from forum_bridge.rules.printed.effects import Reading, Result
from forum_bridge.rules.printed.general import GeneralReader
from forum_bridge.rules.printed.mentions import Mention, MoveText
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.sentences import Sentence

_Part = TypeVar("_Part", Band, Option)
_Aimed = TypeVar("_Aimed", Band, Option, Move)


class PartReader:
    """Reads the parts of one move. Read its general sentences first, since they can give an effect to every band."""

    def __init__(self, move: Move, text: MoveText) -> None:
        self.move, self.text = move, text
        self.general = GeneralReader(text)
        self.left: list[str] = []  # every sentence, or piece of one, that is left to the table

    def gist(self, found: Sequence[Sentence], gives_bare_hold: bool) -> tuple[Unapplied, ...]:
        """Read the general sentences of a move with a roll. Returns what they leave unapplied.

        `gives_bare_hold`: the move gives hold, with no list of what it buys. Cases are then read from "spend" onwards.
        """
        at = next((at for at, each in enumerate(found) if gives_bare_hold and has(each.printed, "spend")), len(found))
        self.general.read(found[:at], with_cases=False)
        self.general.read(found[at:], with_cases=True, conditions=1)
        if self.general.cases:
            self.general.cases["anything else"] = Reading()
        always = self.general.always
        always.results = list(filter(_comes_before_the_roll, always.results))
        always.other_words += roll.printed_words(self.move, self.text.text)
        if self.move.adds == "spent":  # the command says how much is spent
            always.results = [each for each in always.results if each[0].name != self.move.counter]
        return self.filled(Band(), always).unapplied

    def band(self, band: Band, own: Sequence[Sentence], counts: list[str], context: str) -> Band:
        """`counts` are the words that give the band's picks and hold. `context` is all the text that bears on it."""
        reading = Reading(results=list(self.general.always.results), other_words=counts)
        for sentence in sorted(own, key=lambda sentence: -len(sentence.bands)):
            reading.sentences.append(sentence.lead)
            self._add_results(reading, sentence.text, sentence.sure, context)
            reading.sentences += sentence.items
        return self.filled(band, reading)

    def option(self, option: Option, item: str, gist: str, is_for_the_roller: bool) -> Option:
        if not is_for_the_roller:  # a suggested command would be for the wrong person, so suggest none
            unapplied = self._leave_the_rest(Reading(layout.sentences(item)), applied=set())
            return replace(option, unapplied=tuple(dict.fromkeys(Unapplied(each.text) for each in unapplied)))
        reading, sure = Reading(), True
        for sentence in layout.sentences(item):
            self._add_results(reading, sentence, sure, f"{gist} {item}")
            sure = sure and not has(sentence, "condition", "you may")
        return self.filled(option, reading)

    def standing(self) -> tuple[Grant, ...]:
        return standing.stacked(effects.without_repeats(self.general.standing)[0], self.text.text)

    def _add_results(self, reading: Reading, sentence: str, sure: bool, context: str) -> None:
        reading.sentences.append(sentence)
        for mention in self.text.mentions_in(sentence):
            if "more" in mention.phrase.flags:  # "hold 1 more" is a count, which `counts.py` reads
                continue
            grants = (effects.as_result(mention, context) if sure else []) or effects.as_named(mention, context)
            if not grants and effects.says_instead(mention):  # it may cancel what was said before it
                reading.results = [each for each in reading.results if each[0].on != mention.phrase.effect.on]
            reading.add(mention, grants)

    def filled(self, part: _Part, reading: Reading) -> _Part:
        """The part with the reading's effects, and with a notice for any bookkeeping that is not applied."""
        grants, unsure = effects.without_repeats(reading.results)
        for grant in grants:
            part = self._with_effect(part, grant)
        applied = {mention for _, mention in reading.results} | self.general.applied()
        return replace(part, unapplied=self._leave_the_rest(reading, applied.difference(unsure)))

    def _leave_the_rest(self, reading: Reading, applied: set[Mention]) -> tuple[Unapplied, ...]:
        """Add all the reading's other words to `self.left`, and return the notices that a result needs for them."""
        notices: list[Unapplied] = []
        other_words = list(dict.fromkeys(reading.other_words))
        for sentence in reading.sentences:
            mentions = self.text.mentions_in(sentence)
            words = [each.words for each in mentions if each in applied]
            if left := leftovers.left_over(sentence, (*words, *other_words)):
                self.left.append(left)
                unapplied = [each.by_hand for each in mentions if each not in applied and each.words in left]
                notices += leftovers.notices(left, unapplied)
        return tuple(dict.fromkeys(notices))

    def _with_effect(self, part: _Part, grant: Grant) -> _Part:
        """In a move that exchanges harm, a plain "+1harm" changes that exchange, and not a later blow."""
        is_plain = grant == Grant(grant.on, grant.amount)
        if grant.on == "harm" and not grant.amount:  # "inflict your harm": the roller's weapon, +0
            return part if self.move.exchange else replace(part, harm=0)
        if is_plain and grant.on == "suffer" and grant.amount > 0 and self.move.adds == "harm suffered":
            grant = Grant("harm", grant.amount, ap=True)  # ap, as armor was already counted against the blow
        elif is_plain and grant.on == "inflict" and self.move.exchange:
            return replace(part, inflict=grant.amount)
        elif is_plain and grant.on == "suffer" and self.move.exchange:
            return replace(part, suffer=grant.amount)
        return replace(part, effects=(*part.effects, grant))


def _comes_before_the_roll(result: Result) -> bool:
    """Whether an effect happens whatever is rolled, as in "spend 1 stock and roll+sharp"."""
    grant, mention = result
    is_optional = mention.optional and not PATTERNS["and roll"].match(mention.after)
    return grant.on in AT_ONCE and has(mention.after, "roll") and not is_optional


def with_ally_or_enemy(move: Move) -> Move:
    """Decide whether "they" in a move is an ally or an enemy. Until now, every effect on them has been `to="ally"`.

    If no band needs an ally, a move may have one option that helps a friend and another that hurts a foe.
    """

    def is_friendly(grant: Grant) -> bool:
        if grant.on not in AT_ONCE:
            return grant.needs_ally and effects.helps(grant)
        hurts = grant.on == "harm" or (grant.on == "condition" and grant.amount > 0)
        is_over_the_roller = grant.on == "hold" and not move.no_roll  # "On a miss, they hold 2"
        return grant.needs_ally and not (hurts or grant.against == "enemy" or is_over_the_roller)

    def aimed(part: _Part) -> _Part:
        if move.ally == "needed" or any(map(is_friendly, part.effects)):
            return part
        return replace(_with_enemy_in_notices(part), effects=tuple(map(_at_the_enemy, part.effects)))

    if move.ally == "none" and any(map(is_friendly, move.grants)):
        in_a_band = any(grant.needs_ally for band in move.every_band for grant in band.effects)
        move = replace(move, ally="needed" if in_a_band else "optional")
    return (move if move.ally == "needed" else _with_enemy_in_notices(move)).with_parts(aimed, aimed)


def _at_the_enemy(grant: Grant) -> Grant:
    return replace(grant, to="enemy") if grant.to == "ally" else grant


def _with_enemy_in_notices(part: _Aimed) -> _Aimed:
    notices = (replace(each, effect=each.effect and _at_the_enemy(each.effect)) for each in part.unapplied)
    return replace(part, unapplied=tuple(notices))
