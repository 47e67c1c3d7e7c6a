"""Harm, with its arithmetic, and other changes to a character."""

from forum_bridge.markup import Bold, Line
from forum_bridge.replies.sheets import value
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.state import Blow


def arithmetic(blow: Blow) -> str:
    first, *rest = blow.terms
    if blow.net:
        return first.reason
    text = f"{first.reason} {first.amount}" + (" ap" if blow.weapon.ap else "")
    text += "".join(f" {'+' if term.amount > 0 else '−'} {term.reason} {abs(term.amount)}" for term in rest)
    if blow.adjusted:
        return f"adjusted by the MC; {text} makes {max(0, sum(term.amount for term in blow.terms))}"
    return text


def _blow(blow: Blow, verb: str) -> Line:
    if not blow.terms:
        adjusted: Line = [f", and {verb} ", Bold(str(blow.amount)), " (adjusted by the MC)"] if blow.adjusted else []
        return [f"{blow.target} is ", Bold("stunned"), f" ({blow.weapon.name}, s-harm)", *adjusted]
    return [f"{blow.target} {verb} ", Bold(str(blow.amount)), f" ({arithmetic(blow)})"]


def proposed(blow: Blow) -> Line:
    return [*_blow(blow, "would suffer"), "."]


def clock(left: int, most: int) -> Line:
    return ["Harm ", Bold(f"{left} of {most} left")]


def harmed(fact: e.Harmed) -> Line:
    lead: Line
    if fact.blow and fact.cause == "adjust":
        lead = [f"Adjusted by the MC: {fact.name} suffers ", Bold(str(fact.blow.amount)), f", not {fact.was}"]
    elif fact.blow:
        lead = _blow(fact.blow, "suffers")
    elif fact.cause == "heal":
        lead = [f"{fact.name} heals ", Bold(str(-fact.change))]
    elif fact.cause == "comeback":
        lead = [f"{fact.name} comes back"]
    elif fact.most is None:
        return [f"{fact.name} is back to {fact.now} harm taken."]
    elif fact.cause == "undo":
        return [f"{fact.name} is back to ", *clock(fact.now, fact.most), "."]
    else:
        was = f" (it was {fact.now + fact.change})" if fact.change else ""
        return [f"{fact.name}: ", *clock(fact.now, fact.most), f"{was}."]
    return [*lead, f", {fact.now} in all."] if fact.most is None else [*lead, ". ", *clock(fact.now, fact.most), "."]


def status(fact: e.StatusSet) -> Line:
    match fact.now:
        case "untenable":
            return [Bold(f"{fact.name}'s life is untenable.")]
        case "active":
            return [f"{fact.name} is {'no longer untenable' if fact.was == 'untenable' else 'back in play'}."]
        case "dead":
            return [Bold(f"{fact.name} dies."), " Their player can join with a new character."]
        case "retired":
            return [f"{fact.name} retires from the game."]
        case "out":
            return [f"Out of the fight: {fact.name}."]


def shifted(fact: e.StatShifted) -> Line:
    if not fact.change:
        return [f"{fact.name}'s {fact.stat} stays at {value(fact.now)}."]
    return [f"{fact.name}'s {fact.stat}: {value(fact.now - fact.change)} → {value(fact.now)}."]
