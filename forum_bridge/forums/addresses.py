"""Web addresses as people type and paste them: a forum's home, and the pages under it."""

import re
from urllib.parse import SplitResult, unquote, urlsplit, urlunsplit

from forum_bridge.forums import registry
from forum_bridge.invisible import INVISIBLE, visible

_WRAPPING = " \t\r\n\u00a0<>\"'`“”‘’" + INVISIBLE  # characters that get pasted along with an address
_AROUND_A_LINK = _WRAPPING + "()[]«».,;:!?…*_"  # in a post, the sentence's punctuation too
_LONGEST_LINK = 2000
_COMMON_PAGES = (r"index\.php", r"api/?$")


def has_scheme(address: str) -> bool:
    return bool(re.match(r"[^/?#]*://", address))


def web_address(value: str) -> str:
    """The address as typed, tidied, and with https if it names no scheme. Raises ValueError."""
    value = value.strip(_WRAPPING)
    url = value if has_scheme(value) else f"https://{value.removeprefix('//')}"
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.port != 0
        usable = usable and parts.hostname not in (None, "http", "https")  # "https:/forum.example"
    except ValueError:  # its message quotes the address, which may hold a password
        usable = False
    if not usable or re.search(r"[\s\\]", url) or not url.isprintable():
        raise ValueError("must be a web address, like https://forum.example/community")
    if "@" in parts.netloc:
        raise ValueError("must not hold a name or password")
    return url.rstrip("/")


def forum_home(address: str) -> str:
    """The forum's home, from the address of any of its pages or of its API. Raises ValueError."""
    parts = urlsplit(web_address(address))
    pages = [*_COMMON_PAGES, *(page for website in registry.websites().values() for page in website.pages)]
    page_start = re.compile(f"/(?:{'|'.join(pages)})(?:/|$)", re.IGNORECASE)
    path = page_start.split(re.sub("/+", "/", parts.path), maxsplit=1)[0]
    return urlunsplit((parts.scheme, parts.netloc.lower(), path.rstrip("/"), "", ""))


def page_under(home: str, pasted: str) -> str | None:
    """What follows the forum's home in a link, in lower case, like "showthread.php?tid=7". None for another site."""
    # The referee's own replies can have an invisible character after each dot, and people copy it with the link.
    url = visible(pasted).strip(_AROUND_A_LINK).replace("&amp;", "&")
    try:
        ours, theirs = urlsplit(home), urlsplit(url if re.match(r"([A-Za-z]+:/)?/", url) else f"//{url}")
        if theirs.scheme not in ("", "http", "https") or (theirs.netloc and _site(theirs) != _site(ours)):
            return None
    except ValueError:
        return None
    folder = unquote(ours.path).lower().rstrip("/") + "/"
    page = unquote(f"{theirs.path}?{theirs.query}" if theirs.query else theirs.path).lower()
    return page.removeprefix(folder) if page.startswith(folder) and len(url) <= _LONGEST_LINK else None


def _site(url: SplitResult) -> tuple[str, int | None]:
    return (url.hostname or "").removeprefix("www."), None if url.port in (80, 443) else url.port
