"""Readings: what a text could mean, and the refusal that puts them to its writer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Reading:
    commands: tuple[Command | str, ...]
    left_out: str = ""  # the writer's words that it passes over
    example: bool = False  # it invents something, so it is only shown, and never run


class Unclear(Refusal):
    """Nothing runs until the writer says which of these they mean, if any."""

    def __init__(self, cause: str, readings: Sequence[Reading] = (), secret: bool = False) -> None:
        super().__init__(cause, secret=secret)
        self.readings = readings


class NotACommand(Unclear):
    """The text does not even start like a command, so it may be only talk."""


def readings_of(refusal: Refusal, left_out: str = "") -> list[Reading]:
    """Best first."""
    if isinstance(refusal, Unclear):
        return [replace(each, left_out=each.left_out or left_out) for each in refusal.readings]
    return [Reading((line,), left_out, refusal.example) for line in (refusal.line, *refusal.others) if line]


def among(refusal: Refusal, before: Sequence[Command | str], after: Sequence[Command | str]) -> Refusal:
    """The refusal of one command among several, with the others kept in each of its readings."""
    if not (before or after):
        return refusal
    readings = [replace(each, commands=(*before, *each.commands, *after)) for each in readings_of(refusal)]
    return Unclear(refusal.cause, readings, secret=refusal.secret)
