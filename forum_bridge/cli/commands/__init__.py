"""A module for each command of `forum-bridge`."""
