"""Misago's addresses: the API's paths, links to show, and links that people paste."""

import re
from urllib.parse import urlsplit

from forum_bridge.forums.addresses import page_under
from forum_bridge.forums.protocol import Place
from forum_bridge.forums.text import checked_id

LISTS = {"thread": "/api/threads/", "conversation": "/api/private-threads/"}

_THREAD = re.compile(r"t/[^/?]+/([0-9]{1,18})(?:[/?]|$)")


def api_path(place: Place) -> str:
    return f"{LISTS[place.kind]}{checked_id(place.id)}/"


def link(home: str, path: str) -> str:
    """The full URL for a path from Misago's API. The path already includes any folder that Misago is installed in."""
    parts = urlsplit(home)
    return f"{parts.scheme}://{parts.netloc}/{path.lstrip('/')}"


def locate(home: str, url: str) -> str | None:
    """The thread id in a link like /t/SLUG/ID/ or /t/SLUG/ID/post/7/. None for others, such as a private thread's."""
    found = _THREAD.match(page_under(home, url) or "")
    return str(int(found[1])) if found else None
