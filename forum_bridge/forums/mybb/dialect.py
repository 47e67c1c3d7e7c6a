"""Writes replies in MyBB's BBCode, MyCode. It has no [plain] tag, so text is escaped with decimal entities."""

import re

from forum_bridge import bbcode
from forum_bridge.markup.dialect import BBCodeWriter, Dialect
from forum_bridge.markup.text import JOINER

# What MyBB would act on: tags, entities, /me, /slap, (c), (r), (tm) and bare addresses. Replies have smilies off.
_RISKY = re.compile(r"(?i)[&\[\]]|/(?=me|slap)|\((?=(?:c|r|tm)\))|:(?=//)|\.(?:(?<=www\.)|(?<=ftp\.))")
_ENTITY = re.compile(r"&(?=#\d)")
LIMIT = 16_000  # characters. In any alphabet, this many fit in MyBB's 65,535 bytes


def _escape(text: str) -> str:
    return _RISKY.sub(lambda found: f"&#{ord(found[0])};", text)


def _copy(command: str, tag: str) -> str:
    pastable = _ENTITY.sub(f"&{JOINER}", command)  # so that MyBB does not decode an entity when the line is pasted
    return _escape(f"[{tag}]{pastable}[/{tag}]")


_WRITER = BBCodeWriter(
    escape=_escape, mention=lambda who: _escape(f"@{who.name}"), copy=_copy, small="[size=x-small]{}[/size]"
)
MYBB = Dialect("mybb", bbcode.MYBB, limit=LIMIT, write_line=_WRITER.line)
