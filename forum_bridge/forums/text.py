"""Titles, names and attachment tags, as more than one adapter treats them."""

import re
from html import escape

PLAIN_TITLE = "From the referee"
_ATTACH = re.compile(r'<span class="attach">Attachment ([0-9]{1,15})(?:\.vB)?</span>')


def clean_title(title: str) -> str:
    """One line, with single spaces and nothing unprintable."""
    return " ".join("".join(filter(str.isprintable, re.sub(r"\s", " ", title))).split())


def could_be_name(name: str) -> bool:
    return bool(name.strip()) and name.isprintable() and len(name) <= 255


def place_attachments(html: str, folder: str) -> str:
    """Puts a post's `[ATTACH]` tags, once they are HTML, in the form that `ShownPost` asks for.

    An attachment's address is `folder`, its id and a slash. The file may belong to another post.
    """
    return _ATTACH.sub(lambda tag: f'<img src="{escape(folder)}{int(tag[1])}/" alt="Attachment {tag[1]}"/>', html)
