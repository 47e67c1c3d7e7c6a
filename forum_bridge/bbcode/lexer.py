"""Finds the tags in a post, and pairs each closing tag with its opening one."""

import re
from collections import defaultdict
from functools import lru_cache
from html import unescape

from .markdown import MARKS, Markdown
from .syntax import ALIASES, EMBEDS, KNOWN, MOVE, VERBATIM, Syntax, check_tag_name
from .tokens import CHARACTER, OPEN, STRAY, Token, add_pair, closing

# The ways to write a tag's option, such as "ana" in [quote="ana"]. Each alternative gives up where the next tag's
# option could start. So a post full of unfinished options is not scanned again and again, and the search stays linear.
_OPTION = r"""
    "(?>[^"\n=]++|=(?!"(?!\]))|"(?!\]))*+"(?=\])
  | '(?>[^'\n=]++|=(?!'(?!\]))|'(?!\]))*+'(?=\])
  | (?(3)[^\[\]]*+(?=\])|(?!))                      # only a move tag (group 3) may have an option of several lines
  | (?>[^\[\]\n]++|\[[^\[\]\n]*+\])*+(?=\])         # [quote=[MC] ana]
  | [^\[\]\n]*+\[[^\[\]\n]*+                        # [quote=ana :[]
"""
_ENTITIES = {
    "none": "",
    "decimal": r"|&(?P<entity>\#[0-9]{1,7};)",
    "all": r"|&(?P<entity>\#[0-9]{1,7};|\#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)",
}
_QUOTES = {'"': '"', "'": "'", "“": "”", "”": "”", "„": "“", "‘": "’"}
LINKS = frozenset({"url", "email"})
RAW = VERBATIM | EMBEDS | LINKS  # tags whose body is not parsed. The exception is [url=…], whose body is a label
_ADDRESS = re.compile(r"[^\s\[\]]+")
_RULE_CLOSER = re.compile(r" *\[/hr\]", re.IGNORECASE | re.ASCII)


@lru_cache(maxsize=64)
def pattern(names: frozenset[str], tag: str, markdown: bool, entities: str) -> re.Pattern[str]:
    """Matches any of the tags `names`, the move tag `tag`, and the forum's entities and Markdown.

    A tag has five groups: its slash, its name, its name again if it is the move tag, an attribute's name (the "width"
    of [img width=9]), and its option.
    """
    check_tag_name(tag)
    others = "|".join(re.escape(name) for name in sorted(names & KNOWN, key=lambda name: (len(name), name))) or "(?!)"
    tags = rf"\[(/)?(?ai:(({re.escape(tag)})|{others}))(?:\]|(?(1)(?!))(?:[ ]*+|[ ]++(\w++))=({_OPTION})\])"
    return re.compile(tags + _ENTITIES[entities] + (MARKS if markdown else ""), re.VERBOSE)


@lru_cache(maxsize=64)
def _spellings(name: str, tag: str) -> frozenset[str]:
    """The name and its aliases, such as "s" and "strike", without any that is in use as the move tag."""
    return frozenset({name, *(alias for alias in ALIASES if ALIASES[alias] == name)}) - {tag.lower()}


@lru_cache(maxsize=64)
def _closer(name: str, tag: str) -> re.Pattern[str]:
    return re.compile(rf"\[/(?:{'|'.join(_spellings(name, tag))})\]", re.IGNORECASE | re.ASCII)


class _RawBodies:
    """Finds the closing tag of an element whose body is not parsed. `lex` explains `strict`."""

    def __init__(self, text: str, tag: str, strict: bool) -> None:
        self.text, self.tag, self.strict = text, tag, strict
        self.never_closed: set[str] = set()  # tags that have no closing tag left, so that we search only once
        self.swallowed_until = 0  # the forum takes all text up to this offset for an image's or a link's address

    def closer(self, name: str, start: int, body_start: int) -> re.Match[str] | None:
        if self.strict or name in VERBATIM:
            return self._next_closer(name, body_start)
        if start >= self.swallowed_until and (found := self._next_closer(name, body_start)):
            self.swallowed_until = found.end()
        return self._end_of_address(name, body_start)

    def _next_closer(self, name: str, position: int) -> re.Match[str] | None:
        found = None if name in self.never_closed else _closer(name, self.tag).search(self.text, position)
        if not found:
            self.never_closed.add(name)
        return found

    def _end_of_address(self, name: str, position: int) -> re.Match[str] | None:
        """The tag that closes an image or a link. Only the very next tag of the same name can do so.

        In "[img]a.png[img] She runs." the second tag is a closing tag that lacks its slash. In
        "[img]a.png[img]b.png[/img]" it opens a second image, so the first is never closed.
        """
        tags = pattern(_spellings(name, self.tag), self.tag, False, "none").finditer(self.text, position)
        same_name = (match for match in tags if not match[3])
        second = next(same_name, None)
        if second is None or second[1]:
            return second
        if second[5] is not None or not _ADDRESS.fullmatch(self.text, position, second.start()):
            return None
        third = next(same_name, None)
        return None if third and third[1] else second


def lex(text: str, syntax: Syntax, tag: str, names: frozenset[str], *, strict: bool = False) -> list[Token]:
    """The tokens of `text`, in order. `names` are the tags to recognise, and `tag` is the name of the move tag.

    On a forum, an unclosed [img] or [url] swallows all the text up to the closing tag of the next one. With `strict`,
    the lexer does the same, so that a move which readers can't see does not run. Without it, the swallowed text is
    kept, for an archive to show, and any move tags in it are plain text.
    """
    tokens: list[Token] = []
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")  # the length is unchanged, and so are the offsets
    search = pattern(names, tag, syntax.markdown, syntax.entities).search
    markdown = Markdown(text, tokens) if syntax.markdown else None
    position = markdown.begin_line(0, after_gap=True) if markdown else 0
    unclosed: defaultdict[str, list[Token]] = defaultdict(list)  # the opening tags that are not yet closed, by name
    quotes = unclosed["quote"]
    raw_bodies = _RawBodies(text, tag, strict)
    move: Token | None = None  # the move tag that is open
    quotes_at_move = 0  # how many quotes were open when `move` opened

    while match := search(text, position):
        start, position = match.span()
        slash, name, is_move, attribute, option = match.group(1, 2, 3, 4, 5)
        if name is None:
            if match.lastgroup == "entity":
                tokens.append(Token(CHARACTER, "", unescape(match[0]), start, position))
            elif markdown:
                position = markdown.read(match)
            continue
        name = MOVE if is_move else name.lower()
        name = ALIASES.get(name, name)

        if is_move and start < raw_bodies.swallowed_until:
            tokens.append(Token(STRAY, name, "", start, position))
        elif slash:
            if not is_move:
                opener = unclosed[name].pop() if unclosed[name] else None
            elif len(quotes) <= quotes_at_move:
                opener, move = move, None
            else:
                opener = None  # this [/move] is in a quote inside the move, so someone else wrote it
            token = closing(opener, start, position) if opener else Token(STRAY, name, "", start, position)
            tokens.append(token)
        else:
            option = option_value(name, attribute, option) if option else ""
            if name in RAW and not (option and name in LINKS):
                if end := raw_bodies.closer(name, start, position):
                    add_pair(tokens, name, option, start, position, end.start(), end.end())
                    position = end.end()
                elif name in VERBATIM and syntax.unclosed_runs_on:
                    add_pair(tokens, name, option, start, position, len(text), len(text))
                    break
                else:
                    tokens.append(Token(STRAY, name, "", start, position))
                continue
            if name == "hr":
                body_end = position
                if closer := _RULE_CLOSER.match(text, position):  # editors write [HR][/HR]
                    position = closer.end()
                add_pair(tokens, name, "", start, body_end, body_end, position)
                continue
            token = Token(OPEN, name, option, start, position)
            tokens.append(token)
            if is_move:
                move, quotes_at_move = token, len(quotes)
            else:
                unclosed[name].append(token)
        if markdown and name in ("quote", "spoiler") and token.kind != STRAY:
            position = markdown.after_block_tag(start, position)
    if markdown:
        markdown.finish()
    return tokens


def option_value(name: str, attribute: str | None, option: str) -> str:
    """The option without its quotation marks. Attributes, as in [img width="9"], are dropped except in a quote."""
    if attribute and name != "quote":
        return ""
    option = option.strip()
    if len(option) > 1 and _QUOTES.get(option[0]) == option[-1]:
        return option[1:-1]
    return option
