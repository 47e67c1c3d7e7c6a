"""Finds the move tags that were disabled by accident, as by a [code] that is never closed, and gives the cause."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from .lexer import RAW
from .syntax import VERBATIM
from .tokens import CLOSE, MARKDOWN_QUOTE, OPEN, Token

Cause = Literal["unclosed", "inside", "indented", "under a quote", "misspelt", "never opened", "unreadable"]
Reason = tuple[Cause, str]  # the cause, and the name of the tag at fault if there is one

_DISABLES_MOVES = RAW | {"quote", "s"}
_QUOTED_LINE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+\.) +)*>")
_REACH = 5000  # how many characters back the start of a line is looked for


def accidents(text: str, tokens: Sequence[Token], starts: Iterable[int]) -> Iterator[tuple[int, Reason]]:
    """`starts` are the offsets of all dead tags, in order. Yields each that is dead by accident, with the reason."""
    closers = {token.opener: token for token in tokens if token.kind == CLOSE}
    upcoming = [token for token in reversed(tokens) if token.kind == OPEN and token.name in _DISABLES_MOVES]
    enclosing: list[Token] = []  # the tags around `start` that disable it by accident, innermost last
    on_purpose_until = 0  # where the latest properly closed quote, code or [s] ends
    for start in starts:
        while upcoming and upcoming[-1].start <= start:
            token = upcoming.pop()
            if _is_deliberate(text, token, closers.get(token)):
                on_purpose_until = max(on_purpose_until, token.closed_at)
            else:
                enclosing.append(token)
        while enclosing and 0 <= enclosing[-1].closed_at <= start:
            enclosing.pop()
        if start >= on_purpose_until and (reason := _reason(text, enclosing[-1] if enclosing else None, start)):
            yield start, reason


def _is_deliberate(text: str, opener: Token, closer: Token | None) -> bool:
    """Whether this is a quote, code or [s] whose author typed its closing tag."""
    if closer is None or closer.start == closer.end or opener.name not in (*VERBATIM, "quote", "s"):
        return False
    # In "[code]a [move]b[/move] [code]c[/code]", the first [code] is really unclosed: the closing tag belongs to the
    # second.
    return opener.name not in VERBATIM or f"[{opener.name}]" not in text[opener.end : closer.start].lower()


def _reason(text: str, opener: Token | None, start: int) -> Reason | None:
    """Why `opener` disables the tag at `start`. None if the tag's own line starts with ">", which is deliberate."""
    if opener is None:
        return "unreadable", ""
    if opener.start == opener.end:  # only Markdown's indented code has no opening mark
        return "indented", ""
    if opener.name == "quote" and opener.option == MARKDOWN_QUOTE:
        line = text.rfind("\n", max(opener.start, start - _REACH), start)
        return None if line < 0 or _QUOTED_LINE.match(text, line + 1, start) else ("under a quote", "")
    return "unclosed" if opener.name in (*VERBATIM, "quote", "s") else "inside", opener.name
