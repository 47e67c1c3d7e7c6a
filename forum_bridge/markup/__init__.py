"""The neutral document, and how each forum's dialect writes it."""

from .dialect import Dialect
from .document import Bold, Copy, Document, Inline, Line, Link, Mention
from .misago import MISAGO
from .mybb import MYBB
from .xenforo import XENFORO

__all__ = ["MISAGO", "MYBB", "XENFORO", "Bold", "Copy", "Dialect", "Document", "Inline", "Line", "Link", "Mention"]
