"""Converts a post's HTML to XHTML that passes an EPUB validator. The HTML format uses the same markup."""

import re
from urllib.parse import quote, urlsplit, urlunsplit

from forum_bridge.archive.clean import BLOCKS, HEADINGS, PLAIN_ADDRESS, SIMPLE, address, clean
from forum_bridge.archive.dom import Node, attr, children, new, select
from forum_bridge.archive.formats.post_tree import ImageSrc, tree

_VOID_TAG = re.compile(r"<(?:br |hr|img)[^>]*")  # needs a closing slash. A bare `<br>` gets one separately
_MOVE_TAG = r'<span class="move">(?:(?!</?span).)*</span>'
# A line that has only move tags, up to the "<br" that ends it, so that an attribute can be added there.
_LINE_OF_TAGS = re.compile(rf"(?:^|<\w[^<>]*>|(?<=<br)/>)\s*(?:{_MOVE_TAG}\s*)+<br(?=/)")
# h1 and h2 are kept for the book's own headings. thead and tfoot are valid only in a fixed order, and tbody in any.
_RENAMED = {"strike": "s", "h1": "h3", "h2": "h3", "thead": "tbody", "tfoot": "tbody"}
_BLOCK = ", ".join(sorted(BLOCKS))
_MAY_NOT_HOLD_BLOCKS = ":not(body, blockquote, details, div, ul, ol, li, table, caption, tbody, tr, td, th)"
_MISPLACED = f"""
    {_MAY_NOT_HOLD_BLOCKS}:has({_BLOCK}),
    :not(ul, ol) > li,
    :not(details) > summary, summary ~ summary, summary:empty,
    th :is({", ".join(sorted(HEADINGS))}),
    dl, dt, dd
"""


def xhtml(html: str, image_src: ImageSrc) -> str:
    html = clean(html)
    if not SIMPLE.fullmatch(html):
        body = tree(html, image_src, lambda alt: f"[Image: {alt}]" if alt else "[Image]")
        _mend_links(body)
        _mend_nesting(body)
        _make_accessible(body)
        html = _VOID_TAG.sub(r"\g<0>/", body.inner_html or "")
    html = html.replace("<br>", "<br/>").replace("&nbsp;", "\xa0")
    # The break after a line of only tags is marked, so that the "Story only" view hides it and leaves no blank line.
    return _LINE_OF_TAGS.sub(r'\g<0> class="record"', html) if '"move"' in html else html


def href(url: str | None) -> str | None:
    """The address in the strict form that EPUB requires, all ASCII and percent-encoded. None if it is unusable."""
    if not (url := address(url or "")) or PLAIN_ADDRESS.fullmatch(url):
        return url
    parts = urlsplit(url)
    host = ""
    if parts.scheme != "mailto":
        try:
            name, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            return None
        if not re.fullmatch(r"[\w.-]+|[0-9a-f:.]+", name):
            return None
        host = (f"[{name}]" if ":" in name else name) + (f":{port}" if port else "")
    path, query, fragment = (
        quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", part), safe="%/?:@!$&'()*+,;=") for part in parts[2:]
    )
    return urlunsplit((parts.scheme, host, path, query, fragment))


def _rename(node: Node, name: str, attributes: dict[str, str | None]) -> None:
    kept = {key: value for key, value in attributes.items() if value}
    node.replace_with(new(node, name, *children(node), **kept), move=True)


def _mend_links(body: Node) -> None:
    """Makes a link plain text if its address is unusable. A link round a block is moved to after the block."""
    for link in body.css("a"):
        url = href(attr(link, "href"))
        if url and not link.css_matches(_BLOCK):
            link.attrs["href"] = url
            link.insert_child("" if link.text().strip() or link.css_matches("img") else url)
        else:
            link.insert_after(new(link, "a", url, href=url) if url else "")
            _rename(link, "span", {"style": attr(link, "style")})


def _mend_nesting(body: Node) -> None:
    """Replaces a misplaced element, like a `<b>` round a block, with `<div class="as-b">`, which looks the same."""
    for caption in reversed(select(body, "caption:not(:first-child), caption:has(table)")):
        assert caption.parent is not None
        caption.parent.insert_before(new(caption, "div", *children(caption)), move=True)
        caption.decompose()
    for node in body.css(", ".join(_RENAMED)):
        _rename(node, _RENAMED[node.tag or ""], node.attributes)
    for node in select(body, _MISPLACED):
        _rename(node, "div", {"class": f"as-{node.tag} {attr(node, 'class')}".strip(), "style": attr(node, "style")})
    for spoiler in body.css("details"):  # each must start with a `<summary>`
        summary = next((child for child in spoiler.iter() if child.tag == "summary"), None)
        content = [child for child in children(spoiler) if child.tag != "summary"]
        spoiler.replace_with(new(spoiler, "details", summary or new(body, "summary", "Spoiler"), *content), move=True)
    for items in body.css("ul, ol"):
        _put_strays_in_items(items)


def _put_strays_in_items(items: Node) -> None:
    """A list may contain only `<li>`, so anything else in it is wrapped in an `<li>` that shows no bullet."""
    stray = None
    for child in children(items):
        if child.tag == "li":
            stray = None
        elif stray or child.is_element_node or child.text().strip(" \t\r\n"):
            if not stray:
                child.insert_before(stray := new(items, "li", **{"class": "stray"}), move=True)
            stray.insert_child(child, move=True)


def _make_accessible(body: Node) -> None:
    """Keeps coloured text readable, lets a keyboard open spoilers, and gives every image a label."""
    for node in body.css("[style*=color]"):
        if color := re.search("(?:^|; )color: ([^;]+)", style := attr(node, "style")):
            node.attrs["style"] = f"{style}; --ink: {color[1]}"  # the style sheet adjusts this for the background
    for spoiler in body.css(".spoiler"):
        spoiler.attrs["tabindex"] = "0"
    for image in body.css("img[alt='']"):
        image.attrs["alt"] = "Image"
