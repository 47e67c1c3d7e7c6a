"""The marks that the lexer finds in a post. Whatever lies between two of them is text."""

OPEN = 0
CLOSE = 1
CHARACTER = 2  # an entity or a backslash escape; the option is what it stands for
STRAY = 3  # a known tag that opens or closes nothing, and shows as typed
HIDDEN = 4  # markup that shows nothing, such as a closing tag that takes effect later
TOO_DEEP = 5  # a stretch nested past the limit, which shows as typed
TEXT = 6  # a Markdown delimiter, until it finds its partner

MARKDOWN_QUOTE = ">"  # the option of a quote that is written the Markdown way


class Token:
    __slots__ = ("closed_at", "end", "is_open", "kind", "name", "opener", "option", "start")

    def __init__(self, kind: int, name: str, option: str, start: int, end: int) -> None:
        self.kind = kind
        self.name = name
        self.option = option
        self.start = start
        self.end = end
        self.closed_at = -1  # for an opening token, where its closing one ends, if it has one
        self.opener: Token | None = None  # for a closing token
        self.is_open = False


def closing(opener: Token, start: int, end: int) -> Token:
    """The token that closes `opener`."""
    closer = Token(CLOSE, opener.name, "", start, end)
    closer.opener = opener
    opener.kind = OPEN
    opener.closed_at = end
    return closer


def add_pair(tokens: list[Token], name: str, option: str, start: int, body_start: int, body_end: int, end: int) -> None:
    """Add an element whose body holds no markup."""
    opener = Token(OPEN, name, option, start, body_start)
    tokens += (opener, closing(opener, body_end, end))
