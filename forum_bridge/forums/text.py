"""Helpers that several adapters share, for titles, names, ids and move tags."""

import re

from forum_bridge.forums.protocol import Rejected

PLAIN_TITLE = "From the referee"


def clean_title(title: str) -> str:
    """One line, with single spaces and nothing unprintable."""
    return " ".join("".join(filter(str.isprintable, re.sub(r"\s", " ", title))).split())


def is_id(text: str) -> bool:
    """Whether this is a plain number. Ids can come from what people type, and go into the API's paths."""
    return text.isascii() and text.isdigit() and len(text) < 16


def checked_id(text: str) -> str:
    if not is_id(text):
        raise Rejected("this forum's ids are numbers, and that one is not")
    return text


def could_be_name(name: str) -> bool:
    """Whether it is worth asking the forum for an account with this name."""
    return bool(name.strip()) and name.isprintable() and len(name) <= 255


def show_move_tags(html: str, tag: str) -> str:
    """Turns move tags that a forum left as plain text in its HTML into the spans that `Dialect.to_html` writes.

    A tag that is inside code, or is not closed within its paragraph, is left as text.
    """
    name = re.escape(tag)
    code_or_html_tag = r"<code\b(?:(?!<code\b).)*?</code>|<[^<>]*+>"
    body = rf"(?>(?!\[/?{name}\b|</?(?:p|div|li|ul|ol|blockquote|pre|h[1-6])\b)(?:[^<]|<[^<>]*+>))*+"
    move = rf"\[{name}(?:=(?P<option>[^\[\]<>]++))?\](?P<body>{body})\[/{name}\]"

    def shown(match: re.Match[str]) -> str:
        if match["option"]:
            return f'<span class="move">{match["option"]}</span> {match["body"]}'
        return match[0] if match["body"] is None else f'<span class="move">{match["body"]}</span>'

    return re.sub(f"{code_or_html_tag}|{move}", shown, html, flags=re.IGNORECASE | re.DOTALL)
