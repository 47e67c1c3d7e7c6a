"""Refusing a command, and the limits on the names and numbers in a command."""

from collections.abc import Callable, Sequence

from forum_bridge.rules.model.commands import Command

LONGEST_NAME = 60
LONGEST_SAY = 500
MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_MODIFIER = 10
LARGEST_NUMBER = 99  # harm, armor and the like
MOST_ON_A_SHEET = 30  # of each of weapons, Hx and counters
MOST_GAMES = 20


class Refusal(Exception):
    """A command was refused: nothing has changed and no die was drawn.

    `line` is what may have been meant: a command, or its text. `others` are further readings. The writer is asked about
    them, and "yes" runs one. `swap` and `other_swaps` give readings as the refused command with one word replaced.
    A line that drops or invents anything is only an `example`, which is shown and never run.
    """

    def __init__(
        self,
        cause: str,
        line: Command | str | None = None,
        *,
        swap: tuple[str, str] | None = None,
        others: Sequence[Command | str] = (),
        other_swaps: Sequence[str] = (),
        example: bool = False,
        secret: bool = False,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.swap = swap
        self.others = others
        self.other_swaps = other_swaps
        self.example = example
        self.secret = secret
        self.instead = False  # `line` is a different command to send, and not a reading of the refused one

    def map_lines(self, change: Callable[[Command | str], Command | str | None]) -> None:
        """When only part of a command was refused, use `change` to turn each suggested line into a whole command."""
        lines = [changed for line in (self.line, *self.others) if line and (changed := change(line))]
        self.line, self.others = next(iter(lines), None), lines[1:]
