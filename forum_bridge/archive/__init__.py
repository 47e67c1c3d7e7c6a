"""Reads a thread from a forum or from saved pages, and writes it as HTML, EPUB, Markdown or JSON."""
