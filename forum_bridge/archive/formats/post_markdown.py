"""A post's HTML as Markdown. What Markdown can't say stays as cleaned HTML, and text is always escaped."""

import re
from collections.abc import Callable, Iterator
from html import escape as escape_html
from urllib.parse import quote

from forum_bridge.archive.clean import HEADINGS, VOID, legal
from forum_bridge.archive.formats.post_tree import Node, tree

_SPACE = re.compile(r"[ \t\r\n]+")
_SPECIAL = re.compile(r"[\\`*_\[\]|~#$]|!$")
_LINE_START = re.compile(r"^([0-9]+(?=[.)])|(?=[-+=:]))", re.MULTILINE)
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_ONLY_HTML = {"dl", "dt", "dd", "li", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "summary"}


def escape(text: str) -> str:
    """Text on one line, safe anywhere in a document."""
    return _LINE_START.sub(r"\1\\", _escape(legal(text)).strip())


def link(label: str, url: str) -> str:
    """`label` is already Markdown."""
    target = quote(url, safe="%/:?#[]@!$&'+,;=*")
    return f"[{label}]({re.sub(r'&(?=#?[A-Za-z0-9]+;)', '&amp;', target)})"


def table(rows: list[list[str]]) -> str:
    """The first row is the heading. Cells are already Markdown.

    Only the heading is padded. Markdown fills out short rows itself, and one very wide row must not widen them all.
    """
    heading = rows[0] + [""] * (max(map(len, rows)) - len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows[1:]])


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def convert(html: str, embedded: Callable[[str], str | None]) -> str:
    """`embedded` gives the data URI for an image's key."""
    root = tree(html)
    _replace_images(root, embedded, linked=False)
    return _blocks(root.children)


def _replace_images(node: Node, embedded: Callable[[str], str | None], linked: bool) -> None:
    for index, child in enumerate(node.children):
        if child.tag == "img":
            node.children[index] = _image(child.attributes, embedded, linked)
        elif child.children:
            _replace_images(child, embedded, linked or child.tag == "a")


def _image(attributes: dict[str, str], embedded: Callable[[str], str | None], linked: bool) -> Node:
    source, alt = attributes.get("src", ""), attributes.get("alt", "")
    if source.startswith("image:") and (data := embedded(source.removeprefix("image:"))):
        return Node("img", {"src": data, "alt": alt})
    label = Node("", text=alt.strip() or "Image")
    return Node("a", {"href": source}, children=[label]) if source[:4].lower() == "http" and not linked else label


def _blocks(nodes: list[Node]) -> str:
    return "\n\n".join(filter(None, _flow(nodes)))


def _flow(nodes: list[Node]) -> Iterator[str]:
    run: list[Node] = []
    broken = False
    for node in nodes:
        if node.block or (node.tag == "br" and broken):
            yield _paragraph(run)
            run = []
        if node.block:
            yield _block(node)
        else:
            run.append(node)
        broken = node.tag == "br" or (broken and not node.tag and not node.text.strip())
    yield _paragraph(run)


def _paragraph(nodes: list[Node], line_break: str = "\\\n") -> str:
    lines = [line.strip() for line in _inline(nodes).strip().split("\n")]
    return line_break.join(_LINE_START.sub(r"\1\\", line) for line in lines)


def _block(node: Node) -> str:
    tag, parts = node.tag, node.parts()
    if tag == "hr":
        return "___"
    if tag == "blockquote":
        if parts and parts[0].tag == "cite" and not parts[0].block:
            rest = node.children[node.children.index(parts[0]) + 1 :]
            return quoted("\n\n".join(filter(None, [_paragraph(parts[:1]), _blocks(rest)])))
        return quoted(_blocks(node.children))
    if tag == "pre":
        code = _plain(node).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
        fence = "`" * max(3, _longest_ticks(code) + 1)
        return f"{fence}\n{code}\n{fence}"
    if tag in HEADINGS and not any(child.block for child in parts):
        return f"{'#' * min(6, int(tag[1]) + 3)} {_paragraph(node.children, '<br>')}"  # under the post's heading
    if tag in ("ul", "ol") and node.attributes.get("type", "1") == "1" and all(each.tag == "li" for each in parts):
        return _list(node)
    if tag == "table" and (rows := _rows(node)):
        return table(rows)
    if tag in ("p", "div") and not node.attributes:
        return _blocks(node.children)
    if tag in _ONLY_HTML or tag in ("ul", "ol", "table"):
        return f"<div>{_raw(node)}</div>" if tag != "summary" else _raw(node)
    # After a tag alone on its line and a blank line, Markdown is read again.
    return f"{_opening(node)}\n\n{_blocks(node.children)}\n\n</{tag}>"


def _list(node: Node) -> str:
    items = []
    for number, item in enumerate(node.parts(), int(node.attributes.get("start", 1))):
        marker = f"{number}. " if node.tag == "ol" else "- "
        items.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), _blocks(item.children)))
    return "\n".join(items)


def _rows(node: Node) -> list[list[str]] | None:
    """None for a table that needs HTML: one with a caption, merged cells, or blocks in its cells."""
    if any(part.tag not in ("thead", "tbody", "tfoot") for part in node.parts()):
        return None
    rows = [row.parts() for group in node.parts() for row in group.parts()]
    cells = [cell for row in rows for cell in row]
    if not cells or any(cell.attributes or any(child.block for child in cell.children) for cell in cells):
        return None
    heading: list[list[str]] = [] if all(cell.tag == "th" for cell in rows[0]) else [[]]
    return heading + [[_paragraph(cell.children, "<br>") for cell in row] for row in rows]


def _inline(nodes: list[Node]) -> str:
    # An element right before another is "crowded": their Markdown marks could run together, so it stays HTML.
    return "".join(
        _span(node, crowded=index + 1 < len(nodes) and nodes[index + 1].tag not in ("", "br"))
        for index, node in enumerate(nodes)
    )


def _span(node: Node, crowded: bool) -> str:
    if not node.tag:
        return _escape(node.text)
    if node.tag == "br":
        return "\n"
    if node.tag == "img":
        return f"![{escape(node.attributes['alt'])}]({node.attributes['src']})"
    inner = _inline(node.children)
    if node.tag == "a" and "href" in node.attributes:
        return link(inner if inner.strip() else _escape(node.attributes["href"]), node.attributes["href"])
    if not (crowded or node.attributes or any(child.tag for child in node.children)):
        if node.tag in _EMPHASIS and inner[:1].isalnum() and inner[-1:].isalnum():
            return f"{_EMPHASIS[node.tag]}{inner}{_EMPHASIS[node.tag]}"
        code = _SPACE.sub(" ", _plain(node))
        # Backticks can't protect a bar in a table, nor a bracket in a link at a line's start.
        if node.tag == "code" and code and code == code.strip() and not re.search(r"[`|]|\]:", code):
            return f"`{code}`"
    if "spoiler" in node.attributes.get("class", "").split():
        # A line that began with either details tag would be read as HTML to its end, escapes and all.
        return f"<span><details><summary>Spoiler</summary>{inner}</details></span>".replace("\n", "<br>")
    return f"{_opening(node)}{inner}</{node.tag}>"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", escape_html(_SPACE.sub(" ", text), quote=False))


def _plain(node: Node) -> str:
    return "\n" if node.tag == "br" else node.text + "".join(map(_plain, node.children))


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _opening(node: Node) -> str:
    return f"<{node.tag}" + "".join(f' {name}="{_one_line(value)}"' for name, value in node.attributes.items()) + ">"


def _raw(node: Node) -> str:
    if not node.tag:
        return _one_line(node.text)
    return _opening(node) + ("" if node.tag in VOID else f"{''.join(map(_raw, node.children))}</{node.tag}>")


def _one_line(text: str) -> str:
    """A blank line would end the HTML, and what follows would be read as Markdown."""
    return escape_html(text).replace("\n", "&#10;").replace("\r", "&#13;")
