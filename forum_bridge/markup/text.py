"""Steps that every dialect takes before it escapes people's text."""

import re
from urllib.parse import quote

from forum_bridge.invisible import JOINER as JOINER

from .document import Line

# Forums drop control characters, and the text on either side could then join up into markup.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_BREAKS = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_TAG_START = re.compile(r"\[(?=[A-Za-z_*/])")
_QUOTE_START = re.compile(r"\[(?=/?quote)", re.IGNORECASE)


def tidy(text: str) -> str:
    """Removes control characters. Every kind of line break becomes a line feed, and a tab becomes a space."""
    if text.isprintable():
        return text
    return _BREAKS.sub("\n", _CONTROLS.sub("", text)).replace("\t", " ")


def one_line(text: str) -> str:
    return text if text.isprintable() else tidy(text).replace("\n", " ")


def defuse_tags(text: str) -> str:
    """Puts an invisible character after each tag's "[", so that it is no longer a tag, even if copied and pasted."""
    return _TAG_START.sub(f"[{JOINER}", text) if "[" in text else text


def defuse_quotes(text: str) -> str:
    """Keeps a name like "[/quote]" from ending a quote of the reply, which would run the reply's lines to copy.

    Escaping is not enough, because a Reply button may undo it. Other tags are left whole, for people to copy.
    """
    return _QUOTE_START.sub(f"[{JOINER}", text) if "[" in text else text


def address(url: str) -> str:
    """Percent-encodes a URL, so that it can't end its tag or start other markup."""
    return quote(url.strip(), safe="%/:?#@!$&+,;=", errors="replace").replace("~~", "%7E%7E")


def join_strings(line: Line) -> Line:
    """Joins adjacent strings, so that markup which is split between two of them still gets escaped."""
    joined: Line = []
    for inline in line:
        if joined and isinstance(inline, str) and isinstance(joined[-1], str):
            joined[-1] += inline
        else:
            joined.append(inline)
    return joined
