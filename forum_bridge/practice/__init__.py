"""A practice forum with the real referee behind it."""
