"""Reads a thread from pages that a browser saved."""
