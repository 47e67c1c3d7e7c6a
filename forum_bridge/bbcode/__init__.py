"""Parses forum posts: into a tree, into HTML, or to find their move tags.

`lexer` finds the tokens, and `nesting` turns them into open and close events, from which the other modules work.
Parsing does no I/O, takes linear time, and never fails on any post.
"""

from .html import to_html
from .marks import might_have_marks
from .plain import to_text
from .scan import DeadTag, Tag, find_tags
from .syntax import MISAGO, MYBB, XENFORO, Syntax, check_tag_name
from .tree import Element, Text, parse

__all__ = [
    "MISAGO",
    "MYBB",
    "XENFORO",
    "DeadTag",
    "Element",
    "Syntax",
    "Tag",
    "Text",
    "check_tag_name",
    "find_tags",
    "might_have_marks",
    "parse",
    "to_html",
    "to_text",
]
