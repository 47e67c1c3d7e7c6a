"""How posts are stored with no forum: a reply as its document, and what a person typed as escaped BBCode."""

import re

from forum_bridge import bbcode
from forum_bridge.bbcode.syntax import KNOWN
from forum_bridge.markup.stored import StoredDialect

DIALECT = StoredDialect("none", bbcode.Syntax(KNOWN, entities="decimal"), limit=60_000, editable=False, tags=False)


def commands_in(typed: str, tag: str) -> list[str]:
    """What was typed is one command, unless it is all tags: "[move]a[/move] [move]b[/move]" gives "a" and "b"."""
    name = re.escape(tag)
    outside_and_inside = re.split(rf"(?is)\[{name}\]((?:(?!\[/?{name}\]).)*)\[/{name}\]", typed)
    outside, inside = outside_and_inside[::2], outside_and_inside[1::2]
    return inside if inside and not "".join(outside).strip() else [typed]


def as_post(typed: str, tag: str, private: bool) -> str:
    """The post to store for what a person typed. Brackets are escaped, so that all of it is read as commands."""
    commands = commands_in(typed, tag)
    escaped = [command.replace("&#", "&#38;#").replace("[", "&#91;") for command in commands]
    if private and commands == [typed]:  # a private message needs no tags: each line is a command
        return escaped[0]
    return "\n".join(f"[{tag}]{command}[/{tag}]" for command in escaped)


def as_typed(post: str, tag: str) -> str:
    """The reverse of `as_post`, for showing a person what they sent."""
    return "\n".join(commands_in(post, tag)).replace("&#91;", "[").replace("&#38;#", "&#")
