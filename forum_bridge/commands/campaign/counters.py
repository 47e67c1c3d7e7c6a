"""The rows for counters, such as xp and barter, and for shifting Hx."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from forum_bridge.commands import people
from forum_bridge.commands.readings import Reading, Unclear
from forum_bridge.commands.rows import MC, Control, Found, NoReading, Row, Table, Words
from forum_bridge.commands.wordings import Wordings
from forum_bridge.grammar import Hit
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, LONGEST_NAME, Refusal
from forum_bridge.rules.model.state import XP

LARGEST_COUNT = 999
_NOT_COUNTERS = ("harm", "armor", "hx", "hold", "forward", "fwd", "ongoing")  # each has commands of its own

_PHRASES = {
    "gain": "(get|got) paid [gain]|mark|marked|gain|gained|get|got|earn|earned|take|receive|add|award",
    "lose": "(spend|spent|pay|paid|lose|lost|use|remove|erase|subtract) =lose",
    "count": "<value> [more|point of] {counter}|{counter} <value>",
    "pay": "pay|paid|give|gave|hand",
}


@lru_cache(maxsize=256)
def _counter_wordings(counters: tuple[str, ...]) -> Wordings[str]:
    index: Wordings[str] = Wordings()
    for name in counters:
        index.add(name, name)
    for name in counters:
        index.add(name.removesuffix("s"), name)
    for wording in ("experience", "exp", "experience point"):
        index.add(wording, XP)
    return index


def counter(words: Words, at: int) -> list[Hit]:
    """Matches a counter that the game already has, in the singular or the plural."""
    return _counter_wordings(words.vocabulary.counters).at(words, at)


def new_counter(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of a new counter: one word that is not a stat, counter, character or small word.

    The word may be followed by "on" and a character, as in "strings on Bish", since pasted moves make such counters.
    """
    token = words.tokens[at]
    is_taken = token in people.SMALL_WORDS or token in (*words.vocabulary.stats, *_NOT_COUNTERS)
    is_known = any(counter(words, at)) or any(not hit.free for hit in people.known(words, at))
    if not token.isalpha() or len(token) > LONGEST_NAME or is_taken or is_known:
        return
    yield Hit(at + 1, token, free=True)
    if words.token(at + 1) == "on" and at + 2 < len(words):
        yield from (Hit(hit.end, f"{token} on {hit.value}", free=True) for hit in people.known(words, at + 2))


def mark(found: Found) -> list[c.Command] | None:
    amount = found.number("amount", "A count", -LARGEST_COUNT, LARGEST_COUNT, default=1)
    if not amount or (found.has("lose") and amount < 0):
        return None
    is_taken = "take" in found.words.tokens and not (found.has("lose") or found.words.loose)
    if is_taken and found.get("counter") in found.vocabulary.game.pools:
        return None  # "take 2 barter" adds to a sheet, but "take 1 team" may take from the pool
    command = c.Mark(found.get("counter"), -amount if found.has("lose") else amount)
    return [replace(command, who=name) for name in people.listed(found)] or [command]


def _mark_new(found: Found) -> list[c.Command] | None:
    """Starts a counter, but asks first if its name looks like a typo for one that the game has."""
    marks, name = mark(found), found.get("counter")
    near = names.near(name, found.vocabulary.counters)
    if marks and near and not found.vocabulary.confirmed:
        cause = f"There is no counter called “{name}” yet. Did you mean {near}?"
        raise Unclear(cause, [Reading(c.corrected(tuple(marks), name, near)), Reading(tuple(marks))])
    return marks


def _guess_a_new_counter(found: Found) -> list[c.Command] | None:
    return None if found.get("counter") in found.words.known_words else mark(found)


def _pay(found: Found) -> c.Command | list[c.Command] | None:
    """A payment between two sheets. When the MC writes "give Bish 2 barter", though, Bish gains 2 and nobody pays."""
    amount, payer = found.number("amount", "A payment", 1, LARGEST_COUNT), found.get("payer")
    if found.vocabulary.by_mc and not (payer or found.who):
        gifts: list[c.Command] = [c.Mark(found.get("counter"), amount, who=name) for name in people.listed(found)]
        if found.sheet and len(gifts) == 1:
            paid = c.Pay(people.listed(found)[0], found.get("counter"), amount, who=found.sheet.name)
            raise Refusal(f"Is that from you as the MC, or from {found.sheet.name}?", gifts[0], paid)
        return gifts
    others = [name for name in people.listed(found) if not (found.has("everyone") and found.vocabulary.is_own(name))]
    if len(others) > 1 and "each" not in found.words.tokens:
        raise NoReading  # "pay Bish and Marie 2 barter" could mean 2 each, or 2 between them
    return [c.Pay(name, found.get("counter"), amount, who=payer) for name in others]


def _shift_hx(found: Found) -> list[c.Command] | None:
    steps = found.number("amount", "A shift of Hx", 0, LARGEST_MODIFIER, default=1)
    amount = found.modifier("signed", "A shift of Hx", default=-steps if found.has("down") else steps)
    own = found.get("holder") or (found.sheet and found.sheet.name)
    others = [name for name in people.listed(found) if not (found.has("everyone") and name == own)]
    return [c.ShiftHx(name, amount, who=found.get("holder")) for name in others] if amount else None


TABLE = Table(
    "counters and Hx",
    phrases=_PHRASES,
    slots=[counter, new_counter],
    rows=(
        Row(
            "(<gain> <count>|(mark|marked) {counter}|{signed:amount} {counter}|{counter} {signed:amount}) [each]"
            " [(for|to) <pcs>]",
            mark,
        ),
        Row(
            "[{amount}] {counter} [each] (for|to) <pcs>|<pcs> (<gain> <count>|<gain> {counter}|<lose> <count>)",
            mark,
            who=MC,
        ),
        Row("mark <pcs> ['s] ({counter}|<count>)", mark, who=MC),
        Row("<lose> {amount} {counter}", mark),
        Row("[mark] {counter} (+=|-= =lose) {amount}", mark),
        Row("<lose> {counter}", mark, guess=True, loose=False),
        Row("mark {new_counter:counter} {signed:amount} [(for|to) <pcs>]", _mark_new),
        Row("(mark <pcs> ['s]|<pcs> mark) {new_counter:counter} {signed:amount}", _mark_new, who=MC),
        Row(
            "[<gain>] ({new_counter:counter} <value>|<value> {new_counter:counter})|mark {new_counter:counter}",
            _guess_a_new_counter,
            guess=True,
            loose=False,
        ),
        Row("<pay> (<names> {amount} {counter} [each]|{amount} {counter} [each] to <names>)", _pay),
        Row("{known:payer} <pay> (<names> {amount} {counter}|{amount} {counter} to <names>)", _pay, who=MC),
        Row("[<gain>] {signed} hx (with|for|to|on) <names>|(mark|shift|move) hx [with] <pcs> [by] {signed}", _shift_hx),
        Row(
            "hx [with] <pcs> (go up|rise|(go down|drop) =down) [[by] {amount}]"
            "|(raise|increase|(lower|reduce) =down) hx [with] <pcs> [by {amount}]",
            _shift_hx,
        ),
        Row("{pc:holder} <gain> {signed} hx (with|for|to|on) <pcs>", _shift_hx, who=MC),
        Row("hx {signed} (with|for|to|on) <pcs>", _shift_hx, guess=True),
    ),
    examples={
        "mark barter +3": "Adds to a counter, such as xp or barter. With no number, it adds 1.",
        "spend 2 barter": "Takes from a counter. More than you have is refused.",
        "pay Bish 2 barter": "Moves barter, or any other counter, from your sheet to theirs.",
        "+1 hx with Marie": "Shifts your Hx with them.",
    },
    controls=[
        Control(
            "Mark or spend",
            "pc, own",
            "as {it}, <Change: mark|spend> <How much: {1..9}> <Counter: {counter}>",
            rare=True,
        )
    ],
)
