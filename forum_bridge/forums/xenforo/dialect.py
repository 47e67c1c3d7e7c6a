"""Writes replies in XenForo's BBCode. Anything that XenForo would act on is escaped with [plain]."""

import re

from forum_bridge import bbcode
from forum_bridge.markup.dialect import BBCodeWriter, Dialect
from forum_bridge.markup.text import address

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


_WRITER = BBCodeWriter(
    escape=lambda text: _RISKY.sub(lambda found: f"[plain]{found[0]}[/plain]", text),
    mention=lambda who: f"[user={address(who.account_id)}]@{who.name}[/user]",
    copy=lambda command, tag: f"[plain][{tag}]{command}[/{tag}][/plain]",
    small="[size=1]{}[/size]",
)
XENFORO = Dialect("xenforo", bbcode.XENFORO, limit=10_000, write_line=_WRITER.line)
