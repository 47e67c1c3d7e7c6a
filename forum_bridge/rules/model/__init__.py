"""What a game is made of: its state, the commands that it takes, and the events that change it."""
