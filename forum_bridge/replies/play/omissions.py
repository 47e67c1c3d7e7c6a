"""Chooses which of an entry's facts go in a reply. A fact is left out if a later one in the same reply cancels it."""

from collections.abc import Sequence

from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r

_TOLD_LAST = e.Watched | e.Offered
_HELP_USED_OR_DROPPED = ("help applied", "helped better", "tried already")


def worth_telling(facts: Sequence[e.Fact]) -> list[e.Fact]:
    """The facts to tell, in order. Prompts for a watcher, and offers, go after the result."""
    left_out = _bonuses_already_gone(facts)
    if any(isinstance(fact, e.Rolled) and not fact.fresh for fact in facts):
        left_out |= _steps_of_a_redo(facts)
    kept = [fact for index, fact in enumerate(facts) if index not in left_out]
    return sorted(kept, key=lambda fact: isinstance(fact, _TOLD_LAST))


def _bonuses_already_gone(facts: Sequence[e.Fact]) -> set[int]:
    """The indexes of help bonuses that were used or dropped at once, so that "on the next roll" would be wrong."""
    return {
        earlier
        for index, fact in enumerate(facts)
        if isinstance(fact, r.OfCharacter) and fact.what in _HELP_USED_OR_DROPPED
        for earlier, given in enumerate(facts[:index])
        if isinstance(given, e.EffectGiven) and (given.effect.on, given.effect.holder) == ("roll", fact.name)
    }


def _steps_of_a_redo(facts: Sequence[e.Fact]) -> set[int]:
    """The indexes of a redo's intermediate steps, which are left out so that only its end result is told.

    If it gives back 2 Harm and then takes 1, only the 1 is told. If it unmarks 1 xp and marks it again, neither is.
    """
    found = set()
    for index, fact in enumerate(facts):
        if not _takes_back(fact):
            continue
        again = next((at for at in range(index + 1, len(facts)) if _subject(facts[at]) == _subject(fact)), None)
        if again is not None:
            found.add(index)
            later = facts[again]
            if isinstance(fact, e.Marked) and isinstance(later, e.Marked) and later.change == -fact.change:
                found.add(again)
    return found


def _subject(fact: e.Fact) -> object:
    """What a fact changes, so that two facts about the same number or status compare equal."""
    match fact:
        case e.HxShifted():
            return e.HxShifted, fact.name, fact.other
        case e.Marked():
            return e.Marked, fact.name, fact.counter
        case e.Harmed() | e.StatusSet():
            return type(fact), fact.name
    return None


def _takes_back(fact: e.Fact) -> bool:
    match fact:
        case e.Harmed() | e.HxShifted():
            return fact.cause == "undo"
        case e.Marked():
            return fact.change < 0
        case e.StatusSet():
            return fact.now == "active"
    return False
