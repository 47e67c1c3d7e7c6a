"""Harm: dealing it, the effects that modify it and rolls, Hx, and what happens when a PC's Harm reaches 0."""
