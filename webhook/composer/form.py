"""A form that is built as it is read, so that each field can depend on the values before it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from forum_bridge import commands
from forum_bridge.invisible import printable
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import LONGEST_NAME

Kind = Literal["select", "number", "text", "checkbox"]  # a "number" is shown as a narrow <select>
_MARKUP = dict.fromkeys(map(ord, '[]"*_~`@\\'))


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    value: str
    kind: Kind
    options: dict[str, str] = field(default_factory=dict)  # each value's label
    longest: int = 0


@dataclass
class Form:
    """Each method adds a field and returns its value. A value that is not among the options becomes the default."""

    args: Mapping[str, str]
    fields: list[Field] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def select(
        self, name: str, label: str, options: dict[str, str], default: str | None = None, kind: Kind = "select"
    ) -> str:
        value = self.args.get(name)
        if value is None or value not in options:
            value = next(iter(options)) if default is None else default
        self.fields.append(Field(name=name, label=label, value=value, kind=kind, options=options))
        return value

    def number(self, name: str, label: str, low: int, high: int) -> int:
        options = {str(n): names.signed(n) if n and low < 0 else str(n) for n in range(high, low - 1, -1)}
        return int(self.select(name, label, options, "0", kind="number"))

    def text(self, name: str, label: str, longest: int = LONGEST_NAME) -> str:
        """Adds a text box. The box keeps what was typed, but the value returned has no characters that are markup."""
        if len(self.args.get(name, "")) > longest:
            self.notes.append(f"“{label}” holds at most {longest} characters, so the rest is left out.")
        typed = self.typed(name, longest)
        self.fields.append(Field(name=name, label=label, value=typed, kind="text", longest=longest))
        return commands.tidy(commands.tidy(typed).translate(_MARKUP))

    def checkbox(self, name: str, label: str) -> bool:
        self.fields.append(Field(name=name, label=label, value="on" if self.args.get(name) else "", kind="checkbox"))
        return bool(self.args.get(name))

    def typed(self, name: str, longest: int = LONGEST_NAME) -> str:
        return printable(self.args.get(name, "")[:longest])


def named(options: Iterable[str], blank: str = "") -> dict[str, str]:
    """Options whose labels are their values. If `blank` is given, an empty option with that label comes first."""
    return ({"": blank} if blank else {}) | {name: name for name in options}
