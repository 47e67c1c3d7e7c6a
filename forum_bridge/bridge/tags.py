"""The commands in a post, and which of them are new after an edit."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Indel

from forum_bridge import bbcode
from forum_bridge.commands import tidy
from forum_bridge.store import Unreadable

_ICK = re.compile(r"ick(?<![a-oq-z]ick)")
_PICK = re.compile(r"(?i)pick\b")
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
class Tag:
    text: str
    tagged: bool

    @property
    def key(self) -> str:
        """Two tags are the same if only case, spacing or punctuation marks' shapes differ."""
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


def find(text: str, tag: str, syntax: bbcode.Syntax, kind: str, one_to_one: bool) -> tuple[list[Tag], list[str]]:
    """The post's commands in order, and the tags that an unclosed quote has trapped."""
    scan = bbcode.find_tags(text, tag, syntax)
    lines: Sequence[bbcode.Tag] = ()
    if one_to_one:
        lines = scan.lines
    elif kind == "thread" and _might_pick(text, scan.tags):
        lines = [line for line in scan.lines if _PICK.match(line.text) and len(line.text) <= _REMEMBERED]
    found = sorted([(each, True) for each in scan.tags] + [(each, False) for each in lines], key=lambda x: x[0].start)
    asks = [Tag(_with_addresses(each, text), tagged) for each, tagged in found[:_MOST_LINKED]]
    asks += [Tag(each.text, tagged) for each, tagged in found[_MOST_LINKED:]]
    return asks, [each.text for each in scan.trapped]


def _might_pick(text: str, tags: Sequence[bbcode.Tag]) -> bool:
    """Finding a post's lines is slow, and few posts have "pick" outside a tag. Its P may be formatted apart."""
    starts, ends = [0, *(tag.end for tag in tags)], [*(tag.start for tag in tags), len(text)]
    story = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True)).lower()
    return "ick" in story and _ICK.search(story) is not None


def _with_addresses(tag: bbcode.Tag, source: str) -> str:
    """Editors turn a pasted address into a link that shows the page's title."""
    text = tag.text
    if len(text) < 1000 and _WANTS_ADDRESS.search(text):
        earliest = max(0, tag.end - _LINK_REACH)
        for link in _LINK.finditer(source, max(earliest, source.rfind("\n", earliest, tag.start + 1)), tag.end + 8):
            url, label = (link[1], link[2]) if link[1] else (link[4], link[3])
            if (label := " ".join(label.split())) and text.rstrip(". ").endswith(label.rstrip(". ")):
                return text[: text.rindex(label.rstrip(". "))] + url
    return text


@dataclass
class Memory:
    """What a post remembers, as the keys of its tags. The inbox stores it under these names."""

    ran: list[str] = field(default_factory=list)  # ever
    refused: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)  # lines that began with `pick` but answered nothing
    stand_ins: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)  # of those that ran; the MC knows
    trapped: list[str] = field(default_factory=list)

    @staticmethod
    def load(stored: str) -> "Memory":
        try:
            return Memory(**json.loads(stored)) if stored else Memory()
        except TypeError:
            raise Unreadable(
                "A post's record has an unknown field. It is from a newer release: upgrade forum-bridge."
            ) from None

    def dump(self) -> str:
        kept = {name: keys for name, keys in vars(self).items() if keys}
        return json.dumps(kept) if kept else ""


@dataclass(frozen=True, slots=True)
class Edit:
    run: list[Tag]
    newly_gone: list[str]
    stood_in: bool


def _take(asks: list[Tag], keys: Sequence[str]) -> tuple[list[str], list[str]]:
    """Remove one ask for each key that has one. Returns the keys that did, and those that did not."""
    matched, unmatched = [], []
    for key in keys:
        index = next((i for i, ask in enumerate(asks) if ask.key.casefold() == key.casefold()), None)
        if index is None:
            unmatched.append(key)
        else:
            del asks[index]
            matched.append(key)
    return matched, unmatched


def _likeness(ask: Tag, keys: Sequence[str]) -> float:
    return max((Indel.normalized_similarity(ask.key.casefold(), key.casefold()) for key in keys), default=0)


def after_edit(memory: Memory, asks: Sequence[Tag]) -> Edit:
    """A new tag first repairs a refused one, then stands in for one that has gone. Only the surplus runs."""
    new = list(asks)
    _, gone = _take(new, memory.ran)
    memory.refused, mended = _take(new, memory.refused)
    lines = [ask for ask in new if not ask.tagged]  # an idle line that has been given a tag is new
    memory.idle, _ = _take(lines, memory.idle)
    new = [ask for ask in new if ask.tagged or any(ask is line for line in lines)]
    memory.stand_ins, _ = _take(new, memory.stand_ins[: len(gone)])
    # An untagged line can only stand in for picks, or story would use up the place of a move.
    picks_gone = any(_PICK.match(key) for key in gone)
    able = [ask for ask in new if ask.tagged or picks_gone]
    # Where there is a choice, the one most like what ran is the one that must not run again.
    able.sort(key=lambda ask: _likeness(ask, mended) - _likeness(ask, gone))
    standing = able[: max(0, min(len(gone) - len(memory.stand_ins), len(able) - len(mended)))]
    memory.stand_ins += [ask.key for ask in standing]
    _, newly_gone = _take([Tag(key, True) for key in memory.gone], gone)
    memory.gone = gone
    return Edit([ask for ask in new if not any(ask is each for each in standing)], newly_gone, bool(standing))
