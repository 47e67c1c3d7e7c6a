"""The tokens that the lexer finds in a post. Whatever lies between two of them is text."""

from dataclasses import dataclass

# The kinds of token.
OPEN = 0
CLOSE = 1
CHARACTER = 2  # an entity, a backslash escape or a Markdown bullet. Its `option` is the text to show
STRAY = 3  # a known tag that has no partner, and so is shown as text
HIDDEN = 4  # markup that shows nothing, such as the ">" on the second line of a Markdown quote
TOO_DEEP = 5  # markup that is nested deeper than the limit, and so is shown as text
TEXT = 6  # a Markdown delimiter, such as "**". It becomes OPEN if a closing delimiter is found

MARKDOWN_QUOTE = ">"  # the `option` of a quote that is written with ">", and not with [quote]


@dataclass(slots=True, eq=False)
class Token:
    kind: int
    name: str
    option: str  # the "red" of [color=red]
    start: int
    end: int
    closed_at: int = -1  # in an opening token, the offset where its closing tag ends, or -1 if it has none
    opener: "Token | None" = None  # in a closing token, the token that it closes
    is_open: bool = False  # `nesting` sets this while it is inside the element


def closing(opener: Token, start: int, end: int) -> Token:
    """Makes the token that closes `opener`, and marks `opener` as paired."""
    opener.kind, opener.closed_at = OPEN, end
    return Token(CLOSE, opener.name, "", start, end, opener=opener)


def add_pair(tokens: list[Token], name: str, option: str, start: int, body_start: int, body_end: int, end: int) -> None:
    """Adds the opening and closing tokens of an element whose body is not parsed, such as a code block."""
    opener = Token(OPEN, name, option, start, body_start)
    tokens += (opener, closing(opener, body_end, end))
