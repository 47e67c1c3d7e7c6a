"""Words: how text is split, what English and the game call things, and walking a command word by word."""
