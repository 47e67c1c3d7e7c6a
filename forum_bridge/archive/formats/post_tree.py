"""Parses a post's HTML, and takes the steps that the XHTML and Markdown writers share."""

from collections.abc import Callable

from forum_bridge.archive.clean import BLOCKS, clean
from forum_bridge.archive.dom import Node, attr, new, parse

MAX_DEPTH = 60  # deeper tags are dropped and their text kept, since XML readers limit depth
_TOO_DEEP = "* > " * (MAX_DEPTH + 2) + "*"  # 2 is added for `<html>` and `<body>`

ImageSrc = Callable[[str], str | None]  # gives the `src` for an embedded image's key, or None if it is unusable


def tree(html: str, image_src: ImageSrc, label: Callable[[str], str]) -> Node:
    """The post's `<body>`. An image that is not embedded becomes a link or plain text, worded by `label(alt)`."""
    body = parse(clean(html))
    in_links = {image.mem_id for image in body.css("a[href] img")}
    for image in body.css("img"):
        source, alt = attr(image, "src"), attr(image, "alt")
        if source.startswith("image:") and (embedded := image_src(source.removeprefix("image:"))):
            image.replace_with(new(body, "img", src=embedded, alt=alt))
        elif source.lower().startswith("http") and image.mem_id not in in_links:
            image.replace_with(new(body, "a", label(alt), href=source))
        else:
            image.replace_with(label(alt))
    if html.count("<") > MAX_DEPTH:
        _unwrap_deep_tags(body)
    return body


def _unwrap_deep_tags(body: Node) -> None:
    for node in body.css(_TOO_DEEP):
        # If a table is within the limit, its rows and cells are kept, even where they are too deep.
        if node.first_child and node.parent and node.parent.tag not in ("table", "thead", "tbody", "tfoot", "tr"):
            node.insert_before(" " if node.tag in BLOCKS else "")
            node.unwrap()
