"""Converts a post's HTML to plain text. Regular expressions suffice, since `clean` writes HTML in one fixed form."""

import re
from functools import lru_cache
from html import unescape

from forum_bridge.archive.clean import INLINE, clean

_QUOTED_AUTHOR = re.compile(r"(?s)(<blockquote[^>]*>\s*<cite.*?)</cite>")
_INLINE_TAG = re.compile(rf'</?(?:{"|".join(sorted(INLINE))})(?> \w+="[^"]*")*+>')
_IMAGE = re.compile(r'<img(?: alt="([^"]*)"| \w+="[^"]*")*>')
_CODE = re.compile(r"(?s)<pre.*?</pre>")
_AS_ENTITIES = {ord(space): f"&#{ord(space)};" for space in " \t\r\n"}
_SPACES = re.compile(r"[ \t\r\n]+")
_TAGS = re.compile(r"<[^>]*>(?:<[^>]*>)* ?")


def to_text(html: str) -> str:
    """Blocks and `<br>` end lines, a tab separates table cells, and code keeps its spacing."""
    html = clean(html)
    if "<cite" in html:
        html = _QUOTED_AUTHOR.sub(r"\1<div>", html)  # gives the quoted author's name a line of its own
    html = _INLINE_TAG.sub("", html)
    if "<img" in html:
        html = _IMAGE.sub(r"\1", html)
    if "<pre" in html:  # spaces in code become entities, so that the next step does not collapse them
        html = _CODE.sub(lambda code: code[0].translate(_AS_ENTITIES), html)
    if "  " in html or not html.isprintable():
        html = _SPACES.sub(" ", html)
    html = _TAGS.sub(lambda tags: _white_space(tags[0]), html.replace(" <", "<"))
    return unescape(html.strip(" \t\n"))


@lru_cache(maxsize=256)
def _white_space(tags: str) -> str:
    """The white space that replaces consecutive tags. For example, "</td><td>" gives a tab."""
    gap = ""
    for closes, name in re.findall(r"<(/?)(\w+)", tags):
        if name == "br":
            gap = gap.strip("\t") + "\n"
        elif name in ("td", "th"):
            gap = "\t" if closes else gap
        else:
            gap = "\n" * max(gap.count("\n"), 2 if name == "p" else 1)
    return gap
