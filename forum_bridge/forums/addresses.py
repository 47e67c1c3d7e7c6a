"""Web addresses as admins type them, and the forum's home within one."""

import re
from urllib.parse import urlsplit, urlunsplit

from forum_bridge.forums import registry
from forum_bridge.invisible import INVISIBLE

_WRAPPING = " \t\r\n\u00a0<>\"'`“”‘’" + INVISIBLE
_COMMON_PAGES = (r"index\.php", r"api/?$")


def has_scheme(address: str) -> bool:
    return bool(re.match(r"[^/?#]*://", address))


def web_address(value: str) -> str:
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


def without_login(address: str) -> str:
    """Safe to show: "https://proxy:secret@forum.example" gives "https://forum.example"."""
    return re.sub(r"(?<=//)[^/]*@", "", address, count=1)
