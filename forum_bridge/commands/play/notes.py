"""A move's note is harmless only if nothing in it could change the result. If something could, that is a doubt."""

from dataclasses import dataclass, replace

from forum_bridge.commands.language import english
from forum_bridge.commands.play.walk import Loose, Walk
from forum_bridge.rules.model.commands import Act, Choice
from forum_bridge.rules.model.refusal import Refusal

_BEFORE_A_PART = english.SEPARATORS | english.JOINERS | {"or", ""}
_AFTER_A_PART = english.JOINERS | english.POLITE | {"too", "instead"}


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something in the note that may matter, and how the move would read if it did."""

    cause: str
    enemy: str | None = None
    weapon: str | None = None
    option: str | None = None
    either: bool = False  # the move as it was read is a fair reading too

    def refusal(self, command: Act) -> Refusal:
        choices = (*command.choices, Choice(self.option)) if self.option else command.choices
        other = replace(
            command, enemy=self.enemy or command.enemy, weapon=self.weapon or command.weapon, choices=choices
        )
        if other == command:
            return Refusal(self.cause, command, example=not self.either)
        return Refusal(self.cause, command, others=[other]) if self.either else Refusal(self.cause, other)


def stands_alone(walk: Walk, loose: Loose) -> bool:
    """ "…, Raiders" or "and the Raiders", with no story around it."""
    before, after = walk.words.fork(loose.start), walk.words.fork(loose.end)
    while before.peek(-1) in english.ARTICLES:
        before.at -= 1
    return before.peek(-1) in _BEFORE_A_PART and (after.at_clause() or after.next in _AFTER_A_PART)


def words_before(walk: Walk, loose: Loose) -> list[str]:
    """The last few words before this, within its part of the sentence, and without articles."""
    said: list[str] = []
    for word in walk.words.lower[max(0, loose.start - 4) : loose.start]:
        if word in _BEFORE_A_PART:
            said.clear()
        elif word not in english.ARTICLES:
            said.append(word)
    return said
