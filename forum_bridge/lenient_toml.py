"""TOML as people paste it: with curly quotes, no-break spaces or a code fence around it."""

import re
import tomllib
from contextlib import suppress
from typing import Any

from forum_bridge.invisible import INVISIBLE

_STRING_OR_COMMENT = r'''"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*'''
_PASTED = re.compile(
    rf"(?m)(?P<kept>{_STRING_OR_COMMENT})|[“„](?P<double>[^“”\n]*)[”“]|‘(?P<single>[^’\n]*)’"
    rf"|^```\w*$|[{INVISIBLE}]|(?P<space>[^\S\n])|(?P<minus>[−–](?=\d))"
)


def _as_typed(found: re.Match[str]) -> str:
    """Undo what a web page or a word processor did to the file. What is inside quotes stays as it is."""
    match found.lastgroup:
        case "kept":
            return found[0]
        case "double":
            return f'"{found["double"]}"'
        case "single":
            return f"'{found['single']}'"
        case "space":
            return " "
        case "minus":
            return "-"
        case _:
            return ""


def loads(text: str) -> dict[str, Any]:
    """Raises tomllib.TOMLDecodeError."""
    text = re.sub(r"\r\n?", "\n", text)
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return tomllib.loads(_PASTED.sub(_as_typed, text))
