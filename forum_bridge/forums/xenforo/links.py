"""Reads the addresses that people paste from a XenForo forum."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from forum_bridge.invisible import INVISIBLE

_GOTO = re.compile(r"goto/post/?[?&](?:[^#]*&)?id=([0-9]{1,15})(?![0-9])")
_ITEM = re.compile(r"((?:[^/?&]+/)+?)(?:[^/?&]*\.)?([0-9]{1,15})(?:[/?&]|$)")
_WRAPPING = " \t\r\n\u00a0<>()[]\"'“”‘’«».,;:!?…*_" + INVISIBLE
_LONGEST = 2000


@dataclass(frozen=True, slots=True)
class Link:
    route: str  # "threads", "posts", "members", or whatever the admin has renamed one to
    id: str


def read_link(home: str, url: str) -> Link | None:
    """None unless the address names something on this forum by its number."""
    ours, theirs = _split(home), _split(url.strip(_WRAPPING))
    if ours is None or theirs is None or ours[0] != theirs[0]:
        return None
    base = ours[1].rstrip("/") + "/"
    if not theirs[1].startswith(base):
        return None
    rest = re.sub(r"^(index\.php[?/]|\?)/?", "", theirs[1].removeprefix(base))
    if found := _GOTO.match(rest):
        return Link("posts", str(int(found[1])))
    if found := _ITEM.match(rest):
        return Link(found[1].rstrip("/"), str(int(found[2])))
    return None


def _split(url: str) -> tuple[str, str] | None:
    """The site, and the path with its query."""
    if len(url) > _LONGEST:
        return None
    try:
        parts = urlsplit(url if re.match(r"([A-Za-z]+:)?//", url) else f"//{url}")
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return None
    if parts.scheme not in ("", "http", "https") or not parts.hostname:
        return None
    path = f"{parts.path}?{parts.query}" if parts.query else parts.path
    return parts.hostname.removeprefix("www.") + port, unquote(path).lower()
