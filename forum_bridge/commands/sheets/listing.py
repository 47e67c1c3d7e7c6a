"""Reads a list of a sheet's items, such as "cool +1, shotgun 3-harm, Look: scarred".

The list is cut into pieces at its commas. Each piece is matched alone, so the others are still read if one can't be.
"""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from forum_bridge.commands import people, slots
from forum_bridge.commands.campaign import counters
from forum_bridge.commands.play import move_names
from forum_bridge.commands.rows import Found, NoReading, Words
from forum_bridge.commands.sheets import kinds, npcs
from forum_bridge.commands.sheets.item_slots import ITEM_WORDS
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import Grammar, Match
from forum_bridge.grammar.tokens import tidy_lines
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import SheetLines
from forum_bridge.rules.model.refusal import Refusal

LONGEST_LABEL = 40
_LONGEST_PIECE = 400  # characters
_MOST_COMMAS = 6  # in one piece
_PIECE = re.compile(r'(?>\([^()\n]{0,300}\)|"[^"\n]{0,80}"|\.(?! )|[^,;|•.\n])++')
_LABEL = re.compile(rf"([^\W\d][^:,;.()|]{{0,{LONGEST_LABEL - 1}}}?) ?:(?!//) ?(.*)")
# No harm, armor or count is below 0, so the dash of "shotgun - 3-harm" and of "Barter - 2" only separates.
_DASH = re.compile(r"(?i) - (?=\d[- ]?(?:harm|armo))|(?:(?<=harm)|(?<=armor)|(?<=armour)|(?<=barter)|(?<=xp)) - (?=\d)")
_NO_LINES = SheetLines()
_EMPTY_FIELDS = asdict(_NO_LINES)


class _Piece(NamedTuple):
    lines: SheetLines
    implies: str  # the word that the next piece may leave out: "hx" in "hx Bish +1, Marie -1"
    free: int  # how many of its words are free text
    says_add: bool = False  # it has "add", or a heading such as "Gear:"


@dataclass
class Listed:
    lines: SheetLines = _NO_LINES
    unread: list[str] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)  # for unread pieces that broke a limit, such as a length
    most_free: int = 0  # the most tokens of free text in any one piece
    assumed: list[str] = field(default_factory=list)  # pieces taken for gear only because they follow a weapon or armor


def read(text: str, vocabulary: Vocabulary, implied: str = "") -> Listed:
    """Read each piece as an item, as part of a note, or else as unread.

    A note starts at a label, such as "Look:", and runs until the next item. `implied` is a word such as "add" or "hx"
    that the first piece may leave out. After that, each item says what the next one may leave out.
    """
    listed, open_label, says_add = Listed(), None, implied == "add"
    for text_of_piece in _pieces(_DASH.sub(": ", tidy_lines(text)), vocabulary):
        try:
            piece = _piece(text_of_piece, vocabulary)
            if not piece and implied == "hx" and looks_like_hx(text_of_piece, vocabulary):
                piece = _piece(f"hx {text_of_piece}", vocabulary)
            if not (piece or open_label) and _may_be_a_typo(text_of_piece, vocabulary):
                raise NoReading
            label = None if piece else labelled(text_of_piece, vocabulary)
            if label or (open_label and not piece):
                open_label, words = label or (open_label, text_of_piece)
                listed.lines, implied = _with_note(listed.lines, open_label or "", words), ""
                continue
            if not piece and implied:
                piece = _piece(f"{implied} {text_of_piece}", vocabulary)
                if piece and not says_add and any(each.armor is None and not each.plus for each in piece.lines.gear):
                    listed.assumed.append(text_of_piece)
            if piece is None:
                raise NoReading
            says_add |= piece.says_add and text_of_piece not in listed.assumed
            listed.lines, implied, open_label = merged(listed.lines, piece.lines), piece.implies, None
            listed.most_free = max(listed.most_free, piece.free)
        except (NoReading, Refusal) as fault:
            listed.unread.append(text_of_piece)
            listed.refusals += [fault] if isinstance(fault, Refusal) else []
            implied = ""
    return listed


def whole(text: str, vocabulary: Vocabulary) -> SheetLines | None:
    """The list's items, or None unless every piece is understood and the list changes something.

    "Merciless: +1harm" gives None too, since it would be stored as a note and its +1 would never be applied.
    """
    listed = read(text, vocabulary)
    if any(re.search(r"[+-]\d", note) for note in listed.lines.notes.values()):
        return None
    return None if listed.unread or listed.lines == _NO_LINES or strangers(listed.lines) else listed.lines


def labelled(text: str, vocabulary: Vocabulary) -> tuple[str, str] | None:
    """The label and the text of "Look: scarred". A stat or an item's word, as in "Harm: lots", is no label."""
    if not (found := _LABEL.fullmatch(text)):
        return None
    last = names.key(found[1]).removesuffix(" stats").rpartition(" ")[2]
    is_an_item = last in (*vocabulary.stats, *vocabulary.counters, *ITEM_WORDS) or _piece(f"{found[1]}:", vocabulary)
    return None if is_an_item else (found[1][0].upper() + found[1][1:], found[2])


def looks_like_hx(text: str, vocabulary: Vocabulary) -> bool:
    """Whether this can continue a list of Hx. "Rook: -1" and "Marie: 2" can, but "Age: 3" is a labelled line."""
    found = re.match(r"([^:]+): ?([+=-]?)\d\b", text)
    return found is not None and bool(found[2] or names.exact(found[1], vocabulary.pcs))


def _with_note(lines: SheetLines, label: str, text: str) -> SheetLines:
    label = names.exact(label, lines.notes) or label
    joined = ", ".join(filter(None, (lines.notes.get(label), text)))
    return replace(lines, notes={**lines.notes, label: joined}) if joined else lines


def merged(old: SheetLines, new: SheetLines) -> SheetLines:
    """The items of both. Raises NoReading if they disagree, as "cool +1" and "cool +2" do."""
    if old is _NO_LINES:
        return new
    changes: dict[str, Any] = {}
    for name, empty in _EMPTY_FIELDS.items():
        if (given := getattr(new, name)) == empty:
            continue
        have = getattr(old, name)
        if isinstance(have, tuple):
            changes[name] = tuple(dict.fromkeys(have + given))
        elif isinstance(have, dict) and all(have.get(key, value) == value for key, value in given.items()):
            changes[name] = have | given
        elif have in (None, given):
            changes[name] = given
        else:
            raise NoReading
    lines = replace(old, **changes)
    if lines.harm_left is not None and lines.harm_taken is not None:
        raise NoReading
    return lines


def doubtful_names(lines: SheetLines, words: Words) -> list[str]:
    """The names of weapons and gear to ask about, such as the "wounded" of "wounded (2 harm)"."""
    things = [thing.name for kind in (lines.weapons, lines.gear) for thing in kind]
    return [name for name in things if slots.may_be_no_thing(name, words)]


def strangers(lines: SheetLines, text: str = "") -> list[str]:
    """The names in the Hx lines to ask about: "" (which stands for "everyone else"), and any that no PC has.

    The reader puts an unknown name in double quotes. If `text` has those quotes too, the writer meant that name.
    """
    return [name for name in lines.hx if not name or (names.is_forced(name) and name not in text)]


def about_strangers(typed: Sequence[str]) -> str:
    sentences = []
    if absent := names.listed(f"“{names.unquoted(name)}”" for name in typed if name):
        sentences.append(f"It gives Hx with {absent}, and no PC in the game has that name.")
    if "" in typed:
        sentences.append("I take “everyone” for the PCs who have joined so far.")
    return " ".join(sentences)


def with_everyone(lines: SheetLines, others: list[str]) -> SheetLines:
    """Replaces the Hx with "everyone else" by the same Hx with each of `others` who has none listed."""
    if "" not in lines.hx:
        return lines
    return replace(lines, hx=dict.fromkeys(others, lines.hx[""]) | {name: n for name, n in lines.hx.items() if name})


def respelt(text: str, wanted: Sequence[str], stats: Sequence[str]) -> str:
    """The text with mistyped stats corrected: each word beside a number that is one typo from a stat in `wanted`."""

    def corrected(found: re.Match[str]) -> str:
        word = found[0].lower()
        close = (stat for stat in wanted if word not in (*stats, "harm") and OSA.distance(word, stat) == 1)
        return next(close, found[0])

    return re.sub(
        r"(?i)\b[a-z]{3,20}(?=[ :=]{0,3}[+-]?\d(?![\d-]| ?harm| ?armo))|(?<=\d )[a-z]{3,20}\b", corrected, text
    )


def _may_be_a_typo(piece: str, vocabulary: Vocabulary) -> bool:
    """Whether a piece such as "hrad" or "hilight hard" is more likely a mistyped item than new gear."""
    first, *more = piece.lower().partition(":")[0].split() or [""]
    is_a_stat = not more and len(first) > 3 and any(OSA.distance(first, stat) == 1 for stat in vocabulary.stats)
    return is_a_stat or any(0 < OSA.distance(first, word) <= 2 for word in ("playbook", "highlight"))


def _pieces(text: str, vocabulary: Vocabulary) -> list[str]:
    """Split the list into pieces. Commas within one item, as in "shotgun, 3-harm, close" or a gang, don't split it."""
    pieces: list[str] = []
    for piece in filter(None, (found[0].strip(" *").removeprefix("- ") for found in _PIECE.finditer(text))):
        if pieces and pieces[-1].count(",") < _MOST_COMMAS and _continues_an_item(pieces[-1], piece, vocabulary):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    return pieces


def _continues_an_item(last: str, piece: str, vocabulary: Vocabulary) -> bool:
    """Whether this piece has only more ratings or tags for the weapon, gear or gang before it."""
    more = "<gang_number>+" if "gang" in last.lower() else "[<harm>] {tag}*"
    if not (piece.startswith("(") or _matches(more, Words(piece, vocabulary))):
        return False
    try:
        lines = (_piece(f"{last}, {piece}", vocabulary) or _Piece(_NO_LINES, "", 0)).lines
    except Refusal:
        return True
    return bool(lines.gang or lines.weapons or lines.gear)


def _piece(text: str, vocabulary: Vocabulary) -> _Piece | None:
    """Read a piece as one or more items. None if the best readings disagree.

    The best have the least free text and, among those, the fewest items.
    """
    words = Words(text, vocabulary)
    for _, matches in groupby(sorted(_matches("<item>+", words), key=_cost), key=_cost):
        if readings := [piece for match in matches if (piece := _built(words, match))]:
            return readings[0] if all(each.lines == readings[0].lines for each in readings) else None
    return None


def _cost(match: Match) -> tuple[int, int]:
    return match.free.bit_count(), len(match.all("kind"))


def _built(words: Words, match: Match) -> _Piece | None:
    """The items of one match, which may be several: "cool +1 hard +2" has no comma."""
    lines, implies = _NO_LINES, ""
    starts = [index for index, capture in enumerate(match.captures) if capture.name == "kind"]
    try:
        for start, end in pairwise((*starts, len(match.captures))):
            (_, build), found = kinds.KINDS[match.captures[start].value], Found(words, match.captures[start:end])
            if found.has("one_more") and implies != "add":
                return None
            lines, implies = merged(lines, build(found)), found.get("implies", "")
    except NoReading:
        return None
    return _Piece(lines, implies, match.free.bit_count(), match.has("says_add"))


def _matches(template: str, words: Words) -> list[Match]:
    return _grammar(template).whole(words) if len(words.source) <= _LONGEST_PIECE else []


@cache
def _grammar(template: str) -> Grammar[Words]:
    """A grammar whose template can use <item>, which is any kind of item. Its index in KINDS is captured as "kind"."""
    item = "|".join(f"=kind:{number} ({template})" for number, (template, _) in enumerate(kinds.KINDS))
    readers = (*slots.SLOTS, *people.SLOTS, *npcs.TABLE.slots, move_names.move, counters.counter)
    phrases = {**npcs.PHRASES, **kinds.PHRASES, "item": f"[and] ({item})"}
    return Grammar(template, phrases, {each.__name__: each for each in readers}, slots.FILLER_WORDS)
