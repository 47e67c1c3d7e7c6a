"""Reading all that is on a sheet, and the commands made of it: `join`, `sheet:`, `npc` and gear."""
