"""MyBB's MyCode, sent with smilies off. It has no [plain] and no mentions, but decimal entities pass through it."""

import re

from forum_bridge import bbcode
from forum_bridge.markup import Bold, Copy, Dialect, Line, Link, Mention, Small
from forum_bridge.markup.text import JOINER, address, defuse_tags, join_strings, one_line, tidy

# Tags and entities; /me and /slap; (c), (r) and (tm); and what would make a bare address a link.
_RISKY = re.compile(r"(?i)[&\[\]]|/(?=me|slap)|\((?=(?:c|r|tm)\))|:(?=//)|\.(?:(?<=www\.)|(?<=ftp\.))")
_ENTITY = re.compile(r"&(?=#\d)")
LIMIT = 16_000  # characters, which fit MyBB's 65,535 bytes in any script


def _escape(text: str) -> str:
    return _RISKY.sub(lambda found: f"&#{ord(found[0])};", text)


def _write_line(line: Line, tag: str) -> str:
    pieces = []
    for inline in join_strings(line):
        match inline:
            case str():
                pieces.append(_escape(tidy(inline)))
            case Bold():
                pieces.append(f"[b]{_escape(one_line(inline.text))}[/b]" if inline.text else "")
            case Link():
                pieces.append(f"[url={address(inline.url) or '#'}]{_escape(one_line(inline.text or inline.url))}[/url]")
            case Mention():
                pieces.append(_escape(f"@{one_line(inline.name)}"))
            case Small():
                pieces.append(f"[size=x-small]{_write_line(list(inline.parts), tag)}[/size]")
            case Copy():
                command = _ENTITY.sub(f"&{JOINER}", defuse_tags(one_line(inline.command)))
                pieces.append(_escape(f"[{tag}]{command}[/{tag}]"))
    return "".join(pieces)


MYBB = Dialect("mybb", bbcode.MYBB, limit=LIMIT, write_line=_write_line)
