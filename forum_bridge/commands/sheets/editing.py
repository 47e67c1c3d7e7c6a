"""The rows that change a sheet: `sheet:` and its list, and gear that is gained, lost or handed over."""

import re
from collections.abc import Iterator
from dataclasses import replace

from forum_bridge.commands import people, slots
from forum_bridge.commands.rows import MC, Control, Found, Row, Table, Words
from forum_bridge.commands.sheets import listing
from forum_bridge.commands.sheets.item_slots import ITEM_WORDS
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import BREAKS, PUNCTUATION
from forum_bridge.rules.characters import gear
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import HIGHEST, LOWEST

_LINE_END = frozenset(",\n")  # in a tag, a line break becomes a comma
_AFTER_A_LIST = ("then", "to", "for", "on", "thanks", "thank", "please")


def items(words: Words, at: int) -> Iterator[Hit]:
    """Matches a list of items, up to the end or to a word like "then". It may start with punctuation, as ".38" does."""
    if slots.starts_free_text(words, at):
        start = at - (words.token(at - 1) in (".", "(") and words.spans[at - 1][1] == words.spans[at][0])
        stops = [end for end in range(at + 1, len(words)) if _may_follow_a_list(words, end)]
        yield from (Hit(end, words.typed(start, end), free=True) for end in (*stops[-3:], len(words)))


def _may_follow_a_list(words: Words, at: int) -> bool:
    is_for_a_pc = words.tokens[at] == "as" and at + 1 < len(words) and any(people.pc(words, at + 1))
    return is_for_a_pc or words.tokens[at : at + 2] == ["and", "then"] or words.tokens[at] in _AFTER_A_LIST


def owner(words: Words, at: int) -> Iterator[Hit]:
    """Matches whose sheet it is. Before a colon any name matches, so that a mistyped name is never taken for gear."""
    if words.tokens[at] in PUNCTUATION or words.token(at - 1) in (":", "\n"):
        return
    end = words.next_of(BREAKS - {"."}, at)
    if words.token(end) == ":" and (label := listing.labelled(f"{words.typed(at, end)}:", words.vocabulary)):
        if ITEM_WORDS.isdisjoint(words.tokens[at:end]) and words.tokens[at] not in ("for", "of"):
            yield Hit(end, words.vocabulary.character(label[0]) or words.typed(at, end))
    elif words.token(at + 1) != "'s":
        known = list(people.pc(words, at))
        is_a_typo = (
            not known and words.typed(at, at + 1).istitle() and names.near(words.tokens[at], words.vocabulary.pcs)
        )
        yield from [Hit(at + 1, words.typed(at, at + 1))] if is_a_typo else known


def hx_by_line(words: Words, at: int) -> Iterator[Hit]:
    """Matches "Hx" and then lines that each start with a PC and end in a number, whatever is between those."""
    if at or "hx" not in words.tokens[: words.next_of(_LINE_END, 0)]:
        return
    hx = {}
    for start in (place + 1 for place, token in enumerate(words.tokens[:-1]) if token in _LINE_END):
        numbers = [token for token in words.tokens[start : words.next_of(_LINE_END, start)] if slots.is_signed(token)]
        if numbers and len(numbers[-1]) == 2 and (pc := next(people.pc(words, start), None)):
            hx[pc.value] = int(numbers[-1])
    if hx and all(LOWEST <= value <= HIGHEST for value in hx.values()):
        yield Hit(len(words), hx)


def _sheet(found: Found, lead: str = "") -> c.ChangeSheet | None:
    """Makes the changes in a list of items. `lead` is put before the list, for a row that has taken its first word."""
    vocabulary, text, who = found.vocabulary, lead + found.get("items"), found.get("owner")
    listed = listing.read(text, vocabulary)
    if listed.lines == c.SheetLines() and not lead and re.fullmatch(r"[^:\d]*", found.words.source):
        return None  # "sheet Tum Tum" asks to see one
    if listed.refusals:
        raise listed.refusals[0]
    if listed.unread or listed.lines == c.SheetLines():
        raise _unread(text, listed, who, found)
    own = vocabulary.sheet(who or found.who)
    others = [name for name in vocabulary.pcs if not (own and name == own.name)]
    command = c.ChangeSheet(listing.with_everyone(listed.lines, others), who)
    strangers = listing.strangers(listed.lines, text)
    if strangers and not vocabulary.confirmed:
        corrections = [c.corrected(command, name, pc) for name in strangers if (pc := names.near(name, others))]
        raise Refusal(listing.about_strangers(strangers), *corrections, command)
    doubted = list(dict.fromkeys((*listed.assumed, *listing.doubtful_names(listed.lines, found.words))))
    if doubted and not vocabulary.confirmed:
        rest = tuple(thing for thing in command.lines.gear if thing.name not in listed.assumed)
        without = replace(command, lines=replace(command.lines, gear=rest))
        raise Refusal(f"Shall I add {_in_quotes(doubted)} as gear?", command, without)
    return command


def _in_quotes(pieces: list[str]) -> str:
    return names.listed(f"“{piece[:60]}”" for piece in pieces[:3])


def _unread(text: str, listed: listing.Listed, who: str | None, found: Found) -> Refusal:
    """The refusal for a list that was not all understood.

    It suggests the list with a mistyped stat corrected, or without its remarks in brackets, or as new gear. Last, it
    suggests only the items that were understood.
    """
    vocabulary, stats = found.vocabulary, found.vocabulary.stats
    tries = [listing.respelt(text, stats, stats), re.sub(r"\([^()\d]*\)", "", text)]
    if listed.lines == c.SheetLines():
        tries.append(f"add {text}")
    repaired = [lines for each in tries if (lines := listing.whole(each, vocabulary))]
    readings = [c.ChangeSheet(lines, who) for lines in (*repaired, listed.lines) if lines != c.SheetLines()]
    unread = _in_quotes(listed.unread) or "that"
    cause = f"I can't read {unread}. Items look like this: {stats[0]} +2, 1-armor, shotgun 3-harm, add rope."
    return Refusal(cause, *readings)


def _hx(found: Found) -> c.ChangeSheet | None:
    """Sets Hx. Without "set", a colon or several names, "hx Marie +1" may mean adding 1, so it is not taken here."""
    is_plain = found.has("plain") or len(listing.read(f"hx {found.get('items')}", found.vocabulary).lines.hx) > 1
    return _sheet(found, "hx ") if is_plain and any(map(str.isdecimal, found.get("items"))) else None


def _items_without_notes(found: Found) -> c.ChangeSheet | None:
    lines = listing.whole(found.get("items"), found.vocabulary)
    return c.ChangeSheet(lines) if lines and not lines.notes else None


def _ask_whether_to_add_or_set(found: Found) -> None:
    """Raises Refusal for "sheet: +1 hard", which may mean one more than now, or a total of +1."""
    if counter := found.get("counter"):
        mark = c.Mark(counter, found.number("signed", "A count", -999, 999), found.get("owner"))
        raise Refusal(f"Does that change {counter} by so much?", mark)
    if sheet := found.vocabulary.sheet(who := found.get("owner") or found.who):
        amount, stat, other = found.number("signed", "A stat", LOWEST, HIGHEST), found.get("stat"), found.get("pc")
        if other:
            shift, outright = c.ShiftHx(other, amount, who), c.ChangeSheet(c.SheetLines(hx={other: amount}), who)
            raise Refusal("Does that shift the Hx, or set it?", shift, outright)
        values = [value for value in (sheet.stats.get(stat, 0) + amount, amount) if LOWEST <= value <= HIGHEST]
        readings = (c.ChangeSheet(c.SheetLines({stat: value}), who) for value in values)
        raise Refusal(f"Does that change {stat} by so much, or set it?", *readings)


def _gain(found: Found) -> c.ChangeSheet | None:
    """Adds gear. A thing with no rating, such as "rope", is added only after "add" or with "to my sheet"."""
    who = found.get("pc")
    lines = listing.whole(f"add {found.get('items')}", found.vocabulary)
    if lines is None or found.vocabulary.sheet(who or found.who) is None or not (lines.weapons or lines.gear):
        return None
    if listing.doubtful_names(lines, found.words) and not found.has("as_a_guess"):
        return None
    is_rated = lines.weapons or any(thing.armor is not None or thing.plus for thing in lines.gear)
    is_someone = any(found.vocabulary.character(thing.name) for kind in (lines.weapons, lines.gear) for thing in kind)
    is_only_gear = replace(lines, weapons=(), gear=()) == c.SheetLines()
    return c.ChangeSheet(lines, who) if (is_rated or found.has("plain")) and is_only_gear and not is_someone else None


def _carried(found: Found, who: str | None) -> tuple[str, ...]:
    """The things that were named, if the character has them all. One word of a thing's name is enough."""
    sheet, typed = found.vocabulary.sheet(who or found.who), found.all("thing")
    have = [names.key(name) for name in gear.droppable(sheet)] if sheet else []
    known = all(any(names.key(each) in (name, *name.split()) for name in have) for each in typed)
    return tuple(dict.fromkeys(typed)) if known else ()


def _lose(found: Found) -> c.ChangeSheet | None:
    drops = _carried(found, found.get("pc"))
    return c.ChangeSheet(c.SheetLines(drops=drops), found.get("pc")) if drops else None


def _hand_over(found: Found) -> list[c.Command]:
    return [c.HandOver(thing, found.get("taker"), found.get("pc")) for thing in _carried(found, found.get("pc"))]


TABLE = Table(
    "sheets and gear",
    phrases={
        "sheet_of": '[update|change|edit] ("sheet" [update] [[for|of] {owner}]|{pc:owner} \'s "sheet")',
        "gets": "gain|get|got|equip|buy|bought|(pick|picked) up|find|found|loot|looted|now (have|wear|carry)"
        "|new (weapon|gear)",
        "loses": "(drop|dropped|lose|lost|remove) <things>",
        "things": "[her|his|their] {thing} ([and] {thing})*",
        "list": "[her|his|their] (sheet|gear|inventory)",
        "hands": "(give|gave|hand|pass) ([over] <things> [over] to {pc:taker}|{pc:taker} <things>)",
    },
    slots=[items, owner, hx_by_line],
    rows=(
        Row("<sheet_of> {items}", _sheet),
        Row("<sheet_of> ({signed} ({stat}|hx [with] {pc}|{counter})|{counter} {signed})", _ask_whether_to_add_or_set),
        Row("{hx_by_line:hx}", lambda found: c.ChangeSheet(c.SheetLines(hx=found.get("hx"))), guess=True),
        Row("update {items}", _items_without_notes, guess=True),
        Row(r"[(set|update) =plain] hx [\: =plain] {items}", _hx),
        Row("(add =plain|<gets>) {items} [(to|on) <list> =plain]", _gain),
        Row("(add =plain|<gets>) {items} =as_a_guess", _gain, guess=True, loose=False),
        Row("add {counter}", c.Mark(""), guess=True),
        Row("give {pc} {items}|{pc} <gets> {items}|add {items} (to|for) {pc} ['s <list>] =plain", _gain, who=MC),
        Row("<loses> [(from|off) <list>]|take <things> off <list>", _lose),
        Row("{pc} <loses>|(drop|remove|take) (<things> (from|off) {pc} ['s <list>]|{pc} 's <things>)", _lose, who=MC),
        Row("<hands>", _hand_over),
        Row("{pc} <hands>", _hand_over, who=MC),
    ),
    examples={
        "sheet: 2-armor, rifle 2-harm, drop knife": "Changes your sheet. "
        "The MC names whose, as in “sheet Keeler: hard +2”.",
        "add grenades (4-harm area), rope": "Adds weapons, armor or other gear to your sheet.",
        "drop knife": "Takes a weapon or other gear off your sheet.",
        "give knife to Bish": "Moves a weapon or other gear from your sheet to theirs.",
    },
    controls=[
        Control(
            "Edit sheet",
            "pc, own",
            "sheet {it}: <Changes: {text}>",
            hint="Like: hard +2, 2-armor, add rope.",
            rare=True,
        ),
        Control(
            "Add gear",
            "own",
            "sheet {it}: add <Name: {text}> <Rating: |({1..6}-harm)|({1..6}-harm ap)|({1..3}-armor)|(+1armor)>",
        ),
        Control("Drop gear", "own", "sheet {it}: drop <Gear: {gear}>"),
        Control("Hand over", "own", "as {it}, give <Gear: {gear}> to <Character: {pc}>", rare=True),
    ],
)
