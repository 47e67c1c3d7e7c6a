"""A reply as a document that is in no forum's markup, and the code that the forums' dialects share to write one."""

from .dialect import Dialect
from .document import Bold, Copy, Document, Heading, Inline, Line, Link, Mention, Small

__all__ = ["Bold", "Copy", "Dialect", "Document", "Heading", "Inline", "Line", "Link", "Mention", "Small"]
