"""The rows for moves, dice, picks and the other commands of play."""
