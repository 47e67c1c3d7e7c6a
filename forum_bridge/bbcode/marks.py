"""Finds a move tag's opening and closing marks ("[move]" and "[/move]"), including mistyped ones."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from forum_bridge.invisible import INVISIBLE, JOINER

from .syntax import KNOWN, check_tag_name

_OTHER_ROLLERS = ("roll", "dice")  # the tags of other dice rollers, which people type from habit
# Blanks that may stray inside a mark. The joiner is not one: replies put it in a tag precisely so that it won't run.
_GAP = rf"[ \xa0{INVISIBLE.replace(JOINER, '')}]{{0,3}}+"
_RIGHT = r"[\])}>］】]"


@dataclass(frozen=True, slots=True)
class Mark:
    """In "[ /mvoe}", `left` is "[", `name` is "mvoe" and `right` is "}". In "[move=go]", `right` is "="."""

    start: int
    end: int
    left: str
    name: str
    right: str
    closing: bool
    exact: bool  # whether it is typed correctly


def _typos(tag: str) -> set[str]:
    """Typos that are unlikely to be another word: letters swapped, doubled or dropped, and the plural."""
    swapped = {tag[:i] + tag[i + 1] + tag[i] + tag[i + 2 :] for i in range(len(tag) - 1)}
    doubled = {tag[: i + 1] + tag[i:] for i in range(len(tag))}
    dropped = {tag[:i] + tag[i + 1 :] for i in range(len(tag))} if len(tag) > 3 else set()
    return (swapped | doubled | dropped | {tag + "s"}) - KNOWN


def means_the_tag(name: str, tag: str) -> bool:
    """Whether `name` is the tag's name or an obvious typo of it. "mvoe" is, but "love" and "movie" are real words."""
    return name == tag.lower() or name in _typos(tag.lower())


@lru_cache(maxsize=16)
def _pattern(tag: str) -> re.Pattern[str]:
    check_tag_name(tag)
    spellings = [re.escape(name) for name in (tag, *sorted(_typos(tag)), *_OTHER_ROLLERS)]
    if len(tag) > 3:  # any letter changed or added
        cuts = [(i, j) for i in range(len(tag) + 1) for j in (i, i + 1) if j <= len(tag)]
        spellings += [rf"{re.escape(tag[:i])}\w{re.escape(tag[j:])}" for i, j in cuts]
    own = re.escape(tag)
    not_formatting = rf"(?:(?<=[\]:])(?<=(?ai:{own}).)|(?<![\]:])(?!/?[biusBIUS]\]))"
    # The pattern starts with one set of characters, which lets `re` skip prose quickly, and then rules out "[b]" and
    # "[/i]". Its three alternatives match marks like "[ /mvoe}", like "/move" or "!move", and like "move]" or "move:".
    return re.compile(
        rf"""[\[({{<［【/\\!\]:] {not_formatting} (?ai:
            (?<=[\[({{<［【]) {_GAP} (?P<slash>[/\\|?]{{1,2}}+|end[ ]?)? {_GAP} (?P<name>{"|".join(spellings)}) (?!\w)
                (?: {_GAP} (?P<late_slash>[/\\])? (?P<right>{_RIGHT}|(?:\w++)?=|:) )?
          | (?<=[/\\!]) (?P<bare>{own}) (?!\w) (?P<bare_right>{_RIGHT})?
          | (?<={own}[\]:])
        )""",
        re.VERBOSE,
    )


def might_have_marks(text: str, tag: str, more_than: int = 0) -> bool:
    """A quick test before a scan. If it is false, the text has no move tag, or at most `more_than` marks."""
    is_long_enough = len(text) > more_than * len(tag)
    return is_long_enough and any(islice(_pattern(tag.lower()).finditer(text), more_than, None))


def find_marks(text: str, tag: str) -> list[Mark]:
    tag = tag.lower()
    marks: list[Mark] = []
    for match in _pattern(tag).finditer(text):
        typed, (start, end) = match[0].lower(), match.span()
        if match["name"]:
            left, name, right = typed[0], match["name"].lower(), (match["right"] or "")[-1:]
            closing = bool(match["slash"] or match["late_slash"])
        elif match["bare"]:
            left, name, right, closing = "", tag, match["bare_right"] or "", True
        else:
            left, name, right, closing, start = "", tag, typed, False, start - len(tag)
        exact = typed in (f"[{tag}]", f"[/{tag}]") or (right == "=" and typed.startswith((f"[{tag}=", f"[{tag} ")))
        if (name == tag or name not in KNOWN) and not (marks and start < marks[-1].end):
            marks.append(Mark(start, end, left=left, name=name, right=right, closing=closing, exact=exact))
    return marks
