"""Turns a post into open and close events, with a fast path for posts whose tags are properly nested."""

from .lexer import LINKS, RAW, lex, option_value, pattern
from .nesting import Event, nest
from .syntax import ALIASES, KNOWN, MAX_DEPTH, MOVE, PARTS, Syntax
from .tokens import CLOSE, OPEN

_SPECIAL = RAW | {*PARTS, MOVE, "hr"}
_NAMES = {spelling: ALIASES.get(name, name) for name in KNOWN for spelling in (name, name.upper())}


def read_events(text: str, syntax: Syntax, tag: str, names: frozenset[str], *, strict: bool = False) -> list[Event]:
    """The post's events, properly nested. See `lex` for the arguments."""
    events = well_nested(text, syntax, tag, names)
    if events is None:
        return nest(text, lex(text, syntax, tag, names, strict=strict), unclosed_runs_on=syntax.unclosed_runs_on)
    return events


def well_nested(text: str, syntax: Syntax, tag: str, names: frozenset[str], begin: int = 0) -> list[Event] | None:
    """The same events as `lex` and `nest` give, in half the time. None if a tag is unclosed, crossed or misplaced."""
    if syntax.markdown or syntax.entities != "none":
        return None
    events: list[Event] = []
    stack: list[str] = []
    top = ""  # the name of the innermost open tag. `stack` has the names of the tags around it
    in_raw = False  # whether `top` is a tag whose body is not parsed
    for match in pattern(names, tag, False, "none").finditer(text, begin):
        slash, spelling, is_move, attribute, option = match.groups()
        start, end = match.span()
        name = MOVE if is_move else _NAMES.get(spelling)
        if slash:
            if top == "*" and name == "list":
                events.append((CLOSE, top, "", start, start))
                top = stack.pop()
            if name != top:
                return None
            events.append((CLOSE, top, "", start, end))
            top = stack.pop()
            in_raw = False
            continue
        if in_raw or name is None or len(stack) >= MAX_DEPTH or (option and "\r" in option):
            return None
        option = option_value(name, attribute, option) if option else ""
        if name in _SPECIAL:
            if top == name == "*":
                events.append((CLOSE, top, "", start, start))
                top = stack.pop()
            elif name in RAW:
                in_raw = not (option and name in LINKS)
            elif (is_move and MOVE in (top, *stack)) or (not is_move and top != PARTS.get(name)):
                return None
        events.append((OPEN, name, option, start, end))
        stack.append(top)
        top = name
    return None if stack else events
