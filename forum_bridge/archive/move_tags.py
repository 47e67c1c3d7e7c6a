"""Finds the move tags in a post's HTML, and labels those that did not run."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from forum_bridge.archive.clean import clean
from forum_bridge.archive.dom import drop, parse
from forum_bridge.invisible import INVISIBLE

_TAG = ".move:not(.move *)"  # a move tag that is not inside another
_FILLER = " \t\r\n\xa0,.;" + INVISIBLE
_SEPARATOR = "\uffff"  # `clean` removes this character, so no post has it


class LiveTag(NamedTuple):
    place: int  # its index among all of the post's move tags, including quoted ones
    text: str
    with_addresses: str  # the text with each link's label replaced by its address, as `add thread` reads it
    following: str  # the text after the tag, up to the next one


def read(html: str) -> tuple[list[LiveTag], str]:
    """The post's move tags, and the text outside them. Whatever is quoted or struck through is left out of both."""
    body = parse(clean(html))
    places = {tag.mem_id: place for place, tag in enumerate(body.css(_TAG))}
    body.strip_tags(["blockquote", "s", "strike", "del"])
    found = []
    for tag in body.css(_TAG):
        text = tag.text()
        for link in tag.css("a"):
            link.replace_with(link.attrs.sget("href"))
        found.append((places[tag.mem_id], text, tag.text()))
        tag.replace_with(_SEPARATOR)
    prose = body.text().split(_SEPARATOR)
    return [LiveTag(*tag, following) for tag, following in zip(found, prose[1:], strict=True)], "".join(prose)


def only_tags(html: str) -> bool:
    """Whether the post has move tags and no story. Punctuation and a spoiler's title don't count as story."""
    if html[:1].isalnum() or "move" not in html:  # most posts start with a word, and need not be parsed
        return False
    body = parse(clean(html))
    if not body.css_matches(_TAG) or body.css_matches("img:not(.move *)"):
        return False
    drop(body, f"{_TAG}, summary")
    return not body.text().strip(_FILLER)


def labelled(html: str, labels: Mapping[int, str]) -> str:
    """Strikes through some tags, and puts a label after each. `labels` is keyed by `LiveTag.place`."""
    body = parse(clean(html))
    for place, tag in enumerate(body.css(_TAG)):
        if place in labels:
            tag.inner_html = f"<s>{tag.inner_html}</s> <b>({escape(labels[place])})</b>"
    return body.inner_html or ""
