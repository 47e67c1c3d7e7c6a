"""Parses a saved page, within limits on its size and depth, and resolves the addresses in it."""

import re
from contextlib import suppress
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from forum_bridge.archive.clean import address
from forum_bridge.archive.dom import Node, attr, select, words
from forum_bridge.archive.saved.files import PageError, Source

MAX_TAGS = 300_000
MAX_DEPTH = 512  # as in Chromium
_MOST_UNCLOSED = 10 * MAX_DEPTH  # old themes leave many tags unclosed without nesting them
_NEED_NO_END = "br|hr|img|input|link|meta|p|li|dd|dt|td|th|tr|option"
_TAG_THAT_NESTS = re.compile(rf"(?i)<(/?)(?!(?:{_NEED_NO_END})\b)[a-z][^<>]*+(?<!/)>")
_TOO_DEEP = " > ".join("*" * (MAX_DEPTH + 1))
_SESSION = re.compile(r"(?<=[?&])(?:s|sid)=[0-9a-f]{32}&?")


def tree(source: Source) -> Node:
    """The page's `<html>` element. Raises PageError if the page is over a limit."""
    if source.text.count("<") > MAX_TAGS:
        raise PageError(f"{source.path}: it is over the limit of {MAX_TAGS:,} tags. Save fewer posts to a page.")
    # The parser's time grows with the square of the depth. So the depth is estimated first, by counting unclosed tags.
    unclosed = accumulate(-1 if slash else 1 for slash in _TAG_THAT_NESTS.findall(source.text))
    try:
        root = LexborHTMLParser(source.text).root if max(unclosed, default=0) <= _MOST_UNCLOSED else None
    except SelectolaxError:
        raise PageError(f"{source.path}: it is too large for the memory that is free.") from None
    if root is None or root.css_first(_TOO_DEEP):
        raise PageError(f"{source.path}: its markup is nested over the limit of {MAX_DEPTH} deep.")
    if "email-protection" in source.text or "data-cfemail" in source.text:
        _restore_emails(root)
    return root


def _restore_emails(root: Node) -> None:
    """Cloudflare encodes any text that looks like an email address. Its script would decode them, as this does."""
    for tag in select(root, "[data-cfemail]"):
        tag.replace_with(_unmasked(attr(tag, "data-cfemail")) or words(tag))
    for tag in select(root, "a[href*='/email-protection#']"):
        tag.attrs["href"] = "mailto:" + _unmasked(attr(tag, "href").partition("#")[2])


def _unmasked(digits: str) -> str:
    with suppress(ValueError):
        key, *masked = bytes.fromhex(digits)
        return bytes(byte ^ key for byte in masked).decode()
    return ""


def absolute(base: str, url: str) -> str:
    """`url` as an absolute http(s) address, or "" if it can't be made into one."""
    found = address(url, base, ("http", "https")) if url else None
    return without_session(found or "")


def without_session(url: str) -> str:
    """Removes the login session's id, which phpBB and vBulletin put in links. It must not get into an archive."""
    url, found = _SESSION.subn("", url)
    return re.sub(r"[?&](?=#|$)", "", url) if found else url
