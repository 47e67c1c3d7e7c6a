"""Finds the commands in a post: its tags, and the lines with no tag that may count too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from forum_bridge import bbcode
from forum_bridge.bridge.pastes import with_pastes
from forum_bridge.commands import starts_a_paste, tidy

_CHOOSES = re.compile(r"ick(?<![a-oq-z]ick)|choos")  # the "ick" of "pick", but not of "quick"
PICK = re.compile(r"(?i)\b(?:pick|choos)")
_SAY = re.compile(r"(?i)\bsay\b")
_WANTS_ADDRESS = re.compile(r"(?i)\b(?:start game|thread|replies|(?:un)?archive)\b")
_LINK = re.compile(
    r"""(?i)\[url=["']?([^\]\s"']++)[^\]]*+\]([^\[]{1,300})\[/url\]|\[([^\[\]]{1,300})\]\((http[^)\s]+)\)"""
)
_LINK_REACH = 3000  # how many characters before a tag's end are searched for a link
_MOST_LINKED = 100  # only this many of a post's commands are searched for links. A post with more is refused anyway
_KEY_LENGTH = 300  # how many of a tag's characters are compared after an edit
LONGEST_LINE = 300  # characters. A longer line in a thread is never tried as an answer
_MOST_LINES = 50  # how many lines at each end of a post are tried as answers


@dataclass(frozen=True, slots=True)
class Written:
    """A command as its author wrote it."""

    text: str
    tagged: bool  # False for a bare line, which may be only story
    body: str = ""  # the text between the tags, if the command is in the opening one: `[move=…]body[/move]`
    may_be_story: bool = False  # True for what only looks like a tag, such as "[move along]"
    unclosed_paste: bool = False  # True for a pasted move that has no closing tag

    @property
    def key(self) -> str:
        """What identifies the command after an edit. Spacing and the style of quotes make no difference."""
        return tidy(self.text[:_KEY_LENGTH])

    @property
    def says(self) -> bool:
        """Whether it has the word "say", and so may answer a move that asks its player to say where."""
        return bool(_SAY.search(self.text, 0, 100))


def find(
    text: str, tag: str, syntax: bbcode.Syntax, lines: Literal["none", "picks", "short", "all"]
) -> tuple[list[Written], tuple[bbcode.DeadTag, ...]]:
    """A post's commands in their written order, and the tags that seem to have been disabled by accident.

    `lines` chooses which untagged lines are included: none, those that say "pick", those short enough to be an answer,
    or all of them, as in a private message.
    """
    scan = bbcode.find_tags(text, tag, syntax)
    untagged: Sequence[bbcode.Tag] = ()
    if lines == "all":
        untagged = scan.lines
    elif lines == "short" or (lines == "picks" and _might_pick(text, scan.tags)):
        short = [
            line
            for line in scan.lines
            if len(line.text) <= LONGEST_LINE and (lines == "short" or PICK.search(line.text, 0, 40))
        ]
        untagged = short[:_MOST_LINES] + short[_MOST_LINES:][-_MOST_LINES:]
    found = [(each, True) for each in scan.tags] + [(each, False) for each in untagged]
    commands = []
    found.sort(key=lambda pair: pair[0].start)
    for index, (each, tagged, unclosed) in enumerate(with_pastes(found, text, tag, syntax, lines == "all")):
        words = _with_addresses(each, text) if index < _MOST_LINKED else each.text
        commands.append(Written(words, tagged, body=each.body, may_be_story=each.may_be_story, unclosed_paste=unclosed))
    return commands, scan.dead


def _might_pick(text: str, tags: Sequence[bbcode.Tag]) -> bool:
    """A quick test for "pick" or "choose" outside tags, since splitting a post into lines is slow.

    It looks for "ick", because markup may separate the first letter, as in "[b]P[/b]ick".
    """
    starts, ends = [0, *(tag.end for tag in tags)], [*(tag.start for tag in tags), len(text)]
    story = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True)).lower()
    return ("ick" in story or "choos" in story) and _CHOOSES.search(story) is not None


def _with_addresses(tag: bbcode.Tag, source: str) -> str:
    """Editors turn a pasted address into a titled link, so read "archive [url=U]Title[/url]" as "archive U"."""
    text = tag.text
    if len(text) < 1000 and _WANTS_ADDRESS.search(text) and not starts_a_paste(text):
        earliest = max(0, tag.end - _LINK_REACH)
        for link in _LINK.finditer(source, max(earliest, source.rfind("\n", earliest, tag.start + 1)), tag.end + 8):
            url, label = (link[1], link[2]) if link[1] else (link[4], link[3])
            if (label := " ".join(label.split())) and text.rstrip(". ").endswith(label.rstrip(". ")):
                return text[: text.rindex(label.rstrip(". "))] + url
    return text
