"""Reads the numbers on a roll: its dice, its stat and its modifiers.

The referee adds the stat and any stored bonus itself. People often type those too, so they must not count twice.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from forum_bridge.commands import people, slots
from forum_bridge.commands.play import move_names
from forum_bridge.commands.rows import Found, NoReading, Words, in_range, only
from forum_bridge.grammar import Capture, Hit
from forum_bridge.grammar.tokens import BREAKS
from forum_bridge.rules.harm.effects import applying
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, MOST_DICE, MOST_SIDES, Refusal
from forum_bridge.rules.model.state import Edge, Effect, Named, Sheet, Side, Term
from forum_bridge.rules.play.rolling import stat_term

MOVE_DICE = (2, 6)
NO_REASON = "modifier"
_DICE = re.compile(r"(\d{0,9})d(\d{1,9}|%)")
_REASON_STARTS = ("from", "for", "because", "forward", "fwd", "ongoing")
_IN_A_REASON = frozenset((*_REASON_STARTS, "of", "the", "a", "my", "her", "his", "'s", "on", "acting", "answer"))
_SAME_WORD = {"fwd": "forward", "aid": "help", "assist": "help", "helping": "help", "orders": "order"}

PHRASES = {
    "sum": "(roll|r|dice|throw) =roll"
    "|[+] {dice}"
    "|[+ =added|plus =added|(with|w|use) =swapped] [<whose>] {stat:stated} [(instead of|rather than) {stat:usual}]"
    " [(be|of|at) {signed:value}|[be|of|at] {amount:value}]"
    "|[+ =added] hx =hx [with {pc:ally}]"
    "|[and] [at|with|use|including] {signed:term} [bonus|penalty] [{reason}]"
    "|[and|with|at] ((advantage|adv) =edge:advantage|(disadvantage|disadv) =edge:disadvantage)",
}


def dice(words: Words, at: int) -> Iterator[Hit]:
    """Matches 2d6, d20 or d%. The value is the number of dice, and their number of sides."""
    count = slots.whole_number(words.tokens[at])
    if count is None:
        tokens = [words.tokens[at]]
    else:  # "two d6", or "2 d 6"
        tokens = [str(count), *words.tokens[at + 1 : at + 2 + (words.token(at + 1) == "d")]]
    if words.token(at - 1).isdecimal() and tokens[0][0] == "d":
        return  # the "d6" of "2 d6" is not a roll of its own
    if (found := _DICE.fullmatch("".join(tokens))) and (count is None or tokens[1][0] == "d"):
        yield Hit(at + len(tokens), (int(found[1] or 1), int(found[2].replace("%", "100"))))


def reason(words: Words, at: int) -> Iterator[Hit]:
    """Matches why a number is added: anything in brackets, or words that the game knows, as in "from Bish's help"."""
    yield from slots.bracketed(words, at)
    is_a_name = any(people.known(words, at)) and words.token(at + 1) != "'s"
    if is_a_name or words.tokens[at] in _IN_A_REASON - {*_REASON_STARTS}:
        return
    end = at
    while end < len(words) and (after := _after_a_known_word(words, end)):
        end = after
    while words.tokens[end - 1] in _IN_A_REASON - {"forward", "fwd", "ongoing", "answer"} and end > at:
        end -= 1
    if end > at:
        yield Hit(end, words.typed(at, end), free=True)
    if words.loose and words.tokens[at] in _REASON_STARTS and end < (clause_end := words.next_of(BREAKS, at)):
        yield Hit(clause_end, words.typed(at + (words.tokens[at] == "for"), clause_end), free=True)


def _after_a_known_word(words: Words, at: int) -> int | None:
    """If the word or name here can be part of a reason that has no brackets, the index of the token after it."""
    stored = (effect.reason for effect in words.vocabulary.effects)
    if words.tokens[at] in _IN_A_REASON or any(words.tokens[at] in _key_words(each) for each in stored):
        return at + 1
    return next((hit.end for hit in (*people.known(words, at), *move_names.move(words, at))), None)


SLOTS = (dice, reason)


@dataclass
class Sum:
    """What the text says about a roll's stat and modifiers."""

    stat: str | None = None
    swapped: bool = False  # True for "with weird", which asks for another stat. "+weird" may just be a mistake
    value: int | None = None  # the number given for the stat
    maybe_value: Term | None = None  # a modifier that may only repeat the stat, as in "roll+hard, +2"
    modifiers: list[Term] = field(default_factory=list)


def throws(found: Found) -> list[tuple[int, int]]:
    """Each kind of dice in the roll, as a count and sides. Raises Refusal if they are past the limits."""
    thrown: list[tuple[int, int]] = found.all("dice")
    if not all(count for count, _ in thrown) or sum(count for count, _ in thrown) > MOST_DICE:
        raise Refusal(f"A roll has 1 to {MOST_DICE} dice.", "roll 2d6", example=True)
    if not all(2 <= sides <= MOST_SIDES for _, sides in thrown):
        raise Refusal(f"A die has 2 to {MOST_SIDES:,} sides.", "roll 2d6", example=True)
    return thrown


def edges(found: Found) -> tuple[Edge, ...]:
    return tuple(sorted(set(found.all("edge"))))


def read(found: Found, for_a_move: bool) -> Sum:
    """Sort the roll's signed numbers into the stat's value and the modifiers.

    In a move, a number next to a stat ("cool +1") or straight after the dice ("2d6+1") is the stat's value.
    """
    stats, values = [*found.all("stated"), *("hx" for _ in found.all("hx"))], found.all("value")
    said = Sum(swapped=found.has("swapped", "usual"))
    parts = found.captured("dice", "stated", "hx", "term", "reason")
    for before, part, after in zip([None, *parts], parts, [*parts[1:], None], strict=False):
        if part.name != "term":
            continue
        why = after.value if after and after.name == "reason" else NO_REASON
        term = Term(
            slots.checked_reason(why, found.words),
            in_range(part.value, "A modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER),
        )
        follows = _follows(found, before, part)
        if why.lower() in (*found.vocabulary.stats, "hx"):
            stats.append(why.lower())
            values.append(part.value)
        elif why == NO_REASON and for_a_move and not values and _is_the_stat(found, follows, part, after):
            values.append(part.value)
        else:
            said.modifiers.append(term)
            is_apart = follows == "added stat" and why == NO_REASON and found.words.token(part.start - 1) in BREAKS
            if follows == "stat" or is_apart or (follows == "dice" and why != NO_REASON):
                said.maybe_value = term  # "cool +1 (help)", "roll+hard, +2" or "2d6+1 (help)"
    said.stat, said.value = only(stats), only(values)
    return said


def _follows(found: Found, before: Capture | None, term: Capture) -> str:
    """What a number comes straight after: "dice", "stat", "added stat" (as in "roll+hard"), or "" for none of them."""
    if before is None or before.name not in ("dice", "stated", "hx"):
        return ""
    if any(before.end <= each.start < term.start and each.name != "ally" for each in found.captures if each != before):
        return ""
    if before.name == "dice":
        return "dice"
    is_added = found.words.token(before.start - 1) in ("+", "plus")
    return "added stat" if is_added or found.words.token(term.start - 1) in (",", "and") else "stat"


def _is_the_stat(found: Found, follows: str, term: Capture, after: Capture | None) -> bool:
    """Whether a number with no reason is the stat's value. `follows` is what `_follows` found before it."""
    words = found.words
    if after and after.name in ("stated", "hx") and after.start in (term.end, term.end + 1):
        return words.token(term.end) not in ("+", "plus", ",")  # "+2 hard"
    if follows == "added stat":
        return words.token(term.start - 1) == "(" and words.token(term.end) == ")"  # "roll+hard (+2)"
    thrown = found.captured("dice")
    # In "2d6+1+hard" the stat is added separately, so the +1 is a modifier.
    added_later = thrown and any(each.start > thrown[0].start for each in found.captured("added"))
    return follows == "stat" or (follows == "dice" and not added_later)


def checked(modifiers: list[Term]) -> tuple[Term, ...]:
    if len(modifiers) > LARGEST_MODIFIER:
        raise Refusal(f"A roll has at most {LARGEST_MODIFIER} modifiers.")
    if abs(sum(term.amount for term in modifiers)) > LARGEST_MODIFIER:
        raise Refusal(f"Modifiers come to at most ±{LARGEST_MODIFIER} in all.")
    return tuple(modifiers)


def added_to(act: Act, move: Move | None, found: Found, sheet: Sheet | None) -> Act:
    """The move with its stat and modifiers. Raises Refusal to ask about a number that may count twice, or is wrong."""
    if any(each != MOVE_DICE for each in found.all("dice")):
        raise NoReading
    if not found.has("stated", "hx", "term"):
        return act
    said = read(found, for_a_move=True)
    stat = said.stat if move and said.stat != "hx" and (said.swapped or said.stat in move.stats) else None
    act = replace(act, stat=stat, modifiers=checked(said.modifiers))
    if _subtracts_a_stat(found):
        raise Refusal("I can only add a stat to a roll, and not subtract it.", act)
    if not (move and sheet):
        return act
    game, ally = found.vocabulary.game, act.ally and found.vocabulary.character(act.ally)
    side = Side(sheet.name, move, enemy=act.enemy, ally=ally)
    if (usual := stat_term(game, side)) and usual.reason == stat and stat not in move.stats:
        act = replace(act, stat=None)  # it is the stat that they would roll anyway, so it is no swap
    side = replace(side, stat=act.stat)
    term = stat_term(game, side)
    stored = _stored_bonuses(found, side, term.reason if term else None)
    act = _without_stored(act, stored)
    if term:
        _check_stat(act, said, term, sheet, stored, found.vocabulary.confirmed)
    if found.has("dice") and (twin := _modifier_equal_to_stored(act, stored)):
        cause = f"I hold {names.signed(twin.amount)} for {sheet.name}, and add it myself. Is yours the same one?"
        raise Refusal(cause, _without(act, twin), act)
    return act


def _subtracts_a_stat(found: Found) -> bool:
    """True for "roll -hard" and "2d6 - hard". In "act under fire - cool", the dash only separates."""
    words = found.words
    leads = (words.source[: words.spans[each.start][0]] for each in found.captured("stated", "hx"))
    return any(lead.lower().endswith(("-", "d6 - ")) for lead in leads)


def _check_stat(act: Act, said: Sum, term: Term, sheet: Sheet, stored: list[Effect], confirmed: bool) -> None:
    """Raises Refusal if the typed stat or its value differs from `term`, which the sheet gives for this move."""
    if said.stat not in (None, term.reason.lower()):
        cause = f"{sheet.name} rolls {term.reason} for {act.move}, not {said.stat}. To swap it this once, say “with”."
        raise Refusal(cause, act, replace(act, stat=said.stat) if said.stat != "hx" else None)
    has = f"{sheet.name}'s sheet has {term.reason} {names.signed(term.amount)}, and I add that myself."
    if said.value is not None and said.value not in (term.amount, term.amount + sum(each.amount for each in stored)):
        extras = [extra for extra in dict.fromkeys((said.value - term.amount, said.value)) if extra]
        more = [replace(act, modifiers=(Term(NO_REASON, extra), *act.modifiers)) for extra in extras]
        raise Refusal(f"{has} Is your {names.signed(said.value)} something else?", act, *more)
    doubt = said.maybe_value if said.value is None else None
    if doubt and doubt.amount == term.amount and doubt in act.modifiers and not confirmed:
        raise Refusal(f"{has} Is your {names.signed(doubt.amount)} that, or more?", _without(act, doubt), act)


def _without(act: Act, term: Term) -> Act:
    at = act.modifiers.index(term)
    return replace(act, modifiers=act.modifiers[:at] + act.modifiers[at + 1 :])


def _stored_bonuses(found: Found, side: Side, rolled: str | None) -> list[Effect]:
    """The bonuses that the referee will add to this roll, and those that it would add if they were claimed.

    Another player's are left out, since whether one is still unused can show that they have made a sealed roll.
    """
    vocabulary, claiming = found.vocabulary, replace(side, orders=True)
    enemy = (side.enemy and vocabulary.character(side.enemy)) or side.enemy
    claims = [Named(effect.reason) for effect in vocabulary.effects]
    bonuses = applying(vocabulary.game, side.character, "roll", enemy, None, claiming, rolled, claims)
    return [effect for effect in bonuses if effect in vocabulary.effects]


def _modifier_equal_to_stored(act: Act, stored: list[Effect]) -> Term | None:
    """A modifier with no reason that equals a stored bonus. Whoever writes "2d6+1+1" may have counted that bonus."""
    twins = (Term(NO_REASON, effect.amount) for effect in stored if not (effect.orders or effect.named))
    return next((term for term in twins if term in act.modifiers), None)


def _key_words(text: str) -> set[str]:
    """The words by which a modifier's reason is compared with a stored bonus's, such as "help" for "Bish's aid"."""
    said = {word.strip(",.").removesuffix("'s") for word in names.key(text).split()}
    return {_SAME_WORD.get(word, word) for word in said} - people.SMALL_WORDS


def _without_stored(act: Act, stored: list[Effect]) -> Act:
    """Drop each modifier that names a bonus the referee will add anyway, and remove that bonus from `stored`."""
    for term in act.modifiers:
        said = _key_words(term.reason) if term.reason != NO_REASON else {"order"} if act.orders else set()
        lasts = "ongoing" if "ongoing" in said else "once" if "forward" in said else None
        named = [effect for effect in stored if said & _key_words(effect.reason)]
        named = named or [effect for effect in stored if (effect.lasts, effect.amount) == (lasts, term.amount)]
        if not named:
            continue
        same = [effect for effect in named if effect.amount == term.amount][:1] or named
        plain = replace(
            _without(act, term),
            orders=act.orders or any(effect.orders for effect in same),
            named=(*act.named, *(effect.reason for effect in same if effect.named)),
        )
        if sum(effect.amount for effect in same) != term.amount:
            amounts = f"{names.signed(named[0].amount)} for {named[0].reason}, not {names.signed(term.amount)}"
            raise Refusal(f"I hold {amounts}, and I add it myself.", plain)
        stored[:] = [effect for effect in stored if effect not in same]
        act = plain
    return act
