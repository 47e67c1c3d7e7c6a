"""Replies about the campaign: sheet changes, history, the MC's notebook and sessions."""
