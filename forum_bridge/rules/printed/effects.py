"""Which of a sentence's effects apply, and when. A number that may have been misread is left to the table.

An effect is *named* if it counts only when a command names its move in brackets, as in "(ambusher)". It is *standing*
if it comes from having the move, and not from making it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from forum_bridge.rules.model.moves import AT_ONCE, BATTLE_MOVES, CARRIED, Grant, Unapplied
from forum_bridge.rules.model.state import HIGHEST
from forum_bridge.rules.printed import phrases
from forum_bridge.rules.printed.mentions import Mention
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon

_SAYS_HOW_LONG = frozenset(("once", "ongoing", "battle", "timed", "one_roll"))
_LIMITED_BY = {"roll": "limits a bonus", "harm": "limits harm"}  # the pattern to look for, by kind of effect


@dataclass(slots=True)
class Reading:
    """The effects read from some sentences, and the numbers in them that are left to the table."""

    results: list[tuple[Grant, Mention]] = field(default_factory=list)
    unapplied: list[Unapplied] = field(default_factory=list)

    def add(self, mention: Mention, grants: list[Grant]) -> None:
        """With no `grants`, the mention is left to the table."""
        self.results += [(grant, mention) for grant in grants]
        self.unapplied += [] if grants else [mention.unapplied]


def as_result(mention: Mention, context: str) -> list[Grant]:
    """What always happens when a band is rolled or an option picked. `context` is all the text that bears on it."""
    clause = mention.before.rpartition("; ")[2]  # "they are alone or asleep; take +1 forward" is no choice
    if mention.phrase.effect.on == "stat" and not (mention.rest or has(mention.quote, "for good")):
        return []  # a bare "gain +1 Might" may be for the scene or for good
    if mention.optional or has(mention.before, "condition", "alternative") or has(clause, "doubt", "a qualifier"):
        return []
    return _if_understood(mention, context)


def as_triggered(mention: Mention, context: str) -> list[Grant]:
    """What happens when a move with no roll is posted, or its case is picked. Its conditions are then taken as met."""
    if PATTERNS["alternative"].search(PATTERNS["aside"].sub("", mention.before)):
        return []
    if has_a_trailing_condition(mention):
        mention = replace(mention, rest="", after="")
    return _if_understood(mention, context)


def has_a_trailing_condition(mention: Mention) -> bool:
    """As in "mark xp if she answers". False for a bonus, which can be kept until a command names it."""
    return mention.phrase.effect.on in AT_ONCE and bool(
        PATTERNS["trailing trigger"].match(mention.rest or mention.after)
    )


def as_named(mention: Mention, context: str) -> list[Grant]:
    """A bonus that depends on the story counts when its holder names it. Never a penalty: nobody would name one."""
    effect = mention.phrase.effect
    is_a_bonus = effect.on in CARRIED and helps(effect)
    if not is_a_bonus or says_instead(mention) or has(mention.before, "alternative", "a price"):
        return []
    return [replace(grant, named=True) for grant in _if_understood(mention, context)]


def helps(effect: Grant) -> bool:
    return (effect.amount > 0) != (effect.on == "suffer")


def _if_understood(mention: Mention, context: str) -> list[Grant]:
    """The mention's effects, if all that follows its phrase is understood. The caller checks the words before it."""
    on, rest = mention.phrase.effect.on, mention.rest
    if on in _LIMITED_BY and has(PATTERNS["harm is ap"].sub("harm", context), _LIMITED_BY[on]):
        return []
    if on in CARRIED:
        return _carried(mention)
    is_plain = not rest or (PATTERNS["gives a cause"].match(rest) and not _is_hedged(rest))
    is_spent_later = on == "hold" and not has(rest, "hedge")  # "the MC holds 1 to spend when it hurts"
    is_sure = is_spent_later or is_a_price(mention) or (is_plain and not _is_hedged(mention.after))
    if on == "stat" and PATTERNS["until"].match(rest):
        return [Grant("roll", each.amount, each.to, lasts="ongoing", stats=(each.name,)) for each in mention.effects]
    if on == "stat" and is_sure and not has(mention.before, "a state"):
        return [replace(each, on="shift") for each in mention.effects]
    is_a_choice = on == "condition" and not mention.phrase.effect.name
    return list(mention.effects) if on in AT_ONCE and is_sure and not is_a_choice else []


def _carried(mention: Mention) -> list[Grant]:
    """A bonus, with how long it lasts. If later words restrict it, it counts only when a command names it."""
    effect, flags, rest = mention.phrase.effect, mention.phrase.flags, mention.rest
    adds_to_a_past_blow = effect.on == "suffer" and "additional" in flags
    if effect.against in ("pc", "npc") or effect.ap or adds_to_a_past_blow or has(rest, "not a fixed bonus"):
        return []
    if (effect.instead_of and mention.is_own) or (mention.is_for_others and not helps(effect)):
        return []
    timed = bool(PATTERNS["until"].match(rest or mention.after.removeprefix(", ")))
    if not timed and (_is_hedged(mention.after) if not rest else not _narrows(mention)):
        return []
    named = bool(rest and not timed) or ("fighting" in flags and effect.on == "roll")
    if effect.on == "worn armor":
        lasts = "ongoing" if effect.lasts == "once" and "once" not in flags else effect.lasts
    elif flags & _SAYS_HOW_LONG or effect.instead_of or (effect.on != "roll" and not timed):
        lasts = effect.lasts
    else:
        lasts = "ongoing" if timed or "every" in flags or (named and not rest.startswith("if ")) else "once"
    amount = effect.amount - effect.instead_of  # "they get +2 instead of +1" adds 1 to what another move gave them
    named = (named and not effect.instead_of) or mention.is_for_others  # only the players know who is in a group
    return [
        replace(each, amount=amount, lasts=lasts, named=named, instead_of=0, on_hit=False) for each in mention.effects
    ]


def _narrows(mention: Mention) -> bool:
    """Whether the rest of the clause restricts the bonus, by saying when it counts or describing the enemy."""
    return bool(PATTERNS["a qualifier"].match(mention.rest)) or "enemy" in mention.phrase.flags


def is_a_price(mention: Mention) -> bool:
    """Whether the phrase is a cost for what follows it, as in "spend 1 stock to …" or "mark corruption to …"."""
    on = mention.phrase.effect.on
    buys = on == "spend" and PATTERNS["buys"].match(mention.rest)
    return bool(buys or (on in ("counter", "spend", "harm") and PATTERNS["purpose"].match(mention.rest)))


def _is_hedged(words: str) -> bool:
    """Whether the words after a phrase add a condition or an alternative to it."""
    return has(words.partition("; ")[0], "hedge") or has(words, "later qualifier")


def changes_a_roll(mention: Mention) -> bool:
    """Whether it changes how another move is rolled or what that gives. Such an effect can only be a standing one."""
    return mention.phrase.effect.on in ("swap", "result", "advantage") or "more" in mention.phrase.flags


def can_be_standing(mention: Mention) -> bool:
    """Whether it is an effect of having the move. "+1 forward" and "+1 until dawn" start when the move is made."""
    effect, flags = mention.phrase.effect, mention.phrase.flags
    starts = flags & {"once", "battle", "timed"} or PATTERNS["until"].match(mention.rest)
    is_for_an_event = effect.on == "stat" and has(mention.before, "condition") and not has(mention.before, "a state")
    return (
        mention.is_own
        and effect.on not in AT_ONCE
        and not is_for_an_event
        and (not starts or effect.on == "swap" or bool(effect.instead_of))
    )


def as_standing(mention: Mention, lexicon: Lexicon, may_be_automatic: bool) -> Grant | None:
    """A standing effect. It is automatic only if all its restrictions are understood; otherwise it must be named.

    `may_be_automatic` is false if another sentence of the move may restrict it.
    """
    rest = PATTERNS["harmless detail"].sub("", mention.rest)
    is_unclear = PATTERNS["not a fixed bonus"].search(rest) or (rest and not PATTERNS["a qualifier"].match(rest))
    if is_unclear and not changes_a_roll(mention):
        return None
    lead = PATTERNS["flavor"].sub("", mention.before)
    narrowed = phrases.narrowed_by(mention.phrase, lead, lexicon)
    hedged = _is_hedged(PATTERNS["harmless detail"].sub("", mention.after))
    understood = narrowed is not None and not rest and not hedged and "unclear" not in mention.phrase.flags
    phrase = narrowed or mention.phrase
    effect = replace(phrase.effect, lasts="once", to=mention.effects[0].to)
    gives_on_a_miss = any(lexicon.moves[name].miss.gives for name in effect.moves) and "hit" not in phrase.flags
    if effect.on == "picks" and (gives_on_a_miss or has(mention.quote, "even on a miss")):
        effect = replace(effect, on_hit=False)
    is_automatic = understood and (may_be_automatic or bool(effect.moves)) and effect.against != "enemy"
    if effect.on == "stat" and has(f"{lead} {rest}", "a state"):  # "while you are drunk, you have +1hard"
        return Grant("roll", effect.amount, stats=(effect.name,), named=True)
    if effect.on == "stat":
        is_for_good = (is_automatic and not lead.strip(" :")) or (
            effect.most and not rest and not has(lead, "condition")
        )
        return replace(effect, most=HIGHEST if effect.most is None else effect.most) if is_for_good else None
    if effect.on == "roll" or changes_a_roll(mention):
        if "fighting" in phrase.flags and not effect.moves:
            effect = replace(effect, moves=(BATTLE_MOVES,))
        elif phrase.flags & {"fighting", "dealing", "suffering"} or effect.instead_of:
            is_automatic = False
        is_automatic = is_automatic and bool(effect.moves or effect.stats or "every" in phrase.flags)
    elif phrase.flags & ({"suffering"} if effect.on == "inflict" else {"dealing"}):
        is_automatic = False
    if is_automatic:
        return effect
    # "When you escape, you may spend 1 fuel to …" is not wholly understood, but it is surely only for that move.
    opening = phrases.narrowed_by(mention.phrase, lead.partition(", ")[0], lexicon) if narrowed is None else None
    moves = opening.effect.moves if opening and not has(lead.partition(", ")[2], "condition", "doubt") else effect.moves
    return replace(effect, named=True, moves=() if rest or hedged else moves, against="anyone")


def without_repeats(found: Sequence[tuple[Grant, Mention]], unapplied: list[Unapplied]) -> Iterator[Grant]:
    """Resolve repeated effects. "On a hit, gain 1. On a 10+, gain 3" is 3, and "On a 10+, gain 1 more" makes it 2.

    Any others may or may not add up, so they go to `unapplied`.
    """
    groups: dict[object, list[tuple[Grant, Mention]]] = {}
    for grant, mention in found:
        kind = (grant.on, grant.to, grant.name, grant.moves, grant.stats, grant.named, grant.against, grant.on_hit)
        groups.setdefault(kind, []).append((grant, mention))
    for group in groups.values():
        grant, last = group[-1]
        if len(group) == 1 or (says_instead(last) and not grant.named):
            yield grant
        elif len(group) == 2 and grant.on in ("counter", "heal") and has(last.quote, "adds to it"):
            yield replace(grant, amount=max(-10, min(10, grant.amount + group[0][0].amount)))
        elif len(group) == 2 and grant.on in ("counter", "heal") and grant.amount > group[0][0].amount > 0:
            yield grant
        elif grant.named and grant.on == "roll":  # keep only the first, or naming the move would add them all
            yield group[0][0]
            unapplied += [mention.unapplied for _, mention in group if mention.quote != group[0][1].quote]
        else:
            unapplied += [mention.unapplied for _, mention in group]


def says_instead(mention: Mention) -> bool:
    return "instead" in mention.phrase.flags or has(mention.quote, "instead")
