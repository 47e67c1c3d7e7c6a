"""Turns a post's source into HTML in which each `[ATTACH]` is a link to its file."""

import re
from collections.abc import Sequence
from html import escape

from forum_bridge.forums.protocol import Attachment
from forum_bridge.markup import Dialect

# [ATTACH]7, [ATTACH=full]7 and [ATTACH type="full" alt="map [old].png"]7
_ATTACH = re.compile(
    r'\[attach(?:[= ](?:"[^"\n]{0,500}"|[^\]"\n]){0,200})?\]\s*([0-9]{1,15})(?:\.vB)?\s*\[/attach\]', re.IGNORECASE
)


def html_with_attachments(dialect: Dialect, source: str, attachments: Sequence[Attachment], folder: str) -> str:
    """`folder` is the address that an id is added to, for a file of another post."""
    if "[attach" not in source.lower():
        return dialect.to_html(source)
    known = {each.id: each for each in attachments}

    def link(tag: re.Match[str]) -> str:
        file = known.get(tag[1]) or Attachment(tag[1], f"Attachment {tag[1]}", f"{folder}{tag[1]}/")
        return f'<a href="{escape(file.url)}">{escape(file.name)}</a>'

    return _ATTACH.sub(link, dialect.to_html(source))
