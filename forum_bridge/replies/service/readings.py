"""Asking a writer what an unclear command meant. A reading is one possible meaning, which "yes" runs."""

from collections.abc import Sequence
from typing import Protocol

from forum_bridge.markup import Bold, Copy, Document, Line
from forum_bridge.replies.service.notices import as_lines, quoted

_LONGEST_LINE = 300  # characters of a reading to show. Only a pasted sheet or move is longer


class Reading(Protocol):
    @property
    def lines(self) -> Sequence[str]: ...

    @property
    def left_out(self) -> str: ...


def question(typed: str, cause: str, readings: Sequence[Reading], prefix: str = "") -> Document:
    """`prefix` goes before each answer, as in "in Rust Valley: yes"."""
    return [*not_run_yet(typed, cause), *_choices(readings, prefix)]


def not_run_yet(typed: str, cause: str) -> Document:
    return [[Bold("Not run yet"), f": {quoted(typed, 80)}"], *as_lines(cause)]


def _choices(readings: Sequence[Reading], prefix: str) -> Document:
    lines: Document = []
    for number, reading in enumerate(readings, 1):
        answer = Copy(f"{prefix}yes {number}" if number > 1 else f"{prefix}yes")
        left_out = f", leaving out {quoted(reading.left_out)}" if reading.left_out else ""
        lines.append(["Send " if number == 1 else "Or ", answer, " for ", Bold(shown(reading)), left_out])
    return [*lines, ["Or ", Copy(f"{prefix}no"), " to drop it."]]


def shown(reading: Reading) -> str:
    """A reading as one line."""
    text = "; ".join(reading.lines)
    first = text.partition("\n")[0][:_LONGEST_LINE]
    return text if first == text else f"{first}…"


def still_open(typed: str, readings: Sequence[Reading], prefix: str) -> Document:
    return [[Bold("Still waiting"), f": what did you mean by {quoted(typed, 80)}?"], *_choices(readings, prefix)]


def lapsed(typed: str, why: str) -> Document:
    return [[f"My question about {quoted(typed, 80)} has lapsed, since {why}. If you still want it, post it again."]]


def more_to_come(count: int) -> Document:
    return [[f"After that, I have {count} more to ask about from the same post."]]


def reminder(typed: str, cause: str, readings: Sequence[Reading]) -> Document:
    return [[Bold("Reminder"), ": a command of yours is waiting for your answer."], *question(typed, cause, readings)]


def in_the_queue(name: str, typed: str, readings: Sequence[Reading], prefix: str) -> Document:
    heading: Line = [Bold(name), f" has not said what {quoted(typed, 80)} means. To answer for them:"]
    return [heading, *_choices(readings, prefix)]


def dropped(typed: str) -> Document:
    return [[f"Dropped: {quoted(typed, 80)}"]]


def answered_by_the_mc(typed: str, reading: Reading | None) -> Document:
    done = f"has run as “{shown(reading)}”" if reading else "is dropped"
    return [[f"The MC answered for you, so your {quoted(typed, 80)} {done}."]]
