"""The characters in a game: finding one by name, and editing their sheets."""
