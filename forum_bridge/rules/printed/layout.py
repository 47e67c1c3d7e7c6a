"""Splitting pasted text into paragraphs and lists, even if a PDF has wrapped it or it is all on one line."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from forum_bridge.invisible import INVISIBLE
from forum_bridge.rules.printed.patterns import PATTERNS

_CLEANED = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "’": "'", "＋": "+"}
    | dict.fromkeys(INVISIBLE)
    | dict.fromkeys("\ufe0e\ufe0f")  # these only choose how a bullet is drawn
)
_WIDEST_PRINT = 135  # characters: text with a longer line than this was not wrapped to fit a printed page


@dataclass(slots=True)
class Paragraph:
    text: str
    items: list[str] = field(default_factory=list)  # the list that follows it


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    bulleted: bool = False
    full: bool = False  # it fills the page's width, so it may end only because it was wrapped
    run_in: bool = False  # it was one of several items on one line


def paragraphs(text: str) -> list[Paragraph]:
    found = [Paragraph("")]
    lines = _joined(_lines(text))
    bare_list = False  # whether these lines are the items of a list that has no bullets
    for index, line in enumerate(lines):
        if not line.text:
            bare_list = bare_list and not found[-1].items
        elif _starts_band(line.text) or not (line.bulleted or bare_list):
            found.append(Paragraph(line.text))
            bare_list = _opens_bare_list(lines, index)
        else:
            item, rest = _split_off_prose(line, found[-1].items, last=not _is_item(lines, index + 1))
            found[-1].items.append(item)
            if rest:
                found.append(Paragraph(rest))
                bare_list = False
    # A single item is not a list: its "bullet" is most likely a dash that line wrapping put at the start of a line.
    return [each if len(each.items) != 1 else Paragraph(f"{each.text} – {each.items[0]}") for each in found]


def sentences(text: str) -> list[str]:
    return [sentence for sentence in PATTERNS["sentence break"].split(text) if sentence]


def ends_a_sentence(text: str) -> bool:
    return bool(PATTERNS["ends a sentence"].search(text[-2:]))


def run_on_items(text: str) -> list[str]:
    """The items of "fight, flee, or hide." A list with semicolons or slashes is split only at those."""
    mark = next((mark for mark in ("; ", " / ", ", or ") if mark in text), "")
    pattern = {"; ": r"; (?:or |and )?", " / ": " / ", ", or ": ", (?:or )?", "": ", (?:and )?| or "}[mark]
    return [item.strip() for item in re.split(rf"(?:{pattern})(?![^()]{{0,200}}\))", text.rstrip(".")) if item.strip()]


def _lines(text: str) -> list[_Line]:
    """The text's lines, without Markdown, bullets or page numbers. Items that share a line each get their own."""
    text = re.sub("\u00ad *\n", "", "\n".join(text.splitlines())).translate(_CLEANED)
    width = max((len(line.strip()) for line in text.splitlines()), default=0)
    # Markdown comes along when a move is copied from a wiki, even to a forum that has none.
    text = PATTERNS["italics"].sub(r"\2", PATTERNS["bold"].sub("", text))
    # Otherwise "choose" and then "2. On a miss" would look like the second item of a list.
    text = PATTERNS["break before a number"].sub(r"\1 ", text)
    printed = [" ".join(PATTERNS["markdown marks"].sub("", line).split()) for line in text.splitlines()]
    printed = [line for before, line in pairwise(["", *printed]) if not _is_page_number(before, line)]
    # A line that starts in the middle of a sentence shows that the text was hard-wrapped.
    wrapped = width <= _WIDEST_PRINT and any(_runs_on(before, after) for before, after in pairwise(printed))
    lines: list[_Line] = []
    for line, following in pairwise([*printed, ""]):
        shortened = not lines and not ends_a_sentence(line)  # the move's name took up part of the first line
        full = wrapped and (shortened or len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * width)
        parts = [part.strip() for part in PATTERNS["run-in symbol"].split(line) if part.strip()] or [""]
        pieces = [piece for part in parts for piece in _split_at_marks(part)]
        for piece in pieces:
            bulleted, words = False, piece
            while bullet := PATTERNS["bullet"].match(words):
                bulleted, words = True, words[bullet.end() :]
            lines.append(_Line(words, bulleted=bulleted, full=full, run_in=len(pieces) > 1))
    return lines


def _is_page_number(before: str, line: str) -> bool:
    return bool(PATTERNS["page number"].fullmatch(line)) and (not before or ends_a_sentence(before))


def _runs_on(before: str, after: str) -> bool:
    return bool(before) and after[:1].islower() and not ends_a_sentence(before)


def _split_at_marks(line: str) -> list[str]:
    """Split "choose 1: - fight - flee" into three lines. It needs two dashes or numbers, after punctuation."""
    if not (first := PATTERNS["first run-in mark"].search(line)):
        return [line]
    pieces, mark, start = [line[: first.start()]], first["mark"], first.end()
    while (end := line.find(f" {(mark := _next_mark(mark))} ", start)) >= 0:
        pieces.append(line[start:end])
        start = end + 1
    return [*pieces, line[start:]] if len(pieces) > 1 else [line]


def _next_mark(mark: str) -> str:
    """The next item's mark: "2." after "1.", "b)" after "a)", and the same dash after a dash."""
    return re.sub(r"[1-8a-g]", lambda count: chr(ord(count[0]) + 1), mark)


def _joined(lines: list[_Line]) -> list[_Line]:
    """Rejoin lines that were only wrapped to fit a page. A bullet alone on its line joins the next line."""
    joined: list[_Line] = []
    for index, line in enumerate(lines):
        if joined and line.text and not line.bulleted and _continues(joined[-1], line, lines[index + 1 : index + 4]):
            last = joined.pop()
            line = _Line(_rejoined(last.text, line.text), bulleted=last.bulleted, full=line.full, run_in=last.run_in)
        joined.append(line)
    return joined


def _continues(last: _Line, line: _Line, ahead: list[_Line]) -> bool:
    """Whether `line` is the rest of `last`, and not a new paragraph or item. `ahead` has the next few lines."""
    if not last.text:
        return last.bulleted
    stopped = ends_a_sentence(last.text)
    if _starts_band(line.text) and (stopped or not line.text[0].islower()):
        return False
    if last.bulleted and stopped and PATTERNS["title"].fullmatch(line.text):
        return False
    if last.text.endswith(":"):
        alone = not ahead or not ahead[0].text or ahead[0].bulleted or _starts_band(ahead[0].text)
        return _is_mid_list(line, ahead) if last.bulleted else line.text[0].islower() and (last.full or alone)
    if last.full and not (last.bulleted and stopped):
        return not last.bulleted or not line.text[0].isupper() or _is_mid_list(line, ahead) or last.text[-1] == ","
    if last.bulleted:
        return not line.text[0].isupper() or _is_mid_list(line, ahead)
    return last.text[-1] in ",-" and line.text[0].islower()


def _is_mid_list(line: _Line, ahead: list[_Line]) -> bool:
    """Whether a line stands between two items of one list, and so is part of the first."""
    for each in (line, *ahead):
        if each.bulleted:
            return not _starts_band(each.text)
        titles = not each.text[:1].islower() and (each.text.endswith(":") or PATTERNS["label"].match(each.text))
        if not each.text or titles or _starts_band(each.text):
            break
    return False


def _rejoined(start: str, end: str) -> str:
    """Join two wrapped lines. "dan-" and "ger" become one word, but "2-" and "harm" keep their hyphen."""
    if not re.search(r"\w[-‐–]$", start[-2:]) or start.endswith((" 6-", " 9-")):
        return f"{start} {end}".lstrip()
    broken = end[0].islower() and start[-1] != "–" and not PATTERNS["keeps its hyphen"].search(start[-6:])
    return start[:-1] + end if broken else start + end


def _starts_band(text: str) -> bool:
    return PATTERNS["heading"].match(text) is not None


def _is_item(lines: list[_Line], index: int) -> bool:
    return index < len(lines) and lines[index].bulleted and not _starts_band(lines[index].text)


def _opens_bare_list(lines: list[_Line], index: int) -> bool:
    """Copying from a web page can lose the bullets: then a colon is followed by a line for each item."""
    following = [line for line in lines[index + 1 : index + 4] if line.text or line.bulleted][:2]
    plain = [line for line in following if not (line.bulleted or _starts_band(line.text) or line.text.endswith(":"))]
    return lines[index].text.endswith(":") and len(plain) == 2


def _split_off_prose(line: _Line, earlier: list[str], last: bool) -> tuple[str, str]:
    """An item, and any prose that runs on after it: "• Flee. On a miss, you fall." """
    for heading in PATTERNS["heading"].finditer(line.text):
        before, after = line.text[: heading.start()].rstrip(), line.text[heading.start() :]
        opens = not heading[0][0].islower() or (line.run_in and before.endswith("."))
        if opens and (last or re.search(r"(?i)\b(?:choose|pick)", after)):
            return before, after
    if last and line.run_in and earlier and all(len(sentences(item)) == 1 for item in earlier):
        first, *rest = sentences(line.text)
        return first, " ".join(rest)
    return line.text, ""
