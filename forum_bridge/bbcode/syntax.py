"""The tags that this package knows, and the ways in which forums' markup differs."""

import re
from dataclasses import dataclass
from typing import Literal

MAX_DEPTH = 100
MOVE = "move"  # the name of a move tag's element, whatever the forum calls the tag

FORMATTING = frozenset({"b", "i", "u", "s", "sub", "sup", "color", "size", "font", "url", "email", "user", "ispoiler"})
CODE_BLOCKS = frozenset({"code", "php", "html"})
VERBATIM = CODE_BLOCKS | {"icode", "plain", "noparse"}  # tags inside these are shown as text
EMBEDS = frozenset({"img", "media", "attach"})
ALIGNMENTS = frozenset({"left", "center", "right", "justify"})
# List items, rows and cells, each with the tag that must contain it. They need no closing tag: the next one ends them.
PARTS = {"*": "list", "tr": "table", "td": "tr", "th": "tr"}
BLOCKS = CODE_BLOCKS | ALIGNMENTS | {*PARTS, "quote", "spoiler", "list", "table", "align", "indent", "heading", "hr"}
ALIASES = {"strike": "s", "embed": "url"}  # XenForo stores a link to one of its own pages as an embed
KNOWN = FORMATTING | VERBATIM | EMBEDS | BLOCKS | set(ALIASES)


@dataclass(frozen=True, slots=True)
class Syntax:
    """One forum's markup.

    `tags` are the tags that the forum renders. The search for moves ignores this field and uses all known tags, because
    someone who types `[s]` or `[plain]` round a move does not mean to roll, even on a forum that lacks those tags.
    """

    tags: frozenset[str]
    markdown: bool = False
    unclosed_runs_on: bool = True  # if true, an unclosed tag lasts to the end of the post. If false, it is text
    entities: Literal["none", "decimal", "all"] = "none"  # which HTML entities, like "&#91;", the forum decodes


# These three are public API, so they are defined here. A new forum's Syntax belongs in that forum's folder.
XENFORO = Syntax(KNOWN)
MISAGO = Syntax(
    frozenset({"b", "i", "u", "url", "img", "hr", "code", "quote", "spoiler"}),
    markdown=True,
    unclosed_runs_on=False,
    entities="all",
)
MYBB = Syntax(
    frozenset({"b", "i", "u", "s", "color", "size", "font", "url", "email", "img", "align", "hr"})
    | {"list", "*", "quote", "code", "php"},
    unclosed_runs_on=False,
    entities="decimal",
)
DEFAULT_SYNTAX = XENFORO


def check_tag_name(tag: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", tag):
        raise ValueError(f"{tag!r} can't name a tag: start with a letter, then use only letters, digits, _ and -")
    if tag.lower() in KNOWN - {"embed"}:  # [embed] is allowed, and is then read as the move tag
        raise ValueError(f"{tag!r} can't name the move tag: forums already use [{tag.lower()}]")
