"""The rules of the game. Pure: the clock, the dice and the forum arrive as arguments."""
