"""Changes to a sheet or a pool, each with its old value and its new."""

from collections.abc import Callable, Iterator, Mapping

from forum_bridge.markup import Bold, Document, Line
from forum_bridge.replies import sheets
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model.commands import Improve
from forum_bridge.rules.model.names import exact, key, listed
from forum_bridge.rules.model.state import HIGHEST, SIZES, XP, Gear, Sheet, Weapon
from forum_bridge.rules.rulebook.book import GameRules

_WHY_HX = {"harm": ", for the harm", "healing": ", for the healing"}


def of_sheet(old: Sheet, new: Sheet, rules: GameRules) -> list[str]:
    parts = [
        *_numbers("", old.stats, new.stats, sheets.value),
        *_gear_changes(old, new),
        *_if_changed("armor", str(old.armor), str(new.armor)),
        *_if_changed("playbook", old.playbook or "none", new.playbook or "none"),
        *_if_changed("size", _size(old), _size(new)),
        *_if_changed("highlights", _highlights(old), _highlights(new)),
        *_if_changed("conditions", listed(old.conditions) or "none", listed(new.conditions) or "none"),
        *_numbers("Hx with ", old.hx, new.hx, sheets.value),
        *_numbers("", _counters(old, rules), _counters(new, rules), str),
    ]
    for move, stat in new.swaps.items():
        parts += _if_changed(f"stat for {move}", old.swaps.get(move, "the usual"), stat)
    for label, text in new.notes.items():
        parts += _if_changed(f"{label}:", f"“{old.notes[label]}”" if label in old.notes else "none", f"“{text}”")
    parts += [f"drops {label}" for label in old.notes if label not in new.notes]
    kept = list(new.improvements)
    for text in old.improvements:
        if text in kept:
            kept.remove(text)
        else:
            parts.append(f"drops the improvement “{text}”")
    return parts


def _if_changed(what: str, old: str, new: str) -> list[str]:
    return [] if old == new else [f"{what} {old} → {new}"]


def _numbers(lead: str, old: Mapping[str, int], new: Mapping[str, int], show: Callable[[int], str]) -> Iterator[str]:
    for name in (*new, *(name for name in old if not exact(name, new))):
        was, now = old.get(exact(name, old) or "", 0), new.get(name, 0)
        if name not in old and not now:
            yield f"{lead}{name} 0"
        yield from _if_changed(lead + name, show(was), show(now))


def _counters(sheet: Sheet, rules: GameRules) -> dict[str, int]:
    return {rules.called(counter): count for counter, count in sheet.counters.items()}


def _size(sheet: Sheet) -> str:
    return f"{SIZES[sheet.size]} gang" if sheet.size else SIZES[0]


def _highlights(sheet: Sheet) -> str:
    return listed(stat for stat in sheet.stats if stat in sheet.highlights) or "none"


def _listing(sheet: Sheet) -> dict[tuple[str, str], str]:
    """The description of each weapon, piece of gear and bonus, keyed by its name and kind."""
    things: tuple[Weapon | Gear, ...] = (*sheet.weapons, *sheet.gear)
    found = {(key(thing.name), type(thing).__name__): sheets.item(thing) for thing in things}
    return found | {(key(each.reason), str(each.on)): sheets.bonus(each) for each in sheet.bonuses}


def _gear_changes(old: Sheet, new: Sheet) -> Iterator[str]:
    before, after = _listing(old), _listing(new)
    if added := [said for which, said in after.items() if which not in before]:
        yield f"adds {listed(added)}"
    yield from (f"{before[which]} → {said}" for which, said in after.items() if before.get(which, said) != said)
    if dropped := [said for which, said in before.items() if which not in after]:
        yield f"drops {listed(dropped)}"


def tell(fact: e.StatShifted | e.PoolSet | e.PoolMarked | e.Renamed | e.TakenBack) -> str:
    match fact:
        case e.StatShifted(name, stat, 0, now):
            return f"{name}'s {stat} stays at {sheets.value(now)}."
        case e.StatShifted(name, stat, change, now):
            return f"{name}'s {stat}: {sheets.value(now - change)} → {sheets.value(now)}."
        case e.PoolMarked(pool, change, now, by):
            did = f"adds {change} to" if change > 0 else f"spends {-change} from"
            return f"{by} {did} the {pool} pool: {now - change} → {now}."
        case e.PoolSet(pool, None):
            return f"The {pool} pool is dropped."
        case e.PoolSet(pool, count, None):
            return f"The table shares a new {pool} pool, with {count} in it."
        case e.PoolSet(pool, count, was):
            return f"The {pool} pool: {was} → {count}."
        case e.Renamed(old, new):
            return f"{old} is now called {new}."
        case e.TakenBack(what, author, by_mc):
            return f"Undone by the MC: “{what}”, from {author}." if by_mc else f"{author} takes back “{what}”."


def marked(fact: e.Marked, reader: Reader) -> Document:
    shift = f"{fact.now - fact.change} → {fact.now}."
    if fact.counter != XP:
        return [[f"{fact.name}'s {fact.counter}: {shift}"]]
    xp = reader.rulebook.game.xp_name
    line = f"{fact.name} marks {xp}: {shift}" if fact.change > 0 else f"{fact.name}'s {xp}: {shift}"
    is_due = reader.prompts and fact.now >= reader.rulebook.game.improve_at
    return [[line, *(_improvement_due(fact.name, reader) if is_due else ())]]


def _improvement_due(name: str, reader: Reader) -> Line:
    """The prompt to improve. It is empty if a later command in the same post has spent the xp."""
    sheet = reader.sheet(name)
    if sheet is None or not sheets.due(sheet, reader.rulebook):
        return []
    stat = next((stat for stat, amount in sheet.stats.items() if amount < HIGHEST), None)
    example = Improve(f"+1 {stat}" if stat else "a new move", stat, who=reader.speaker(name))
    return [" ", Bold("An improvement is due"), ", for example ", reader.copy(example)]


def hx_shifted(fact: e.HxShifted) -> str:
    now = sheets.value(fact.now)
    if fact.xp > 0:
        now = f"{'+4' if fact.now else '−3'}, which rolls over to {now}"
    elif fact.xp < 0:
        now += ", with no roll-over after all"
    return f"{fact.name}'s Hx with {fact.other}{_WHY_HX.get(fact.cause, '')}: {sheets.value(fact.was)} → {now}."
