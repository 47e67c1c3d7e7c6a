"""The whole grammar: every table of rows, and the filler that may stand around any command."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from forum_bridge.commands import other_tables, people, slots
from forum_bridge.commands.campaign import career, counters, sessions
from forum_bridge.commands.mc import entries, games, harm, notebook, own_moves, settings, undoing
from forum_bridge.commands.play import answers, looking, moves, rolls
from forum_bridge.commands.rows import MC, Control, Row, Table, Words
from forum_bridge.commands.sheets import editing, joining, npcs
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import Grammar
from forum_bridge.grammar.tokens import PUNCTUATION

TABLES: tuple[Table, ...] = (
    moves.TABLE,
    rolls.TABLE,
    answers.TABLE,
    looking.TABLE,
    joining.TABLE,
    editing.TABLE,
    counters.TABLE,
    career.TABLE,
    npcs.TABLE,
    harm.TABLE,
    entries.TABLE,
    undoing.TABLE,
    sessions.TABLE,
    notebook.TABLE,
    own_moves.TABLE,
    games.TABLE,
    settings.TABLE,
    other_tables.TABLE,
)
ROWS = [row for table in TABLES for row in table.rows]

# These are all the words that mean nothing. FILLER may stand anywhere, and the phrases only before or after a row.
FILLER = PUNCTUATION | slots.ARTICLES | slots.POLITE
_AROUND = {
    "opening": "[hi|hello|hey] [ok|okay|alright|right|so|well|oops] [ooc|edit :|move :|action :] [now|first]",
    "subject": "as {name:as} [i]|i|im|ill|(she|he) =third_person|{own:subject}",
    "intent": "[be] [just|now] [going to|gonna|wanna|(want|would like|need|have|decide|prefer) to"
    "|let 's|let me|time to] [(try|attempt) to]",
    "closing": "[as {name:as}] [(thanks|thank you) [all|both]|thx|ty|cheers]",
    "before_a_row": "<opening> [<subject> [will]] <intent>",
    "answer_line": "[ok|okay|oops] [ooc|edit] [i [will|be|would like to|want to]] <answer_row> [thanks|thx|ty]",
}
COURTESIES = FILLER | {"hi", "hello", "hey", "dear", "referee", "thanks", "thank", "you", "thx", "ty", "cheers", "best"}


def _rows(is_wanted: Callable[[Row], bool]) -> str:
    """One template with these rows as its alternatives. Each starts with a flag, such as "=3": its index in ROWS."""
    return "|".join(f"={number} ({row.template})" for number, row in enumerate(ROWS) if is_wanted(row))


PHRASES = {
    **_AROUND,
    **people.PHRASES,
    "row": _rows(lambda row: True),
    "sure_row": _rows(lambda row: not row.guess),
    "players_row": _rows(lambda row: not row.guess and row.who != MC),
    "answer_row": _rows(lambda row: row.untagged),
}
SLOTS = {**slots.SLOTS, **people.SLOTS}
for _table in TABLES:
    assert not (_table.phrases.keys() & PHRASES or _table.slots.keys() & SLOTS), f"“{_table.topic}” reuses a name"
    PHRASES |= _table.phrases
    SLOTS |= _table.slots


@cache
def _compiled(template: str) -> Grammar[Words]:
    return Grammar(template, PHRASES, SLOTS, FILLER)


def sure_rows(for_the_mc: bool) -> Grammar[Words]:
    """The rows whose commands run without a question to the writer: all that they may use, except guesses."""
    return _compiled(f"<before_a_row> <{'sure_row' if for_the_mc else 'players_row'}> <closing>")


def every_row() -> Grammar[Words]:
    return _compiled("<before_a_row> <row> <closing>")


def loose_rows() -> Grammar[Words]:
    """Every row, for loose matching. That skips any word, so the phrases for greetings and thanks are left out."""
    return _compiled("[as {name:as}|{own:subject}] <row>")


def answer_line() -> Grammar[Words]:
    """What may run in the thread with no tag."""
    return _compiled("<answer_line>")


def words_of(text: str, vocabulary: Vocabulary) -> Words:
    return Words(text, vocabulary, every_row().words)


@dataclass(frozen=True, slots=True)
class Example:
    topic: str
    text: str
    does: str
    for_the_mc: bool
    needs_forum: bool


@cache
def examples() -> list[Example]:
    """What `help` and the manual list."""
    return [
        Example(table.topic, text, does, for_the_mc=row.who == MC, needs_forum=row.needs_forum)
        for table in TABLES
        for row in table.rows
        for text, does in ({row.example: row.does} | dict(row.also)).items()
        if text
    ]


@cache
def controls() -> list[Control]:
    """The buttons of a hosted page, by label."""
    return sorted((control for row in ROWS for control in row.controls), key=lambda control: control.label)
