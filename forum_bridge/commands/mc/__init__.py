"""Reading the commands of the MC."""
