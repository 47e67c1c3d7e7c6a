"""Questions, which the game waits for, and offers, which people may take up or ignore."""

from typing import Literal

from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.state.entries import Arms, Edge, Term, Title
from forum_bridge.rules.model.stored import stored

QuestionKind = Literal[
    "picks", "invite", "given", "say", "enemy", "approval", "ending", "split", "untenable", "session", "call"
]


@stored("Called")
class Called:
    """The move that the MC has called for."""

    move: str
    enemy: str | None = None
    ally: str | None = None
    weapon: str | None = None
    prize: str | None = None
    stat: str | None = None
    modifiers: tuple[Term, ...] = ()
    edges: tuple[Edge, ...] = ()


@stored("Question")
class Question:
    """Something that the game waits for. A PC's player is asked, or the MC if `character` is not a PC."""

    entry: int
    kind: QuestionKind
    character: str | None = None
    options: tuple[Option, ...] = ()
    count: int = 0  # how many more options to pick
    have: tuple[str, ...] = ()  # the options that are picked already
    sealed: bool = False
    id: int = 0
    asked_at: float = 0
    reminded: int = 0  # how many reminders have gone out
    called: Called | None = None
    unseen: tuple[str, ...] = ()  # the options in `have` that were sent in private and are not posted yet


@stored("Offer")
class Offer:
    """An optional choice that a finished move leaves open: its target's answer, or its roller's questions."""

    entry: int
    title: Title
    kind: Literal["answer", "ask"]
    character: str | None  # whose choice it is. The MC chooses if this is not a PC
    options: tuple[Option, ...]
    left: int = 1  # how many more questions may be asked
    weapon: str | None = None  # the weapon that the move named
    arms: Arms | None = None


@stored("PutToMc")
class PutToMc:
    """A question that a move let a character ask. The MC answers it in the story, which the referee does not read.

    So it stays listed until that character's next move, or the end of the session.
    """

    entry: int
    character: str
    text: str
