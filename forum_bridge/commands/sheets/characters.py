"""Reading `join`, `sheet` and `npc`: whose sheet it is, and then its items."""

import re
from dataclasses import replace

from forum_bridge.commands.language import english
from forum_bridge.commands.language.tokens import is_signed
from forum_bridge.commands.language.values import account_name, checked_name
from forum_bridge.commands.language.vocabulary import resembles
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play.clauses import own_weapon
from forum_bridge.commands.sheets import changes
from forum_bridge.commands.sheets.items import grammar
from forum_bridge.commands.sheets.lines import read_sheet, split_name
from forum_bridge.commands.sheets.numbers import read_numbers
from forum_bridge.rules.characters.cast import SAMPLE_NPC, sample_sheet
from forum_bridge.rules.characters.gear import droppable
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Sheet
from forum_bridge.rules.model.stems import stem

_RATED = re.compile(r"(?i)\b(?:\d+|s)[ -]?(?:harm|armou?r)\b")
_AFTER_A_NAME = re.compile(r"(?:\. (?:Her|His|Their|My|She|He|Stats)| who| whose| has| stats)\b[^\"]*$")
_INTRODUCES = english.words("as character char pc name named called is am i'm im")
_BEFORE_A_NAME = english.FILLER | _INTRODUCES | {"new", "character's"}
_DROPS = ("drop", "los", "remov")


def join(words: Words, lead: Lead) -> c.Command:
    words.take("the game", "game", "in", "up")
    words.take("as", "with")
    is_plain = words.lower[lead.start : words.at] == ["join", "as"] and _ends_in_a_colon(words)
    if words.skip() and words.next in ("name", "character") and words.peek(1) in (":", "is", "="):
        words.at += 2
    elif not is_plain:
        _pass_introduction(words)
    text = words.rest()
    name, items = split_name(text, words.vocabulary)
    if not name:
        line = f"join as Newcomer: {text}" if text else c.Join("Newcomer", sample_sheet(words.vocabulary.rulebook))
        raise Refusal("Give the character's name after “join as”.", line, example=True)
    if not text[len(name) :].startswith(":"):
        name = _AFTER_A_NAME.sub("", name)
    items = re.sub(r"(?i)^ ?(?:(?:her|his|their|my) )?stats(?: are)? (?=\w)", "", items)
    account = None
    if named := re.fullmatch(r'(?i)("[^"]*"|[^"].*?),? for (.+)', name):
        name, account = named[1], account_name(named[2])
    elif named := re.match(r'(?i) *for,? ("[^"]*"|[^:,]+)[:,]', items):
        account, items = account_name(named[1].strip()), items[named.end() :]
    if named := re.match(r"(?i) *(?:the|an?) ([^\W\d]+(?: d')?)(?= ?[,.:;]|$)", items):
        items = f"playbook {named[1]},{items[named.end() + 1 :]}"
    if named := re.fullmatch(r"([^()\"]+) \((?:[Tt]he )?([A-Z][^\W\d]+(?: D')?)\)", name):
        name, items = named[1], f"playbook {named[2]}, {items}"
    items = re.sub(r"(?i)[.,!] thank(?:s| you)[a-z !]{0,20}$", "", items)
    command = c.Join(checked_name(name), read_sheet(items, words.text, words.vocabulary), account)
    _check_joining(command, items, words)
    if not is_plain and (called := re.fullmatch(r"[a-z][a-z ]* (?:named|called) ([A-Z].*)", name)):
        raise Refusal(f"Is the name only {called[1]}?", replace(command, name=called[1]), others=[command])
    return command


def _ends_in_a_colon(words: Words) -> bool:
    """In the plain form, "join as NAME: …", the name is all that stands there."""
    return next((word for word in words.lower[words.at :] if word in english.SEPARATORS), "") == ":"


def _pass_introduction(words: Words) -> None:
    """Pass over "a character called" or "my name is", but not the start of "the Kid" or "just Jim"."""
    rest = words.fork(words.at)
    while rest.next in _BEFORE_A_NAME and (not rest.is_capital() or rest.next in ("i", "i'm", "my")):
        word = rest.next
        rest.at += 1
        if word in ("named", "called", "is") or (word in _INTRODUCES and rest.is_capital()):
            words.at = rest.at


def _check_joining(command: c.Join, items: str, words: Words) -> None:
    lines = command.lines
    if lines.harm_left == 0:
        cause = "Harm counts down here, so 0 would be dying. For someone unhurt, leave Harm out."
        raise Refusal(cause, replace(command, lines=replace(lines, harm_left=None)))
    dashed = re.findall(rf"(?i)\b{grammar(words.vocabulary.stats).stat} - \d", items)
    if len(dashed) > 1 and len(dashed) == len(lines.stats):
        plus = replace(lines, stats={stat: abs(value) for stat, value in lines.stats.items()})
        raise Refusal("Are those dashes minus signs?", replace(command, lines=plus), others=[command])


def sheet(words: Words, lead: Lead) -> c.Command:
    pcs, who = words.vocabulary.pcs, lead.who
    if words.next != ":" and words.skip():
        words.take("for", "as", "of", "update")
        words.skip()
        start, end = words.at, _sheet_owner(words)
        if end > start:
            who, words.at = checked_name(words.slice(start, end).removeprefix("@")), end
    items = words.fork(words.at)
    # "sheet: +1 hard" could raise it or set it, and "sheet: raise hard by 1" is no list.
    if items.skip() and is_signed(items.next) and words.vocabulary.sheet(who):
        if command := changes.rating(items, Lead(lead.start, who=who)):
            return command
    elif (
        items.next.isalpha()
        and changes.direction_of(items.next)
        and items.peek(1) in (*words.vocabulary.stats, "my", "hx")
    ) and (command := changes.rating(items.fork(items.at + 1), Lead(items.at, who=who))):
        return command
    text, whole = words.rest(), words.text
    if (named := re.search(r"(?i),? as ([^,:]{1,62})$", text)) and resembles(named[1], pcs):
        who, text, whole = named[1], text[: named.start()], whole[: -len(named[0])]
    if not who and names.exact(text, words.vocabulary.game.sheets):  # of one who has left the game
        return c.Show("sheet", text)
    if not text or text.lower() in english.POLITE:
        if not who and words.lower[0] == "my" and (own := words.vocabulary.sheet()):
            who = own.name
        return c.Show("sheet", who) if who else c.Show("status", "sheets")
    return c.ChangeSheet(read_sheet(text, whole, words.vocabulary), who)


def _sheet_owner(words: Words) -> int:
    """Where the name ends in `sheet NAME: …`. The words before a colon may be an item's instead."""
    start, rest = words.at, words.slice(words.at, len(words))
    name, items = split_name(rest, words.vocabulary)
    before_colon = rest[len(name) :].lstrip().startswith(":")
    is_rated = _RATED.match(items.lstrip(" (")) is not None and "harm" in items.lstrip(" (")[:8].lower()
    is_item = re.match(grammar(words.vocabulary.stats).item_start, rest, re.I) is not None
    if words.at_known() and not is_item and (is_rated or not before_colon):
        return words.known()
    if not name or not items.strip():
        return words.known()
    if resembles(name, words.vocabulary.pcs) or (before_colon and not is_rated):
        return sum(begins < words.spans[start][0] + len(name) for begins, _ in words.spans)
    return start


def gear(words: Words, lead: Lead) -> c.Command | None:
    """ "add grenades (4-harm)" and "drop my knife", with no "sheet" before them."""
    is_drop = stem(words.lower[lead.start]) in _DROPS
    if words.vocabulary.by_mc and words.is_capital() and words.vocabulary.sheet(lead.who) is None:
        return None  # "add Rolf (2-harm, 1-armor)" is an NPC
    words.skip(english.ARTICLES | {"new"})
    if is_drop:
        sheet = words.vocabulary.sheet(lead.who)
        weapon = _listed(words, sheet) or own_weapon(words, sheet)
        words.take("from my sheet", "from sheet", "from the sheet")
        if weapon and words.take("add", "and add"):
            text = f"drop {weapon}, add {words.rest()}"
            return c.ChangeSheet(read_sheet(text, f"sheet: {text}", words.vocabulary), lead.who)
        return (
            c.ChangeSheet(c.SheetLines(drops=(weapon,)), lead.who)
            if weapon and not words.skip(english.POLITE)
            else None
        )
    if words.next in ("default", "start", "starting", "comeback") or words.at_known():
        return None
    is_talk = (english.FILLER - english.ARTICLES | english.PRONOUNS | english.LINKS) & set(words.lower[words.at :])
    text, to_sheet = re.subn(r"(?i) (?:to|on) (?:my|her|his|the) (?:sheet|gear|inventory)", "", words.rest())
    if text[:1].isalpha() and (to_sheet or (words.lower[lead.start] == "add" and not is_talk)):
        return c.ChangeSheet(read_sheet(f"add {text}", f"sheet: add {text}", words.vocabulary), lead.who)
    if not _RATED.search(text) or (text[0] in "+-0123456789" and not text.partition("harm")[2]):
        return None
    return c.ChangeSheet(read_sheet(text, f"sheet: {text}", words.vocabulary), lead.who)


def _listed(words: Words, sheet: Sheet | None) -> str | None:
    """Something on the sheet, by its whole name."""
    for name in sorted(droppable(sheet) if sheet else (), key=len, reverse=True):
        if words.take(name.lower()):
            return name
    return None


def bare_lines(words: Words, lead: Lead) -> c.Command | None:
    """ "Hx: Marie +2, Bish -1" can only be a sheet's."""
    if words.next != "hx" or not any(map(is_signed, words.lower)):
        return None
    text = words.rest()
    return c.ChangeSheet(read_sheet(text, f"sheet: {text}", words.vocabulary), lead.who)


def npc(words: Words) -> c.Command:
    words.take("called", "named")
    text = words.rest()
    name, items = split_name(text, words.vocabulary, npc=True)
    if not name:
        raise Refusal(
            "Give the NPC's name, then its numbers.", f"npc Stranger: {text or '2-harm, 1-armor'}", example=True
        )
    name = checked_name(
        re.sub(r"(?: who)? (?:has|have|is|are|with|as|deals|does|inflicts)(?: an?)?$", "", name.removeprefix("@"))
    )
    if not items.strip():
        raise Refusal(f"Give {name}'s numbers.", c.WriteNpc(name, SAMPLE_NPC), example=True)
    if (
        re.match(r"(?i)[^\d:]*,(?! ?(?:harm|armou?r|size))[^\d:]*:", text)
        and not names.is_forced(name)
        and text[len(name) :].startswith(",")
    ):
        raise Refusal("One command writes one NPC.", f"npc {name}:{text.partition(':')[2]}", example=True)
    return c.WriteNpc(name, read_numbers(items, words.text))
