"""A row of the grammar: a template, and how a command is made from what it captures.

`grammar/templates.py` has the notation, and `commands/tables.py` lists the tables of rows.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from forum_bridge.commands.vocabulary import Vocabulary
from forum_bridge.grammar import Capture, Hit, Text
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER, LARGEST_NUMBER, Refusal
from forum_bridge.rules.model.state import Sheet

Role = Literal["anyone", "mc"]
ANYONE: Role = "anyone"
MC: Role = "mc"


class Words(Text):
    """A command's text, with the vocabulary that the slots need to read it."""

    def __init__(self, typed: str, vocabulary: Vocabulary, known_words: frozenset[str] = frozenset()) -> None:
        super().__init__(typed)
        self.typed_text = typed  # untidied, unlike `source`
        self.vocabulary = vocabulary
        self.known_words = known_words  # every word in the grammar. These are never corrected as typos
        # True while looking for readings to suggest. Nothing then runs unconfirmed, so slots and rows may guess.
        self.loose = False
        self.moves_named: dict[str, Move] = {}  # those found so far, whose options may be picked later in the text
        self.option_indexes: dict[int, Any] = {}  # a cache for `play/picks.py`, keyed by the id of a menu

    @property
    def may_guess(self) -> bool:
        """Whether a doubtful reading is safe, since its writer will be asked about it, or has already said yes."""
        return self.loose or self.vocabulary.confirmed

    def shortened(self, most_tokens: int) -> "Words":
        text = self.typed_text if len(self) <= most_tokens else self.typed(0, most_tokens)
        return Words(text, self.vocabulary, self.known_words)


class NoReading(Exception):
    """The words fit a row's template, but make no command together: they name two enemies, say."""


class Found:
    """What a match's slots and flags captured, in the order of the text. A row makes its command from this."""

    def __init__(self, words: Words, captures: tuple[Capture, ...]) -> None:
        self.words, self.vocabulary, self.captures = words, words.vocabulary, captures
        self._values: dict[str, list[Any]] = {}
        for capture in captures:
            self._values.setdefault(capture.name, []).append(capture.value)

    def has(self, *names: str) -> bool:
        """Whether any of these was captured."""
        return not self._values.keys().isdisjoint(names)

    def captured(self, *names: str) -> list[Capture]:
        return [capture for capture in self.captures if capture.name in names]

    def all(self, name: str) -> list[Any]:
        return [*self._values.get(name, ())]

    def get(self, name: str, default: Any = None) -> Any:
        """The value captured under this name. Raises NoReading if two different values were."""
        return only(self._values[name]) if name in self._values else default

    def starts_with(self, capture: Capture) -> bool:
        """Whether the command starts with this capture, apart from any greeting or subject."""
        return self.captured("row")[0].start == capture.start

    def number(self, name: str, what: str, low: int = 0, high: int = LARGEST_NUMBER, default: Any = None) -> Any:
        """Like `get`, but raises Refusal if the number is out of range. `what` names it in that message."""
        return default if (value := self.get(name)) is None else in_range(value, what, low, high)

    def modifier(self, name: str, what: str, default: Any = None) -> Any:
        return self.number(name, what, -LARGEST_MODIFIER, LARGEST_MODIFIER, default)

    @property
    def who(self) -> str | None:
        """Who performs the command: the name after "as", or a bare subject if the writer could mean several."""
        if not self.has("as", "subject"):
            return None
        needs_saying = self.vocabulary.by_mc or len(self.vocabulary.game.characters_of(self.vocabulary.account)) > 1
        return only([*self.all("as"), *(self.all("subject") if needs_saying else ())])  # type: ignore[no-any-return]

    @property
    def sheet(self) -> Sheet | None:
        """The sheet of the character who performs the command, if it is clear who that is."""
        return self.vocabulary.sheet(self.who)


def only(values: Sequence[Any], default: Any = None) -> Any:
    """The value that all of these are equal to. Raises NoReading if they differ."""
    if not values:
        return default
    if values.count(values[0]) < len(values):
        raise NoReading
    return values[0]


def in_range(value: int, what: str, low: int = 0, high: int = LARGEST_NUMBER) -> int:
    if low <= value <= high:
        return value
    span = f"{names.signed(low)} to {names.signed(high)}" if low < 0 else f"{low:,} to {high:,}"
    raise Refusal(
        f"{what} goes from {span}, and {names.signed(value) if low < 0 or value < 0 else value} is past that limit."
    )


SlotReader = Callable[[Words, int], Iterable[Hit]]


@dataclass(frozen=True, slots=True)
class Control:
    """A button on a hosted page. It opens a form whose fields fill the blanks in one command, `line`.

    In `line`, {it} is the subject of the card that has the button, and <Label: a|b> is a blank with its choices. A
    choice may be empty, or hold a range, as in {1..3}, or one of the card's lists, as in {stat}. <Label: {text}> is a
    box to type in, and <Label: {lines}> a larger one. `webhook/hosted/controls.py` has the kinds of card, and their
    lists.
    """

    label: str
    on: str  # the kinds of card that have it, like "pc, npc"
    line: str
    hint: str = ""
    rare: bool = False  # the page puts the button under "More"


@dataclass(frozen=True, slots=True)
class Row:
    """One way to word a command: a template, and what to make of a match.

    `makes` is a command or a function. In a command, each field is replaced by any capture of the same name, so "retire
    {name}" fills in `Retire("")`. A function returns None if the words make no command after all. To ask about them, it
    raises a Refusal.
    """

    template: str
    makes: Command | Callable[[Found], Command | list[Command] | None]
    who: Role | None = None  # who may send it. None takes this from its table
    untagged: bool = False  # in the thread, it runs without a tag if it is alone on its line
    guess: bool = False  # it is only suggested, when no other row fits, and runs if the writer says yes
    loose: bool = True  # False if it is never suggested with words skipped: "yes, but make it 2" is no "yes"


@dataclass(frozen=True, slots=True)
class Table:
    """The rows on one subject, with the phrases and slots that they define. Those can be used by every table's rows."""

    topic: str
    rows: Sequence[Row]
    who: Role = ANYONE
    phrases: Mapping[str, str] = field(default_factory=dict)
    slots: Sequence[SlotReader] = ()  # a template calls each by its function's name
    # For `help` and the manual: commands that anyone may send and those for the MC only, each with what it does.
    examples: Mapping[str, str] = field(default_factory=dict)
    mc_examples: Mapping[str, str] = field(default_factory=dict)
    controls: Sequence[Control] = ()
