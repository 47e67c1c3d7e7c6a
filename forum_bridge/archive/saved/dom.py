"""A page as a tree, and finding things in it by the selectors and paths of a `Kind`."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from forum_bridge.archive.saved.files import PageError, Source
from forum_bridge.archive.saved.kinds.kind import Paths

MAX_DEPTH = 512  # as in Chromium
_SESSION = re.compile(r"(?<=[?&])(?:s|sid)=[0-9a-f]{32}&?")


class _TooDeep(Exception):
    pass


class _ShallowSoup(BeautifulSoup):
    def pushTag(self, tag: Tag) -> None:
        if len(self.tagStack) > MAX_DEPTH:
            raise _TooDeep
        super().pushTag(tag)


def tree(source: Source) -> BeautifulSoup:
    try:
        with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
            soup = _ShallowSoup(source.text, "lxml")
    except _TooDeep:
        raise PageError(f"{source.path}: its markup is nested over the limit of {MAX_DEPTH} deep.") from None
    if "email-protection" in source.text or "data-cfemail" in source.text:
        _restore_addresses(soup)
    return soup


def _restore_addresses(soup: BeautifulSoup) -> None:
    """Cloudflare hides whatever looks like an email address, for a script to put back."""
    for tag in soup.select("[data-cfemail]"):
        tag.replace_with(_unmasked(attr(tag, "data-cfemail")) or words(tag))
    for tag in soup.select("a[href*='/email-protection#']"):
        tag["href"] = "mailto:" + _unmasked(attr(tag, "href").partition("#")[2])


def _unmasked(digits: str) -> str:
    with suppress(ValueError):
        key, *masked = bytes.fromhex(digits)
        return bytes(byte ^ key for byte in masked).decode()
    return ""


def attr(tag: Tag | None, name: str) -> str:
    found = tag.get(name) if tag else None
    return found.strip() if isinstance(found, str) else ""


def words(tag: Tag | None) -> str:
    return " ".join(tag.get_text().split()) if tag else ""


def select(tag: Tag, selector: str) -> list[Tag]:
    return list(tag.select(selector)) if selector else []


def drop(tag: Tag, selector: str) -> list[Tag]:
    """Takes the matches out of the tree, and returns them."""
    return [found.extract() for found in select(tag, selector)]


def is_or_has(tag: Tag, selector: str) -> bool:
    return bool(selector) and (tag.css.match(selector) or tag.select_one(selector) is not None)


def elements(tag: Tag, selectors: Paths) -> Iterator[Tag]:
    """The first match of each selector."""
    return (found for selector in selectors if (found := tag.select_one(selector)))


def values(tag: Tag, paths: Paths) -> Iterator[str]:
    for path in paths:
        selector, _, name = path.partition("@")
        for found in tag.css.iselect(selector) if selector else [tag]:
            if text := attr(found, name) if name else words(found):
                yield text


def value(tag: Tag, paths: Paths) -> str:
    return next(values(tag, paths), "")


def absolute(base: str, url: str) -> str:
    """The http(s) address, or nothing."""
    try:
        joined = urljoin(base, url) if url else ""
        parts = urlsplit(joined)
    except ValueError:
        return ""
    return without_session(joined) if parts.scheme in ("http", "https") and parts.hostname else ""


def without_session(url: str) -> str:
    """phpBB and vBulletin can write the reader's session into links, and an archive is handed round."""
    url, found = _SESSION.subn("", url)
    return re.sub(r"[?&](?=#|$)", "", url) if found else url
