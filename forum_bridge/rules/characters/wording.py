"""How a sheet's and an NPC's numbers are written, in notes and in commands alike."""

from forum_bridge.rules.model.names import signed
from forum_bridge.rules.model.state import SIZES, Npc, Sheet, Weapon


def rating(weapon: Weapon) -> str:
    return ("s-harm" if weapon.stun else f"{weapon.harm}-harm") + " ap" * weapon.ap


def npc_line(npc: Npc) -> str:
    parts = [rating(npc.weapon), f"{npc.armor}-armor"]
    parts += [f"{SIZES[npc.size]} gang"] * bool(npc.size)
    parts += [f"picks {npc.picks}"] * bool(npc.picks)
    parts += ["ends" if npc.ending == "end" else "fights on"] * bool(npc.ending)
    return ", ".join(parts)


def stats(sheet: Sheet) -> list[str]:
    return [f"{stat} {signed(value) if value else 0}" for stat, value in sheet.stats.items()]


def gear(sheet: Sheet) -> list[str]:
    return [f"{sheet.armor}-armor", *(f"{weapon.name} {rating(weapon)}" for weapon in sheet.weapons)]


def extras(sheet: Sheet) -> list[str]:
    parts = [f"playbook {sheet.playbook}"] * bool(sheet.playbook)
    parts += [f"counts as {SIZES[sheet.size]} gang"] * bool(sheet.size)
    parts += [f"highlight {stat}" for stat in sheet.highlights]
    parts += [f"Hx {name} {signed(value)}" for name, value in sheet.hx.items()]
    return parts + [f"use {stat} for {move}" for move, stat in sheet.swaps.items()]


def sheet_changes(old: Sheet, new: Sheet) -> list[str]:
    before = [*stats(old), *gear(old), *extras(old)]
    changes = [part for part in (*stats(new), *gear(new), *extras(new)) if part not in before]
    kept = {weapon.name.casefold() for weapon in new.weapons}
    changes += [f"drops {weapon.name}" for weapon in old.weapons if weapon.name.casefold() not in kept]
    changes += [f"{stat} no longer highlighted" for stat in old.highlights if stat not in new.highlights]
    return changes + ["counts as one person"] * (old.size > new.size == 0)
