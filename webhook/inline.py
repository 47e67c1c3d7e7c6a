"""The neutral document's lines, links and times as HTML."""

from collections.abc import Mapping
from datetime import UTC, datetime
from urllib.parse import urlencode

from markupsafe import Markup, escape

from forum_bridge.markup import Bold, Copy, Inline, Line, Link, Mention, Small


def on_the_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def link(url: str, kept: Mapping[str, str]) -> str:
    """The address with these query arguments added."""
    if not kept:
        return url
    address, mark, anchor = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{urlencode(kept)}{mark}{anchor}"


def line(parts: Line, tag: str, kept: Mapping[str, str]) -> Markup:
    return Markup().join(_part(part, tag, kept) for part in parts)


def _part(part: Inline, tag: str, kept: Mapping[str, str]) -> Markup:
    match part:
        case Bold(text):
            return Markup("<strong>{}</strong>").format(text)
        case Link(text, url):
            return Markup('<a href="{}">{}</a>').format(link(url, kept), text) if on_the_web(url) else escape(text)
        case Mention(_, name):
            return escape(name)
        case Small():
            return Markup()  # only a forum's posts have a link and a reference
        case Copy(command):
            return Markup('<code class="to-type">[{0}]{1}[/{0}]</code>').format(tag, command)
        case str():
            return escape(part)


def time(at: float) -> Markup:
    moment = datetime.fromtimestamp(at, UTC)
    return Markup('<time datetime="{0:%Y-%m-%dT%H:%M:%SZ}">{0:%Y-%m-%d %H:%M} UTC</time>').format(moment)
