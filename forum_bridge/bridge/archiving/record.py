"""A game's part of an archive, made from its public events and the public view alone."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from forum_bridge.archive import model
from forum_bridge.archive.clean import clean, to_text
from forum_bridge.bridge.dependencies import built_in
from forum_bridge.forums.registry import default_dialect
from forum_bridge.replies.compose import compose, for_the_record
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.table import known_numbers, sheet_line
from forum_bridge.rules import dice
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.view import View, view
from forum_bridge.store import Tx, archives, log


def _harm_marks(events: Sequence[e.Event], origin: log.Origin, post_id: str | None = None) -> Iterator[model.HarmMark]:
    for event in (event for event in events if event.audience == e.PUBLIC):
        match event.fact:
            case e.Harmed(name=name, now=left, most=int(most)):
                pass
            case e.SheetWritten(sheet):
                name, left, most = sheet.name, sheet.harm_left, sheet.harm_max
            case _:
                continue
        yield _mark(name, left, most, origin, event.entry, post_id)


def _mark(
    name: str, left: int, most: int, origin: log.Origin, entry: int | None, post_id: str | None
) -> model.HarmMark:
    at = datetime.fromtimestamp(origin.at, UTC)
    return model.HarmMark(character=name, at=at, entry=entry, post_id=post_id, harm_left=left, harm_max=most)


def _here(game: Game, events: Sequence[e.Event], origin: log.Origin, thread_id: str) -> list[e.Event]:
    """What was caused in this thread or, from a private message, belongs to it."""
    if origin.thread_id or game.settings.replies == thread_id:
        return list(events) if thread_id in (origin.thread_id, game.settings.replies) else []
    begun = {event.entry: event.fact.title.thread for event in events if isinstance(event.fact, e.Titled)}
    return [event for event in events if begun.get(event.entry, game.current_thread) == thread_id]


def of_thread(tx: Tx, thread_id: str, tag: str) -> model.Game | None:
    seeds, joined = archives.seeds_of(tx, thread_id), log.thread(tx, thread_id)
    if not seeds:
        return None
    game, last = Game(), Game()
    outcomes, marks, shown = [], [], set()
    for origin, batch in groupby(
        log.since(tx, joined.game_id if joined else seeds[-1].game_id), lambda each: each.origin
    ):
        events, before = [each.event for each in batch], game
        game = game.copy()
        for event in events:
            apply(game, event.fact)
            if isinstance(event.fact, e.Rolled) and event.audience == e.PUBLIC:
                shown.add((event.entry, 0))
            elif isinstance(event.fact, e.Landed):
                shown.add((event.entry, 2))
        if thread_id not in game.threads and thread_id not in before.threads:
            continue
        last, post_id = game, origin.post_id if origin.thread_id == thread_id else None
        if thread_id not in before.threads:
            marks += [_mark(s.name, s.harm_left, s.harm_max, origin, None, post_id) for s in before.sheets.values()]
        marks += _harm_marks(events, origin, post_id)
        kept = for_the_record(_here(game, events, origin, thread_id))
        if document := compose(kept, Reader(partial(view, game, None), built_in(), prompts=False)):
            html = clean(default_dialect().to_html(default_dialect().render(document, tag), tag))
            entries = list(dict.fromkeys(event.entry for event in kept if event.entry and event.audience == e.PUBLIC))
            at = datetime.fromtimestamp(origin.at, UTC)
            outcomes.append(model.Outcome(post_id=post_id, at=at, entries=entries, html=html, text=to_text(html)))
    table = view(last, None)
    return model.Game(
        name=table.name,
        mcs=[mc.name for mc in table.mcs],
        cast=list(_cast(table)),
        outcomes=outcomes,
        harm=marks,
        seeds=[_seed(tx, seed, shown if joined and seed.game_id == joined.game_id else set()) for seed in seeds],
    )


def _cast(table: View) -> Iterator[model.Character]:
    for pc in table.sheets:
        yield model.Character(
            name=pc.name,
            player=table.accounts[pc.account],
            status=pc.status,
            harm_left=pc.harm_left,
            harm_max=pc.harm_max,
            sheet=sheet_line(pc),
        )
    for npc in table.npcs:
        yield model.Character(
            name=npc.name, player=None, status=npc.status, harm_taken=npc.harm_taken, sheet=known_numbers(npc.known)
        )


def _seed(tx: Tx, seed: archives.Seed, shown: set[tuple[int | None, int]]) -> model.Seed:
    rolls = archives.rolls(tx, seed)
    return model.Seed(
        hash=seed.hash,
        seed=seed.secret.hex() if seed.revealed else None,
        digest=dice.digest(rolls) if seed.revealed else None,
        rolls=[
            model.Roll(entry=entry, place=place, sides=sides, dice=list(values))
            for entry, place, sides, values in rolls
            if seed.revealed or (entry, place) in shown
        ],
    )
