"""Collects the tables of rows into the grammars that read commands, with the words allowed around any command."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from forum_bridge.commands import other_games, people, slots
from forum_bridge.commands.campaign import career, counters, sessions
from forum_bridge.commands.mc import entries, games, harm, notebook, own_moves, settings
from forum_bridge.commands.play import answers, looking, moves, rolls
from forum_bridge.commands.rows import MC, Control, Row, SlotReader, Table, Words
from forum_bridge.commands.sheets import editing, joining, npcs
from forum_bridge.commands.slots import FILLER
from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import Grammar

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
    entries.UNDOING,
    sessions.TABLE,
    notebook.TABLE,
    own_moves.TABLE,
    games.TABLE,
    settings.TABLE,
    other_games.TABLE,
)
ROWS = [replace(row, who=row.who or table.who) for table in TABLES for row in table.rows]

# The greetings, subjects and thanks that may come before or after a row. Apart from these, only FILLER is ever skipped.
_AROUND = {
    "opening": "[hi|hello|hey] [ok|okay|alright|right|so|well|oops] [ooc|edit :|move :|action :] [now|first]",
    "subject": "as {name:as} [i]|i|im|ill|(she|he) =third_person|{own:subject}",
    "intent": "[be] [just|now] [going to|gonna|wanna|(want|would like|need|have|decide|prefer) to"
    "|let 's|let me|time to] [(try|attempt) to]",
    "closing": "[as {name:as}] [(thanks|thank you) [all|both]|thx|ty|cheers]",
    "before_a_row": "<opening> [<subject> [will]] <intent>",
    "before_an_answer": "[ok|okay|oops] [ooc|edit] [i [will|be|would like to|want to]]",
}
# A line of nothing but these words and names is a greeting or a signature, and gets no reply.
COURTESIES = FILLER | {"hi", "hello", "hey", "dear", "referee", "thanks", "thank", "you", "thx", "ty", "cheers", "best"}


# Each row is also a phrase, so that the matchers below share one parse of its template.
PHRASES = {**_AROUND, **people.PHRASES, **{f"row_{number}": row.template for number, row in enumerate(ROWS)}}
_READERS: list[SlotReader] = [*slots.SLOTS, *people.SLOTS]
for _table in TABLES:
    assert PHRASES.keys().isdisjoint(_table.phrases), f"“{_table.topic}” reuses a phrase's name"
    PHRASES |= _table.phrases
    _READERS += _table.slots
SLOTS = {each.__name__: each for each in _READERS}
assert len(SLOTS) == len(_READERS), "Two slots have one name"


def _matcher(before: str, is_wanted: Callable[[Row], bool], after: str = "") -> Grammar[Words]:
    """A grammar that matches any one of the wanted rows, and captures its index in ROWS as "row"."""
    rows = "|".join(f"=row:{number} <row_{number}>" for number, row in enumerate(ROWS) if is_wanted(row))
    return Grammar(f"{before} ({rows}) {after}", PHRASES, SLOTS, FILLER)


EVERY_ROW = _matcher("<before_a_row>", lambda row: True, "<closing>")
SURE_ROWS = _matcher("<before_a_row>", lambda row: not row.guess, "<closing>")  # these run with no question
UNTAGGED = _matcher("<before_an_answer>", lambda row: row.untagged, "[thanks|thx|ty]")
# Loose matching skips any word, so it needs no phrases for greetings and thanks.
LOOSE = _matcher("[as {name:as}|{own:subject}]", lambda row: row.loose)


def words_of(text: str, vocabulary: Vocabulary) -> Words:
    return Words(text, vocabulary, EVERY_ROW.words)


@dataclass(frozen=True, slots=True)
class Example:
    topic: str
    text: str
    does: str
    for_the_mc: bool


@cache
def examples() -> list[Example]:
    """What `help` and the manual list. In one of the MC's tables, the MC's examples come first."""
    listed = []
    for table in TABLES:
        anyones = [Example(table.topic, text, does, for_the_mc=False) for text, does in table.examples.items()]
        mcs = [Example(table.topic, text, does, for_the_mc=True) for text, does in table.mc_examples.items()]
        listed += mcs + anyones if table.who == MC else anyones + mcs
    return listed


@cache
def controls() -> list[Control]:
    return sorted((control for table in TABLES for control in table.controls), key=lambda control: control.label)
