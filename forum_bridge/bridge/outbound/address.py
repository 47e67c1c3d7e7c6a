"""Where a reply goes, and whom it answers."""

from dataclasses import dataclass
from typing import Literal

NO_GAME_TITLE = "Your moves"  # the title of a conversation that is about no game


@dataclass(frozen=True, slots=True)
class Address:
    """`target` is the id of a thread, a conversation or an account.

    For a "person", the sender finds or starts the referee's own conversation with that account about that game.
    """

    kind: Literal["thread", "conversation", "person"]
    target: str
    game_id: int | None = None

    @property
    def key(self) -> str:
        """The address as the outbox stores it. For example, "person 3 17" is account 17, about game 3."""
        return f"{self.kind} {self.game_id or 0} {self.target}"

    @staticmethod
    def of(key: str) -> "Address":
        kind, game_id, target = key.split(" ", 2)
        return Address(kind, target, int(game_id) or None)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Author:
    """The person being answered."""

    id: str
    name: str
    thread: str | None = None  # the thread that they posted in, if they did
    conversation: Address | None = None  # the conversation that they wrote in, if they did
    url: str = ""  # the link to their post
