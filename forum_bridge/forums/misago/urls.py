"""Misago's addresses: the API's paths, links to show, and links that people paste."""

import re
from urllib.parse import SplitResult, urlsplit

from forum_bridge.forums.protocol import Place, Rejected
from forum_bridge.invisible import visible

LISTS = {"thread": "/api/threads/", "conversation": "/api/private-threads/"}

_THREAD = re.compile(r"/t/[^/]+/([0-9]{1,18})(?:/|$)")


def is_id(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) <= 18


def api_path(place: Place) -> str:
    if not is_id(place.id):
        raise Rejected(f"Misago has no such {place.kind}: its ids are numbers")
    return f"{LISTS[place.kind]}{place.id}/"


def link(home: str, path: str) -> str:
    """Misago's paths already hold the folder that it is installed in. A proxy's password in `home` is left out."""
    parts = urlsplit(home)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/{path.lstrip('/')}"


def locate(home: str, url: str) -> str | None:
    """/t/SLUG/ID/, then perhaps a page, post/ID/, last/ or new/. A private thread (/p/) is no thread."""
    # The referee's own replies have U+2060 after each dot, and it gets copied.
    url = visible(url).strip().lstrip("<(\"'“‘").rstrip(">)\"'”’.,")
    try:
        ours = urlsplit(home)
        theirs = urlsplit(url if "://" in url or url.startswith("/") else f"//{url}")
        if theirs.scheme not in ("", "http", "https") or (theirs.netloc and _site(theirs) != _site(ours)):
            return None
    except ValueError:
        return None
    found = _THREAD.match(theirs.path, len(ours.path)) if theirs.path.startswith(ours.path) else None
    return str(int(found[1])) if found else None


def _site(url: SplitResult) -> tuple[str, int | None]:
    return (url.hostname or "").removeprefix("www."), None if url.port in (80, 443) else url.port
