"""Reading `join`: the character's name, and then their sheet."""

import re
from collections.abc import Iterator
from dataclasses import replace

from forum_bridge.commands import people, slots
from forum_bridge.commands.rows import Control, Found, Row, Table, Words
from forum_bridge.commands.sheets import listing, pasted
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.commands.writing import sheet_items
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import tidy_lines
from forum_bridge.rules.characters.cast import sample_sheet
from forum_bridge.rules.limits import NOTES
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import MOST_ON_A_SHEET, Refusal

_INTRODUCTION = (
    r"(?:(?:(?:my )?(?:character(?:'s)? )?name|character|pc)(?: is\b| ?[:=])|(?:a character )?(?:called|named)\b)"
)
# The character's name and any "for ACCOUNT", up to the punctuation that starts the sheet.
_HEAD = re.compile(
    rf'(?i)[\s:,]*(?:{_INTRODUCTION}\s*)?(?P<name>["“][^"”\n]+["”]|[^\n]*?)'
    r'(?:,? for,? @?(?P<account>"[^"\n]+"|[^\n]+?))?(?:\s*[:：,，;|\n]| \(| [-–—/] |\Z)'
)
_BEFORE_A_SHEET = ("as", "with", "game", "in", "up", "is", "called", "named")
_IN_NO_NAME = ("i", "my")
_NAME_LINE = re.compile(r"(?im)^\W*(?:character )?name\W*:[ *]*([^\n,(|]+)")


def sheet_text(words: Words, at: int) -> Iterator[Hit]:
    """Matches the rest of the text or, if that is one line, the part before "then". The value is the span of tokens."""
    if slots.starts_free_text(words, at) and words.tokens[at] not in _BEFORE_A_SHEET:
        for end in {len(words), len(words) if "\n" in words.tokens else words.next_of(frozenset(["then"]), at + 1)}:
            yield Hit(end, (at, end), free=True)


def whole_sheet(words: Words, at: int) -> Iterator[Hit]:
    """Matches a text that names every stat, if it is from someone who has no character yet."""
    is_new = not (words.vocabulary.by_mc or words.vocabulary.game.characters_of(words.vocabulary.account))
    if at == 0 and is_new and set(words.tokens).issuperset(words.vocabulary.stats):
        yield Hit(len(words), (0, len(words)), free=True)


def _as_typed(words: Words, start: int, end: int) -> str:
    """The text of these tokens. Its first line is tidied, and the others are as typed, blank lines included."""
    first, _, others = words.typed(start, end).partition("\n")
    if not others:
        return first
    typed, count = words.typed_text.split("\n"), others.count("\n") + 1
    starts = [number for number, line in enumerate(typed) if tidy_lines(line)]
    return "\n".join([first, *typed[starts[-count - 1] + 1 :]])


def _split(text: str, stats: tuple[str, ...]) -> tuple[str, str | None, str]:
    """Split the text into the name, any account, and the sheet. With no colon, the name ends at the first stat."""
    number = r"[ :=(]{0,3}[+-]? ?\d(?![\d:]| ?:)"
    stat = rf"(?:{'|'.join(map(re.escape, stats))})"
    first_stat = re.search(
        rf"(?i)(?:^|(?:\.| [-/])? (?:with |stats:? )?)(?={stat}{number}|[+-]\d ?{stat}\b)", text[:200]
    )
    head = _HEAD.match(text[: first_stat.start()] if first_stat and not text.startswith('"') else text)
    assert head is not None
    account = head["account"] and names.unquoted(head["account"])
    return head["name"].strip(), account, text[head.end() - head[0].endswith("(") :].lstrip(". ")


def _join(found: Found) -> c.Join | None:
    vocabulary, span = found.vocabulary, found.get("sheet_text")
    if len(found.words.typed_text) > NOTES:
        raise Refusal(f"A sheet has at most {NOTES:,} characters. If it is in a tag, is that closed?")
    if found.has("as"):  # "join as Rook" does not mean "as Rook, join"
        return None
    whole = _as_typed(found.words, *span) if span else ""
    typed, account, text = _split(whole, vocabulary.stats)
    is_named = typed and found.words.token(span[0] - 1) != "\n" and not found.has("without_join")
    if not is_named and (name_line := _NAME_LINE.search(whole)):
        typed, account, text = name_line[1].strip(), None, whole
    if not names.key(typed):
        example = c.Join("Newcomer", sample_sheet(vocabulary.rulebook))
        raise Refusal("Give the character's name after “join as”.", example, example=True)
    name, other_words = _name_in(typed)
    are_items = listing.whole(other_words, vocabulary) is not None  # most often a playbook: "Rex the Gunlugger"
    text = f"{other_words}, {text}" if are_items else text
    sheet = pasted.read(name, text, vocabulary)
    if "\n" in text and (doubted := listing.doubtful_names(replace(sheet.lines, gear=()), found.words)):
        sheet.doubts.append(f"I take “{doubted[0]}” for a weapon.")
    others = []
    if other_words and not are_items:
        sheet.doubts.insert(0, f"I take the name to be only {name}.")
        others.append(c.Join(slots.checked_name(f'"{typed}"'), sheet.lines, account))
    if found.has("without_join"):
        if len(sheet.lines.stats) < len(vocabulary.stats):
            return None
        sheet.doubts.insert(0, "It does not say “join”.")
    return _with_its_question(c.Join(slots.checked_name(name), sheet.lines, account), others, sheet, text, vocabulary)


def _name_in(typed: str) -> tuple[str, str]:
    """Split the capitalised name from the words around it: "a brainer named Nadja" gives "Nadja" and the rest."""
    words = typed.split()
    may_be_part = [not word[0].islower() and word.lower().partition("'")[0] not in _IN_NO_NAME for word in words]
    if names.is_forced(typed) or (len(words) <= people.MOST_NEW_WORDS and not any(may_be_part)):
        return typed, ""
    start = may_be_part.index(True) if any(may_be_part) else len(words) - 1
    end = next((at for at in range(start + 1, len(words)) if not may_be_part[at]), len(words))
    start -= words[start - 1 : start] == ["the"]
    return " ".join(words[start:end]), " ".join(words[:start] + words[end:])


def _with_its_question(
    command: c.Join, others: list[c.Join], sheet: pasted.PastedSheet, text: str, vocabulary: Vocabulary
) -> c.Join:
    """Finish the join. If its sheet has notes or doubts, add a `Paste` with the question to ask, and other readings."""
    lines, *other_lines = _harm_readings(sheet, vocabulary, is_one_line="\n" not in text.strip())
    if strangers := listing.strangers(lines, text):
        sheet.doubts.append(listing.about_strangers(strangers))
    pcs = list(vocabulary.pcs)[: MOST_ON_A_SHEET - len(lines.hx)]
    lines = listing.with_everyone(lines, pcs)
    if not (lines.notes or sheet.doubts):
        return replace(command, lines=lines)
    moves = [label for label, words in lines.notes.items() if pasted.may_be_a_move(label, words)]
    shown = f"Is this {names.unquoted(command.name)}? {sheet_items(replace(lines, notes={}))}."
    paste = c.Paste(text if lines.notes else "", "\n".join((shown, *sheet.doubts)), bool(sheet.doubts), tuple(moves))
    readings = [replace(command, lines=listing.with_everyone(each, pcs), paste=paste) for each in other_lines]
    readings += [replace(each, lines=lines, paste=paste) for each in others]
    return replace(command, lines=lines, paste=replace(paste, others=tuple(readings)))


def _harm_readings(sheet: pasted.PastedSheet, vocabulary: Vocabulary, is_one_line: bool) -> list[c.SheetLines]:
    """What a sheet's harm may mean if it says neither "left" nor "taken", likeliest first.

    Most groups write the harm taken, but this game may count what is left. Nobody joins already dying, so both 0 and
    6/6 are read as unhurt.
    """
    lines, usual = sheet.lines, vocabulary.game.settings.start_harm
    level, most = lines.harm_left or lines.harm_taken or 0, lines.harm_max or usual
    if not sheet.harm_is_bare:
        return [lines]
    taken = replace(lines, harm_left=None, harm_taken=level % most)
    if level % most == 0:
        if is_one_line and lines.harm_left == 0 and not lines.harm_max:  # "sheet: harm 0" would mean dying
            sheet.doubts.append("Harm counts down here, but I take “harm 0” to mean unhurt.")
        if level and vocabulary.rulebook.game.harm_up:
            sheet.doubts.append(f"Harm counts up here, but I take harm {level} to mean unhurt.")
        if most != usual and not level:
            sheet.doubts.append(f"Their Harm has {most} segments, where this game's usual is {usual}.")
        return [replace(taken, harm_taken=None, harm_max=None) if most == usual else taken]
    if vocabulary.rulebook.game.harm_up:
        return [taken]
    sheet.doubts.append(f"I take harm {level} to be what they have suffered. If it is what is left, send “yes 2”.")
    return [taken, lines]


TABLE = Table(
    "joining",
    slots=[sheet_text, whole_sheet],
    rows=(
        Row(
            "(join [game|in|up]|(new|create) (character|pc)|sign [me] up) [as|with] [called|named] [{sheet_text}]",
            _join,
            loose=False,
        ),
        Row(r"(name \:|character (\:|be [called|named])) {sheet_text}", _join, loose=False),
        Row("{whole_sheet:sheet_text} =without_join", _join, guess=True, loose=False),
    ),
    examples={
        "join as Rook: cool +2, hard 0, hot +1, sharp +1, weird -1, 1-armor, machete 3-harm": "Joins with that "
        "character. You can paste a whole sheet after the name."
    },
    controls=[
        Control(
            "Paste a whole sheet",
            "characters",
            "join as <Character: {text}>: <Sheet: {lines}>",
            hint="If any of it is unclear, you are asked first.",
        )
    ],
)
