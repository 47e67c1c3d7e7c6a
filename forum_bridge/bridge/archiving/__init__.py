"""Archiving a thread: locking it, reading its posts and its game's record, and writing the files."""
