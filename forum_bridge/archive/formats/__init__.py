"""Writes an archive as HTML, EPUB or Markdown."""
