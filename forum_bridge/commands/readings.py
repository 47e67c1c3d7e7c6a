"""Readings: what a text could mean, and the refusal that asks its writer to choose one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.refusal import Refusal

# "meant" is what the writer may have meant, and "yes" runs it. The other two are only shown as lines to copy: "instead"
# is a different command that would help, and "example" is a pattern to adapt.
Kind = Literal["meant", "instead", "example"]


@dataclass(frozen=True, slots=True)
class Reading:
    commands: tuple[Command | str, ...]
    left_out: str = ""  # the writer's words that this reading ignores
    kind: Kind = "meant"


class Unclear(Refusal):
    """A refusal that lists what the text could mean. Nothing runs until the writer chooses one of the readings."""

    def __init__(self, cause: str, readings: Sequence[Reading] = (), secret: bool = False) -> None:
        super().__init__(cause, secret=secret)
        self.readings = readings


class NotACommand(Unclear):
    """The text does not even start like a command, so it may be only talk."""


def readings_of(refusal: Refusal, left_out: str = "") -> list[Reading]:
    """The readings that a refusal suggests, best first."""
    if isinstance(refusal, Unclear):
        return [replace(each, left_out=each.left_out or left_out) for each in refusal.readings]
    kind: Kind = "example" if refusal.example else "instead" if refusal.instead else "meant"
    return [Reading((line,), left_out, kind) for line in refusal.lines]


def among(refusal: Refusal, before: Sequence[Command | str], after: Sequence[Command | str]) -> Refusal:
    """Add the commands around a refused one to each of its readings, so that one "yes" runs them all."""
    if not (before or after):
        return refusal
    readings = [replace(each, commands=(*before, *each.commands, *after)) for each in readings_of(refusal)]
    return Unclear(refusal.cause, readings, secret=refusal.secret)
