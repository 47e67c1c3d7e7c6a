"""The BBCode in which replies are kept. It can be read back into the document, to be shown or copied in any form."""

import re

from forum_bridge import bbcode
from forum_bridge.bbcode.syntax import KNOWN
from forum_bridge.markup import Bold, Copy, Dialect, Document, Inline, Line, Link, Mention, Small
from forum_bridge.markup.text import JOINER, address, defuse_tags, join_strings, one_line, tidy

_RISKY = re.compile(r"(?i)[&\[]|:(?=//)|(?<=www)\.")  # entities, tags and bare addresses
_ENTITY = re.compile(r"&(?=#\d)")
_SMALL_PRINT = re.compile(r" ?\[size=1\].*\[/size\]")
# People's text keeps its "]", so "&#93;" is only ever part of a line to copy.
_PART = re.compile(
    r"""
      \[b\](?P<bold>[^\[]*)\[/b\]
    | \[url=(?P<url>[^\]]*)\](?P<label>[^\[]*)\[/url\]
    | \[user=(?P<account>[^\]]*)\](?P<name>[^\[]*)\[/user\]
    | &\#91;(?P<tag>[\w-]+)&\#93;(?P<command>.*?)&\#91;/(?P=tag)&\#93;
    """,
    re.VERBOSE,
)


def _escape(text: str) -> str:
    return _RISKY.sub(lambda found: f"&#{ord(found[0])};", text)


def _unescape(text: str) -> str:
    return re.sub(r"&#([0-9]{2});", lambda found: chr(int(found[1])), text)


def _write(inline: Inline, tag: str) -> str:
    match inline:
        case str():
            return _escape(tidy(inline))
        case Bold(text):
            return f"[b]{_escape(one_line(text))}[/b]"
        case Link(text, url):
            return f"[url={address(url) or '#'}]{_escape(one_line(text or url))}[/url]"
        case Mention(account, name):
            return f"[user={address(account)}]{_escape(one_line(name))}[/user]"
        case Small(parts):
            return f"[size=1]{_write_line(list(parts), tag)}[/size]"
        case Copy(command):
            inert = _ENTITY.sub(f"&{JOINER}", defuse_tags(one_line(command)))
            return f"&#91;{tag}&#93;{_escape(inert)}&#91;/{tag}&#93;"


def _write_line(line: Line, tag: str) -> str:
    return "".join(_write(inline, tag) for inline in join_strings(line))


def _read(part: re.Match[str]) -> Inline:
    if part["bold"] is not None:
        return Bold(_unescape(part["bold"]))
    if part["url"] is not None:
        return Link(_unescape(part["label"]), part["url"])
    if part["account"] is not None:
        return Mention(part["account"], _unescape(part["name"]))
    return Copy(_unescape(part["command"]))


def _read_line(source: str) -> Line:
    line: Line = []
    end = 0
    for part in _PART.finditer(source):
        line += [_unescape(source[end : part.start()]), _read(part)]
        end = part.end()
    return [inline for inline in (*line, _unescape(source[end:])) if inline]


def read(reply: str) -> Document:
    """The document that one of the referee's posts was written from, without its link and its reference."""
    return [_read_line(line) for line in _SMALL_PRINT.sub("", reply).split("\n")]


KEPT = Dialect("none", bbcode.Syntax(KNOWN, entities="decimal"), 60_000, _write_line, editable=False)
