"""Finds which thread a saved page is from, its page number, and how many pages and posts the thread has."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from forum_bridge.archive.dom import Node, Paths, is_or_has, select, value, values, words
from forum_bridge.archive.saved.files import Source
from forum_bridge.archive.saved.kinds.kind import Kind
from forum_bridge.archive.saved.page_tree import absolute


@dataclass(frozen=True)
class Location:
    url: str  # the address of the thread's first page, or "" if the page does not give it
    base: str  # what the page's links are relative to
    host: str
    thread_id: str
    number: int  # this page's number
    last: int  # the last page's number
    last_is_known: bool  # false if the page has a "next" link but no page numbers
    total: int  # how many posts the thread has, or 0 if the page does not say


def locate(kind: Kind, root: Node, source: Source) -> Location:
    """Call this after removing the posts from `root`, so that a link or a number in a post can't mislead it."""
    stated_base = absolute(source.address, value(root, ("base@href",)))
    og_url = absolute(stated_base or source.address, value(root, ("meta[property='og:url']@content",)))
    canonical = absolute(stated_base or source.address or og_url, value(root, ("link[rel=canonical]@href",)))
    address = (canonical or og_url or absolute("", source.address)).partition("#")[0]
    url = re.sub(rf"{kind.page_in_address}|&start=\d+", "", address)
    in_address = re.search(kind.thread_in_address, url)
    number, listed = (1, 1) if kind.scrolls else _pages(kind, root, address)
    has_next = not kind.scrolls and is_or_has(root, "link[rel=next]")
    # Some boards have a "next" link even on their last page, so trust it only if there are no page numbers.
    only_next = has_next and not listed
    return Location(
        url=url,
        base=stated_base or address,
        host=(urlsplit(url).hostname or "").removeprefix("www."),
        thread_id=in_address[1] if in_address else re.sub(r"\D", "", value(root, kind.thread_on_page)),
        number=number,
        last=number + 1 if only_next else max(number, listed),
        last_is_known=not only_next,
        total=_total(kind, root),
    )


def _pages(kind: Kind, root: Node, address: str) -> tuple[int, int]:
    """This page's number, and the highest page number that it shows, which is 0 if it shows none."""
    for tag in select(root, kind.page_of):
        pair = [_number(digits) for digits in re.findall(r"\d[\d,.]*", words(tag))]
        if len(pair) == 2 and all(pair):
            return min(pair), max(pair)
    in_address = re.search(kind.page_in_address, address)
    candidates = [*_numbers(root, kind.this_page), _number(in_address[1] if in_address else "") or 1]
    return candidates[0], max(_numbers(root, kind.page_numbers), default=0)


def _total(kind: Kind, root: Node) -> int:
    for count in kind.counts:
        for text in values(root, (count.path,)):
            if found := re.search(count.pattern, text):
                return _number(found[1]) + (1 if count.replies_only else 0)
    return 0


def _numbers(root: Node, paths: Paths) -> list[int]:
    return [number for text in values(root, paths) if (number := _number(text))]


def _number(text: str) -> int:
    digits = re.sub(r"[,.\s]", "", text)
    return int(digits) if re.fullmatch(r"\d{1,9}", digits) else 0
