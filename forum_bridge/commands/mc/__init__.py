"""The rows for the MC's commands, and for the players' versions of them, such as `heal` and `undo`."""
