"""Reading a standing effect: one that comes from having a move, such as "you have +1 armor".

It is *automatic* if the referee understands every restriction on it. Otherwise it must be named in a command.
"""

from dataclasses import replace

from forum_bridge.rules.model.moves import AT_ONCE, BATTLE_MOVES, Grant
from forum_bridge.rules.model.state import HIGHEST
from forum_bridge.rules.printed import effects
from forum_bridge.rules.printed.mentions import Mention
from forum_bridge.rules.printed.patterns import PATTERNS, has
from forum_bridge.rules.printed.phrases import Lexicon, Phrase, narrowed_by


def changes_another_move(mention: Mention) -> bool:
    """Whether the effect changes how another move is rolled or what that gives. It can then only be a standing one."""
    return mention.phrase.effect.on in ("swap", "result", "advantage") or "more" in mention.phrase.flags


def can_be_standing(mention: Mention) -> bool:
    """False for an effect that starts when the move is made, such as "+1 forward" or "+1 until dawn"."""
    effect, flags = mention.phrase.effect, mention.phrase.flags
    if effect.on in AT_ONCE or not mention.is_for_owner:
        return False
    if effect.on == "stat" and has(mention.before, "condition") and not has(mention.before, "a state"):
        return False  # "When you come back from the dead, take +1 weird"
    runs_out = flags & {"once", "battle", "timed"} or PATTERNS["until"].match(mention.rest)
    return not runs_out or effect.on == "swap" or bool(effect.instead_of)


def as_standing(mention: Mention, lexicon: Lexicon, may_be_automatic: bool) -> Grant | None:
    """None if it is left to the table. `may_be_automatic` is false if another sentence of the move may restrict it."""
    lead = PATTERNS["flavor"].sub("", mention.before)
    rest = PATTERNS["harmless detail"].sub("", mention.rest)
    is_unclear = has(rest, "not a fixed bonus") or (rest and not PATTERNS["a qualifier"].match(rest))
    if is_unclear and not changes_another_move(mention):
        return None
    narrowed = narrowed_by(mention.phrase, lead, lexicon)
    phrase = narrowed or mention.phrase
    is_restricted_later = bool(rest) or effects.is_hedged(PATTERNS["harmless detail"].sub("", mention.after))
    is_understood = narrowed is not None and not is_restricted_later and "unclear" not in phrase.flags
    is_automatic = is_understood and (may_be_automatic or bool(phrase.effect.moves))
    effect = _effect(mention, phrase, lexicon)
    if effect.on == "stat":
        return _raised_stat(effect, lead, rest, is_automatic)
    if is_automatic and _referee_knows_when(effect, phrase.flags):
        return effect
    moves = effect.moves if narrowed else _moves_in_first_clause(mention, lead, lexicon) or effect.moves
    return replace(effect, named=True, moves=() if is_restricted_later else moves, against="anyone")


def _effect(mention: Mention, phrase: Phrase, lexicon: Lexicon) -> Grant:
    effect = replace(phrase.effect, lasts="once", to=mention.effects[0].to)
    gives_on_a_miss = any(lexicon.moves[name].miss.gives for name in effect.moves) and "hit" not in phrase.flags
    if effect.on == "picks" and (gives_on_a_miss or has(mention.sentence, "even on a miss")):
        effect = replace(effect, on_hit=False)
    if _is_on_a_roll(effect, phrase.flags) and "fighting" in phrase.flags and not effect.moves:
        effect = replace(effect, moves=(BATTLE_MOVES,))
    return effect


def _is_on_a_roll(effect: Grant, flags: frozenset[str]) -> bool:
    return effect.on in ("roll", "swap", "result", "advantage") or "more" in flags


def _raised_stat(effect: Grant, lead: str, rest: str, is_automatic: bool) -> Grant | None:
    """A stat that is raised for good. But "while you are drunk, you have +1hard" is a named bonus to its rolls."""
    if has(f"{lead} {rest}", "a state"):
        return Grant("roll", effect.amount, stats=(effect.name,), named=True)
    stands_alone = is_automatic and not lead.strip(" :")
    gives_its_limit = effect.most and not rest and not has(lead, "condition")  # "Rockers start with +1 Soul (max +3)"
    return replace(effect, most=effect.most or HIGHEST) if stands_alone or gives_its_limit else None


def _referee_knows_when(effect: Grant, flags: frozenset[str]) -> bool:
    """Whether the referee can tell when an effect applies. It can't for "+1 to rolls when you suffer harm"."""
    if effect.against == "enemy":
        return False
    if not _is_on_a_roll(effect, flags):
        return ("suffering" if effect.on == "inflict" else "dealing") not in flags
    if effect.instead_of or flags & {"dealing", "suffering"}:
        return False
    if "fighting" in flags:
        return effect.moves == (BATTLE_MOVES,)
    return bool(effect.moves or effect.stats or "every" in flags)


def _moves_in_first_clause(mention: Mention, lead: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Although "When you escape, you may spend 1 fuel to …" is not wholly understood, it is only for that move."""
    first, _, later = lead.partition(", ")
    narrowed = narrowed_by(mention.phrase, first, lexicon)
    return narrowed.effect.moves if narrowed and not has(later, "condition", "doubt") else ()


def stacked(standing: list[Grant], move_text: str) -> tuple[Grant, ...]:
    """A move counts once in a sum, so for "+1harm, and another +1harm from hiding" the named effect becomes +2."""
    found = []
    for grant in standing:
        if grant.on == "worn armor" and has(move_text, "stacks"):
            grant = replace(grant, on="armor")
        elif grant.named and grant.on in ("roll", "inflict", "suffer", "armor") and not has(move_text, "instead"):
            alike = (each for each in standing if replace(each, named=True, amount=grant.amount) == grant)
            grant = replace(grant, amount=effects.within_range(sum(each.amount for each in alike)))
        found.append(grant)
    return tuple(found)
