"""Who a reply is for, and so what it may show."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from forum_bridge.commands import spell, write
from forum_bridge.markup import Copy, Inline, Line
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.view import View


@dataclass
class Reader:
    look: Callable[[], View]  # most replies need no view, so it is made on demand
    rulebook: Rulebook
    account: str | None = None  # None for the thread, or any place that others may read
    game: str | None = None  # set where a line to copy must name its game
    prompts: bool = True  # False for a log or an archive, which has no lines to copy
    site: str | None = None  # PUBLIC_URL
    asker: str | None = None  # set for an answer in a conversation that this account began
    with_forum: bool = True  # False on a hosted page, which has no tags, threads or private messages

    @cached_property
    def view(self) -> View:
        return self.look()

    @property
    def page(self) -> str | None:
        return f"{self.site}/table/{self.view.page}" if self.site and self.view.page else None

    @property
    def you(self) -> str | None:
        """The account that the reply addresses as "you". Only `account` decides which secrets it may show."""
        return self.account or self.asker

    def copy(self, command: Command | str) -> Copy:
        text = command if isinstance(command, str) else write(command)
        return Copy(f"in {spell(self.game)}: {text}" if self.game else text)

    def either(self, commands: tuple[Command, ...]) -> Line:
        return joined([self.copy(command) for command in commands], " or ", " or ")

    def speaker(self, character: str) -> str | None:
        """The `as` that this character's player needs, if any."""
        account = next(sheet.account for sheet in self.view.sheets if sheet.name == character)
        several = sum(sheet.account == account and sheet.in_play for sheet in self.view.sheets) > 1
        return character if several or any(mc.id == account for mc in self.view.mcs) else None

    def some_enemy(self) -> str:
        seen = [npc.name for npc in self.view.npcs if not npc.leader and npc.status == "active"]
        return seen[-1] if seen else '"Stranger"'


def joined(parts: list[Inline], joint: str = ", ", last: str = " and ") -> Line:
    line: Line = []
    for index, part in enumerate(parts):
        line += [part] if index == 0 else [last if index == len(parts) - 1 else joint, part]
    return line
