"""The log on a game's page: entries and changes, each in the words that were posted in the thread."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from forum_bridge.archive.formats.book import moment
from forum_bridge.bridge.dependencies import Rulebooks
from forum_bridge.markup import Bold, Document
from forum_bridge.replies.compose import compose, for_the_record, is_prompt
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.renaming import today
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.view import view
from forum_bridge.store import Tx, log
from forum_bridge.store.log import Logged

MOST_EVENTS = 1000  # the most events read for one page's changes, so that a flood of them can't slow it


@dataclass(frozen=True, slots=True)
class LogItem:
    seq: int  # its first event's position in the game's log
    at: float
    document: Document  # an entry's heading, then what the thread was told
    number: int | None = None  # the entry's number, or None for a change
    url: str = ""  # an entry's post or, for a ruling sent in private, its thread
    result_of: int | None = None  # the number of an earlier entry whose result came at this point
    handle: str = ""  # like "#7" or "c12", or empty if undone. Only an MC is shown a change's handle
    harmed: tuple[str, ...] = ()  # the characters whose harm the MC can adjust


class TableLog:
    def __init__(self, tx: Tx, game_id: int, game: Game, rulebooks: Rulebooks) -> None:
        self._tx, self._game_id, self._game, self._rulebooks = tx, game_id, game, rulebooks
        # The game's names and settings after each event that changed them, so that old entries keep their old wording.
        self._states, self._starts = [Game(name=game.name)], [0]
        for row in log.affecting_wording(tx, game_id):
            self._states.append(self._states[-1].copy())
            self._starts.append(row.seq)
            apply(self._states[-1], row.event.fact)

    def items(self, first: int, last: int) -> list[LogItem]:
        """Entries `first` to `last`, and the changes made from the start of `first` until the next entry.

        Newest first.
        """
        start = log.start_of_entry(self._tx, self._game_id, first) if first > 1 else 0
        end = log.start_of_entry(self._tx, self._game_id, last + 1)
        between = log.public_between(self._tx, self._game_id, start, end, MOST_EVENTS)
        # A run is consecutive events of one entry, or of one change.
        grouped = groupby(between, lambda row: row.event.entry or (row.event.change, row.origin))
        runs = [list(rows) for _, rows in grouped]
        runs = [run for run in runs if for_the_record([_call_as_note(row.event) for row in run])]
        starts = [*(run[0].seq for run in runs), end]
        rows = log.public_in_entries(self._tx, self._game_id, first, last)
        entries = [self._entry(list(own), starts) for _, own in groupby(rows, lambda row: row.event.entry)]
        items = [*entries, *self._between_entries(runs, first)]
        return sorted((item for item in items if item.document or item.result_of), key=lambda item: -item.seq)

    def entry(self, number: int) -> Document:
        rows = log.public_in_entries(self._tx, self._game_id, number, number)
        return self._entry(rows, []).document if rows else []

    def _between_entries(self, runs: Sequence[Sequence[Logged]], first: int) -> Iterator[LogItem]:
        """An item for each change, and a link to an earlier entry wherever that entry got a later result."""
        begun = set()
        undone = {row.event.handle for run in runs for row in run if isinstance(row.event.fact, e.TakenBack)}
        for run in runs:
            seq, at, number = run[0].seq, run[0].origin.at, run[0].event.entry
            if number is None:
                told, change = self._told(run[-1].seq, for_the_record([row.event for row in run])), run[0].event.handle
                yield LogItem(seq, at, told, handle=e.shown(change) if change and change not in undone else "")
            elif number < first or number in begun:
                yield LogItem(seq, at, [], result_of=number)
            begun.add(number)

    def _entry(self, rows: Sequence[Logged], starts: Sequence[int]) -> LogItem:
        """One entry's item: its latest public heading, then each reply about it. Only the last reply keeps its prompts.

        `starts` has each run's first `seq`. If other entries or changes came before a later reply, it shows its time.
        """
        titled: list[e.Event] = []
        public = []  # each public row, with the title that the entry had by then
        for row in rows:
            if isinstance(row.event.fact, e.Titled):
                titled = [row.event]
            else:
                public.append((row, titled))
        replies = []  # a reply is the rows that one post caused within one run
        grouped = groupby(public, lambda each: (each[0].origin, bisect_right(starts, each[0].seq)))
        for (origin, run), batch in grouped:
            own = list(batch)
            if events := for_the_record([each for row, title in own for each in (*title, _call_as_note(row.event))]):
                replies.append((own[0][0].seq, origin.at, run, events))
        heading: Document = []
        lines: Document = []
        url = ""
        for seq, at, run, events in replies:
            is_last = seq == replies[-1][0]
            if told := self._told(seq, [event for event in events if is_last or not is_prompt(event.fact)]):
                if run != replies[0][2]:
                    lines.append([Bold(f"Later, at {moment(datetime.fromtimestamp(at, UTC))}:")])
                heading, lines = told[:1], lines + told[1:]
                title = next(event.fact.title for event in reversed(events) if isinstance(event.fact, e.Titled))
                thread = self._game.threads.get(title.thread)
                url = title.url or (thread.url if thread else "")
        seq = replies[0][0] if replies else rows[0].seq
        item = LogItem(seq, rows[0].origin.at, heading + lines, number=rows[0].event.entry, url=url)
        facts = [row.event.fact for row in rows]
        corrections = [fact for fact in facts if _takes_back(fact) or fact == r.OfGame("redone")]
        if corrections and _takes_back(corrections[-1]):
            return item
        harmed = (today(self._game, fact.name) for fact in facts if isinstance(fact, e.Harmed) and fact.blow)
        return replace(item, handle=f"#{item.number}", harmed=tuple(dict.fromkeys(harmed)))

    def _told(self, seq: int, events: Sequence[e.Event]) -> Document:
        """Words the events with the names and settings that the game had just before event number `seq`."""
        state = self._states[bisect_left(self._starts, seq) - 1]
        return compose(events, Reader(partial(view, state, None), self._rulebooks.of(state), prompts=False))


def _takes_back(fact: e.Fact) -> bool:
    return fact == r.OfGame("undone") or (isinstance(fact, r.Rejected) and not fact.result_stands)


def _call_as_note(event: e.Event) -> e.Event:
    """Turns the MC's call for a move into a note, since the log leaves out questions.

    The call has an entry number, and a missing number would look like a hidden roll.
    """
    if isinstance(fact := event.fact, e.Asked) and (called := fact.question.called):
        return replace(event, fact=e.Noted(f"{fact.question.character} is called on for a move: {called.move}."))
    return event
