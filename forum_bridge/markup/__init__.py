"""The neutral document, and how each forum's dialect writes it."""

from .dialect import Dialect
from .document import Bold, Copy, Document, Inline, Line, Link, Mention
from .misago import MISAGO
from .xenforo import XENFORO

__all__ = ["MISAGO", "XENFORO", "Bold", "Copy", "Dialect", "Document", "Inline", "Line", "Link", "Mention"]
