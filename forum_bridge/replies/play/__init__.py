"""The words for an entry, from its dice to who must act next."""
