"""Sentences about harm, with its arithmetic, and about a change of status such as death."""

from forum_bridge.markup import Bold, Line
from forum_bridge.replies.sheets import harm_level, harm_shown
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.names import may_be_plural
from forum_bridge.rules.model.state import Blow
from forum_bridge.rules.rulebook.book import GameRules


def arithmetic(blow: Blow) -> str:
    first, *rest = blow.terms
    if blow.net:
        return first.reason
    text = f"{first.reason} {first.amount}" + (" ap" if blow.weapon.ap else "")
    text += "".join(f" {'+' if term.amount > 0 else '−'} {term.reason} {abs(term.amount)}" for term in rest)
    if blow.adjusted:
        return f"adjusted by the MC; {text} makes {max(0, sum(term.amount for term in blow.terms))}"
    return text


def _blow(blow: Blow, lead: str) -> Line:
    """`lead` goes before the amount, like "Keeler suffers"."""
    source = f" from {blow.source}" if blow.among_several else ""
    if not blow.terms:
        adjusted: Line = [f". {lead} ", Bold(str(blow.amount)), " (adjusted by the MC)"] if blow.adjusted else []
        return [Bold("Stunned"), f": {blow.target} ({blow.weapon.name}{source}, s-harm)", *adjusted]
    return [f"{lead} ", Bold(str(blow.amount)), f"{source} ({arithmetic(blow)})"]


def proposed(blow: Blow) -> Line:
    return [*_blow(blow, f"{blow.target} would suffer"), "."]


def clock(left: int, most: int, rules: GameRules) -> Line:
    """A PC's Harm, like "Harm 4 of 6 left"."""
    return ["Harm ", Bold(harm_level(left, most, rules))]


def harmed(fact: e.Harmed, rules: GameRules) -> Line:
    lead: Line
    singular = fact.most is not None or not may_be_plural(fact.name)
    suffers = f"{fact.name} suffers" if singular else f"Harm to {fact.name}:"
    if fact.blow and fact.cause == "adjust":
        lead = [f"Adjusted by the MC. {suffers} ", Bold(str(fact.blow.amount)), f", not {fact.was}"]
    elif fact.blow:
        lead = _blow(fact.blow, suffers)
    elif fact.cause == "heal" and not fact.change:
        return [f"There is no harm on {fact.name} to heal."]
    elif fact.cause == "heal":
        lead = [f"{fact.name} heals " if singular else f"Healing for {fact.name}: ", Bold(str(-fact.change))]
    elif fact.cause == "comeback":
        lead = [f"{fact.name} comes back"]
    elif fact.most is None:
        return [f"{fact.name}{' is' if singular else ':'} back to {fact.now} harm taken."]
    elif fact.cause == "undo":
        return [f"{fact.name} is back to ", *clock(fact.now, fact.most, rules), "."]
    else:
        before = harm_shown(fact.now + fact.change, fact.most_was or fact.most, rules)
        was = "" if before == harm_shown(fact.now, fact.most, rules) else f" (it was {before})"
        return [f"{fact.name}: ", *clock(fact.now, fact.most, rules), f"{was}."]
    # Add the total harm taken where it differs from this blow's amount, since "Harm left" does not show it.
    taken = fact.now if fact.most is None else fact.most - fact.now
    needs_total = fact.most is None or (fact.change and fact.now and not rules.harm_up)
    if fact.blow and taken != fact.blow.amount and needs_total:
        lead.append(f", {taken} harm taken in all")
    elif not fact.blow and fact.most is None:
        lead.append(f", down to {taken} harm taken")
    return [*lead, "."] if fact.most is None else [*lead, ". ", *clock(fact.now, fact.most, rules), "."]


def status(fact: e.StatusSet) -> Line:
    match fact.now:
        case "untenable":
            return [Bold(f"{fact.name}'s life is untenable.")]
        case "active" if fact.was == "untenable":
            return [f"{fact.name} is no longer untenable."]
        case "active":
            return [f"Back in play: {fact.name}."]
        case "dead":
            return [Bold(f"{fact.name} dies."), " Their player can join with a new character."]
        case "retired":
            return [f"{fact.name} retires from the game."]
        case "out":
            return [f"Out of the fight: {fact.name}."]
