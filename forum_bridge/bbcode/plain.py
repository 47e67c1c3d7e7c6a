"""A post as plain text that keeps its lines and lists."""

from .events import read_events
from .syntax import BLOCKS, DEFAULT_SYNTAX, EMBEDS, KNOWN, MOVE, Syntax
from .tokens import CHARACTER, CLOSE, MARKDOWN_QUOTE, OPEN, TOO_DEEP

_DROPPED = EMBEDS | {"s"}


def to_text(text: str, tag: str = "move", syntax: Syntax = DEFAULT_SYNTAX) -> str:
    """Each item of a list starts a line with "• ". Move tags stay as they were typed.

    Struck-out text is dropped, and so is a quote that names an author. The text of a quote with no author is kept.
    """
    pieces = []
    dropped: list[bool] = [False]  # for each open element, whether its text is dropped
    position = 0
    for kind, name, option, start, end in read_events(text, syntax, tag, KNOWN):
        shown = text[position:start]
        if name == MOVE or kind == TOO_DEEP:
            shown += text[start:end]
        elif kind == CHARACTER:
            shown += option
        elif name == "*":
            shown = shown.rstrip() + ("" if kind == CLOSE else "\n• ")
        elif name in BLOCKS:
            shown += "\n\n" if name == "list" and kind == CLOSE else "\n"
        if not dropped[-1]:
            pieces.append(shown)
        if kind == OPEN:
            dropped.append(dropped[-1] or name in _DROPPED or (name == "quote" and option not in ("", MARKDOWN_QUOTE)))
        elif kind == CLOSE:
            dropped.pop()
        position = end
    return "".join([*pieces, text[position:]]).strip()
