"""Puts a post's `[ATTACH]` tags, once they are HTML, in the form that `ShownPost` asks for."""

import re
from html import escape

_ATTACH = re.compile(r'<span class="attach">Attachment ([0-9]{1,15})(?:\.vB)?</span>')


def place_attachments(html: str, folder: str) -> str:
    """An attachment's address is `folder`, its id and a slash. The file may belong to another post."""
    return _ATTACH.sub(lambda tag: f'<img src="{escape(folder)}{int(tag[1])}/" alt="Attachment {tag[1]}"/>', html)
