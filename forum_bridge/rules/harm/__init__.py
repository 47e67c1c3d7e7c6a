"""Blows, the effects that they use and leave, and when life becomes untenable."""
