"""Misago's mix of Markdown and BBCode. Entities are the only escape that stops both."""

import re

from forum_bridge import bbcode
from forum_bridge.markup import Line, Mention
from forum_bridge.markup.dialect import BBCodeWriter, Dialect
from forum_bridge.markup.text import JOINER

# "(" is escaped at the start of a part, where it could follow a closing tag and make a link, and after "!" (an image).
_MARKUP = re.compile(r"[\[\]*_`~\\&<]|\((?<![^!]\()")
# Misago finds mentions and bare addresses after decoding entities, so an invisible joiner breaks those up instead.
_LINKED = re.compile(r"@(?=\w)|\.(?=[a-z]{2})")
_BLOCK_START = re.compile(r"(?m)^(?:[ #>+=-]|\d++(?=\.))")
_USERNAME = re.compile(r"[0-9A-Za-z_]+")
# The parts of a suggested command that Misago would read as Markdown when a player pastes it into a post.
_PASTED = re.compile(r"\*+|~(?=~)|\\|&(?=#?\w+;)|(?<![^\W_])_+|_++(?![^\W_])|\](?=\()")


def _entity(match: re.Match[str]) -> str:
    """The match, with its first character as an entity."""
    return f"&#{ord(match[0][0])};{match[0][1:]}"


def _escape(text: str) -> str:
    return _MARKUP.sub(_entity, _LINKED.sub(_with_joiner, text))


def _with_joiner(match: re.Match[str]) -> str:
    return match[0] + JOINER


def _mention(who: Mention) -> str:
    if not _USERNAME.fullmatch(who.name):  # no account has such a name, and its first word might be someone else's
        return _escape(f"@{JOINER}{who.name}")
    # The joiner keeps any text that follows from being read as part of the name.
    return "@" + who.name.replace("_", "&#95;") + JOINER


def _copy(command: str, tag: str) -> str:
    pastable = _PASTED.sub(_with_joiner, command).replace("`", "\\`")
    return _escape(f"[{tag}]{pastable}[/{tag}]")


def _write_line(line: Line, tag: str) -> str:
    return _BLOCK_START.sub(_entity, _WRITER.line(line, tag))


_WRITER = BBCodeWriter(escape=_escape, mention=_mention, copy=_copy, small="[i]{}[/i]")  # Misago has no small type
MISAGO = Dialect("misago", bbcode.MISAGO, limit=60_000, write_line=_write_line)
