"""Reading sheets, NPCs and changes to them."""
