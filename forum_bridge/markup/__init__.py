"""The neutral document, and what a forum's dialect needs to write it."""

from .dialect import Dialect
from .document import Bold, Copy, Document, Inline, Line, Link, Mention, Small

__all__ = ["Bold", "Copy", "Dialect", "Document", "Inline", "Line", "Link", "Mention", "Small"]
