"""Reads the numbers on a pasted sheet. No line is refused: whatever is not plainly an item is kept as text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from forum_bridge.commands.rows import NoReading
from forum_bridge.commands.sheets import layout, listing
from forum_bridge.commands.sheets.layout import Line
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import SheetLines
from forum_bridge.rules.model.refusal import MOST_ON_A_SHEET

_STARTS = re.compile(r"(?i)\W{0,9}(?:(?:in [^\n:]{1,62}: ?)?(?:i(?:'ll|'d like to| will)? )?join(?:ing)?\b|name ?:)")
_LONGEST_LIST = 2000  # characters. A longer line is read as prose
_MOST_LINES = 500  # only this many are searched for items
_LONGEST_NAME = 4  # words in a thing's name. A longer one may be a sentence, so its line is kept as text too
# Things that have harm, armor or stats of their own, which must not be taken for the character's.
_OTHERS = (
    r"gang|followers|cult|crew|bikers|holding|hardhold"
    r"|bike|motorcycle|car|truck|van|jeep|bus|buggy|vehicles?|ride|dog|mount"
)
_ABOUT_OTHERS = re.compile(
    rf"(?i)\b(?:{_OTHERS})\b(?! (?:jacket|leathers|helmet|colou?rs))|\b(?:speed|handling|power)\W*\d"
)
_NOT_YET = re.compile(r"(?i)improve|advance|debilit")  # headings of what the character may get later
# Words that mark a sentence as a move's text. Its numbers apply only when that move is made, so they are not items.
_MOVE_TEXT = re.compile(
    r"(?i)\b(?:when|whenever|if(?! you like)|roll|on a|choose|inflicts?|suffers?|takes?|heals?|counts? as|instead of)\b"
)
_RATED = re.compile(r"(?i)(?<![\w+-])(\d|s|(?<=\()\+\d(?=[ -]?armo))[ -]?(harm|armou?r)\b(?![ -]piercing)")
_NUMBERS = re.compile(r"(?i)\d ?-?(?:harm|armo|barter|dmg|damage)|\b(?:harm|armou?r|barter|hx|xp)\W{0,4}\d")
_BEFORE_A_NAME = re.compile(
    r"(?i)[,;:=•|)+]|\. | - |\b(?:a|an|and|my|his|her|their|carr\w+|wear\w*|wield\w*|ha(?:s|ve))\b"
)


@dataclass
class PastedSheet:
    """What has been read so far, and what its writer must be asked about."""

    lines: SheetLines = field(default_factory=SheetLines)
    doubts: list[str] = field(default_factory=list)
    harm_is_bare: bool = False  # whether the sheet gives a number for harm without saying "left" or "taken"

    def take(self, given: SheetLines) -> bool:
        """Add these items. False, with none added, if they contradict an earlier line or would overfill the sheet."""
        with suppress(NoReading):
            lines = listing.merged(self.lines, given)
            if max(map(len, (lines.weapons, lines.gear, lines.bonuses, lines.hx, lines.counters))) <= MOST_ON_A_SHEET:
                self.lines = lines
                return True
        return False


def starts_a_sheet(text: str) -> bool:
    return _STARTS.match(text) is not None


def may_be_a_move(label: str, text: str) -> bool:
    """Whether a labelled note may be the text of a move, whose name is the label."""
    is_other = layout.HEADINGS.fullmatch(label) or _is_an_aside(label)
    return not is_other and re.search(r"(?i)\b(?:you|your|roll)\b", text) is not None


def read(name: str, text: str, vocabulary: Vocabulary) -> PastedSheet:
    sheet = PastedSheet()
    lines = layout.lines_of(text, vocabulary.stats)
    _repair_stats(sheet, lines, vocabulary.stats)
    sheet.take(SheetLines(stats_in(lines, vocabulary.stats)))
    heading, unsure = "", len(lines) > _MOST_LINES
    for before, line in zip((None, *lines), lines[:_MOST_LINES], strict=False):
        if line.is_a_heading or line.is_a_title:
            heading = line.title
        elif line.after_a_gap and before and before.title != heading:
            heading = ""
        if not line.is_a_heading:
            unsure |= line.is_unticked or _read_line(sheet, line, name, heading, vocabulary)
    if not (sheet.lines.armor or any(thing.armor for thing in sheet.lines.gear)):
        sheet.take(SheetLines(armor=_armor_in_prose(lines)))
    sheet.lines = replace(sheet.lines, notes=sheet.lines.notes | layout.notes(lines, vocabulary))
    if unsure:
        sheet.doubts.append("All the rest is kept as text.")
    return sheet


def _read_line(sheet: PastedSheet, line: Line, name: str, heading: str, vocabulary: Vocabulary) -> bool:
    """Add the line's items to the sheet. Returns whether it leaves a doubt: text with no label, or a stray number."""
    text = re.sub(rf"(?i)^(?:name ?: ?)?{re.escape(names.unquoted(name))}\b[ ,:-]*(?=the \w+$|$)", "", line.plain)
    implied, is_aside = _implied_word(heading, line), _is_an_aside(heading)
    is_hx = implied == "hx" and listing.looks_like_hx(text, vocabulary)
    label = layout.label_of(line, vocabulary) if text and not is_hx else None
    if not label and len(text) <= _LONGEST_LIST:
        listed = listing.read(text, vocabulary, implied)
        is_a_list = not listed.unread and listed.most_free <= _LONGEST_NAME
        is_all_own = _own(listed.lines, sheet, is_aside, vocabulary) == listed.lines
        if is_a_list and is_all_own and _take(sheet, listed.lines, text):
            line.kept = False
            return False
    if label and _is_an_aside(label[0]):
        return False
    # The line stays as text, but any weapon, armor or number that it plainly states is taken too.
    statements = _statements(text)
    for sentence in statements:
        for thing in _things(sentence, vocabulary):
            sheet.take(_own(thing, sheet, is_aside, vocabulary))
        pieces = re.split(r"[,;|]| - (?!\d)", re.sub(r"\([^()]*\)", "", sentence[:_LONGEST_LIST]))
        for piece in (piece for piece in pieces if re.search(r"\d", piece)):
            numbers = replace(listing.read(piece, vocabulary, implied).lines, weapons=(), gear=(), notes={}, bonuses=())
            _take(sheet, _own(numbers, sheet, is_aside, vocabulary), piece)
    return not label or any(map(_NUMBERS.search, statements)) or bool(stats_in([line], vocabulary.stats))


def _is_an_aside(heading: str) -> bool:
    """Whether the numbers under a heading or label belong to something else, such as a gang or a future improvement."""
    return bool(_ABOUT_OTHERS.search(heading) or _NOT_YET.search(heading))


def _implied_word(heading: str, line: Line) -> str:
    """The word that a heading puts before each item under it: "hx", "add", or none."""
    if re.fullmatch(layout.HX, heading, re.I):
        return "hx"
    return "add" if re.fullmatch(layout.GEAR, heading, re.I) and line.has_a_bullet else ""


def _own(given: SheetLines, sheet: PastedSheet, is_aside: bool, vocabulary: Vocabulary) -> SheetLines:
    """Only the items that the character has now: not their bike's armor, nor an improvement not yet taken."""
    gear = tuple(thing for thing in given.gear if thing.armor is None or not _ABOUT_OTHERS.search(thing.name))
    if is_aside:
        return SheetLines(weapons=given.weapons, gear=gear, gang=given.gang)
    stats = {stat: value for stat, value in given.stats.items() if sheet.lines.stats.get(stat) == value}
    given = replace(given, stats=stats, gear=gear, drops=())
    most = given.harm_max or vocabulary.game.settings.start_harm
    if vocabulary.rulebook.game.harm and (given.harm_left or given.harm_taken or 0) <= most:
        return given
    return replace(given, harm_left=None, harm_taken=None, harm_max=None)


def _take(sheet: PastedSheet, given: SheetLines, text: str) -> bool:
    """Add these items to the sheet, except that only the first line to give harm counts.

    A suggested `join` puts the harm as it was understood before the pasted text, so that is the one that counts.
    """
    if sheet.lines.harm_left is not None or sheet.lines.harm_taken is not None:
        given = replace(given, harm_left=None, harm_taken=None, harm_max=None)
    elif given.harm_left is not None or given.harm_taken is not None:
        sheet.harm_is_bare = not re.search(r"(?i)\b(?:left|taken|none|unhurt)\b", text)
    return sheet.take(given)


def _statements(text: str) -> list[str]:
    """The sentences that describe the character. Once a move's text starts, the rest of the line is left out."""
    sentences = re.split(r"(?<=[.!?]) (?!\(\d)", text)
    end = next((at for at, each in enumerate(sentences) if _MOVE_TEXT.search(re.sub(r"\([^()]*\)", "", each))), None)
    return [each for each in sentences[:end] if not _ABOUT_OTHERS.search(each)]


def _things(sentence: str, vocabulary: Vocabulary) -> Iterator[SheetLines]:
    """The weapons and armor in a sentence: each rating, such as "3-harm", named by the few words before it."""
    for rating in _RATED.finditer(sentence):
        before, bracket, inside = sentence[max(0, rating.start() - 150) : rating.start()].rpartition("(")
        if not bracket or ")" in inside:
            before, inside = before + bracket + inside, ""
        elif _RATED.search(inside):
            continue
        name = _BEFORE_A_NAME.split(re.sub(r"(?i)(?:\b(?:worth|does|is|for)\b|[\W_])+$", "", before))[-1].split()
        after = re.split(r"[).;]" if bracket else r"[,).;]", sentence[rating.end() : rating.end() + 100])[0]
        piercing = " ap" if re.search(r"(?i)\b(?:ap|armou?r[ -]piercing)\b", inside + after) else ""
        name = name or ([] if bracket else after.split()[:_LONGEST_NAME])  # "a 2-armor riot suit"
        if name and name[-1] != "you":
            called = " ".join(name[-_LONGEST_NAME:]).replace('"', "")
            yield listing.read(f'"{called}" {rating[1]}-{rating[2]}{piercing}', vocabulary).lines


def _armor_in_prose(lines: Sequence[Line]) -> int | None:
    """Armor that a sentence gives with no thing's name, as in "your saints give you 1-armor"."""
    sentences = (sentence for line in lines if line.kept for sentence in _statements(line.plain))
    found = (
        re.search(r"(?i)\b(?:you (?:have |get )?|wear(?:s|ing)? )(\d)[ -]?armou?r\b", sentence)
        for sentence in sentences
    )
    return next((int(each[1]) for each in found if each), None)


def stats_in(lines: Sequence[Line], stats: Sequence[str]) -> dict[str, int]:
    """The sheet's stats. Moves name stats too, so each is taken from the line that looks most like a list of stats."""
    stat = rf"(?P<stat>{'|'.join(map(re.escape, stats))})"
    value = r"(?P<value>[+-]? ?[0-3])(?![\d+]|\.\d|-[a-z])"
    name_first = re.compile(
        rf"(?i)(?<![a-z+])(?<!max ){stat}(?: ?\([a-z ,/;]*\)| is| of| at)?(?:[^\w+-]|-(?= ?[+-])){{0,20}}{value}"
    )
    value_first = re.compile(rf"(?i)(?<![\w+-]){value} ?{stat}\b(?! ?\(max)")
    ranked = []
    for line in lines:
        text = re.sub(r"(?<=[Ss]tats)(?=[A-Z])", " ", line.plain)
        forwards, backwards = list(name_first.finditer(text)), list(value_first.finditer(text))
        found = max(forwards, backwards, key=len)
        is_a_list = len(found) > 1 or any(each.start() <= 1 for each in found)
        if is_a_list or found is forwards:
            # Lower is better: first a line with every stat, then any list, "cool +1" over "+1 cool", and "current".
            rank = (len(found) < len(stats), not is_a_list, found is backwards, "current" not in text.lower())
            ranked += [(rank, each["stat"].lower(), int(each["value"].replace(" ", ""))) for each in found]
    best: dict[str, int] = {}
    for _, name, number in sorted(ranked, key=lambda each: each[0]):
        best.setdefault(name, number)
    return {name: best[name] for name in stats if name in best}


def _repair_stats(sheet: PastedSheet, lines: Sequence[Line], stats: Sequence[str]) -> None:
    """Rewrite "Wierd +1" as weird, "Weird: -" as 0, and the dashes of "Cool - 1, Hard - 2, Hot - 0" as colons."""
    as_typed = stats_in(lines, stats)
    missing = [stat for stat in stats if stat not in as_typed]
    no_plus = not any(value > 0 for value in as_typed.values())
    if not (missing or no_plus):
        return
    dashed = re.compile(rf"(?i)\b({'|'.join(map(re.escape, stats))})( ?- ?)(?=\d)")
    dashes = [found[2] for line in lines for found in dashed.finditer(line.plain)]
    are_colons = no_plus and (dashes.count(" - ") > 1 or len(dashes) >= len(stats) > 2)
    if are_colons:
        sheet.doubts.append("The dashes before the stats are not taken for minus signs.")
    for line in lines:
        line.plain = listing.respelt(dashed.sub(r"\1: ", line.plain) if are_colons else line.plain, missing, stats)
        for stat in missing:
            line.plain = re.sub(
                rf"(?i)\b({re.escape(stat)}) ?[:= ] ?(?:-|o|zero|nil)(?= ?[,;|]|$)", r"\1 0", line.plain
            )
    if repaired := [stat for stat in stats_in(lines, stats) if stat in missing]:
        sheet.doubts.append(f"Check {names.listed(repaired)}, which I could not read as it was written.")
