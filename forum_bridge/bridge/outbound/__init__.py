"""From events to the forum: who is told what, and sending it once."""
