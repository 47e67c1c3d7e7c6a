"""Which of a sentence's effects apply, and when. A number that is not surely understood is left to the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from forum_bridge.rules.model.moves import AT_ONCE, BATTLE_MOVES, CARRIED, Grant, Unapplied
from forum_bridge.rules.printed import phrases
from forum_bridge.rules.printed.mentions import Mention
from forum_bridge.rules.printed.patterns import PATTERNS
from forum_bridge.rules.printed.phrases import Lexicon

_SAYS_HOW_LONG = frozenset(("once", "ongoing", "battle", "timed", "one_roll"))
_LIMITED_BY = {"roll": "limits a bonus", "harm": "limits harm"}


@dataclass(slots=True)
class Reading:
    """What some sentences come to."""

    results: list[tuple[Grant, Mention]] = field(default_factory=list)
    unapplied: list[Unapplied] = field(default_factory=list)


def as_result(mention: Mention, context: str) -> list[Grant]:
    """What surely happens when a band is rolled or an option picked. `context` is all that is said of that case."""
    clause = mention.before.rpartition("; ")[2]  # "they are alone or asleep; take +1 forward" is no choice
    if mention.optional or any(PATTERNS[name].search(mention.before) for name in ("condition", "alternative")):
        return []
    if any(PATTERNS[name].search(clause) for name in ("doubt", "a qualifier")):
        return []
    return _happening(mention, context)


def as_triggered(mention: Mention, context: str, is_trigger: bool) -> list[Grant]:
    """What happens when the move is posted. Posting it says that its first condition holds, and that "may" is taken.

    With `is_trigger`, no condition or effect has come yet, so one may follow the phrase: "Mark xp when you fall".
    """
    if not is_trigger and (mention.optional or is_a_price(mention)):
        return []  # a further step, which posting the move does not choose
    if PATTERNS["alternative"].search(PATTERNS["aside"].sub("", mention.before)):
        return []
    trails = mention.phrase.effect.on in AT_ONCE and PATTERNS["trailing trigger"].match(mention.rest)
    if is_trigger and trails and not PATTERNS["condition"].search(mention.before):
        mention = replace(mention, rest="", after="")
    return _happening(mention, context)


def as_named(mention: Mention, context: str) -> list[Grant]:
    """A bonus that hangs on the story is carried, and counts when its holder names it. Nobody would name a penalty."""
    effect, before = mention.phrase.effect, mention.before
    helps = effect.on in CARRIED and (effect.amount > 0) != (effect.on == "suffer")
    if not helps or says_instead(mention) or any(PATTERNS[name].search(before) for name in ("alternative", "a price")):
        return []
    return [replace(grant, named=True) for grant in _happening(mention, context)]


def _happening(mention: Mention, context: str) -> list[Grant]:
    phrase, rest = mention.phrase, mention.rest
    on = phrase.effect.on
    if on in _LIMITED_BY and PATTERNS[_LIMITED_BY[on]].search(PATTERNS["harm is ap"].sub("harm", context)):
        return []
    if is_a_price(mention):
        return list(mention.effects)
    if on in AT_ONCE:
        plain = not rest or (PATTERNS["gives a cause"].match(rest) and not _is_hedged(rest))
        return list(mention.effects) if plain and not _is_hedged(mention.after) else []
    if on not in CARRIED or phrase.effect.against in ("pc", "npc") or phrase.effect.instead_of:
        return []
    if on == "suffer" and "additional" in phrase.flags:  # it adds to some blow that has landed
        return []
    timed = bool(PATTERNS["until"].match(rest or mention.after.removeprefix(", ")))
    named = bool(rest and not timed) or bool(phrase.flags & {"fighting"} and on == "roll")
    if PATTERNS["varies here"].search(rest) or (not (rest or timed) and _is_hedged(mention.after)):
        return []
    if named and rest and not (PATTERNS["a qualifier"].match(rest) or "enemy" in phrase.flags):
        return []
    if phrase.flags & _SAYS_HOW_LONG or (on in ("inflict", "suffer", "picks") and not timed):
        lasts = phrase.effect.lasts
    elif timed or named:
        lasts = "ongoing"
    else:
        return []
    return [replace(effect, lasts=lasts, named=named) for effect in mention.effects]


def is_a_price(mention: Mention) -> bool:
    """ "Spend 1 stock to …", or "mark corruption to …": whatever follows is what it buys."""
    return mention.phrase.effect.on in ("counter", "spend") and bool(PATTERNS["purpose"].match(mention.rest))


def _is_hedged(words: str) -> bool:
    """Whether these words, after a phrase, set a condition on it or give another way."""
    return bool(PATTERNS["hedge"].search(words.partition("; ")[0]) or PATTERNS["later qualifier"].search(words))


def can_stand(mention: Mention) -> bool:
    """Whether it is an effect of having the move. "+1 forward" and "+1 until dawn" start when the move is made."""
    effect, flags = mention.phrase.effect, mention.phrase.flags
    starts = flags & {"once", "battle", "timed"} or PATTERNS["until"].match(mention.rest)
    own = [each.to for each in mention.effects] == ["self"]
    return own and effect.on not in AT_ONCE and (not starts or effect.on == "swap" or bool(effect.instead_of))


def as_standing(mention: Mention, lexicon: Lexicon, alone: bool) -> Grant | None:
    """It applies by itself only if every word that could narrow it is understood. Otherwise it waits to be named.

    `alone` is false where another sentence may narrow it.
    """
    rest = PATTERNS["with its gear"].sub("", mention.rest)
    is_unclear = PATTERNS["varies here"].search(rest) or (rest and not PATTERNS["a qualifier"].match(rest))
    if is_unclear and mention.phrase.effect.on != "swap":
        return None
    lead = PATTERNS["flavor"].sub("", mention.before)
    narrowed = phrases.narrowed_by(mention.phrase, lead, lexicon)
    hedged = _is_hedged(PATTERNS["with its gear"].sub("", mention.after))
    understood = narrowed is not None and not rest and not hedged
    phrase = narrowed or mention.phrase
    effect = replace(phrase.effect, lasts="once")
    by_itself = understood and (alone or bool(effect.moves)) and effect.against != "enemy"
    if effect.on == "stat":
        return replace(effect, most=effect.most or 3) if by_itself and not lead.strip(" :") else None
    if effect.on in ("roll", "swap"):
        if "fighting" in phrase.flags and not effect.moves:
            effect = replace(effect, moves=(BATTLE_MOVES,))
        elif phrase.flags & {"fighting", "dealing", "suffering"} or effect.instead_of:
            by_itself = False
        by_itself = by_itself and bool(effect.moves or effect.stats or "every" in phrase.flags)
    elif phrase.flags & ({"suffering"} if effect.on == "inflict" else {"dealing"}):
        by_itself = False
    if by_itself:
        return effect
    return replace(effect, named=True, moves=() if rest or hedged else effect.moves, against="anyone")


def settled(found: Sequence[tuple[Grant, Mention]], unapplied: list[Unapplied]) -> Iterator[Grant]:
    """What is said twice may add up, or may not. Unless the second says "instead", both are left to the table."""
    groups: dict[object, list[tuple[Grant, Mention]]] = {}
    for grant, mention in found:
        kind = (grant.on, grant.to, grant.name, grant.moves, grant.stats, grant.named, grant.against)
        groups.setdefault(kind, []).append((grant, mention))
    for group in groups.values():
        grant, last = group[-1]
        if len(group) == 1 or (says_instead(last) and not grant.named):
            yield grant
        else:
            unapplied += [mention.unapplied for _, mention in group]


def says_instead(mention: Mention) -> bool:
    return "instead" in mention.phrase.flags or bool(PATTERNS["instead"].search(mention.quote))
