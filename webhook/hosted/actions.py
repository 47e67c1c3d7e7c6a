"""A command with blanks in it, which a page shows as a form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

_BLANK = re.compile(r"<([^:>]+): ([^>]*)>")
_SLOT = re.compile(r"\{(?:(\d+)\.\.(\d+)|(\w+))\}")

Lists = Mapping[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Blank:
    """A part of a command that the person fills in."""

    label: str
    kind: Literal["text", "lines", "number", "choice"] = "text"
    number: int | None = None  # the starting value of a number
    choices: Sequence[str] = ()
    required: bool = True


@dataclass(frozen=True, slots=True)
class Action:
    button: str
    parts: Sequence[str | Blank]
    warning: str = ""  # if set, the browser asks for confirmation with these words
    if_unchanged: str = ""  # a different command to send if the person changes none of the blanks

    @property
    def unchanged(self) -> str:
        return line_of(part if isinstance(part, str) else _first_value(part) for part in self.parts)

    @property
    def can_be_filled(self) -> bool:
        """False if one of its drop-down lists would be empty, such as the gear of a character who has none."""
        return all(isinstance(part, str) or part.kind != "choice" or part.choices for part in self.parts)


def _first_value(blank: Blank) -> str:
    return next(iter(blank.choices), "") if blank.number is None else str(blank.number)


def line_of(parts: Iterable[str]) -> str:
    """Joins a form's parts into one command. `static/controls.js` must do the same, to preview the command."""
    filled = filter(None, map(str.strip, parts))
    return "".join(part if part[0] in ",:" else f" {part}" for part in filled).strip()


def parts_of(line: str, subject: str, lists: Lists) -> list[str | Blank]:
    """Splits a template like "heal {it} <Harm: {harm}>" into text and blanks. `commands.Control` has the notation."""
    first, *rest = _BLANK.split(line)
    parts: list[str | Blank] = [first.replace("{it}", subject)]
    for label, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [_blank(label, words, lists), after.replace("{it}", subject)]
    return [part for part in parts if isinstance(part, Blank) or part.strip()]


def _blank(label: str, words: str, lists: Lists) -> Blank:
    if words in ("{text}", "{lines}"):
        return Blank(label, "text" if words == "{text}" else "lines")
    return Blank(label, "choice", choices=[each for choice in words.split("|") for each in _expanded(choice, lists)])


def _expanded(choice: str, lists: Lists) -> list[str]:
    """The choices that one stands for: "{1..3}-harm" gives "1-harm", "2-harm" and "3-harm"."""
    if not (slot := _SLOT.search(choice)):
        return [choice]
    values = lists[slot[3]] if slot[3] else range(int(slot[1]), int(slot[2]) + 1)
    return [f"{choice[: slot.start()]}{value}{choice[slot.end() :]}" for value in values]
