"""Deciding which of a sentence's effects apply when its move is made. A phrase that may have been misread does not.

An effect is *named* if it counts only when a command names its move in brackets, as in "(ambusher)". `standing.py` has
the effects that come from having a move, and not from making it.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from forum_bridge.rules.model.moves import AT_ONCE, CARRIED, Grant, Lasts
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER
from forum_bridge.rules.printed.mentions import Mention
from forum_bridge.rules.printed.patterns import PATTERNS, has

_SAYS_HOW_LONG = frozenset(("once", "ongoing", "battle", "timed", "one_roll"))
# For a kind of effect, the pattern that finds another sentence restricting it, such as "This lasts until dawn".
_RESTRICTED_BY = {"roll": "limits a bonus", "harm": "limits harm"}
Result = tuple[Grant, Mention]  # an effect that applies, and where it was read


@dataclass(slots=True)
class Reading:
    """The sentences of one band, option or case, and the effects that apply. The rest is left to the table."""

    sentences: list[str] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    other_words: list[str] = field(default_factory=list)  # words that are applied but are no effect, like "choose 2"

    def add(self, mention: Mention, grants: list[Grant]) -> None:
        self.results += [(grant, mention) for grant in grants]


def as_result(mention: Mention, context: str) -> list[Grant]:
    """What always happens when a band is rolled or an option picked. `context` is all the text that bears on it."""
    if mention.phrase.effect.on == "stat" and not (mention.rest or has(mention.sentence, "for good")):
        return []  # a bare "gain +1 Might" may be for the scene or for good
    clause = mention.before.rpartition("; ")[2]  # the "or" in "they are alone or asleep; take +1 forward" is harmless
    if mention.optional or has(mention.before, "condition", "alternative") or has(clause, "doubt", "a qualifier"):
        return []
    return _if_understood(mention, context)


def as_triggered(mention: Mention, context: str) -> list[Grant]:
    """What happens when a move with no roll is posted, or its case is picked. Its conditions are then taken as met."""
    if has(PATTERNS["aside"].sub("", mention.before), "alternative"):
        return []
    if has_a_trailing_condition(mention):
        mention = replace(mention, rest="", after="")
    return _if_understood(mention, context)


def as_named(mention: Mention, context: str) -> list[Grant]:
    """A bonus that depends on the story counts when its holder names it. Never a penalty: nobody would name one."""
    if not is_a_bonus(mention) or says_instead(mention) or has(mention.before, "alternative", "a price"):
        return []
    return [replace(grant, named=True) for grant in _if_understood(mention, context)]


def _if_understood(mention: Mention, context: str) -> list[Grant]:
    """The mention's effects, if all that follows its phrase is understood. The caller checks the words before it."""
    effect, rest = mention.phrase.effect, mention.rest
    if effect.on in _RESTRICTED_BY and has(PATTERNS["harm is ap"].sub("harm", context), _RESTRICTED_BY[effect.on]):
        return []
    if effect.on in CARRIED:
        return _carried(mention) if _can_be_carried(mention) else []
    if effect.on == "stat" and PATTERNS["until"].match(rest):  # "take -1 hard until you sleep"
        return [Grant("roll", each.amount, each.to, lasts="ongoing", stats=(each.name,)) for each in mention.effects]
    if not _is_unconditional(mention):
        return []
    if effect.on == "stat" and not has(mention.before, "a state"):
        return [replace(each, on="shift") for each in mention.effects]
    is_the_players_choice = effect.on == "condition" and not effect.name  # "mark a condition"
    return list(mention.effects) if effect.on in AT_ONCE and not is_the_players_choice else []


def _is_unconditional(mention: Mention) -> bool:
    """Whether the words after a phrase only give its cause or its purpose, as in "take 2-harm from the fall"."""
    rest = mention.rest
    if is_a_price(mention) or (mention.phrase.effect.on == "hold" and not has(rest, "hedge")):
        return True  # the rest says what the price or the hold buys: "the MC holds 1 to spend on your fall"
    if rest and (is_hedged(rest) or not PATTERNS["gives a cause"].match(rest)):
        return False
    return not is_hedged(mention.after)


def _can_be_carried(mention: Mention) -> bool:
    """Whether a bonus is one that a character can keep for later, and the words after it are understood."""
    effect, flags = mention.phrase.effect, mention.phrase.flags
    adds_to_a_past_blow = effect.on == "suffer" and "additional" in flags  # "take 1 additional harm"
    if effect.against in ("pc", "npc") or effect.ap or adds_to_a_past_blow or has(mention.rest, "not a fixed bonus"):
        return False
    if (effect.instead_of and mention.is_for_owner) or (mention.is_for_others and not helps(effect)):
        return False
    if _has_an_until(mention):
        return True
    if mention.rest:  # the rest of the clause must say when the bonus counts, or describe the enemy
        return bool(PATTERNS["a qualifier"].match(mention.rest)) or "enemy" in flags
    return not is_hedged(mention.after)


def _carried(mention: Mention) -> list[Grant]:
    """A bonus for later. If it has a restriction that the referee can't check, it counts only when it is named."""
    effect = mention.phrase.effect
    is_for_a_fight = effect.on == "roll" and "fighting" in mention.phrase.flags
    is_restricted = is_for_a_fight or (bool(mention.rest) and not _has_an_until(mention))
    named = (is_restricted and not effect.instead_of) or mention.is_for_others  # only players know who is in a group
    amount = effect.amount - effect.instead_of  # "they get +2 instead of +1" adds 1 to what another move gave them
    lasts = _how_long(mention, is_restricted)
    return [
        replace(each, amount=amount, lasts=lasts, named=named, instead_of=0, on_hit=False) for each in mention.effects
    ]


def _how_long(mention: Mention, is_restricted: bool) -> Lasts:
    effect, flags = mention.phrase.effect, mention.phrase.flags
    if effect.on == "worn armor" and effect.lasts == "once" and "once" not in flags:
        return "ongoing"  # "you have 2-armor" is not used up by one blow
    if flags & _SAYS_HOW_LONG or effect.instead_of:
        return effect.lasts
    if _has_an_until(mention):
        return "ongoing"
    # "+1 to climbing" goes on, while "+1 if you obey" is for one roll.
    goes_on = "every" in flags or (is_restricted and not mention.rest.startswith("if "))
    return "ongoing" if effect.on == "roll" and goes_on else "once"


def _has_an_until(mention: Mention) -> bool:
    return bool(PATTERNS["until"].match(mention.rest or mention.after.removeprefix(", ")))


def has_a_trailing_condition(mention: Mention) -> bool:
    """As in "mark xp if she answers". False for a bonus, which can be kept until a command names it."""
    following = mention.rest or mention.after
    return mention.phrase.effect.on in AT_ONCE and bool(PATTERNS["trailing trigger"].match(following))


def is_a_price(mention: Mention) -> bool:
    """Whether the phrase is a cost for what follows it, as in "spend 1 stock on …" or "mark corruption to …"."""
    on, next_word = mention.phrase.effect.on, mention.rest.partition(" ")[0].lower()
    return next_word in ("to", "on", "for") if on == "spend" else on in ("counter", "harm") and next_word == "to"


def is_hedged(words: str) -> bool:
    """Whether the words after a phrase add a condition or an alternative to it."""
    return has(words.partition("; ")[0], "hedge") or has(words, "later qualifier")


def is_a_bonus(mention: Mention) -> bool:
    return mention.phrase.effect.on in CARRIED and helps(mention.phrase.effect)


def helps(effect: Grant) -> bool:
    return (effect.amount > 0) != (effect.on == "suffer")


def says_instead(mention: Mention) -> bool:
    return has(mention.sentence, "instead")


def within_range(amount: int) -> int:
    return max(-LARGEST_MODIFIER, min(LARGEST_MODIFIER, amount))


def without_repeats(results: list[Result]) -> tuple[list[Grant], list[Mention]]:
    """Make each repeated effect one. Also returns the repeats that may or may not add up, which are not applied.

    "On a hit, gain 1 stock. On a 10+, gain 3 stock" gives 3. With "On a 10+, gain 1 more stock", it gives 2.
    """
    groups: dict[object, list[Result]] = defaultdict(list)
    for grant, mention in results:
        kind = (grant.on, grant.to, grant.name, grant.moves, grant.stats, grant.named, grant.against, grant.on_hit)
        groups[kind].append((grant, mention))
    grants, unsure = [], []
    for group in groups.values():
        (first, first_mention), (last, last_mention) = group[0], group[-1]
        is_a_second_gain = len(group) == 2 and last.on in ("counter", "heal")
        if len(group) == 1 or (says_instead(last_mention) and not last.named):
            grants.append(last)
        elif is_a_second_gain and has(last_mention.sentence, "adds to it"):
            grants.append(replace(last, amount=within_range(first.amount + last.amount)))
        elif is_a_second_gain and last.amount > first.amount > 0:
            grants.append(last)
        elif last.named and last.on == "roll":  # keep only the first, or naming the move would add them all
            grants.append(first)
            unsure += [mention for _, mention in group if mention.sentence != first_mention.sentence]
        else:
            unsure += [mention for _, mention in group]
    return grants, unsure
