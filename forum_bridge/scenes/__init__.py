"""Scripted games, played through the real parser, rules, store and replies with no forum."""
