"""Threads and saved pages, kept as HTML, EPUB, Markdown and JSON."""
