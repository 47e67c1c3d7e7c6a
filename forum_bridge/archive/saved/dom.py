"""A page as a tree, and finding things in it by the selectors and paths of a `Kind`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from forum_bridge.archive.saved.files import PageError, Source
from forum_bridge.archive.saved.kinds.kind import Paths

# Two nodes are equal if their HTML is. Compare `mem_id` to tell whether they are the same node.
Node = LexborNode

MAX_TAGS = 300_000
MAX_DEPTH = 512  # as in Chromium
_MOST_UNCLOSED = 10 * MAX_DEPTH  # old themes leave many tags unclosed without nesting them
_NEED_NO_END = "br|hr|img|input|link|meta|p|li|dd|dt|td|th|tr|option"
_TAG_THAT_NESTS = re.compile(rf"(?i)<(/?)(?!(?:{_NEED_NO_END})\b)[a-z][^<>]*+(?<!/)>")
_TOO_DEEP = " > ".join("*" * (MAX_DEPTH + 1))
_SCOPE = "data-forum-bridge-scope"
_SESSION = re.compile(r"(?<=[?&])(?:s|sid)=[0-9a-f]{32}&?")


def tree(source: Source) -> Node:
    """The page's `<html>`."""
    if source.text.count("<") > MAX_TAGS:
        raise PageError(f"{source.path}: it is over the limit of {MAX_TAGS:,} tags. Save fewer posts to a page.")
    # Parsing takes time as the square of the depth, so a page that is far too deep is not parsed at all.
    unclosed = accumulate(-1 if slash else 1 for slash in _TAG_THAT_NESTS.findall(source.text))
    try:
        root = LexborHTMLParser(source.text).root if max(unclosed, default=0) <= _MOST_UNCLOSED else None
    except SelectolaxError:
        raise PageError(f"{source.path}: it is too large for the memory that is free.") from None
    if root is None or root.css_first(_TOO_DEEP):
        raise PageError(f"{source.path}: its markup is nested over the limit of {MAX_DEPTH} deep.")
    if "email-protection" in source.text or "data-cfemail" in source.text:
        _restore_addresses(root)
    return root


def _restore_addresses(root: Node) -> None:
    """Cloudflare hides whatever looks like an email address, for a script to put back."""
    for tag in select(root, "[data-cfemail]"):
        tag.replace_with(_unmasked(attr(tag, "data-cfemail")) or words(tag))
    for tag in select(root, "a[href*='/email-protection#']"):
        tag.attrs["href"] = "mailto:" + _unmasked(attr(tag, "href").partition("#")[2])


def _unmasked(digits: str) -> str:
    with suppress(ValueError):
        key, *masked = bytes.fromhex(digits)
        return bytes(byte ^ key for byte in masked).decode()
    return ""


def attr(tag: Node | None, name: str) -> str:
    return (tag.attrs.get(name) or "").strip() if tag and tag.is_element_node else ""


def words(tag: Node | None) -> str:
    return " ".join(tag.text().split()) if tag else ""


def select(tag: Node, selector: str) -> list[Node]:
    """The matches inside the tag, each once, in the page's order."""
    if not selector:
        return []
    if ":scope" in selector:  # which lexbor lacks
        tag.attrs[_SCOPE] = ""
        found = tag.css(selector.replace(":scope", f"[{_SCOPE}]"))
        del tag.attrs[_SCOPE]
    else:
        found = tag.css(selector)
    return list({each.mem_id: each for each in found if each.mem_id != tag.mem_id}.values())


def first(tag: Node, selector: str) -> Node | None:
    return next(iter(select(tag, selector)), None)


def detach(tag: Node) -> Node:
    """Removes the tag from the tree, with its children intact."""
    tag.decompose(recursive=False)
    return tag


def drop(tag: Node, selector: str) -> list[Node]:
    """Takes the matches out of the tree, and returns them."""
    return [detach(found) for found in select(tag, selector)]


def matches(tag: Node, selector: str) -> bool:
    found = tag.css_first(selector)
    return found is not None and found.mem_id == tag.mem_id


def is_or_has(tag: Node, selector: str) -> bool:
    return bool(selector) and tag.css_first(selector) is not None


def ancestors(tag: Node) -> Iterator[Node]:
    """The elements that contain the tag, nearest first."""
    while (parent := tag.parent) and parent.is_element_node:
        yield (tag := parent)


def element_before(tag: Node) -> Node | None:
    """Its previous sibling, text and comments aside."""
    before = tag.prev
    while before and not before.is_element_node:
        before = before.prev
    return before


def elements(tag: Node, selectors: Paths) -> Iterator[Node]:
    """The first match of each selector."""
    return (found for selector in selectors if (found := first(tag, selector)))


def values(tag: Node, paths: Paths) -> Iterator[str]:
    for path in paths:
        selector, _, name = path.partition("@")
        for found in select(tag, selector) if selector else [tag]:
            if text := attr(found, name) if name else words(found):
                yield text


def value(tag: Node, paths: Paths) -> str:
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
    """phpBB and vBulletin can write the reader's session into links, and it must not get into a shared archive."""
    url, found = _SESSION.subn("", url)
    return re.sub(r"[?&](?=#|$)", "", url) if found else url
