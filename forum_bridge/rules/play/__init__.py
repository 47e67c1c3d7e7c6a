"""A move, from its roll to its result."""
