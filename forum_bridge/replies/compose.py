"""Builds one audience's reply from its events. Each entry gets a section, which ends with what to do next."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from forum_bridge.markup import Document
from forum_bridge.replies import manual, own_moves, remarks, table
from forum_bridge.replies.campaign import changes, notebook, sessions
from forum_bridge.replies.play import conflicts, effects, harm, offers, questions, rolls
from forum_bridge.replies.play.omissions import worth_telling
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.service import archiving
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.events import Event
from forum_bridge.rules.model.remarks import Aim, Remark

RESTORED = "I was restored from a backup, so the dice have a new seed. I have told the MC what may be missing."
# Prompts and lookups are useful only during play, so logs and archives leave them out.
_PROMPTS_AND_LOOKUPS = (e.Asked, e.Offered, e.Shown, e.Watched, e.ThreadSet, e.ThreadRemoved)
_CORRECTIONS = (r.OfGame("undone"), r.OfGame("redone"))
_STARTS_A_SECTION = e.Shown | e.Listed | e.SheetWritten | e.MoveAdded | e.TakenBack


def is_prompt(fact: e.Fact) -> bool:
    """Whether a fact only says what its entry waits for. Logs and archives omit it once the entry has moved on."""
    match fact:
        case r.OfGame(news):
            return news in ("conflict opened", "harm held", "healing held", "endings asked")
        case r.Chose(what):
            return what == "first ending"
    return isinstance(fact, r.NumbersAsked | r.NewEnemy)


def for_the_record(events: Sequence[Event]) -> list[Event]:
    """The public events that a log or an archive keeps, each after the title of its entry."""
    kept: list[Event] = []
    titled: list[Event] = []
    for event in events:
        if isinstance(event.fact, e.Titled):
            titled = [event]
        elif event.audience == e.PUBLIC and not isinstance(event.fact, _PROMPTS_AND_LOOKUPS):
            kept += [*(each for each in titled if each.entry == event.entry), event]
    return kept


def compose(events: Sequence[Event], reader: Reader) -> Document:
    """`events` are those that the reader may see, with the `Titled` events of their entries."""
    titles = {event.entry: event.fact for event in events if isinstance(event.fact, e.Titled)}
    document: Document = []
    for entry, facts in _sections(events):
        if lines := tell(facts, reader) + _next_steps(facts, reader):
            titled = titles.get(entry)
            if document:
                document.append([])
            if titled:
                document.append(rolls.heading(titled.number, titled.title, reader.rulebook))
            document += lines
    return document


def _sections(events: Sequence[Event]) -> list[tuple[int | None, list[e.Fact]]]:
    """Facts are grouped by entry. An undo, redo or adjustment starts a new section if other entries came between."""
    sections: list[tuple[int | None, list[e.Fact]]] = []
    latest: dict[int | None, list[e.Fact]] = {}
    for event in (event for event in events if not isinstance(event.fact, e.Titled)):
        fact, same_entry = event.fact, bool(sections) and sections[-1][0] == event.entry
        if event.entry is None:
            is_new = not same_entry or isinstance(fact, _STARTS_A_SECTION)
        else:
            corrects = fact in _CORRECTIONS or (isinstance(fact, e.Harmed) and fact.cause == "adjust")
            is_new = event.entry not in latest or (corrects and not same_entry)
        if is_new:
            latest[event.entry] = []
            sections.append((event.entry, latest[event.entry]))
        latest[event.entry].append(fact)
    return sections


def _next_steps(facts: Sequence[e.Fact], reader: Reader) -> Document:
    """The prompts for the questions that these facts opened or gave a reminder of, if they are still open."""
    asked = {fact.question.id: fact for fact in facts if isinstance(fact, e.Asked | e.Reminded)}
    if not asked:
        return []
    waits = [wait for wait in reader.view.waiting if wait.question.id in asked]
    reminders = [wait for wait in waits if isinstance(asked[wait.question.id], e.Reminded)]
    lines = questions.asked([wait for wait in waits if wait not in reminders], reader)
    return lines + [line for wait in reminders for line in questions.reminder(wait, reader)]


def _without_id(fact: e.Fact) -> e.Fact:
    """The fact with any effect's id removed, so that identical effects are grouped into one line with a count."""
    return replace(fact, effect=replace(fact.effect, id=0)) if isinstance(fact, e.EffectGiven) else fact


def tell(facts: Sequence[e.Fact], reader: Reader) -> Document:
    """The lines for the facts of one entry or change, without a heading or next steps."""
    lines: Document = []
    dice: dict[str, int] = {}  # the index of the line that shows each character's roll
    for fact, run in groupby(worth_telling(facts), _without_id):
        if isinstance(fact, e.Rolled):
            dice[fact.character] = len(lines)
            lines.append(rolls.rolled(fact))
        elif isinstance(fact, e.Picked) and fact.character in dice:
            sentence = f" {rolls.picked(fact, after_roll=True)}"
            if sentence not in lines[dice[fact.character]]:
                lines[dice[fact.character]].append(sentence)
        elif isinstance(fact, e.EffectGiven):
            count, held = len(list(run)), fact.effect.on == "hold"
            lines += effects.hold(fact.effect, fact.held + count, reader) if held else effects.given(fact.effect, count)
        elif isinstance(fact, e.HxShifted) and fact.cause == "session" and lines:
            lines[-1].append(f" {changes.hx_shifted(fact)}")  # on the line of the session answer that moved the Hx
        elif isinstance(fact, Aim):
            lines.append(conflicts.aim_with_choice(fact, reader))
        elif isinstance(fact, Remark):
            lines.append([remarks.sentence(fact, reader.rulebook.game)])
        else:
            lines += _tell(fact, reader)
    return lines


def _tell(fact: e.Fact, reader: Reader) -> Document:
    match fact:
        case e.Harmed():
            return [harm.harmed(fact, reader.rulebook.game)]
        case e.Noted(text):
            return [[text]]
        case e.Picked():
            return [[rolls.picked(fact, after_roll=False)]]
        case e.Proposed(blow):
            return [harm.proposed(blow)]
        case e.StatusSet():
            return [harm.status(fact)]
        case e.Marked():
            return changes.marked(fact, reader)
        case e.StatShifted() | e.PoolSet() | e.PoolMarked() | e.Renamed() | e.TakenBack():
            return [[changes.tell(fact)]]
        case e.HxShifted():
            return [[changes.hx_shifted(fact)]]
        case e.Listed():
            return table.history(fact, reader)
        case e.SessionOpened():
            return sessions.opened(fact, reader)
        case e.Offered(offer):
            return offers.made(offer, reader)
        case e.RedoOffered():
            return [rolls.redo_offered(fact, reader)]
        case e.Watched():
            return [effects.watched(fact, reader)]
        case e.SheetWritten(sheet):
            return table.joined(sheet, reader)
        case e.ThreadSet(thread, joined):
            return table.thread_joined(thread, reader) if joined else [[RESTORED], *table.seed(thread, reader)]
        case e.MoveAdded():
            return own_moves.added(fact, reader)
        case e.LeftToTable():
            return [own_moves.left_to_table(fact, reader)]
        case e.MoveDropped():
            return own_moves.dropped(fact, reader)
        case e.PageSet(token):
            return table.page_set(token, reader)
        case e.ThreadRemoved(_, revealed) if revealed:
            return archiving.summary(reader, revealed)
        case e.ThreadRemoved():
            return [[f"This thread is no longer part of {reader.view.name}."]]
        case e.Shown("status", topic):
            return table.status(reader, topic == "sheets")
        case e.Shown("sheet", name):
            return table.whole_sheet(name, reader)
        case e.Shown("queue"):
            return table.queue(reader, lambda facts: tell(facts, reader))
        case (
            e.ClockSet() | e.ClockDropped() | e.NoteAdded() | e.NoteDropped() | e.SlipSuspected() | e.SecretNameTaken()
        ):
            return [notebook.tell(fact, reader)]
        case e.Shown("clocks"):
            return notebook.clocks(reader)
        case e.Shown("npcs", name):
            return notebook.npcs(reader, name)
        case e.Shown("moves"):
            return manual.moves(reader)
        case e.Shown(_, topic):
            return manual.manual(topic, reader)
        case _:
            return []
