"""Splits a pasted sheet into tidy lines, and finds its headings and labelled paragraphs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from forum_bridge.commands.sheets import listing
from forum_bridge.commands.slots import HOURS
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar.tokens import tidy_lines
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import MOST_ON_A_SHEET

NOTES = "Notes"  # the label of text that has none
GEAR = r"(?:\w+ )?(?:gear|weapons?|weapon\(s\)|equipment|inventory|crap|items|stuff|possessions)(?: (?:and|&) barter)?"
HX = r"hx|history"
HEADINGS = re.compile(
    rf"(?i){GEAR}|{HX}|stats|attributes|(?:\w+ )?moves|looks?|appearance|description|background|bio|notes?"
    r"|(?:improvements?|advances|advancements?)(?: taken)?|debilities|barter|armou?r|harm|xp|experience"
)
_BULLET = re.compile(r"^(?>[\[(][ xX_✓✔]?[\])]|\d{1,2}[.)] |[-+](?![ ]?\d)|[^\w\"(\[+.-]|_)++")
_TICKED = re.compile(r"(?im)^[ *•-]{0,4}(?:[\[(][x✓✔][\])]|[☒☑✓✔])[ *]{0,3}\w")
_UNTICKED = re.compile(r"[ *•-]{0,4}(?:[\[(][ _]?[\])]|[☐□⬜])")
# A track is a row of boxes or dots, such as "XP: ●●○○○". A clock is harm given as an hour, such as "Harm: 9:00".
_FILLED, _EMPTY = r"[\[(] ?[x/✓✔*•] ?[\])]|[x●■☒☑◉✓✗⬛⚫▣◆]", r"[\[(][ _]{0,3}[\])]|[o○□☐◯⬜⚪◇_]"
_TRACK = re.compile(
    rf"(?i)\b(harm|xp|exp|experience)\b[ :=-]{{0,4}}((?:(?:{_FILLED}|{_EMPTY})[ |/-]{{0,3}}){{3,12}})(?<![ |/-])(?!\w)"
)
_CLOCK = re.compile(r"(?i)\b(harm)(?: clock| countdown)?[ :=-]{1,4}(0?[0369]|1[012])(?::00| o'clock)")
# A line that starts like this continues the paragraph before it.
_CONTINUATION = re.compile(r"[^A-Z]|(?:On|Choose|Pick|Spend|If|When|For|Hold|Ask)\b")


@dataclass
class Line:
    typed: str
    plain: str  # the text to read: tidied, and with no bullet. It is empty for an unticked line
    after_a_gap: bool  # whether a blank line comes before it
    has_a_bullet: bool
    is_unticked: bool  # an empty box, on a sheet that has ticked ones, marks a choice that the player did not take
    kept: bool = True  # whether it goes in the sheet's notes. False once all of it has been read as items

    @property
    def title(self) -> str:
        return self.plain.strip(" :*_=#-[]")

    @property
    def is_a_heading(self) -> bool:
        return HEADINGS.fullmatch(self.title) is not None

    @property
    def is_a_title(self) -> bool:
        """Whether it is a few words on a line of their own, such as a move's name."""
        return not self.has_a_bullet and re.fullmatch(r"[A-Z][^\d,.:;?()]{1,38}", self.title) is not None


def lines_of(text: str, stats: Sequence[str]) -> list[Line]:
    text = _without_tables(text, stats)
    lines, after_a_gap, has_ticks = [], False, _TICKED.search(text) is not None
    for typed in text.splitlines():
        tidied = tidy_lines(typed)
        plain = _BULLET.sub("", _CLOCK.sub(_hour_as_harm, _TRACK.sub(_track_as_numbers, tidied))).strip()
        if re.search(r"[^\s=*_~#|•-]", tidied):
            has_a_bullet = _BULLET.match(tidied) is not None
            is_unticked = has_ticks and _UNTICKED.match(tidied) is not None and not _is_one_stat(plain, stats)
            lines.append(Line(typed.strip(), "" if is_unticked else plain, after_a_gap, has_a_bullet, is_unticked))
        after_a_gap = not plain
    return lines


def _is_one_stat(line: str, stats: Sequence[str]) -> bool:
    """Whether the line gives a single stat. A box beside that marks a highlight, and the stat counts either way."""
    return line.lower().startswith(tuple(stats)) and not all(stat in line.lower() for stat in stats)


def _without_tables(text: str, stats: Sequence[str]) -> str:
    """Put each number beside its name, where a table has it on the next line or under a row of names."""
    name = rf"\b(?:{'|'.join(map(re.escape, stats))}|armou?r|harm|xp|experience|barter)\b"
    number = r"[-+−–=]?\d(?:/\d)?(?![\w-])"

    def paired(table: re.Match[str]) -> str:
        header, values = re.findall(name, table[1], re.I), re.findall(number, table[2])
        return ", ".join(map(" ".join, zip(header, values, strict=True))) if len(header) == len(values) else table[0]

    rows = rf"((?:{name}(?:[^\w+=−–-]|-(?!\d)){{1,80}}+){{3,12}})((?:[^\w+=−–-]{{0,9}}{number}){{3,12}})"
    text = re.sub(rows, paired, text, flags=re.I)
    text = re.sub(r"(?i)\n\s{0,9}(?=\((?:\d|s)[ -]?(?:harm|armo))", " ", text)
    cell = rf"(?:{number}|(?:(?:{_FILLED}|{_EMPTY}) ?){{3,12}})"
    return re.sub(rf"(?im)^([^\w\n]{{0,4}}{name}:?)\s{{1,9}}({cell}) *$", r"\1 \2", text)


def _track_as_numbers(track: re.Match[str]) -> str:
    """Turns "XP: ●●○○○" into "XP 2/5"."""
    filled = len(re.findall(_FILLED, track[2], re.I))
    return f"{track[1]} {filled}/{len(re.findall(f'{_FILLED}|{_EMPTY}', track[2], re.I))}"


def _hour_as_harm(clock: re.Match[str]) -> str:
    return f"{clock[1]} {HOURS[int(clock[2]) % 12]}"


def label_of(line: Line, vocabulary: Vocabulary) -> tuple[str, str] | None:
    """A labelled line's label, and its text as it was typed. The label of "Moves: Ice Cold: when…" is "Ice Cold"."""
    found = listing.labelled(line.plain, vocabulary)
    if found is None or not found[1] or (" " in found[0] and _CONTINUATION.match(line.plain)):
        return None
    text = line.typed.replace("：", ":").partition(":")[2].strip()
    inner = listing.labelled(found[1], vocabulary) if found[0].lower().endswith(("move", "moves")) else None
    return (inner[0], text.partition(":")[2].strip()) if inner else (found[0].strip("*_ "), text)


def notes(lines: Sequence[Line], vocabulary: Vocabulary) -> dict[str, str]:
    """The text of the kept lines, by label. A line with no label goes under its paragraph's, or under its heading."""
    found: dict[str, list[str]] = {}
    heading = label = NOTES
    for line, following in zip_longest(lines, lines[1:]):
        text = line.typed
        has_room = len(found) < MOST_ON_A_SHEET - 2  # two labels are reserved: NOTES, and the current heading
        text_follows = following and following.kept and not (following.is_a_title or label_of(following, vocabulary))
        starts_a_paragraph = line.after_a_gap and label in found and not _CONTINUATION.match(text)
        if starts_a_paragraph or line.is_unticked or not line.kept:
            label = heading
        if not line.kept:
            continue
        if line.is_a_heading:
            heading = label = line.title.capitalize() if has_room else NOTES
            continue
        if has_room and line.is_a_title and text_follows:
            label = line.title
            continue
        if has_room and (labelled := label_of(line, vocabulary)):
            label, text = labelled
        label = names.exact(label, found) or label
        found.setdefault(label, []).append(text)
    return {label: "\n".join(texts) for label, texts in found.items()}
