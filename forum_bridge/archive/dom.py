"""Helpers for selectolax's HTML trees. An empty selector matches nothing, so that a `Kind` can leave one out."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Two nodes are equal if their HTML is. Compare `mem_id` to tell whether they are the same node.
Node = LexborNode
# Places to look for a value, in order. A path is a CSS selector, which means the text of the elements that it matches.
# If it ends in "@name", it means that attribute: "a.anchor@id", or just "@id" for the element being searched.
Paths = tuple[str, ...]

_SCOPE = "data-forum-bridge-scope"


def parse(html: str) -> Node:
    """A post's HTML as the `<body>` of a page."""
    body = LexborHTMLParser(f"<body>{html}").body
    assert body is not None
    return body


def new(beside: Node, name: str, *content: Node | str | None, **attrs: str) -> Node:
    """Creates an element in the same document as `beside`, and moves `content` into it."""
    tag = beside.parser.create_node(name)
    for key, text in attrs.items():
        tag.attrs[key] = text
    for child in filter(None, content):
        tag.insert_child(child, move=True)
    return tag


def children(tag: Node) -> list[Node]:
    return list(tag.iter(include_text=True))


def attr(tag: Node | None, name: str) -> str:
    return (tag.attrs.get(name) or "").strip() if tag and tag.is_element_node else ""


def words(tag: Node | None) -> str:
    return " ".join(tag.text().split()) if tag else ""


def select(tag: Node, selector: str) -> list[Node]:
    """The elements inside `tag` that match, in document order. Unlike `css`, it omits repeats and `tag` itself."""
    if not selector:
        return []
    if ":scope" in selector:  # lexbor does not support it, so a temporary attribute stands in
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


def elements(tag: Node, selectors: Paths) -> Iterator[Node]:
    return (found for selector in selectors if (found := first(tag, selector)))


def values(tag: Node, paths: Paths) -> Iterator[str]:
    """Every non-empty text or attribute that the paths lead to."""
    for path in paths:
        selector, _, name = path.partition("@")
        for found in select(tag, selector) if selector else [tag]:
            if text := attr(found, name) if name else words(found):
                yield text


def value(tag: Node, paths: Paths) -> str:
    return next(values(tag, paths), "")
