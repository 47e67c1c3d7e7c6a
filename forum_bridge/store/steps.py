"""Stores the ledger's steps, which `undo` works from. A step is what one event did to one value in a game.

Steps can be derived from the log, so a game from an older release gets them when it is first loaded.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import bindparam, delete, insert, select, update

from forum_bridge.rules.model import cells
from forum_bridge.rules.model.cells import Cell
from forum_bridge.rules.model.events import Change, Event, Fact, Handle, HxShifted, Marked
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.ledger import PLACES_PER_EVENT, Ledger, Past, Step
from forum_bridge.rules.model.state import Game
from forum_bridge.store import log
from forum_bridge.store.database import Tx
from forum_bridge.store.schema import steps

_PAGE = 20  # steps read at a time. An undo seldom affects more of a cell's later steps than this
_HELD = 200  # the most steps kept in memory before they are saved, when they are derived from a whole log
_IN_COLUMNS = {"cell", "place", "owner"}

_OF_GAME = steps.c.game_id == bindparam("game")
_OF_CELL = _OF_GAME & (steps.c.cell == bindparam("path")) & (steps.c.only_rises == bindparam("rises"))
_STEPS = select(steps.c.cell, steps.c.place, steps.c.owner, steps.c.data)
_ANY = select(steps.c.place).where(_OF_GAME).limit(1)
_OF_OWNER = _STEPS.where(_OF_GAME, steps.c.owner == bindparam("handle"))
_AFTER = _STEPS.where(_OF_CELL, steps.c.place > bindparam("at")).order_by(steps.c.place).limit(_PAGE)
_DELETE = delete(steps).where(_OF_CELL, steps.c.place == bindparam("at"))
_INSERT = insert(steps)


@dataclass(frozen=True, slots=True)
class StoredPast(Past):
    """What the rules may read of one game's past."""

    tx: Tx
    game_id: int

    def steps_of(self, owner: Handle) -> list[Step[Any]]:
        rows = self.tx.execute(_OF_OWNER, {"game": self.game_id, "handle": _number(owner)})
        return [_load(*row) for row in rows]

    def steps_after(self, cell: Cell, place: int) -> Iterator[Step[Any]]:
        of_cell = {"game": self.game_id, "path": json.dumps(cell), "rises": 0}
        while rows := self.tx.execute(_AFTER, {**of_cell, "at": place}).all():
            yield from (_load(*row) for row in rows)
            place = rows[-1][1]

    def of_change(self, number: int) -> list[Event]:
        return log.of_change(self.tx, self.game_id, number)

    def newest_first(self) -> Iterator[Event]:
        return log.newest_first(self.tx, self.game_id)


def catch_up(tx: Tx, game_id: int) -> None:
    """Derives a game's steps from its log if it has none. After that it always has one: the step that set its MC."""
    if tx.execute(_ANY, {"game": game_id}).all():
        return
    events = [logged.event for logged in log.since(tx, game_id)]
    for at, (earlier, event) in enumerate(pairwise(events), 1):
        # Release 8fc6854 logged a roll-over's xp as a plain mark. The ledger adds that xp itself, so skip the mark.
        shift, mark = earlier.fact, event.fact
        if isinstance(shift, HxShifted) and shift.xp and shift.amount is None and isinstance(mark, Marked):
            events[at] = replace(event, fact=replace(mark, amount=0))
    record(tx, game_id, Game(), 0, events)


def record(tx: Tx, game_id: int, game: Game, seq: int, events: Iterable[Event]) -> None:
    """Works out and stores the steps of `events`, which follow event number `seq`. `game` is the state before them."""
    game, past = game.copy(), StoredPast(tx, game_id)
    ledger, saved = Ledger(past, game.last_entry), seq
    for event in events:
        seq += 1
        ledger.follow(game, event, seq)
        former, secret = game.former_names, game.secret_names
        apply(game, event.fact)
        renamed = former is not game.former_names or secret is not game.secret_names
        if renamed or len(ledger.written) > _HELD:
            _save(tx, game_id, ledger, saved)
            ledger, saved = Ledger(past, game.last_entry), seq
        if renamed:
            _rename(tx, game_id, game, event.fact)
    _save(tx, game_id, ledger, saved)


def _save(tx: Tx, game_id: int, ledger: Ledger, saved: int) -> None:
    """Writes the ledger's changed steps. Those up to event number `saved` may have old rows, which are replaced."""
    rows: list[dict[str, Any]] = [
        {
            "game_id": game_id,
            "cell": json.dumps(step.cell),
            "only_rises": int(step.only_rises),
            "place": step.place,
            "owner": _number(step.owner),
            "data": _adapter(cells.type_of(step.cell))
            .dump_json(step, by_alias=True, exclude=_IN_COLUMNS, exclude_defaults=True)
            .decode(),
        }
        for step in ledger.written.values()
    ]
    old = [row for row in rows if row["place"] // PLACES_PER_EVENT <= saved]
    keys = [{"game": game_id, "path": row["cell"], "at": row["place"]} for row in old]
    if keys:
        tx.execute(_DELETE, [key | {"rises": rises} for key in keys for rises in (0, 1)])
    if rows:
        tx.execute(_INSERT, rows)


def _rename(tx: Tx, game_id: int, game: Game, fact: Fact) -> None:
    """After a rename, rewrites the cell of each step that is stored under the old name."""
    for path in tx.scalars(select(steps.c.cell).where(steps.c.game_id == game_id).distinct()).all():
        if (today := json.dumps(cells.renamed(game, fact, tuple(json.loads(path))))) != path:
            tx.execute(update(steps).where(steps.c.game_id == game_id, steps.c.cell == path).values(cell=today))


def _number(owner: Handle | None) -> int:
    """The `owner` column's value: an entry's number, a change's number negated, or 0."""
    return -owner.number if isinstance(owner, Change) else owner or 0


def _load(path: str, place: int, owner: int, data: str) -> Step[Any]:
    cell = tuple(json.loads(path))
    columns = {"cell": cell, "place": place, "owner": Change(-owner) if owner < 0 else owner or None}
    return _adapter(cells.type_of(cell)).validate_python(json.loads(data) | columns)


@cache
def _adapter(kind: Any) -> TypeAdapter[Step[Any]]:
    return TypeAdapter(Step[kind])
