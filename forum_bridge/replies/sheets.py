"""A sheet's and an NPC's numbers."""

from forum_bridge.commands.writing import rating
from forum_bridge.rules.model.names import signed
from forum_bridge.rules.model.state import SIZES, Npc, Sheet


def npc_line(npc: Npc) -> str:
    parts = [rating(npc.weapon), f"{npc.armor}-armor"]
    if npc.size:
        parts.append(f"{SIZES[npc.size]} gang")
    if npc.picks:
        parts.append(f"picks {npc.picks}")
    if npc.ending:
        parts.append("ends" if npc.ending == "end" else "fights on")
    return ", ".join(parts)


def stats(sheet: Sheet) -> list[str]:
    return [f"{stat} {signed(value) if value else 0}" for stat, value in sheet.stats.items()]


def gear(sheet: Sheet) -> list[str]:
    return [f"{sheet.armor}-armor", *(f"{weapon.name} {rating(weapon)}" for weapon in sheet.weapons)]


def extras(sheet: Sheet) -> list[str]:
    parts = [f"playbook {sheet.playbook}"] if sheet.playbook else []
    if sheet.size:
        parts.append(f"counts as {SIZES[sheet.size]} gang")
    parts += [f"highlight {stat}" for stat in sheet.highlights]
    parts += [f"Hx {name} {signed(value)}" for name, value in sheet.hx.items()]
    return parts + [f"use {stat} for {move}" for move, stat in sheet.swaps.items()]


def changes(old: Sheet, new: Sheet) -> list[str]:
    before = [*stats(old), *gear(old), *extras(old)]
    parts = [part for part in (*stats(new), *gear(new), *extras(new)) if part not in before]
    kept = {weapon.name.casefold() for weapon in new.weapons}
    parts += [f"drops {weapon.name}" for weapon in old.weapons if weapon.name.casefold() not in kept]
    parts += [f"{stat} no longer highlighted" for stat in old.highlights if stat not in new.highlights]
    if old.size and not new.size:
        parts.append("counts as one person")
    return parts
