"""Reading `roll`: a stat, or dice as other rollers write them."""

import re

from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.tokens import is_signed
from forum_bridge.commands.language.values import number
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play import bonuses
from forum_bridge.commands.play.clauses import Clauses, side_clause
from forum_bridge.commands.play.moves import act
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import MOST_DICE, MOST_SIDES, Refusal

_BEFORE_DICE = frozenset(
    ("a", "an", "my", "her", "his", "me", "for", "with", "on", "+", "plus", "the", "dice", "just", "vs")
)
# Words of other rollers, for what this one can't do.
_NOTATION = english.DICE_TALK | english.words("! * / > = x keep drop highest lowest exploding times")
_SPELT_OUT = re.compile(rf"(?:([1-9]|{'|'.join(english.NUMBERS)}) )?(?:six-sided |six sided )?(?:dices?|die)\b")


def roll(words: Words, lead: Lead) -> c.Command:
    words.skip(_BEFORE_DICE)
    if words.peek(-1) == "-" and words.spans[words.at - 1][1] == words.spans[min(words.at, len(words) - 1)][0]:
        raise Refusal("A stat is only ever added.", words.without(words.at - 1, words.at, "+"), example=True)
    stats = words.vocabulary.stats
    stat = next((word for word in words.lower[words.at : words.at + 4] if word in stats), None)
    by_stat = words.next in stats or words.next == bonuses.MOVE_DICE or is_signed(words.next)
    if stat and by_stat and (move := words.vocabulary.rulebook.get(f"roll +{stat}")):
        words.at -= words.peek(-1) in ("+", "plus")
        return act(words, lead, move)
    if words.next in english.NUMBERS and words.peek(1)[:1] == "d" and tokens.dice(words.peek(1)):
        count = f"{english.NUMBERS[words.next]}{words.peek(1)}"
        return roll(Words(words.without(words.at, words.at + 2, count), words.vocabulary).fork(words.at), lead)
    if words.next.isdecimal() and words.peek(1) == "d" and words.peek(2).isdecimal():
        return roll(_respelt(words, 3), lead)
    if words.next in ("d", *map(str, range(1, 10))) and (
        words.peek(1).isdecimal() or (words.peek(1)[:1] == "d" and tokens.dice(words.peek(1)))
    ):
        return roll(_respelt(words, 2), lead)
    if spelt := _SPELT_OUT.match(" ".join(words.lower[words.at : words.at + 4])):
        throw = f"{english.NUMBERS.get(spelt[1], spelt[1]) or 1}d6"
        line = words.without(words.at, words.at + len(spelt[0].split()), throw)
        return roll(Words(line, words.vocabulary).fork(words.at), lead)
    if not tokens.dice(words.next):
        guess = names.near(words.next, stats)
        line = words.without(words.at, words.at + 1, guess) if guess else "roll 2d6"
        raise Refusal(f"Roll a move, a stat ({names.listed(stats, 'or')}) or dice.", line, example=not guess)
    return _plain_dice(words, lead)


def _respelt(words: Words, count: int) -> Words:
    """ "2 d 6" as "2d6"."""
    joined = Words(
        words.without(words.at, words.at + count, "".join(words.lower[words.at : words.at + count])), words.vocabulary
    )
    return joined.fork(words.at)


def _throw(words: Words) -> tuple[int, int]:
    count, sides = tokens.dice(words.next) or ("1", "6")
    for typed, low, high, cause in (
        (count, 1, MOST_DICE, f"A roll has 1 to {MOST_DICE} dice."),
        (sides, 2, MOST_SIDES, f"A die has 2 to {MOST_SIDES:,} sides."),
    ):
        if not low <= float(typed) <= high:
            raise Refusal(cause, "roll 2d6", example=True)
    words.at += 1
    return number(count, "Dice", 1, MOST_DICE), number(sides, "Sides", 2, MOST_SIDES)


def _plain_dice(words: Words, lead: Lead) -> c.RollDice:
    found, throws = Clauses.after(lead), [_throw(words)]
    is_label = False
    while word := words.next:
        if word[0] == "#" and not tokens.is_entry(word):
            break
        if word == "+" and tokens.dice(words.peek(1)):
            words.at += 1
            throws.append(_throw(words))
        elif is_signed(word):
            bonuses.bonus(words, found)
        elif not side_clause(words, found):
            exclaims = word == "!" and (is_label or not words.peek(1)) and not tokens.dice(words.peek(-1))
            counts = any(map(str.isdecimal, word)) and not (is_label and words.peek(1).isalpha())
            waits = word in english.CONDITIONS and words.peek(-1) not in ("see", "check", "know", "out", "decide")
            if (word in _NOTATION and not exclaims) or counts or waits or word == "+" or found.stated:
                stray = words.slice(words.at, len(words))[:40]
                cause = f"I don't roll “{stray}”. Dice take only + and −, and a label after #."
                raise Refusal(cause, _command(throws, found), example=True)
            is_label |= word.isalpha()
            words.at += 1
    command = _command(throws, found)
    if found.stated:
        raise Refusal("A stat is added only to 2d6.", command, example=True)
    if sum(count for count, _ in throws) > MOST_DICE:
        raise Refusal(f"A roll has 1 to {MOST_DICE} dice.")
    bonuses.check_total(command)
    return command


def _command(throws: list[tuple[int, int]], found: Clauses) -> c.RollDice:
    return c.RollDice(*throws[0], modifiers=tuple(found.modifiers), who=found.who, more=tuple(throws[1:]))
