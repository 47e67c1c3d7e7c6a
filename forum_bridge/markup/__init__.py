"""The neutral document, and what a forum's dialect needs to write it."""

from .dialect import Dialect
from .document import Bold, Copy, Document, Heading, Inline, Line, Link, Mention, Small

__all__ = ["Bold", "Copy", "Dialect", "Document", "Heading", "Inline", "Line", "Link", "Mention", "Small"]
