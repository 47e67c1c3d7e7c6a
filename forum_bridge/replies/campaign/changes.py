"""Changes to a sheet, each with its old value and its new."""

from collections.abc import Callable, Iterator, Mapping

from forum_bridge.markup import Bold, Document
from forum_bridge.replies import sheets
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.names import exact, key, listed
from forum_bridge.rules.model.state import SIZES, XP, Gear, Sheet, Weapon

_WHY_HX = {"harm": ", for the harm", "healing": ", for the healing"}


def of_sheet(old: Sheet, new: Sheet) -> list[str]:
    parts = [
        *_numbers("", old.stats, new.stats, sheets.value),
        *_things(old, new),
        *_shift("armor", str(old.armor), str(new.armor)),
        *_shift("playbook", old.playbook or "none", new.playbook or "none"),
        *_shift("size", _size(old), _size(new)),
        *_shift("highlights", _highlights(old), _highlights(new)),
        *_numbers("Hx with ", old.hx, new.hx, sheets.value),
        *_numbers("", old.counters, new.counters, str),
    ]
    for move, stat in new.swaps.items():
        parts += _shift(f"stat for {move}", old.swaps.get(move, "the usual"), stat)
    for label, text in new.notes.items():
        parts += _shift(f"{label}:", f"“{old.notes[label]}”" if label in old.notes else "none", f"“{text}”")
    parts += [f"drops {label}" for label in old.notes if label not in new.notes]
    kept = list(new.improvements)
    for text in old.improvements:
        if text in kept:
            kept.remove(text)
        else:
            parts.append(f"drops the improvement “{text}”")
    return parts


def _shift(what: str, old: str, new: str) -> list[str]:
    return [] if old == new else [f"{what} {old} → {new}"]


def _numbers(lead: str, old: Mapping[str, int], new: Mapping[str, int], show: Callable[[int], str]) -> Iterator[str]:
    for name in (*new, *(name for name in old if not exact(name, new))):
        was, now = old.get(exact(name, old) or "", 0), new.get(name, 0)
        if name not in old and not now:
            yield f"{lead}{name} 0"
        yield from _shift(lead + name, show(was), show(now))


def _size(sheet: Sheet) -> str:
    return f"{SIZES[sheet.size]} gang" if sheet.size else SIZES[0]


def _highlights(sheet: Sheet) -> str:
    return listed(stat for stat in sheet.stats if stat in sheet.highlights) or "none"


def _listing(sheet: Sheet) -> dict[tuple[str, ...], tuple[str, str]]:
    """Each thing and bonus, with its name and with all that is said of it."""
    things: tuple[Weapon | Gear, ...] = (*sheet.weapons, *sheet.gear)
    found: dict[tuple[str, ...], tuple[str, str]] = {}
    for thing in things:
        found[key(thing.name), type(thing).__name__] = thing.name, sheets.item(thing)
    return found | {(key(each.reason), each.on): (each.reason, sheets.bonus(each)) for each in sheet.bonuses}


def _things(old: Sheet, new: Sheet) -> Iterator[str]:
    before, after = _listing(old), _listing(new)
    for which, (_, said) in after.items():
        if which not in before:
            yield f"adds {said}"
        elif said != before[which][1]:
            yield f"{before[which][1]} → {said}"
    yield from (f"drops {said}" for which, (_, said) in before.items() if which not in after)


def marked(fact: e.Marked, reader: Reader) -> Document:
    shift = f"{fact.now - fact.change} → {fact.now}."
    if fact.change < 0:
        return [[f"{fact.name}'s {fact.counter}: {shift}"]]
    line = f"{fact.name} marks {fact.counter}: {shift}"
    if fact.counter != XP or fact.now < reader.rulebook.game.improve_at or not reader.prompts:
        return [[line]]
    return [[f"{line} ", Bold("An improvement is due"), ": send “improve:” and what it is."]]


def hx_shifted(fact: e.HxShifted) -> Document:
    now = sheets.value(fact.now)
    if fact.xp > 0:
        now = f"{'+4' if fact.now else '−3'}, which rolls over to {now}"
    elif fact.xp < 0:
        now += ", with no roll-over after all"
    return [[f"{fact.name}'s Hx with {fact.other}{_WHY_HX.get(fact.cause, '')}: {sheets.value(fact.was)} → {now}."]]


def highlighted(remark: r.Highlighted) -> str:
    instead = f", in place of {remark.was}" if remark.was not in (None, remark.stat) else ""
    whose = "" if remark.by == remark.name else f" for {remark.name}"
    return f"{remark.by or 'The MC'} highlights {remark.stat}{whose}{instead}. Highlighted: {listed(remark.now)}."


def improved(remark: r.Improved) -> str:
    text = remark.text + ("" if remark.text.endswith((".", "!", "?")) else ".")
    return f"{remark.name} improves: {text}" + (" That is noted, and changes no number." if remark.noted else "")
