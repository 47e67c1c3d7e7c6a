"""Dice and picks."""

from forum_bridge.markup import Bold, Line
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.names import listed, signed
from forum_bridge.rules.model.state import Pick, Roll, Title

BANDS = {"strong": "strong hit", "weak": "weak hit", "miss": "miss"}


def heading(number: int, title: Title) -> Line:
    return [Bold(f"#{number} {title.who}"), f" · {subject(title)}"]


def subject(title: Title) -> str:
    what = title.what
    if title.prize:
        forms = {"seize by force": f"seize {title.prize} by force", "keep hold": f"keep hold of {title.prize}"}
        what = forms.get(what, f"assault {title.prize}" if what == "assault" else f"{what} ({title.prize})")
    if title.ally:
        joint = {"help": "", "defend": "", "interfere": " with"}.get(what, " for")
        what += f"{joint} {title.ally}"
    return what + (f" vs {title.enemy}" if title.enemy else "")


def result(roll: Roll) -> str:
    total = str(roll.total).replace("-", "−")
    return f"{total}, {BANDS[roll.band]}" if roll.band else total


def rolled(fact: e.Rolled) -> Line:
    roll = fact.roll
    terms = "".join(f", {term.reason} {signed(term.amount) if term.amount else 0}" for term in roll.terms)
    choice = f", with {signed(fact.extra)}choice" if fact.extra else ""
    lead = f"{fact.character}, {fact.move}: dice" if fact.move else "Dice"
    return [f"{lead} {' + '.join(map(str, roll.dice))}{terms} = ", Bold(result(roll)), f"{choice}."]


def _pick(pick: Pick) -> str:
    return pick.option + (f" for {pick.ally}" if pick.ally else "") + (f" vs {pick.enemy}" if pick.enemy else "")


def picked(fact: e.Picked, after_roll: bool) -> str:
    """`after_roll` is for when the sentence goes on the line that shows the dice."""
    picks = listed(map(_pick, fact.picks))
    if fact.by == e.BY_MC:
        return f"The MC picks {picks}" + ("." if after_roll else f" for {fact.character}.")
    if fact.by:
        return f"On {fact.character}'s miss, {fact.by} picks {picks}."
    if after_roll:
        return f"Picks {picks}."
    return f"{fact.character}{f' ({result(fact.roll)})' if fact.roll else ''} picks {picks}."
