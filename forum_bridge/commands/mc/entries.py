"""Reading the MC's commands about an entry: approve, adjust, reject, undo and enemy."""

import re

from forum_bridge.commands.language import english, roles
from forum_bridge.commands.language.tokens import is_entry
from forum_bridge.commands.language.values import checked_name, entry_number, number
from forum_bridge.commands.language.vocabulary import Vocabulary, resembles
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.mc.table import whole_name
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LONGEST_SAY, Refusal
from forum_bridge.rules.model.state import Weapon

_ENTRY_WORDS = ("entry", "move", "roll", "number", "one", "result", "post", "conflict", "exchange", "action")
_LAST = ("last", "latest", "previous")
_SUFFERS = english.words("suffers suffer takes take gets get should only just to for is at will heals")
_AMOUNT = re.compile(r"([+-]?\d+(?:\.\d+)?)(?:-?harm)?|no|none|nothing")
_MORE = {"more": 1, "extra": 1, "additional": 1, "less": -1, "fewer": -1}
_PRAISE = ("looks good", "looks fine", "lgtm", "approve", "approved", "go ahead", "post it", "all good", "and approve")


def which(words: Words, text_follows: bool = False) -> c.Which:
    """An entry's number, `last`, or a character. Where text follows, a new name counts only before a colon."""
    if words.next == ":" and text_follows:
        return None
    words.skip()
    rest = words.fork(words.at)
    rest.skip(("the", "that", "this", "my", *_ENTRY_WORDS))
    owned = rest.fork(rest.at)
    if (owner := owned.owner()) and owned.next in (*_LAST, *_ENTRY_WORDS):
        rest = owned
    else:
        owner = None
    if not rest.at_known() and (rest.take(*_LAST) or owner):
        rest.take(*_ENTRY_WORDS)
        words.at = rest.at
        return owner or "last"
    if not rest.at_known() and (rest.next.isdecimal() or is_entry(rest.next)):
        words.at = rest.at + 1
        return entry_number(words.peek(-1))
    if text_follows:
        return _name_before_text(words)
    if not rest.at_known() and (
        not rest.next or rest.next in english.FILLER | english.JOINERS or rest.peek(-1) in english.SEPARATORS - {":"}
    ):
        words.at = rest.at
        return None
    if (name := rest.take_known()) and not rest.name_goes_on():
        words.at = rest.at
        return name
    return re.sub(r"(?i)'s (?:last )?(?:move|roll)$", "", whole_name(words, ""))


def _name_before_text(words: Words) -> str | None:
    start, end = words.at, words.known()
    if end == start and names.is_forced(words.next) and words.peek(1) in ("", ":"):
        end += 1
    elif end == start and ":" in words.lower[start : start + 5]:
        end = words.lower.index(":", start)
    elif end == start and not words.peek(1) and resembles(words.next, words.vocabulary.pcs):
        end += 1
    elif end > start and words.lower[end + 1 : end + 2] == [":"] and not words.at_known(end - start):
        end += words.lower[end].isalpha() and words.lower[end] not in _SUFFERS  # Dan Brown, who is not Dan
    words.at = end
    return checked_name(words.slice(start, end)) if end > start else None


def needed(words: Words, verb: str) -> c.Which:
    points = words.next in ("that", "it")
    if (found := which(words)) is None and not points:
        raise Refusal(f"Say what to {verb}: an entry's number, a character, or “last”.", f"{verb} last", example=True)
    roles.end(words)
    return "last" if found is None else found


def enemy(words: Words, lead: Lead) -> c.Command:
    words.take("for", "of", "in", "on")
    start = words.at
    found = which(words, text_follows=True)
    if found is None and words.peek(1) and words.next != ":" and resembles(words.next, words.vocabulary.pcs):
        found, words.at = words.slice(words.at, words.at + 1), words.at + 1
    if isinstance(found, str) and found != "last" and not words.fork(words.at).skip():
        found, words.at = None, start
    words.take("is", "was", *english.ENEMY_WORDS)
    return c.NameEnemy(lead.entry if found is None else found, whole_name(words, "enemy"))


def approve(words: Words, lead: Lead) -> c.Command:
    while words.take(*_PRAISE, "as is", "as it stands"):
        pass
    if words.take("all", "everything", "them all", "both"):
        words.take("of them", "pending")
        roles.end(words)
        return c.Approve(everything=True)
    found = lead.entry if words.next == "with" else which(words) or lead.entry
    if words.take("but", "except", "with"):
        words.take("that")
        return _amounts(words, found)
    roles.end(words)
    return c.Approve(found)


def adjust(words: Words, lead: Lead) -> c.Command:
    start = words.at
    if words.next == ":" and words.peek(1).isdecimal() and (command := make_it(words.fork(start), lead)):
        return command
    found = which(words, text_follows=True)
    rest = words.fork(words.at)
    rest.skip()
    if isinstance(found, str) and found != "last" and (_at_amount(rest) or rest.next == "harm") and not rest.at_known():
        found, words.at = None, start  # the name is who suffers
    return _amounts(words, lead.entry if found is None else found)


def _at_amount(words: Words) -> bool:
    return words.next in _SUFFERS or words.next in english.NUMBERS or _AMOUNT.fullmatch(words.next) is not None


def _who_suffers(words: Words) -> str:
    known = words.fork(words.at)
    if (name := known.take_known(expected=True)) and (_at_amount(known) or not known.name_goes_on()):
        words.at = known.at
        return name
    return (words.peek(1) != "gang" and words.owner()) or words.name("adjust", lambda: _at_amount(words))


def _amounts(words: Words, entry: c.Which) -> c.Adjust:
    """ "Bish suffers 1", "Bish +1" and "Bish takes one less", for any number of characters."""
    amounts: list[tuple[str, int]] = []
    changes: list[tuple[str, int]] = []
    while words.skip(english.JOINERS | english.POLITE):
        if (amounts or changes) and not any(map(_AMOUNT.fullmatch, words.lower[words.at :])) and not words.at_known():
            words.at -= 1
            roles.end(words)
            break
        name = _who_suffers(words)
        words.skip(_SUFFERS | {"harm", "an"})
        sign = _MORE.get(words.next, 0)
        words.at += bool(sign)
        if not (amount := _AMOUNT.fullmatch(str(english.NUMBERS.get(words.next, words.next)))):
            raise Refusal(f"Say how much {name} suffers.", c.Adjust(entry, (*amounts, (name, 1))), example=True)
        typed = amount[1] or "0"
        words.at += 1
        words.take("harm")
        sign = _MORE.get(words.take(*_MORE) or "", sign)
        words.take("harm")
        value = number(typed, "Harm", -99 if typed[0] == "-" else 0, source=words.text)
        if sign or typed[0] in "+-":
            changes.append((name, value * (sign or 1)))
        else:
            amounts.append((name, value))
        if words.take("instead of", "not", "rather than") and _AMOUNT.fullmatch(words.next):
            words.at += 1
        words.take("instead")
    if not amounts and not changes:
        sample = next(iter(words.vocabulary.pcs), "Someone")
        raise Refusal("Say who suffers how much.", c.Adjust(entry, ((sample, 1),)), example=True)
    return c.Adjust(entry, tuple(amounts), tuple(changes))


def make_it(words: Words, lead: Lead) -> c.Command | None:
    """ "make it 1 harm for Bish instead"."""
    said = roles.gather(words, {"harm": "harm"})
    if said.unknown or len(said.amounts) != 1 or len(said.names) != 1 or not said.amounts[0].text.isdecimal():
        return None
    name = said.names[0].text
    entry = lead.entry or held_for(words.vocabulary, name)
    return c.Adjust(entry, ((name, number(said.amounts[0].text, "Harm")),))


def changed_harm(words: Words, lead: Lead) -> c.Command | None:
    """ "reduce Bish's harm to 1", while a result that harms Bish waits."""
    name = words.fork(words.at).owner()
    return make_it(words, lead) if name and held_for(words.vocabulary, name) and words.find(("harm to",)) else None


def held_for(vocabulary: Vocabulary, name: str) -> int | None:
    """The entry, if any, that waits for this MC's approval and would harm that character."""
    game = vocabulary.game
    for entry in game.entries.values():
        blows = entry.outcome.blows if entry.outcome and not entry.landed else ()
        if vocabulary.account in game.judges(entry) and any(vocabulary.same(blow.target, name) for blow in blows):
            return entry.number
    return None


def corrected_harm(words: Words, lead: Lead) -> c.Command | None:
    """ "ok, but Marie only takes 1" adjusts a result that is waiting, where "Marie takes 1" might be a new blow."""
    entry = held_for(words.vocabulary, lead.subjects[0]) if lead.subjects else None
    if entry is None and not (lead.subjects and lead.entry):
        return None
    first = next(at for at in sorted(lead.used) if words.fork(at).at_known())
    command = _amounts(words.fork(first), lead.entry or entry)
    if lead.entry or words.find(("but", "except", "only", "instead", "just", "should", *_MORE)):
        return command
    blows = [c.Harm((name,), Weapon("", amount)) for name, amount in command.amounts]
    raise Refusal(f"Does that change #{entry}, or is it a new blow?", command, others=blows[:1])


def reject(words: Words, lead: Lead) -> c.Command:
    found, reason = which(words, text_follows=True), words.rest()
    found = lead.entry if found is None else found
    if len(reason) > LONGEST_SAY:
        raise Refusal(
            f"A reason has at most {LONGEST_SAY} characters.", c.Reject(found, reason[:LONGEST_SAY]), example=True
        )
    return c.Reject(found, reason)
