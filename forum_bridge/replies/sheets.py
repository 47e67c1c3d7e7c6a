"""The parts of a PC's sheet, and an NPC's numbers, as text."""

from forum_bridge.commands.writing import rating
from forum_bridge.rules.model.names import listed, signed
from forum_bridge.rules.model.state import SIZES, XP, Condition, Gear, Npc, Sheet, StandingBonus, Weapon
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.rulebook.book import GameRules
from forum_bridge.rules.view import View


def npc_line(npc: Npc) -> str:
    parts = [rating(npc.weapon), f"{npc.armor}-armor"]
    if npc.size:
        parts.append(f"{SIZES[npc.size]} gang")
    if npc.picks:
        parts.append(f"picks {npc.picks}")
    if npc.ending:
        parts.append("ends" if npc.ending == "end" else "fights on")
    return ", ".join(parts)


def value(amount: int) -> str:
    """A stat or an Hx as text, like "+1". Zero has no sign."""
    return signed(amount) if amount else "0"


def harm_shown(left: int, most: int, rules: GameRules) -> int:
    return most - left if rules.harm_up else left


def harm_level(left: int, most: int, rules: GameRules) -> str:
    """What follows "Harm": "4 of 6 left", or "2 of 6" at a table that counts it up."""
    return f"{harm_shown(left, most, rules)} of {most}" + ("" if rules.harm_up else " left")


def stats(sheet: Sheet) -> list[str]:
    return [f"{stat} {value(amount)}" for stat, amount in sheet.stats.items()]


def details(thing: Weapon | Gear) -> str:
    """What follows a thing's name: "3-harm (close messy)", "(1-armor)" or nothing."""
    if isinstance(thing, Weapon):
        return rating(thing) + (f" ({' '.join(thing.tags)})" if thing.tags else "")
    rated = [] if thing.armor is None else [f"{thing.armor}-armor"]
    words = [*rated, *([f"+{thing.plus}armor"] if thing.plus else []), *thing.tags]
    return f"({' '.join(words)})" if words else ""


def item(thing: Weapon | Gear) -> str:
    return f"{thing.name} {details(thing)}".rstrip()


def bonus(standing: StandingBonus) -> str:
    return f"{signed(standing.amount)}{standing.on} ({standing.reason})"


def condition(name: str, rule: Condition) -> str:
    """Like "afraid (−2 on stand firm and wits rolls)"."""
    on = [*rule.moves, *(f"{stat} rolls" for stat in rule.stats)]
    return f"{name} ({signed(rule.amount)} on {listed(on) or 'every roll'})" if rule.amount else name


def pools(view: View) -> list[str]:
    return [f"{name} pool {count}" for name, count in view.pools.items()]


def has_gear(sheet: Sheet) -> bool:
    return bool(sheet.armor or sheet.weapons or sheet.gear or sheet.bonuses)


def gear(sheet: Sheet) -> list[str]:
    return [f"{sheet.armor}-armor", *map(item, sheet.weapons), *map(item, sheet.gear), *map(bonus, sheet.bonuses)]


def extras(sheet: Sheet) -> list[str]:
    parts = [f"playbook {sheet.playbook}"] if sheet.playbook else []
    if sheet.size:
        parts.append(f"counts as {SIZES[sheet.size]} gang")
    if sheet.highlights:
        parts.append(f"highlights {listed(sheet.highlights)}")
    if sheet.hx:
        parts.append("Hx " + ", ".join(f"{name} {value(amount)}" for name, amount in sheet.hx.items()))
    return parts + [f"use {stat} for {move}" for move, stat in sheet.swaps.items()]


def counters(sheet: Sheet, rules: GameRules) -> list[str]:
    return [f"{rules.called(counter)} {count}" for counter, count in sheet.counters.items()]


def due(sheet: Sheet, rulebook: Rulebook) -> list[str]:
    """A list with the note that an improvement is due, or an empty list."""
    return ["improvement due"] if sheet.in_play and sheet.counters.get(XP, 0) >= rulebook.game.improve_at else []


def mcs(view: View) -> str:
    return listed(view.accounts[mc] for mc in view.mcs)


def session(view: View) -> str:
    return f"{'session' if view.session.stage == 'running' else 'after session'} {view.session.number}"


def texts(sheet: Sheet) -> list[tuple[str, str]]:
    """The labelled lines, and the improvements taken."""
    taken = "; ".join(f"{number}) {text}" for number, text in enumerate(sheet.improvements, 1))
    return [*sheet.notes.items(), *([("Improvements taken", taken)] if taken else [])]
