"""XenForo's BBCode."""

import re

from forum_bridge import bbcode
from forum_bridge.markup import Bold, Copy, Dialect, Line, Link, Mention, Small
from forum_bridge.markup.text import address, defuse_tags, join_strings, one_line, tidy

# Only a bracket itself goes inside [plain], never the tag after it, so no text can end the [plain] early.
# Each alternative starts with a fixed character, which lets `re` skip ordinary text quickly.
_RISKY = re.compile(
    r"""
      \[(?=[A-Za-z_*/])
    | @(?=\S)\w*
    | :(?=\S)(?!(?<=\d:)\d\d\b(?!:))[^\s\[]* | ;-?[)(DPp]          # smilies, emoji codes and "://", but not 12:30
    | \((?::|[ynYN]\)) | -\)(?<=8-\)) | <3 | \.(?<=[oO]\.)(?=[oO]) | _(?<=[oO]_)(?=[oO])
    | \.(?<=[wW]{3}\.)
    | \*(?:(?<!\s\*)|(?!\s))\** | `+ | ~~+ | _(?:(?<![^\W_]_)|(?![^\W_]))_*    # a forum may turn Markdown into BBCode
    | >(?<![^\n]>) | \#(?<![^\n]\#)(?=[\#\ ])
    """,
    re.VERBOSE,
)


def _plain(match: re.Match[str]) -> str:
    return f"[plain]{match[0]}[/plain]"


def _write_line(line: Line, tag: str) -> str:
    pieces = []
    for inline in join_strings(line):
        if isinstance(inline, str):
            pieces.append(_RISKY.sub(_plain, tidy(inline)))
            continue
        match inline:
            case Bold():
                pieces.append(f"[b]{_RISKY.sub(_plain, one_line(inline.text))}[/b]")
            case Link():
                label = _RISKY.sub(_plain, one_line(inline.text or inline.url))
                pieces.append(f"[url={address(inline.url) or '#'}]{label}[/url]")
            case Mention():
                pieces.append(f"[user={address(inline.account_id)}]@{defuse_tags(one_line(inline.name))}[/user]")
            case Small():
                pieces.append(f"[size=1]{_write_line(list(inline.parts), tag)}[/size]")
            case Copy():
                pieces.append(f"[plain][{tag}]{defuse_tags(one_line(inline.command))}[/{tag}][/plain]")
    return "".join(pieces)


XENFORO = Dialect("xenforo", bbcode.XENFORO, limit=10_000, write_line=_write_line)
