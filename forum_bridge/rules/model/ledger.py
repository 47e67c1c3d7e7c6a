"""Recalculating a game after an undo.

Every event that changes a cell (see `cells.py`) is recorded as a step, and a cell's value is the result of its steps
that are not undone. Marie, at Harm 6, takes 5 and then 4. If the first step is undone, the second starts from 6 and
leaves 2.

The store keeps the steps, so an undo does not replay the log. It reads only the cells that it touches, from the undone
step up to the first later step whose result is the same as before.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Literal, TypeVar

from forum_bridge.rules.model import cells
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.cells import Cell
from forum_bridge.rules.model.fold import apply
from forum_bridge.rules.model.state import HIGHEST, LOWEST, XP, Clock, Game

PLACES_PER_EVENT = 1000  # steps are numbered with gaps, so that a redo can insert new ones
_NO_STEPS = e.Play | r.Remark | e.Undoing | e.Renamed | e.Unmet
_Value = TypeVar("_Value")


def hx_after(start: int, amount: int) -> tuple[int, bool]:
    """Hx after a shift, and whether it rolled over. Any excess is lost: from +3, a shift of 2 rolls over to +1."""
    if amount > 0 and start + amount > HIGHEST:
        return 1, True
    if amount < 0 and start + amount <= LOWEST:
        return 0, True
    return start + amount, False


@dataclass(frozen=True, slots=True)
class Step(Generic[_Value]):
    """What one event did to one cell. A "set" replaces the value. Other kinds use `amount`, within `low` and `high`."""

    cell: Cell
    kind: Literal["set", "add", "blow", "comeback", "hx", "roll-over"]
    amount: int = 0
    low: int = 0
    high: int | None = None
    was: _Value | None = None  # for a "set", `was` and `now` are the values when it first happened
    now: _Value | None = None
    before: _Value | None = None  # the cell's value after the earlier steps that are not undone
    stands: bool = True  # False once it is undone
    place: int = 0  # its position in the order of all steps
    owner: e.Handle | None = None  # the entry or change that made it

    @property
    def only_rises(self) -> bool:
        """Whether the step adds 0, or adds to a number that has no maximum, as marking xp does.

        Such a step adds the same amount whatever came before it. So an undo need not visit it, and its `before` is not
        kept up to date.
        """
        adds = self.kind in ("add", "blow", "roll-over")
        return adds and (self.amount == 0 or (self.amount > 0 and self.high is None))

    def after(self, value: Any) -> Any:
        if not self.stands:
            return value
        if self.kind == "set":
            merge: Any = cells.merged_highlights if self.cell[2:] == ("highlights",) and value else cells.merged
            return merge(value, self.was, self.now)
        if value is None:
            return None
        if self.kind == "hx":
            return hx_after(value, self.amount)[0]
        if self.kind == "comeback":
            return max(value, self.amount)
        if isinstance(value, Clock):
            return replace(value, filled=max(0, min(value.segments, value.filled + self.amount)))
        value = max(self.low, value + self.amount)
        return value if self.high is None else min(self.high, value)


class Past:
    """What undoing reads from the store, which subclasses this. By itself it is an empty past, as a forecast needs."""

    def steps_of(self, owner: e.Handle) -> Iterable[Step[Any]]:
        return ()

    def steps_after(self, cell: Cell, place: int) -> Iterable[Step[Any]]:
        """The cell's steps after `place`, in order, leaving out those that are `only_rises`."""
        return ()

    def of_change(self, number: int) -> Sequence[e.Event]:
        return ()

    def newest_first(self) -> Iterable[e.Event]:
        return ()


class Ledger:
    """A game's steps: those in the store, overlaid with those that have been added or rewritten and not yet saved."""

    def __init__(self, past: Past, last_entry: int) -> None:
        """Entries after `last_entry` have no stored steps, so the store is not asked for them."""
        self.written: dict[tuple[Cell, int], Step[Any]] = {}
        self.new_values: dict[Cell, Any] = {}  # recalculated values, which the game does not have yet
        self.dependents: dict[e.Handle, None] = {}  # later entries and changes whose effect the recalculation changed
        self._past, self._last_entry = past, last_entry
        self._loaded: dict[e.Handle, list[Step[Any]]] = {}

    def follow(self, game: Game, event: e.Event, seq: int) -> None:
        """Add, rewrite or withdraw the steps for one event. `game` is the state before the event."""
        fact, owner = event.fact, event.handle
        match fact:
            case e.Undone():
                self.withdraw(game, self.steps_of(owner))
            case r.OfCharacter("never untenable", name):
                self.withdraw(game, self.steps_of_fate(owner, name))
            case e.Harmed(cause="adjust") if fact.blow:
                self._adjust(game, owner, _harm_step(fact))
            case e.HxShifted(cause="adjust") if fact.amount is not None:
                self._adjust(game, owner, _hx_step(fact), seq)
            case _:
                for step in _steps(game, fact):
                    self._add(game, step, owner, seq)

    def corrected(self, game: Game, event: e.Event, seq: int) -> e.Event:
        """Record a new event's steps, and return the event with the total that its cell really has afterwards.

        A redone blow keeps its old position. So if its 2 harm was healed since, it says "6 left", and not "4 left".
        """
        self.follow(game, event, seq)
        fact = event.fact
        if not (self.new_values and isinstance(fact, e.Harmed | e.Marked | e.HxShifted)):
            return event
        cell = next((step.cell for step in _steps(game, fact)), ())
        if cell not in self.new_values:
            return event
        was, now = cells.read(game, cell), self.new_values.pop(cell)
        if isinstance(fact, e.Harmed):
            now = now if fact.most is None else min(now, fact.most)
            return replace(event, fact=replace(fact, now=now, change=now - was if fact.most is None else was - now))
        if isinstance(fact, e.Marked):
            fact = replace(fact, now=now, change=now - was, amount=fact.change)
        else:
            own = [step for step in self.steps_of(event.handle) if step.cell == cell and step.kind == "hx"]
            rolled_over = any(_rolls_over(step) and step.after(step.before) == now for step in own)
            fact = replace(fact, now=now, xp=int(rolled_over))
            if rolled_over and (*cell[:2], "counters", XP) in self.new_values:
                return replace(event, fact=fact)  # the roll-over explains the xp, so tell it even if Hx is unchanged
        return replace(event, fact=fact, audience=event.audience if now != was else e.NOBODY)

    def steps_of(self, owner: e.Handle | None) -> list[Step[Any]]:
        if owner is None:
            return []
        if owner not in self._loaded:
            is_new = isinstance(owner, int) and owner > self._last_entry
            self._loaded[owner] = [] if is_new else list(self._past.steps_of(owner))
        steps = {(step.cell, step.place): step for step in self._loaded[owner]}
        steps |= {key: step for key, step in self.written.items() if step.owner == owner}
        return sorted(steps.values(), key=lambda step: step.place)

    def steps_of_fate(self, owner: e.Handle | None, name: str) -> list[Step[Any]]:
        """The steps from what a PC chose when this entry made them untenable: a comeback, a stat change or death."""
        own = [step for step in self.steps_of(owner) if step.stands and step.cell[:2] == ("sheets", name)]
        return [step for step in own if step.kind == "comeback" or step.cell[2:3] in (("stats",), ("status",))]

    def withdraw(self, game: Game, steps: Iterable[Step[Any]]) -> None:
        """Mark these steps as undone, and recalculate their cells into `new_values`."""
        for each in reversed(list(steps)):
            step = self.written.get((each.cell, each.place), each)
            if step.stands:
                self._rewrite(game, replace(step, stands=False), step)

    def _add(self, game: Game, step: Step[Any], owner: e.Handle | None, seq: int) -> None:
        """Append a step. If its entry is being redone, insert the step at the entry's original place instead."""
        if isinstance(owner, int) and step.cell[0] == "npcs" and len(step.cell) == 2:
            return  # an NPC that a move created with default numbers is kept when the move is undone
        step = replace(step, owner=owner, place=seq * PLACES_PER_EVENT, before=cells.read(game, step.cell))
        own = self.steps_of(owner) if isinstance(owner, int) and step.kind not in ("set", "comeback") else []
        withdrawn = [each for each in own if not each.stands]
        # A step that lowers a number with no maximum needs the exact value at its place. That is known only where the
        # entry lowered it before, since `only_rises` steps do not keep theirs.
        can_go_anywhere = step.only_rises or step.high is not None
        alike = (each for each in withdrawn if (each.cell, each.kind) == (step.cell, step.kind))
        if old := next((each for each in alike if can_go_anywhere or not each.only_rises), None):
            self._rewrite(game, replace(step, place=old.place, before=old.before), old)
        elif withdrawn and can_go_anywhere:
            self._rewrite(game, replace(step, place=own[0].place + len(own)), None)
        else:
            self._write(game, step, None)

    def _adjust(self, game: Game, owner: e.Handle | None, new: Step[Any], seq: int = 0) -> None:
        """Give the entry's first step of this kind in the cell the new amount, and set its other such steps to 0."""
        own = [step for step in self.steps_of(owner) if step.stands and (step.cell, step.kind) == (new.cell, new.kind)]
        for each in own:
            step = self.written.get((each.cell, each.place), each)
            self._rewrite(game, replace(step, amount=new.amount if each is own[0] else 0), step)
        if seq and not own:
            self._add(game, new, owner, seq)

    def _later_steps(self, cell: Cell, place: int) -> Iterator[Step[Any]]:
        own = [step for step in self.written.values() if step.cell == cell and step.place > place]
        places = {step.place for step in own}
        stored = (step for step in self._past.steps_after(cell, place) if step.place not in places)
        own = sorted((step for step in own if not step.only_rises), key=lambda step: step.place)
        return iter(heapq.merge(own, stored, key=lambda step: step.place))

    def _rewrite(self, game: Game, step: Step[Any], old: Step[Any] | None) -> None:
        """Write `step` in place of `old`, and recalculate the cell's later steps until one's result is unchanged."""
        if step.high is not None and (old is None or old.only_rises):
            following = next(self._later_steps(step.cell, step.place), None)
            step = replace(step, before=following.before if following else cells.read(game, step.cell))
        self._write(game, step, old)
        current = self.new_values.setdefault(step.cell, cells.read(game, step.cell))
        was, now = old.after(step.before) if old else step.before, step.after(step.before)
        if was == now:
            return
        for later in self._later_steps(step.cell, step.place):
            moved = replace(later, before=_shifted(step.cell, later.before, was, now))
            if moved == later:
                return
            self._write(game, moved, later)
            was, now = later.after(later.before), moved.after(moved.before)
            if later.stands and later.owner and _effect_differs(later, moved):
                self.dependents[later.owner] = None
            if was == now:
                return
        self.new_values[step.cell] = _shifted(step.cell, current, was, now)

    def _write(self, game: Game, step: Step[Any], old: Step[Any] | None) -> None:
        """Record a step. If an Hx step now rolls over, or no longer does, also add or withdraw the step for its xp."""
        self.written[step.cell, step.place] = step
        if step.kind == "hx" and (rolls_over := _rolls_over(step)) != (old is not None and _rolls_over(old)):
            cell = (*step.cell[:2], "counters", XP)
            mark = Step(cell, "roll-over", 1, before=0, stands=rolls_over, place=step.place, owner=step.owner)
            if (last := self.written.get((cell, step.place))) is None or last.stands != rolls_over:
                self._rewrite(game, mark, replace(mark, stands=not rolls_over))


def _rolls_over(step: Step[Any]) -> bool:
    return step.stands and hx_after(step.before or 0, step.amount)[1]


def _shifted(cell: Cell, value: Any, was: Any, now: Any) -> Any:
    """What a later `value` becomes when an earlier step's result changes from `was` to `now`.

    A counter moves by the difference, since `only_rises` steps, which are skipped, may have added to it in between.
    """
    is_tally = cell[2:3] in ((), ("counters",), ("harm_taken",)) and all(
        type(each) is int for each in (value, was, now)
    )
    return value + now - was if is_tally else now


def _effect_differs(old: Step[Any], new: Step[Any]) -> bool:
    """Whether a step relied on an earlier one, now that undoing that has changed its starting value.

    For a number, it did if it now adds a different amount. For any other value, it did if the value is gone, or if the
    result is the same as before: "drop knife" leaves the same gear whether or not "add knife" is undone.
    """
    old_result, new_result = old.after(old.before), new.after(new.before)
    if all(type(each) is int for each in (old.before, new.before, old_result, new_result)):
        return bool(old_result - old.before != new_result - new.before)
    return new_result is None or bool(old_result == new_result)


def _harm_step(fact: e.Harmed) -> Step[Any]:
    harm = fact.blow.amount if fact.blow else fact.change if fact.amount is None else fact.amount
    kind: Literal["blow", "add"] = "blow" if fact.blow else "add"
    if fact.most is None:
        return Step(("npcs", fact.name, "harm_taken"), kind, harm)
    cell = ("sheets", fact.name, "harm_left")
    if fact.cause == "sheet":
        return Step(cell, "set", now=fact.now)
    if fact.cause == "comeback":
        return Step(cell, "comeback", fact.now)
    return Step(cell, kind, -harm, high=fact.most)


def _hx_step(fact: e.HxShifted) -> Step[Any]:
    cell, amount = ("sheets", fact.name, "hx", fact.other), fact.amount
    if fact.outright:
        return Step(cell, "set", now=fact.now)
    if amount is None:  # an old log has only the result, so assume the smallest shift that would roll over
        amount = ((HIGHEST + 1 if fact.now else LOWEST) if fact.xp > 0 else fact.now) - fact.was
    return Step(cell, "hx", amount, high=HIGHEST)


def _steps(game: Game, fact: e.Fact) -> list[Step[Any]]:
    """The steps that a fact makes. A fact that only reports the result of an undo makes none."""
    match fact:
        case e.Harmed():
            return [] if fact.cause == "undo" else [_harm_step(fact)]
        case e.HxShifted():
            return [] if fact.cause == "undo" else [_hx_step(fact)]
        case e.Marked(name, counter, change):
            amount = change if fact.amount is None else fact.amount
            return [Step(("sheets", name, "counters", counter), "add", amount)] if amount else []
        case e.StatShifted(name, stat, change, now):
            high = max(HIGHEST, now, now - change)  # a move may allow a stat above the usual limit
            return [Step(("sheets", name, "stats", stat), "add", change, low=LOWEST, high=high)]
        case e.ClockSet(clock) if fact.ticks:
            return [Step(("clocks", clock.name), "add", fact.ticks, high=clock.segments)]
        case e.StatusSet(now="active" | "untenable"):
            return []  # these two statuses are derived from Harm
    if isinstance(fact, _NO_STEPS):
        return []
    after = game.copy()
    apply(after, fact)
    changes = [(cell, cells.read(game, cell), cells.read(after, cell)) for cell in cells.changed(game, after)]
    if added := getattr(fact, "change", 0):
        return [Step(cell, "add", added) for cell, _, _ in changes]
    return [Step(cell, "set", was=was, now=now) for cell, was, now in changes]
