"""Turns events and views into replies. A reply is a `Document`, which each forum renders in its own markup."""
