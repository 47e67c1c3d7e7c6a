"""An entry's heading, and the sentences for its dice and picks."""

from forum_bridge.markup import Bold, Heading, Line
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Redo
from forum_bridge.rules.model.names import listed, may_be_plural, signed
from forum_bridge.rules.model.state import Pick, Roll, Title, counted
from forum_bridge.rules.rulebook import Rulebook

BANDS = {"great": "strong hit, 12+", "strong": "strong hit", "weak": "weak hit", "miss": "miss"}


def heading(number: int, title: Title, rulebook: Rulebook) -> Line:
    purpose = f" · “{title.purpose}”" if title.purpose else ""
    return [Heading(f"#{number} {title.who}", number), f" · {subject(title, rulebook)}{purpose}"]


def subject(title: Title, rulebook: Rulebook) -> str:
    """Like "seize the truck by force vs Dremmer". The rulebook can give a move its own wording for each clause."""
    what, words = title.what, rulebook.game
    for name, own_wordings, usual in (
        (title.prize, words.with_prize, " ({})"),
        (title.ally, words.with_ally, " for {}"),
        (title.enemy, words.with_enemy, " vs {}"),
    ):
        if name:
            what = own_wordings[what].replace("{}", name) if what in own_wordings else what + usual.format(name)
    return what


def result(roll: Roll) -> str:
    total = str(roll.total).replace("-", "−")
    return f"{total}, {BANDS[roll.band]}" if roll.band else total


def rolled(fact: e.Rolled) -> Line:
    roll = fact.roll
    parts = [f", {term.reason} {signed(term.amount) if term.amount else 0}" for term in roll.terms]
    if roll.usual:
        parts[0] += f" ({f'{roll.swapped_by}, ' if roll.swapped_by else ''}in place of {roll.usual})"
    terms = "".join(parts)
    choice = f", with {signed(fact.extra)}choice" if fact.extra else ""
    lead = f"{fact.character}, {fact.move}: dice" if fact.move else "Dice"
    return [f"{lead} {_dice(roll)}{terms} = ", Bold(result(roll)), f"{choice}."]


def _dice(roll: Roll) -> str:
    """Like "3 + 4", or "5 + 6 (advantage: the best of 1, 5, 6)"."""
    added = " + ".join(map(str, counted(roll.dice, roll.edge)))
    if roll.edge is None:
        return added
    which = "best" if roll.edge == "advantage" else "worst"
    return f"{added} ({roll.edge}: the {which} of {', '.join(map(str, roll.dice))})"


def _pick(pick: Pick) -> str:
    return pick.option + (f" for {pick.ally}" if pick.ally else "") + (f" vs {pick.enemy}" if pick.enemy else "")


def picked(fact: e.Picked, after_roll: bool) -> str:
    """`after_roll` is for when the sentence goes on the line that shows the dice."""
    picks = listed(map(_pick, fact.picks))
    stop = "" if picks.endswith(("?", "!")) else "."
    if fact.by == e.BY_MC:
        return f"The MC picks {picks}" + (stop if after_roll else f" for {fact.character}.")
    if fact.by:
        why = f"On {fact.character}'s miss, " if fact.roll and fact.roll.band == "miss" else ""
        return f"{why}{fact.by} {'picked' if may_be_plural(fact.by) else 'picks'} {picks}{stop}"
    if after_roll:
        return f"Picks {picks}{stop}"
    return f"{fact.character}{f' ({result(fact.roll)})' if fact.roll else ''} picks {picks}{stop}"


def redo_offered(fact: e.RedoOffered, reader: Reader) -> Line:
    roll = f"{fact.name}'s roll in #{fact.entry}"
    why = f"This was meant for {roll}" if fact.meant else f"This would have changed the result of {roll}"
    return [f"{why}. It waits for their next roll, unless you send ", reader.copy(Redo(fact.entry))]
