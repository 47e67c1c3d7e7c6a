"""A post as a tree with source offsets."""

from dataclasses import dataclass

from .events import read_events
from .syntax import DEFAULT_SYNTAX, Syntax
from .tokens import CHARACTER, CLOSE, HIDDEN, OPEN


@dataclass(slots=True)
class Text:
    """`text` is what readers see. It equals the source, except for an escape like "&#91;" and for hidden markup."""

    text: str
    start: int
    end: int


@dataclass(slots=True)
class Element:
    """The opening tag spans `start` to `body_start`, the children run on to `body_end`, and the closing tag to `end`.

    A tag that the parser added, such as a missing closing tag, has zero length. Names are in lower case, and the
    root's name is empty.
    """

    name: str
    option: str
    start: int
    body_start: int
    body_end: int
    end: int
    children: "list[Element | Text]"


def parse(text: str, tag: str = "move", syntax: Syntax = DEFAULT_SYNTAX) -> Element:
    """Parses a post into a tree. It never fails, because anything that is not a known tag is kept as text."""
    parent = root = Element("", "", 0, 0, len(text), len(text), [])
    ancestors = []
    position = 0
    for kind, name, option, start, end in read_events(text, syntax, tag, syntax.tags):
        if start > position:
            parent.children.append(Text(text[position:start], position, start))
        position = end
        if kind == OPEN:
            element = Element(name, option, start, end, end, end, [])
            parent.children.append(element)
            ancestors.append(parent)
            parent = element
        elif kind == CLOSE:
            parent.body_end, parent.end = start, end
            parent = ancestors.pop()
        elif end > start:
            shown = option if kind == CHARACTER else "" if kind == HIDDEN else text[start:end]
            parent.children.append(Text(shown, start, end))
    if position < len(text):
        root.children.append(Text(text[position:], position, len(text)))
    return root
