"""What holds for every row of the grammar, tried on sentences that are grown from it."""

import random
import re
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path

import pytest

from forum_bridge.commands import Unclear, building, examples, read_all, suggesting, tables, write
from forum_bridge.grammar import templates
from forum_bridge.rules.model.commands import Call, Set, WriteNpc
from forum_bridge.rules.model.refusal import Refusal
from tests.commands import sentences
from tests.commands.table import busy, quiet

UNKNOWN = "zzyzx"
# Where a command may keep words that the reader does not know. Each is shown again, or is the name of a new thing.
FREE_TEXT = {
    *("Act.purpose", "RollDice.purpose", "Act.prize", "Act.weapon", "Harm.using", "Term.reason", "Take.reason"),
    *("Give.reason", "Say.text", "Ask.text", "Note.text", "Note.name", "Improve.text", "Reject.reason", "Clear.what"),
    *("SetClock.name", "Tick.name", "ChangeClock.name", "DropNote.name", "ShowNpcs.name", "StartGame.name"),
    *("AddMc.account", "RemoveMc.account", "Hand.account", "Nudge.name", "Show.topic", "DropMove.name"),
    *("SetCondition.name", "SetPool.name", "SetRule.value", "Weapon.name", "Weapon.tags", "Gear.name", "Gear.tags"),
    *("SheetLines.drops", "HandOver.thing", "Numbers.picks", "WriteNpc.name", "Join.name", "Paste.text"),
    *("Paste.question", "SheetLines.notes", "NewMove.name", "NewMove.text"),
}
each_row = pytest.mark.parametrize(
    "row", [row for row in tables.ROWS if not row.guess], ids=lambda row: row.template[:40]
)
each_example = pytest.mark.parametrize("example", examples(), ids=lambda example: example.text)


@pytest.fixture(autouse=True)
def no_questions(monkeypatch):
    """Only whether a text runs matters here, and finding what to ask about it takes most of the time."""
    monkeypatch.setattr(suggesting, "question_about", lambda *_: Unclear("Not understood."))


def writer_of(row):
    return "mc" if row.who == "mc" else "ana"


@cache
def words_of(by):
    return busy().words(by)


def words_for(row):
    return words_of(writer_of(row))


def runs_as(text, vocabulary):
    try:
        return read_all(text, vocabulary)
    except Refusal:
        return None


@cache
def sentences_that_run(template, by):
    """Each as its pieces, with the commands that it runs as."""
    read = {pieces: runs_as(sentences.joined(pieces), words_of(by)) for pieces in grown(template)}
    return {pieces: commands for pieces, commands in read.items() if commands}


def made_by(row, text):
    """What this row, on its own, makes of the text."""
    words = tables.words_of(text, words_for(row))
    matches = [each for each in tables.EVERY_ROW.whole(words) if building.row_of(each) is row]
    return [built.commands for each in matches if (built := building.build(each, words)) and not built.refusal]


@cache
def grown(template):
    rng = random.Random(template)
    return list(dict.fromkeys(tuple(sentences.grow(template, rng)) for _ in range(60)))


def places_of(word, value, place=""):
    if is_dataclass(value):
        name = type(value).__name__
        return {
            at for part in fields(value) for at in places_of(word, getattr(value, part.name), f"{name}.{part.name}")
        }
    if isinstance(value, list | tuple):
        return {at for item in value for at in places_of(word, item, place)}
    return {place} if word in repr(value).lower() else set()


@each_row
def test_a_rows_sentences_read_as_its_command_or_are_asked_about(row):
    for pieces, commands in sentences_that_run(row.template, writer_of(row)).items():
        text = sentences.joined(pieces)
        if (own := made_by(row, text)) and commands not in own:
            assert any(each.free for each in tables.EVERY_ROW.whole(tables.words_of(text, words_for(row)))), text


@each_row
def test_a_command_reads_back_from_the_line_that_is_written_for_it(row):
    vocabulary = busy().words(writer_of(row), confirmed=True)
    for text in map(sentences.joined, grown(row.template)):
        for command in runs_as(text, vocabulary) or ():
            line = write(command)
            assert [write(each) for each in runs_as(line, vocabulary) or ()] == [line], text


def check_an_unknown_word_is_kept_or_stops_it(pieces, vocabulary):
    for at in range(len(pieces) + 1):
        text = sentences.joined([*pieces[:at], UNKNOWN, *pieces[at:]])
        if commands := runs_as(text, vocabulary):
            places = places_of(UNKNOWN, commands)
            is_an_npcs_gear = isinstance(commands[0], WriteNpc | Set)  # of which only the rating is kept
            is_a_calls_purpose = isinstance(commands[0], Call)  # which the player reads in the MC's own post
            assert places <= FREE_TEXT and (places or is_an_npcs_gear or is_a_calls_purpose), text


@each_row
def test_an_unknown_word_never_runs_unless_it_is_kept_as_free_text(row):
    for pieces in list(sentences_that_run(row.template, writer_of(row)))[:8]:
        check_an_unknown_word_is_kept_or_stops_it(pieces, words_for(row))


@each_example
def test_an_unknown_word_in_an_example_never_runs_unless_it_is_kept_as_free_text(example):
    check_an_unknown_word_is_kept_or_stops_it(example.text.split(), words_of("mc" if example.for_the_mc else "ana"))


def test_nearly_every_row_has_sentences_that_run():
    """The others need a game in another state, or only ever ask."""
    sure = [row for row in tables.ROWS if not row.guess]
    texts = {row.template: [sentences.joined(each) for each in grown(row.template)] for row in sure}
    idle = [row.template for row in sure if not any(made_by(row, text) for text in texts[row.template])]
    assert len(idle) <= len(sure) / 10, "\n".join(idle)


@each_example
def test_each_example_in_the_help_runs_at_once(example):
    by = "mc" if example.for_the_mc else "eve" if example.text.startswith("join") else "ana"
    assert any(runs_as(example.text, table.words(by)) for table in (busy(), quiet()))
    assert not (example.for_the_mc and runs_as(example.text, busy().words("ana")))


def test_every_capture_that_is_asked_for_is_in_some_template():
    """For a misspelt name, `found.has` would only be False."""
    rows = "|".join(row.template for row in tables.ROWS)
    leaves = templates.leaves(f"<before_a_row> ({rows}) <closing>", tables.PHRASES)
    captured = {leaf.name for leaf in leaves if not isinstance(leaf, templates.Word)} | {"row"}
    folder = Path(tables.__file__).parent
    sources = [
        path for path in folder.rglob("*.py") if path.parent.name != "sheets"
    ]  # which have a grammar of their own
    asking = re.compile(r'(?:found|match)\.(?:(?:all|get|number|modifier)\("\w+"|(?:has|captured)\("[\w", ]+)')
    asked = set(re.findall(r'"(\w+)"', " ".join(" ".join(asking.findall(path.read_text("utf-8"))) for path in sources)))
    assert asked and asked <= captured


@pytest.mark.parametrize(
    "row", [row for row in tables.ROWS if not callable(row.makes)], ids=lambda row: row.template[:40]
)
def test_a_row_that_fills_in_a_command_captures_only_its_fields(row):
    """A misspelt capture would be dropped in silence. Only "status for Keeler" is meant to drop one."""
    captured = {
        leaf.name for leaf in templates.leaves(row.template, tables.PHRASES) if not isinstance(leaf, templates.Word)
    }
    unused = captured - {field.name for field in fields(row.makes)} - {"pick"}
    assert unused == ({"known"} if row.template.startswith("<show> status") else set())
