"""Finding the commands in a post."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from forum_bridge import bbcode
from forum_bridge.commands import tidy

_ICK = re.compile(r"ick(?<![a-oq-z]ick)")
PICK = re.compile(r"(?i)pick\b")
_SAY = re.compile(r"(?i)\bsay\b")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))
_WANTS_ADDRESS = re.compile(r"(?i)\b(?:start game|thread|replies|(?:un)?archive)\b")
_LINK = re.compile(
    r"""(?i)\[url=["']?([^\]\s"']++)[^\]]*+\]([^\[]{1,300})\[/url\]|\[([^\[\]]{1,300})\]\((http[^)\s]+)\)"""
)
_LINK_REACH = 3000  # characters back from a tag's end
_MOST_LINKED = 100  # far more commands than a post may hold
_REMEMBERED = 300  # characters of a tag


@dataclass(frozen=True, slots=True)
class Written:
    """A command as its author wrote it."""

    text: str
    tagged: bool  # False for a bare line, which may be only story

    @property
    def key(self) -> str:
        """Two tags are the same if only case, spacing or the shape of a mark differs, as in “Rook” and "rook"."""
        return tidy(self.text[:_REMEMBERED])

    @property
    def says(self) -> bool:
        """Whether it may be the answer to a "say where"."""
        return bool(_SAY.search(self.text, 0, 100))


def might_be_tagged(text: str, tag: str) -> bool:
    """Far cheaper than a parse, and never wrong when it says no."""
    if "[" not in text:
        return False
    visible = text if text.isascii() else text.translate(_INVISIBLE)
    return bool(re.search(rf"(?i)\[\s*{re.escape(tag)}", visible))


def find(text: str, tag: str, syntax: bbcode.Syntax, kind: str, one_to_one: bool) -> tuple[list[Written], list[str]]:
    """The post's commands in order, and the tags that an unclosed quote has trapped."""
    scan = bbcode.find_tags(text, tag, syntax)
    lines: Sequence[bbcode.Tag] = ()
    if one_to_one:
        lines = scan.lines
    elif kind == "thread" and _might_pick(text, scan.tags):
        lines = [line for line in scan.lines if PICK.match(line.text) and len(line.text) <= _REMEMBERED]
    found = sorted([(each, True) for each in scan.tags] + [(each, False) for each in lines], key=lambda x: x[0].start)
    commands = [Written(_with_addresses(each, text), tagged) for each, tagged in found[:_MOST_LINKED]]
    commands += [Written(each.text, tagged) for each, tagged in found[_MOST_LINKED:]]
    return commands, [each.text for each in scan.trapped]


def _might_pick(text: str, tags: Sequence[bbcode.Tag]) -> bool:
    """Finding a post's lines is slow, and few posts have "pick" outside a tag. Its P may be formatted apart."""
    starts, ends = [0, *(tag.end for tag in tags)], [*(tag.start for tag in tags), len(text)]
    story = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True)).lower()
    return "ick" in story and _ICK.search(story) is not None


def _with_addresses(tag: bbcode.Tag, source: str) -> str:
    """Editors turn a pasted address into a titled link: "archive [url=U]Rust Valley[/url]" means "archive U"."""
    text = tag.text
    if len(text) < 1000 and _WANTS_ADDRESS.search(text):
        earliest = max(0, tag.end - _LINK_REACH)
        for link in _LINK.finditer(source, max(earliest, source.rfind("\n", earliest, tag.start + 1)), tag.end + 8):
            url, label = (link[1], link[2]) if link[1] else (link[4], link[3])
            if (label := " ".join(label.split())) and text.rstrip(". ").endswith(label.rstrip(". ")):
                return text[: text.rindex(label.rstrip(". "))] + url
    return text
