"""Reading a move from its printed text."""
