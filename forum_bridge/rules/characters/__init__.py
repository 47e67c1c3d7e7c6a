"""Who is in the game: finding a character by name, and sheets."""
