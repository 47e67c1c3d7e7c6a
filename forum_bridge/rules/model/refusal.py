"""Refusing a command, and the limits on the names and numbers in a command."""

from collections.abc import Callable, Sequence

from forum_bridge.rules.model.commands import Command

LONGEST_NAME = 60
LONGEST_SAY = 500
MOST_DICE = 100
MOST_SIDES = 1000
LARGEST_MODIFIER = 10
LARGEST_NUMBER = 99  # for harm, armor and similar numbers
MOST_ON_A_SHEET = 30  # items in each of a sheet's lists, such as its weapons
MOST_GAMES = 20


class Refusal(Exception):
    """A command was refused: nothing has changed and no die was drawn.

    `lines` are the commands that may have been meant, likeliest first. The writer is asked about them, and "yes" runs
    one. Set `example` if they drop or invent anything, so that they are only shown.

    `swap=("Kee", "Keeler", "Keelie")` is short for two lines: the refused command with "Kee" replaced by each name. A
    `secret` refusal is sent only to a conversation that the referee began.
    """

    def __init__(
        self,
        cause: str,
        *lines: Command | str | None,
        swap: Sequence[str] = (),
        example: bool = False,
        secret: bool = False,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.lines = [line for line in lines if line]
        self.swap = swap
        self.example = example
        self.secret = secret
        self.instead = False  # whether the lines suggest another action, and don't correct the refused one

    @property
    def line(self) -> Command | str | None:
        return next(iter(self.lines), None)

    def map_lines(self, change: Callable[[Command | str], Command | str | None]) -> None:
        """When only part of a command was refused, use `change` to turn each suggested line into a whole command."""
        self.lines = [changed for line in self.lines if (changed := change(line))]
