"""Reads what is on a sheet, and has the rows that use it: `join`, `sheet:`, `npc` and those for gear."""
