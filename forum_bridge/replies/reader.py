"""Who a reply is for, which decides what it may show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from forum_bridge.commands import spell, write
from forum_bridge.markup import Copy, Inline, Line, Mention
from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.state import Sheet
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.view import View


@dataclass
class Reader:
    look: Callable[[], View]  # most replies need no view, so it is made on demand
    rulebook: Rulebook
    account: str | None = None  # None for the thread, or any place that others may read
    game: str | None = None  # the game's name, if lines to copy must start with "in GAME:"
    prompts: bool = True  # whether to give lines to copy. A log or an archive has none
    site: str | None = None  # the PUBLIC_URL setting
    asker: str | None = None  # the account that began this conversation. Others may read it, so it gets no secrets
    author: str = ""  # the account whose command is answered, wherever the reply goes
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
        """A command shown as a line for the reader to copy."""
        text = command if isinstance(command, str) else write(command)
        return Copy(f"in {spell(self.game)}: {text}" if self.game else text)

    def either(self, commands: tuple[Command, ...]) -> Line:
        return joined([self.copy(command) for command in commands], " or ", " or ")

    def who(self, accounts: Sequence[str]) -> str:
        return "you" if self.you in accounts else self.view.who(accounts)

    def mentions(self, accounts: Sequence[str], you: str = "you") -> Line:
        """Like `who`, but as mentions, which notify those people."""
        if self.you in accounts:
            return [you]
        return joined([Mention(account, self.view.accounts[account]) for account in accounts], last=" or ")

    def sheet(self, character: str) -> Sheet | None:
        """The sheet of a PC whom an event names. A later command in the same post may have renamed or removed them."""
        return self.view.sheets.get(renaming.today(self.view, character))

    def speaker(self, character: str) -> str | None:
        """The name that this character's player must put after "as", or None if they need no "as"."""
        if (sheet := self.sheet(character)) is None:
            return character
        needs_as = len(self.view.characters_of(sheet.account)) > 1 or sheet.account in self.view.mcs
        return sheet.name if needs_as else None

    def some_enemy(self) -> str:
        return cast.some_enemy(self.view)


def joined(parts: Sequence[Inline], joint: str = ", ", last: str = " and ") -> Line:
    line: Line = []
    for index, part in enumerate(parts):
        line += [part] if index == 0 else [last if index == len(parts) - 1 else joint, part]
    return line
