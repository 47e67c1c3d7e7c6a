"""The rows for the MC's notebook: clocks, notes and the list of NPCs."""

import re
from collections.abc import Iterator

from forum_bridge.commands.rows import ANYONE, MC, Control, Found, NoReading, Row, Table, Words
from forum_bridge.commands.slots import HOURS, checked_name
from forum_bridge.commands.wordings import spelt_exactly
from forum_bridge.grammar import Hit
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

MOST_SEGMENTS = 24

_PHRASES = {
    "clock": '"clock"|"countdown"',
    "about": "{known:name}|{title:name}",
    "a_clock": "[called|named] ({known_clock:title}|{title})",
    "filled": "[be] [at|to] ({amount:filled} [(/|of|out of) {amount:segments} [segment]]|{amount:hour} (: 00|o clock))"
    "|[with] {amount:segments} segment [{amount:filled} filled]",
    "steps": "[by|x] ({amount}|{signed:amount}) [segment|step|time]|once|twice =times:2",
}


def known_clock(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of an existing clock, so that "Sector 7" is not read as a name and a number.

    It matches only for the MC, so a player can't use it to learn the clocks' names.
    """
    return spelt_exactly(words.vocabulary.game.clocks if words.vocabulary.by_mc else (), words, at)


def _name(found: Found) -> str | None:
    name: str | None = found.get("title")
    if name and not names.is_forced(name) and re.search(r"\d ?/|\d:\d|[+-]=|[+-] ?\d", name):
        raise NoReading  # it has a count, such as "2/6" or "+1", which was not meant as part of the name
    return name and checked_name(name)


def _set_clock(found: Found) -> c.SetClock:
    name = _name(found) or ""
    if (hour := found.get("hour")) is not None:
        if hour not in HOURS:
            raise Refusal("A clock's hours are 3, 6, 9, 10, 11 and 12.", c.SetClock(name, 1, 6), example=True)
        return c.SetClock(name, HOURS[hour], 6)
    filled = found.number("filled", "A clock's count", 0, MOST_SEGMENTS)
    command = c.SetClock(name, filled, found.number("segments", "A clock's size", 1, MOST_SEGMENTS))
    if _may_be_an_instruction(found) and not found.vocabulary.confirmed:
        raise Refusal(f"That would make a new clock, called “{name}”.", command)
    return command


def _may_be_an_instruction(found: Found) -> bool:
    """Whether a new clock's name may really be a command, as in "clock Winter advances" or "the clock is ticking"."""
    words, title = found.words, found.captured("title")[0]
    known = [hit.end for hit in known_clock(words, title.start)]
    if found.has("segments") or title.end in known:
        return False
    return bool(known) or words.known_words.issuperset(words.tokens[title.start : title.end])


def _tick(found: Found) -> c.Tick:
    amount = found.number("amount", "A tick", -MOST_SEGMENTS, MOST_SEGMENTS, default=found.get("times", 1))
    return c.Tick(_name(found), -abs(amount) if found.has("back") else amount)


def _may_tick(found: Found) -> c.Tick | None:
    """Suggests a tick for a text that only names a clock. Amid other words, the name needs a number after it."""
    return _tick(found) if found.has("amount") or not found.words.loose else None


TABLE = Table(
    "clocks and notes",
    who=MC,
    phrases=_PHRASES,
    slots=[known_clock],
    rows=(
        Row("[new|add|set|start|make|create] <clock> <a_clock> [<filled>]", _set_clock),
        Row("(set|advance|move) {known_clock:title} [<clock>] to <filled>", _set_clock),
        Row("advance {known_clock:title} [<clock>] [<steps>]", _tick),
        Row(
            "[<clock>] {known_clock:title} [<clock>] [tick|advance|go up|go down =back] [<steps>]",
            _may_tick,
            guess=True,
        ),
        Row(
            '("tick" [back =back] [<clock>]|advance <clock>|(untick [<clock>]|rewind <clock>) =back)'
            " [<a_clock> [<clock>]] [forward|up|back =back|down =back] [<steps>]",
            _tick,
        ),
        Row(
            "((show|reveal) =how:show|hide =how:hide|(drop|remove|delete) =how:drop) <clock> [<a_clock>]",
            lambda found: c.ChangeClock(found.get("how"), _name(found)),
        ),
        Row('<show> ("clocks"|"countdowns") [?]', c.Show("clocks"), who=ANYONE),
        Row('[add|new] "note" [on|for|about|re] <about> : {rest:text}', c.Note("", "")),
        Row(
            "(drop|remove|delete) note ([on|for|about] <about> [{amount}|{entry:amount}]"
            "|({amount}|{entry:amount}) (on|for|about|from) <about>)",
            lambda found: c.DropNote(checked_name(found.get("name")), found.number("amount", "A note's number", 1)),
        ),
        Row('<show> ("npcs"|"notes" [[on|for|about] <about>]) [?]', c.ShowNpcs()),
    ),
    examples={"clocks": "Lists the clocks: for a player, those on show."},
    mc_examples={
        "clock Raiders arrive 2/6": "Makes a secret countdown, or sets one. It has 6 segments unless you say.",
        "tick Raiders arrive": "Fills a segment, or as many as you say, and “untick” empties one.",
        "show clock Raiders arrive": "Posts the clock now and whenever it changes, and shows it in “status”, on the "
        "page and in archives.",
        "hide clock Winter": "Makes a clock secret again.",
        "drop clock Winter": "Removes a clock.",
        "note Dremmer: owes Keeler": "Keeps a secret note on anyone.",
        "drop note Dremmer 2": "Removes the second note.",
        "npcs": "Lists every NPC with numbers, harm and notes. “notes on NAME” shows one.",
    },
    controls=[
        Control(
            "New clock",
            "clocks",
            "clock <Name: {text}>: <Segments: 0/6|0/4|0/8|0/10|0/12>",
            hint="It is secret until you show it.",
        ),
        Control("Show", "secret clock", "show clock {it}", hint="Everyone sees it, now and whenever it changes."),
        Control("Hide", "shown clock", "hide clock {it}"),
        Control("Drop", "clock", "drop clock {it}"),
        Control("Note", "pc, npc, name", "note {it}: <Note: {text}>", hint="Only an MC sees it."),
        Control("Drop a note", "pc, npc, name", "drop note {it} <Number: {note}>", rare=True),
    ],
)
