"""What a game's web page may show: the public view and the public events, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from forum_bridge.archive.model import HarmMark
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.table_log import LogItem, TableLog
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.renaming import as_of_today
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.view import View, view
from forum_bridge.store import log
from forum_bridge.store.log import Logged

PAGE_SIZE = 20  # entries
NEIGHBOURS = 3  # a link to an entry also shows at least this many entries on each side of it
CHARTED = 100  # how many recent entries the Harm chart covers, so that its cost does not grow with the game


@dataclass(frozen=True, slots=True)
class TablePage:
    view: View
    rulebook: Rulebook
    tag: str
    log: list[LogItem]  # newest first
    page: int  # 1 is the newest
    pages: int
    wanted: int | None  # the entry that was asked for
    harm: list[HarmMark]  # oldest first


def game_page(deps: Dependencies, game_id: int, page: int | None = None, entry: int | None = None) -> TablePage:
    """One page of the game's log, with its current state. A page number past the end gives the last page.

    With an `entry` and no `page`, returns the page that holds that entry, extended to include its neighbours.
    """
    entry = entry if page is None else None
    with deps.store.read() as tx:
        game = log.load(tx, game_id).game
        count = _position(game, game.last_entry)
        pages = max(1, -(-count // PAGE_SIZE))
        if entry is not None:
            page = (count - _position(game, entry)) // PAGE_SIZE + 1
        page = min(max(1, page or 1), pages)
        margin = 0 if entry is None else NEIGHBOURS
        newest = count - (page - 1) * PAGE_SIZE
        first, last = _entry_number(game, newest - PAGE_SIZE + 1 - margin), _entry_number(game, newest + margin)
        items = TableLog(tx, game_id, game, deps.rulebooks).items(first, last)
        hurt = log.public_in_entries(tx, game_id, _entry_number(game, count - CHARTED + 1), game.last_entry, e.Harmed)
        start = min((row.seq for row in hurt), default=0) if count > CHARTED else 0
        joined = log.public_since(tx, game_id, start, e.SheetWritten) if hurt else []
    return TablePage(
        view=view(game, None),
        rulebook=deps.rulebooks.of(game),
        tag=deps.config.tag,
        log=items,
        page=page,
        pages=pages,
        wanted=entry,
        harm=_harm(hurt + joined, game),
    )


def _position(game: Game, number: int) -> int:
    """An entry's position in the log, from 1, not counting the numbers that a restore skipped."""
    return number - sum(min(number, last) - first + 1 for first, last in game.skipped if first <= number)


def _entry_number(game: Game, position: int) -> int:
    """The reverse of `_position`."""
    for first, last in game.skipped:
        if first <= position:
            position += last - first + 1
    return position


def _harm(rows: Sequence[Logged], game: Game) -> list[HarmMark]:
    """The points of the Harm chart. A PC's line starts when they joined, or at the left edge, and ends at today."""
    marks: list[HarmMark] = []
    starts: dict[str, HarmMark] = {}  # a first point for each character who joined before these rows
    rows = sorted(rows, key=lambda row: row.seq)
    edge = rows[0].origin.at - 1 if rows else 0
    for row in rows:
        match as_of_today(game, row.event.fact):
            case e.SheetWritten(sheet):
                marks.append(_mark(sheet.name, row.origin.at, sheet.harm_left, sheet.harm_max))
            case e.Harmed(name=name, change=change, now=now, most=most) if most:
                if all(mark.character != name for mark in marks):
                    starts[name] = _mark(name, edge, now + change, most)
                marks.append(_mark(name, row.origin.at, now, most))
    if not marks:
        return []
    last = {mark.character: mark.harm_left for mark in marks}
    for sheet in game.sheets.values():
        if sheet.name not in last and sheet.in_play:
            starts[sheet.name] = _mark(sheet.name, edge, sheet.harm_left, sheet.harm_max)
        elif last.get(sheet.name, sheet.harm_left) != sheet.harm_left:
            marks.append(_mark(sheet.name, rows[-1].origin.at, sheet.harm_left, sheet.harm_max))
    return [mark for mark in (*starts.values(), *marks) if mark.character in game.sheets]  # a join can be undone


def _mark(name: str, at: float, left: int, most: int) -> HarmMark:
    moment = datetime.fromtimestamp(at, UTC)
    return HarmMark(character=name, at=moment, entry=None, post_id=None, harm_left=left, harm_max=most)
