"""Finding the move tags in a post's HTML, and labelling those that did not run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape

from forum_bridge.archive.clean import VOID, Token, tokens
from forum_bridge.invisible import INVISIBLE

_DEAD = frozenset({"blockquote", "s", "strike", "del"})
_FILLER = " \t\r\n\xa0,.;" + INVISIBLE


@dataclass
class ShownTag:
    live: bool  # not quoted or struck through
    text: str = ""
    with_addresses: str = ""  # each link's address in place of its label, which is how a command may read it


@dataclass
class Reading:
    tags: list[ShownTag] = field(default_factory=list)
    live_prose: str = ""  # what is outside tags, quotes and strike-through


def _walk(html: str) -> Iterator[tuple[Token, int | None, list[str]]]:
    """Each token, with the index of the move tag that it is part of, and the names of the elements round it."""
    path: list[str] = []
    count, depth = 0, None
    for token in tokens(html):
        if token.closes:
            path.pop()
        elif depth is None and "move" in token.attributes.get("class", "").split():
            count, depth = count + 1, len(path)
        yield token, None if depth is None else count - 1, path
        if token.closes and len(path) == depth:
            depth = None
        elif token.tag and not token.closes and token.tag not in VOID:
            path.append(token.tag)


def read(html: str) -> Reading:
    reading, prose = Reading(), []
    for token, place, path in _walk(html):
        if place is None:
            if _DEAD.isdisjoint(path):
                prose.append(token.text)
        elif place == len(reading.tags):
            reading.tags.append(ShownTag(live=_DEAD.isdisjoint(path)))
        elif _DEAD.isdisjoint(path):
            reading.tags[place].text += token.text
            reading.tags[place].with_addresses += "" if "a" in path else token.attributes.get("href", token.text)
    reading.live_prose = "".join(prose)
    return reading


def only_tags(html: str) -> bool:
    """Whether the post has move tags and no story. Punctuation and a spoiler's title don't count as story."""
    if "move" not in html:
        return False
    has_tag = False
    for token, place, path in _walk(html):
        if place is not None:
            has_tag = True
        elif token.tag == "img" or (token.text.strip(_FILLER) and "summary" not in path):
            return False
    return has_tag


def labelled(html: str, labels: Mapping[int, str]) -> str:
    """Strikes through the tags at these places, and adds to each its label."""
    out, depth = [], None
    for token, place, path in _walk(html):
        label = None if place is None else labels.get(place)
        if label and token.closes and len(path) == depth:
            out.append(f"</s> <b>({escape(label)})</b>")
            depth = None
        out.append(_written(token))
        if label and depth is None and not token.closes:
            out.append("<s>")
            depth = len(path)
    return "".join(out)


def _written(token: Token) -> str:
    if not token.tag:
        return escape(token.text)
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in token.attributes.items())
    return f"</{token.tag}>" if token.closes else f"<{token.tag}{attributes}>"
