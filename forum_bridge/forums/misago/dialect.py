"""Misago's mix of Markdown and BBCode. Entities are the only escape that stops both."""

import re

from forum_bridge import bbcode
from forum_bridge.markup import Bold, Copy, Dialect, Line, Link, Mention, Small
from forum_bridge.markup.text import JOINER, address, defuse_tags, join_strings, one_line, tidy

# "(" makes a link after a closing tag, and an image after "!".
_MARKUP = re.compile(r"[\[\]*_`~\\&<]|\((?<![^!]\()")
# Mentions and bare addresses are found after entities are decoded, so they are broken up instead.
_LINKED = re.compile(r"@(?=\w)|\.(?=[a-z]{2})")
_BLOCK_START = re.compile(r"(?m)^(?:[ #>+=-]|\d++(?=\.))")
_USERNAME = re.compile(r"[0-9A-Za-z_]+")
# What would be read as Markdown once a line to copy is pasted.
_PASTED = re.compile(r"\*+|~(?=~)|\\|&(?=#?\w+;)|(?<![^\W_])_+|_++(?![^\W_])|\](?=\()")


def _entity(match: re.Match[str]) -> str:
    return f"&#{ord(match[0][0])};{match[0][1:]}"


def _escape(text: str) -> str:
    return _MARKUP.sub(_entity, _LINKED.sub(_with_joiner, text))


def _with_joiner(match: re.Match[str]) -> str:
    return match[0] + JOINER


def _write_line(line: Line, tag: str) -> str:
    pieces = []
    after_mention = False
    for inline in join_strings(line):
        match inline:
            case str():
                piece = _escape(tidy(inline))
            case Bold():
                piece = f"[b]{_escape(one_line(inline.text))}[/b]"
            case Link():
                piece = f"[url={address(inline.url) or '#'}]{_escape(one_line(inline.text or inline.url))}[/url]"
            case Mention() if _USERNAME.fullmatch(inline.name):
                piece = "@" + inline.name.replace("_", "&#95;")
            case Mention():  # no account has such a name, and its first word might be someone else's
                piece = _escape(f"@{JOINER}{one_line(inline.name)}")
            case Small():
                piece = f"[i]{_write_line(list(inline.parts), tag)}[/i]"  # Misago has one size of type
            case Copy():
                command = _PASTED.sub(_with_joiner, defuse_tags(one_line(inline.command))).replace("`", "\\`")
                piece = _escape(f"[{tag}]{command}[/{tag}]")
        if not piece:
            continue
        if after_mention and (piece[0].isalnum() or piece.startswith("&#95;")):
            pieces.append(JOINER)  # otherwise this text would be read as part of the mentioned name
        pieces.append(piece)
        after_mention = isinstance(inline, Mention)
    return _BLOCK_START.sub(_entity, "".join(pieces))


MISAGO = Dialect("misago", bbcode.MISAGO, limit=60_000, write_line=_write_line)
