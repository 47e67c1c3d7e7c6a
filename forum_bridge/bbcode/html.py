"""A post as HTML that is safe to show, and well-formed as XHTML."""

import re
from collections.abc import Callable
from html import escape

from .events import read_events
from .mending import Mended
from .nesting import Event, end_of
from .plain import to_text
from .syntax import ALIGNMENTS, BLOCKS, CODE_BLOCKS, DEFAULT_SYNTAX, EMBEDS, MOVE, VERBATIM, Syntax
from .tokens import CHARACTER, CLOSE, HIDDEN, MARKDOWN_QUOTE, OPEN

_Pair = tuple[str, str]  # an element's opening and closing HTML

_NOTHING = ("", "")
_FIXED: dict[str, _Pair] = {
    **{name: (f"<{name}>", f"</{name}>") for name in ("b", "i", "u", "s", "sub", "sup", "tr", "td", "th")},
    **{name: (f'<div style="text-align: {name}">', "</div>") for name in ALIGNMENTS},
    **dict.fromkeys(CODE_BLOCKS, ("<pre><code>", "</code></pre>")),
    "*": ("<li>", "</li>"),
    "hr": ("<hr/>", ""),
    "icode": ("<code>", "</code>"),
    "indent": ('<div style="margin-left: 2em">', "</div>"),
    "ispoiler": ('<span class="spoiler">', "</span>"),
    "noparse": _NOTHING,
    "plain": _NOTHING,
    "table": ("<table><tbody>", "</tbody></table>"),
    "user": ('<span class="mention">', "</span>"),
}
_CONTAINERS = frozenset({"list", "table", "tr"})
_IMPLIED_ITEM = "implied item"  # the name of a list whose text before the first [*] has been given an `<li>`
_FROM_BODY = EMBEDS | {"url", "email"}  # tags whose body is an address or an id, unless a link has an option
_SIZES = {"1": "0.6em", "2": "0.7em", "3": "0.8em", "4": "1em", "5": "1.2em", "6": "1.45em", "7": "1.7em"}
_NAMED_SIZES = frozenset({"xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large"})
_COLOR = r"[a-zA-Z]{3,20}|#[0-9a-fA-F]{3,8}|(?i:rgb|hsl)a?\([0-9.,% ]{5,40}\)"
# A bare address includes brackets only in pairs, as in "(see https://a.example/Salt_(road))", and no final punctuation.
_IN_ADDRESS = r"""[^\s<>"“”«»()\[\]]"""
_BARE_ADDRESS = rf"(?<![\w@./-])(?:(?i:https?)://|www\.)(?=\w)(?>{_IN_ADDRESS}++|\({_IN_ADDRESS}*+\))++"
_PUNCTUATION = ".,;:!?'’*…"
_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"


def to_html(text: str, tag: str = "move", syntax: Syntax = DEFAULT_SYNTAX) -> str:
    """Moves, mentions and inline spoilers become spans, with the classes `move`, `mention` and `spoiler`."""
    events = read_events(text, syntax, tag, syntax.tags)
    if any(kind == CLOSE and start == end for kind, name, _, start, end in events if name == MOVE):
        # A move has no closing tag. In "[move]go[/] She runs", it must end where the referee took it to end.
        moves = {start for kind, name, _, start, _ in events if kind == OPEN and name == MOVE}
        text = Mended(text, tag, only_at=moves).text
        events = read_events(text, syntax, tag, syntax.tags)
    events.append(end_of(text))
    out: list[str] = []
    stack: list[tuple[str, str]] = []  # for each open element, its parent's name and its own closing HTML
    parent = ""
    position = open_links = 0
    after_block = False

    for index, (kind, name, option, start, end) in enumerate(events):
        is_block = name in BLOCKS and kind in (OPEN, CLOSE)
        if start > position:
            piece = text[position:start]
            if ("://" in piece or "www." in piece) and not open_links and parent not in VERBATIM:
                piece = _with_links(piece)
            else:
                piece = piece.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            if "\n" in piece or "\r" in piece:
                piece = _break_lines(piece, parent, after_block, is_block)
            out.append(piece)
        position, after_block = end, is_block
        if kind == OPEN:
            if name in _FIXED:
                opening, closing = _FIXED[name]
                if parent == _IMPLIED_ITEM and name == "*":  # the first real item ends the implied one
                    outer, list_closing = stack.pop()
                    stack.append((outer, list_closing.removeprefix("</li>")))
                    opening, parent = "</li><li>", "list"
            elif name == "list":
                opening, closing = _list(option)
                if _lacks_first_item(text, events, index):
                    opening, closing, name = f"{opening}<li>", f"</li>{closing}", _IMPLIED_ITEM
            elif name == MOVE:
                opening, closing = _move(option and to_text(option, tag, syntax))
            elif name in EMBEDS or (name in _FROM_BODY and not option):
                _, _, _, position, _ = events[index + 1]  # the body is an address, so skip to the closing tag
                opening, closing = _from_body(name, text[end:position].strip(), in_link=open_links > 0), ""
            else:
                opening, closing = _NOTHING if open_links and name in _FROM_BODY else _WITH_OPTION[name](option)
                open_links += closing == "</a>"
            out.append(opening)
            stack.append((parent, closing))
            parent = name
        elif kind == CLOSE:
            parent, closing = stack.pop()
            open_links -= closing == "</a>"
            out.append(closing)
        elif kind == CHARACTER:
            out.append(escape(option))
        elif kind != HIDDEN:
            out.append(_break_lines(escape(text[start:end], quote=False), "", False, False))
    html = "".join(out)
    return html if html.isprintable() else re.sub(_NOT_XML, "\ufffd", html)


def _break_lines(piece: str, parent: str, after_block: bool, before_block: bool) -> str:
    if "\r" in piece:
        piece = piece.replace("\r\n", "\n").replace("\r", "\n")
    if parent in CODE_BLOCKS or (parent in _CONTAINERS and piece.isspace()):
        return piece.strip("\n")
    # A block already has a line to itself, so a newline next to it would add a blank line.
    if after_block:
        piece = piece.removeprefix("\n")
    if before_block:
        piece = piece.removesuffix("\n")
    return piece.replace("\n", "<br/>")


def _lacks_first_item(text: str, events: list[Event], index: int) -> bool:
    """Whether the list that opens at `index` has something to show before its first `[*]`, or has no `[*]`."""
    while True:
        (*_, end), (kind, name, _, start, _) = events[index : index + 2]
        if text[end:start].strip():
            return True
        if name in BLOCKS and kind in (OPEN, CLOSE):
            return kind == OPEN and name not in ("*", "list")
        index += 1


def _with_links(text: str) -> str:
    out: list[str] = []
    position = 0
    for match in re.finditer(_BARE_ADDRESS, text):
        url = match[0].rstrip(_PUNCTUATION)
        opening, closing = _link(url)
        out += (escape(text[position : match.start()], quote=False), opening, escape(url, quote=False), closing)
        position = match.start() + len(url)
    return "".join(out) + escape(text[position:], quote=False)


def _address(url: str) -> str | None:
    """The escaped value for an `href` or `src`. None if it is not safe, like a "javascript:" link."""
    url = url.strip().replace(" ", "%20")
    if not url.isprintable() or "\\" in url:
        return None
    if url[:8].lower().startswith(("http://", "https://", "mailto:", "/", "#")):
        return escape(url)
    return f"https://{escape(url)}" if re.match(r"[\w-]++(?>\.[\w-]++)++(?:[/?#]|$)", url) else None


def _from_body(name: str, body: str, *, in_link: bool) -> str:
    """The whole HTML of a tag whose body is an address or an id, such as [img]."""
    if name == "img" and (source := _address(body)):
        return f'<img src="{source}" alt="" loading="lazy" referrerpolicy="no-referrer"/>'
    if name in ("media", "attach"):
        return f'<span class="{name}">{"Media" if name == "media" else "Attachment"} {escape(body)}</span>'
    opening, closing = _NOTHING if in_link or name == "img" else _WITH_OPTION[name](body)
    return opening + escape(body) + closing


def _link(url: str) -> _Pair:
    address = _address(url)
    return (f'<a href="{address}" rel="nofollow noopener ugc">', "</a>") if address else _NOTHING


def _styled(rule: str, value: str | None) -> _Pair:
    return (f'<span style="{rule}: {value}">', "</span>") if value else _NOTHING


def _size(option: str) -> _Pair:
    if pixels := re.fullmatch(r"([0-9]{1,3})(?:px|pt)", option):
        return _styled("font-size", f"{min(max(int(pixels[1]), 8), 36)}px")
    return _styled("font-size", option if option in _NAMED_SIZES else _SIZES.get(option))


def _font(option: str) -> _Pair:
    names = [name.strip(" '\"") for name in option.split(",")]
    safe = all(re.fullmatch(r"[A-Za-z][A-Za-z0-9 -]{0,40}", name) for name in names)
    return _styled("font-family", ", ".join(f"'{name}'" if " " in name else name for name in names) if safe else None)


def _quote(option: str) -> _Pair:
    # Forums write "ana, post: 9, member: 2" or "'ana' pid='9'".
    author = re.split(r", ?\w+: ?[0-9]|['\"]? \w+=", option, maxsplit=1)[0].strip(" '\"")
    cite = f"<cite>{escape(author)}</cite>" if author and option != MARKDOWN_QUOTE else ""
    return f"<blockquote>{cite}", "</blockquote>"


def _list(option: str) -> _Pair:
    return (f'<ol type="{option}">', "</ol>") if option in ("1", "a", "A", "i", "I") else ("<ul>", "</ul>")


def _heading(option: str) -> _Pair:
    level = {"2": 3, "3": 4, "4": 5, "5": 6, "6": 6}.get(option, 2)  # h1 is kept for the page's own title
    return f"<h{level}>", f"</h{level}>"


def _move(option: str) -> _Pair:
    """In "[move=go]She runs.[/move]", only the option is the move. The body is story."""
    return (f'<span class="move">{escape(option)}</span> ', "") if option else ('<span class="move">', "</span>")


_WITH_OPTION: dict[str, Callable[[str], _Pair]] = {
    "align": lambda option: _FIXED[option.lower()] if option.lower() in ALIGNMENTS else ("<div>", "</div>"),
    "color": lambda option: _styled("color", option if re.fullmatch(_COLOR, option) else None),
    "email": lambda option: _link(f"mailto:{option}"),
    "font": _font,
    "heading": _heading,
    "quote": _quote,
    "size": _size,
    "spoiler": lambda option: (f"<details><summary>{escape(option) or 'Spoiler'}</summary>", "</details>"),
    "url": _link,
}
