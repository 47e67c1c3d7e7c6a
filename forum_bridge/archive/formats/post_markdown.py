"""Converts a post's HTML to Markdown. What Markdown can't express stays as sanitised HTML. Text is always escaped."""

import re
from html import escape as escape_html
from urllib.parse import quote

from forum_bridge.archive.clean import BLOCKS, HEADINGS, xml_safe
from forum_bridge.archive.dom import Node, attr, children
from forum_bridge.archive.formats.post_tree import ImageSrc, tree

_SPACE = re.compile(r"[ \t\r\n]+")
_SPECIAL = re.compile(r"[\\`*_\[\]|~#$]|!$")
# Where a backslash must go, so that a line like "1. a" or "- b" does not become a list.
_LINE_START = re.compile(r"^([0-9]+(?=[.)])|(?=[-+=:]))", re.MULTILINE)
_EMPHASIS = {"b": "**", "strong": "**", "i": "*", "em": "*"}
_ONLY_HTML = {"dl", "dt", "dd", "ul", "ol", "li", "table", "summary"}  # what is inside these is written as HTML too


def escape(text: str) -> str:
    """Escapes text, and puts it on one line, so that it is safe anywhere in a document."""
    return _LINE_START.sub(r"\1\\", _escape(xml_safe(text)).strip())


def link(label: str, url: str) -> str:
    """A Markdown link. The caller must have escaped `label`."""
    target = quote(url, safe="%/:?#[]@!$&'+,;=*")
    return f"[{label}]({re.sub(r'&(?=#?[A-Za-z0-9]+;)', '&amp;', target)})"


def table(rows: list[list[str]]) -> str:
    """A Markdown table, whose first row is the heading. The caller must have escaped the cells.

    Only the heading is padded. Markdown fills out short rows itself, and one very wide row must not widen them all.
    """
    heading = rows[0] + [""] * (max(map(len, rows)) - len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows[1:]])


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def convert(html: str, image_src: ImageSrc) -> str:
    return _blocks(children(tree(html, image_src, lambda alt: alt or "Image")))


def _is_block(node: Node) -> bool:
    """Whether the node is a block element, or contains one."""
    return any(each.tag in BLOCKS for each in node.traverse())


def _parts(node: Node) -> list[Node]:
    """The node's children, without the white space between them."""
    return [child for child in children(node) if child.is_element_node or child.text().strip()]


def _blocks(nodes: list[Node]) -> str:
    """Writes the nodes as paragraphs and blocks. A paragraph ends at a block, or at two `<br>` in a row."""
    done: list[str] = []
    run: list[Node] = []  # the inline nodes of the current paragraph
    after_break = False
    for node in nodes:
        if _is_block(node):
            done += (_paragraph(run), _block(node))
            run = []
        elif node.tag == "br" and after_break:
            done.append(_paragraph(run))
            run = []
        else:
            run.append(node)
        after_break = node.tag == "br" or (after_break and node.is_text_node and not node.text().strip())
    return "\n\n".join(filter(None, [*done, _paragraph(run)]))


def _paragraph(nodes: list[Node], line_break: str = "\\\n") -> str:
    lines = [line.strip() for line in _inline(nodes).strip().split("\n")]
    return line_break.join(_LINE_START.sub(r"\1\\", line) for line in lines)


def _block(node: Node) -> str:
    tag, parts = node.tag or "", _parts(node)
    if tag == "hr":
        return "___"
    if tag == "blockquote":
        if parts and parts[0].tag == "cite" and not _is_block(parts[0]):
            rest = children(node)[children(node).index(parts[0]) + 1 :]
            return quoted("\n\n".join(filter(None, [_paragraph(parts[:1]), _blocks(rest)])))
        return quoted(_blocks(children(node)))
    if tag == "pre":
        return _code_block(node)
    if tag in HEADINGS and not any(map(_is_block, parts)):
        return f"{'#' * min(6, int(tag[1]) + 3)} {_paragraph(children(node), '<br>')}"  # a post's own heading is ###
    if tag in ("ul", "ol") and node.attributes.get("type", "1") == "1" and all(each.tag == "li" for each in parts):
        return _list(node)
    if tag == "table" and (rows := _rows(node)):
        return table(rows)
    if tag in ("p", "div") and not node.attributes:
        return _blocks(children(node))
    if tag in _ONLY_HTML:
        return f"<div>{_one_line(node)}</div>" if tag != "summary" else _one_line(node)
    # Markdown works inside an HTML element if blank lines separate it from the element's tags.
    return f"{_opening(node)}\n\n{_blocks(children(node))}\n\n</{tag}>"


def _code_block(node: Node) -> str:
    for line_break in node.css("br"):
        line_break.replace_with("\n")
    code = re.sub(r"\r\n?", "\n", node.text()).removesuffix("\n")
    longest_run = max(map(len, re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}\n{code}\n{fence}"


def _list(node: Node) -> str:
    items = []
    for number, item in enumerate(_parts(node), int(attr(node, "start") or 1)):
        marker = f"{number}. " if node.tag == "ol" else "- "
        items.append(marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), _blocks(children(item))))
    return "\n".join(items)


def _rows(node: Node) -> list[list[str]] | None:
    """A table's cells as Markdown. None if it needs HTML, for a caption, merged cells or a block in a cell."""
    if any(part.tag not in ("thead", "tbody", "tfoot") for part in _parts(node)):
        return None
    rows = [_parts(row) for group in _parts(node) for row in _parts(group)]
    cells = [cell for row in rows for cell in row]
    if not cells or any(cell.attributes or any(map(_is_block, cell.iter())) for cell in cells):
        return None
    heading: list[list[str]] = [] if all(cell.tag == "th" for cell in rows[0]) else [[]]
    return heading + [[_paragraph(children(cell), "<br>") for cell in row] for row in rows]


def _inline(nodes: list[Node]) -> str:
    # An element that touches the next one stays HTML, since their Markdown marks could run together, as in "**a***b*".
    return "".join(
        _span(node, touches_next=index + 1 < len(nodes) and nodes[index + 1].tag not in ("-text", "br"))
        for index, node in enumerate(nodes)
    )


def _span(node: Node, touches_next: bool) -> str:
    if node.is_text_node:
        return _escape(node.text())
    if node.tag == "br":
        return "\n"
    if node.tag == "img":
        return f"![{escape(attr(node, 'alt'))}]({attr(node, 'src')})"
    inner = _inline(children(node))
    if node.tag == "a" and (url := attr(node, "href")):
        return link(inner if inner.strip() else _escape(url), url)
    if not (touches_next or node.attributes or any(node.iter())):
        if node.tag in _EMPHASIS and inner[:1].isalnum() and inner[-1:].isalnum():
            return f"{_EMPHASIS[node.tag]}{inner}{_EMPHASIS[node.tag]}"
        code = _SPACE.sub(" ", node.text())
        # Even between backticks, "|" would end a table's cell, and "]:" could start a link definition.
        if node.tag == "code" and code and code == code.strip() and not re.search(r"[`|]|\]:", code):
            return f"`{code}`"
    if "spoiler" in attr(node, "class").split():
        # The span keeps `<details>` from starting a line, where it would make Markdown ignore the escapes after it.
        return f"<span><details><summary>Spoiler</summary>{inner}</details></span>".replace("\n", "<br>")
    return f"{_opening(node)}{inner}</{node.tag}>"


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", escape_html(_SPACE.sub(" ", text), quote=False))


def _opening(node: Node) -> str:
    attributes = "".join(f' {name}="{escape_html(value or "")}"' for name, value in node.attributes.items())
    return _SPACE.sub(" ", f"<{node.tag}{attributes}>")


def _one_line(node: Node) -> str:
    """The node's HTML, with no newlines. Markdown ends a block of HTML at the first blank line."""
    return (node.html or "").replace("\n", "&#10;").replace("\r", "&#13;")
