"""Builds the game's record for an archive. It uses only public events and the public view, so that no secret leaks."""

import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from forum_bridge.archive import model
from forum_bridge.archive.clean import clean
from forum_bridge.bridge.dependencies import Rulebooks
from forum_bridge.markup.html import as_a_post
from forum_bridge.replies.compose import compose, for_the_record, is_prompt
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.sheets import counters, texts
from forum_bridge.replies.table import known_numbers, sheet_line
from forum_bridge.rules import dice
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.renaming import today
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.rulebook.book import GameRules
from forum_bridge.rules.view import View, view
from forum_bridge.store import Tx, archives, log

_Posts = dict[int | None, str | None]  # maps an entry to the post that began it, or to None if that was elsewhere


def _harm_marks(events: Sequence[e.Event], at: datetime, post_id: str | None) -> Iterator[model.HarmMark]:
    for event in events:
        match event.fact:
            case e.Harmed(name=name, now=left, most=int(most)) if event.audience == e.PUBLIC:
                yield _mark(name, left, most, at, event.entry, post_id)
            case e.SheetWritten(sheet) if event.audience == e.PUBLIC:
                yield _mark(sheet.name, sheet.harm_left, sheet.harm_max, at, event.entry, post_id)


def _mark(name: str, left: int, most: int, at: datetime, entry: int | None, post_id: str | None) -> model.HarmMark:
    name = sys.intern(name)  # a long game has thousands of marks for each name
    return model.HarmMark(character=name, at=at, entry=entry, post_id=post_id, harm_left=left, harm_max=most)


def _of_this_thread(game: Game, events: Sequence[e.Event], origin: log.Origin, thread_id: str) -> list[e.Event]:
    """The events that were caused in this thread, or that belong to a move made in it."""
    if thread_id in (origin.thread_id, game.settings.replies):
        return list(events)
    begun = {event.entry: event.fact.title.thread for event in events if isinstance(event.fact, e.Titled)}
    otherwise = origin.thread_id or game.current_thread
    return [event for event in events if begun.get(event.entry, otherwise) == thread_id]


def _without_answered_prompts(tx: Tx, game_id: int, events: list[e.Event], seq: int) -> list[e.Event]:
    """Leaves out a prompt, such as "I have asked the MC", if its entry has any later result than event `seq`."""
    prompted = {event.entry for event in events if event.entry and is_prompt(event.fact)}
    rows = [row for entry in prompted for row in log.public_in_entries(tx, game_id, entry, entry)]
    answered = {event.entry for event in for_the_record([row.event for row in rows if row.seq > seq])}
    return [event for event in events if not (event.entry in answered and is_prompt(event.fact))]


def _outcomes(
    events: list[e.Event], made_in: _Posts, reader: Reader, tag: str, at: datetime, post_id: str | None
) -> Iterator[model.Outcome]:
    """Words the events of one reply. If they finish the moves of several posts, each post gets its own outcome."""
    by_post: dict[str | None, list[e.Event]] = {}
    for event in events:
        by_post.setdefault(made_in.get(event.entry) or post_id, []).append(event)
    for move_post_id, own in by_post.items():
        if document := compose(own, reader):
            entries = (event.entry for event in own if event.entry and event.audience == e.PUBLIC)
            yield model.Outcome(
                post_id=move_post_id,
                later_post_id=None if post_id == move_post_id else post_id,
                at=at,
                entries=list(dict.fromkeys(entries)),
                html=clean(as_a_post(document, tag)),
            )


class _Sessions:
    """Works out when each session began. If the MC ended one without starting it, it began when the last ended."""

    def __init__(self) -> None:
        self.begun: dict[int | None, model.Session] = {}  # keyed by entry, so that an undo can remove one
        self._ends: dict[int | None, float] = {}  # when each session ended, by entry. Key 0 is the game's start

    def follow(self, events: Sequence[e.Event], at: float, post_id: str | None) -> None:
        self._ends.setdefault(0, at)
        for event in events:
            match event.fact:
                case e.Undone():
                    self.begun.pop(event.entry, None)
                    self._ends.pop(event.entry, None)
                case e.SessionSet(session, was) if session.entry == event.entry != was.entry:
                    if session.stage == "running":
                        self._begin(event.entry, session.number, at, post_id)
                        continue
                    if was.stage != "running":
                        self._begin(event.entry, session.number, max(self._ends.values()), None)
                    self._ends[event.entry] = at

    def _begin(self, entry: int | None, number: int, at: float, post_id: str | None) -> None:
        self.begun[entry] = model.Session(number=number, at=datetime.fromtimestamp(at, UTC), post_id=post_id)


def _track_secret_rolls(secret_rolls: dict[int | None, list[int]], events: Sequence[e.Event]) -> None:
    """A roll is secret from when it is drawn until its entry shows a roll, since a conflict shows them all at once."""
    for event in events:
        if isinstance(event.fact, e.Drawn):
            secret_rolls.setdefault(event.entry, []).append(event.fact.place)
        elif isinstance(event.fact, e.Rolled) and event.audience == e.PUBLIC:
            secret_rolls.pop(event.entry, None)


def of_thread(tx: Tx, thread_id: str, tag: str, rulebooks: Rulebooks) -> model.Game | None:
    """Replays the game's whole log, and collects what this thread was told. None if the thread never had a game."""
    seeds, joined = archives.seeds_of(tx, thread_id), log.thread(tx, thread_id)
    if not seeds:
        return None
    game_id = joined.game_id if joined else seeds[-1].game_id
    records = [_seed(tx, seed) for seed in seeds]  # read before the log, which then shows if each roll is secret
    game = Game()
    last = Game()  # the game as it was when this thread last belonged to it
    outcomes: list[model.Outcome] = []
    made_in: _Posts = {}
    marks: list[model.HarmMark] = []
    secret_rolls: dict[int | None, list[int]] = {}  # for each entry, the `place` of each roll that is still secret
    sessions = _Sessions()
    sessions_here: list[model.Session] = []
    # `Landed` is only for `redo`, and is most of the log's size. `Drawn` matters only while some dice are secret.
    unneeded = (e.Landed, e.Drawn) if all(seed.revealed for seed in seeds) else (e.Landed,)
    logged = log.since(tx, game_id, without=unneeded)
    for origin, batch in groupby(logged, lambda row: row.origin):
        rows = list(batch)
        events = [row.event for row in rows]
        post_id = origin.post_id if origin.thread_id == thread_id else None
        was_here = thread_id in game.threads
        arriving = [] if was_here else list(game.sheets.values())  # each PC's chart starts when the thread joins
        for event in events:
            apply(game, event.fact)
            if isinstance(event.fact, e.Titled):
                made_in.setdefault(event.entry, post_id)
        _track_secret_rolls(secret_rolls, events)
        sessions.follow(events, origin.at, post_id)
        if not was_here and thread_id not in game.threads:
            continue
        at = datetime.fromtimestamp(origin.at, UTC)
        last = game if thread_id in game.threads else game.copy()
        sessions_here = list(sessions.begun.values())
        marks += [_mark(sheet.name, sheet.harm_left, sheet.harm_max, at, None, post_id) for sheet in arriving]
        marks += _harm_marks(events, at, post_id)
        told = for_the_record(_of_this_thread(game, events, origin, thread_id))
        told = _without_answered_prompts(tx, game_id, told, rows[-1].seq)
        reader = Reader(partial(view, game, None), rulebooks.of(game), prompts=False)
        outcomes += _outcomes(told, made_in, reader, tag, at, post_id)
    table, rules = view(last, None), rulebooks.of(last).game
    for mark in marks:
        mark.character = today(last, mark.character)
    for seed, record in zip(seeds, records, strict=True):
        if not seed.revealed:  # list only the rolls that are known to have been shown
            rolls = record.rolls if joined and seed.game_id == game_id else []
            record.rolls = [roll for roll in rolls if roll.place not in secret_rolls.get(roll.entry or None, ())]
    return model.Game(
        name=table.name,
        mcs=[table.accounts[mc] for mc in table.mcs],
        cast=list(_cast(table, rules)),
        outcomes=outcomes,
        harm=[mark for mark in marks if rules.harm and mark.character in last.sheets],
        harm_up=rules.harm_up,
        sessions=sessions_here,
        seeds=records,
    )


def _cast(table: View, rules: GameRules) -> Iterator[model.Character]:
    with_harm = rules.harm
    for pc in table.sheets.values():
        yield model.Character(
            name=pc.name,
            player=table.accounts[pc.account],
            status=pc.status,
            harm_left=pc.harm_left if with_harm else None,
            harm_max=pc.harm_max if with_harm else None,
            sheet=" · ".join(
                (sheet_line(pc, with_harm), *counters(pc, rules), *(f"{label}: {text}" for label, text in texts(pc)))
            ),
        )
    for npc in table.npcs.values():
        yield model.Character(
            name=npc.name,
            player=None,
            status=npc.status,
            harm_taken=npc.harm_taken if with_harm else None,
            sheet=known_numbers(npc),
        )


def _seed(tx: Tx, seed: archives.Seed) -> model.Seed:
    rolls = archives.rolls(tx, seed)
    lists = {values: list(values) for *_, values in rolls}  # equal rolls share one list, to save memory
    return model.Seed(
        hash=seed.hash,
        seed=seed.secret.hex() if seed.revealed else None,
        digest=dice.digest(rolls) if seed.revealed else None,
        rolls=[
            model.Roll(entry=entry, place=place, sides=sides, dice=lists[values])
            for entry, place, sides, values in rolls
        ],
    )
