"""The keys of a rulebook file, each with its type and range. docs/reference/custom-moves.md says what they mean."""

import re
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from forum_bridge.rules.model.moves import ROLES, EffectOn, Lasts, Recipient
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.rulebook.book import Experience

LONGEST_OPTION = 300
MOST_STATS = 8
MOST_OPTIONS = 20
MOST_HOLD = 10
_NAME = re.compile(r"[+-]?[^\W_][\w'-]*( [\w'-]+)*")
_WANTED = {
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list, in square brackets",
    "model_type": "a table of keys",
    "dict_type": "a table of keys",
}


class Fault(Exception):
    """A mistake in one table of a file. `where` is the path of its key, like "weak.effects[1].amount"."""

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(f"key `{where}`: {cause}" if where else cause)
        self.where, self.cause = where, cause


def plain(name: str) -> str:
    return " ".join(name.replace("’", "'").replace("‘", "'").lower().split())


def move_name(heading: str) -> str:
    """A name as people will type it: "Cut & Run, Fast!" is "cut and run fast"."""
    return plain(re.sub(r"[,.:;!?…/()\"“”—–*†‡\[\]]", " ", heading.replace("&", " and ")))


def _name(value: str) -> str:
    if not _NAME.fullmatch(plain(value)) or len(value) > 60:
        raise ValueError(f"“{value}” must be at most 60 letters, digits and spaces.")
    return plain(value)


def _label(value: str) -> str:
    if not re.search(r"[^\W_]", value) or len(value) > LONGEST_OPTION:
        raise ValueError(f"“{value}” must have a word in it, and at most {LONGEST_OPTION} characters.")
    return plain(value)


def _stat(value: str) -> str:
    if not re.fullmatch(r"[^\W\d_]{1,20}", plain(value)) or plain(value) in ("hx", "none", "harm", "armor"):
        raise ValueError(f"“{value}” must be one word of at most 20 letters, other than hx, none, harm and armor.")
    return plain(value)


def _text(value: str) -> str:
    if stray := set(re.findall(r"\{(\w*)\}", value)) - ROLES.keys():
        raise ValueError(f"{{{min(stray)}}} is not one of {listed('{' + role + '}' for role in ROLES)}.")
    return value.replace("\N{NO-BREAK SPACE}", " ")


def _title(value: str) -> str:
    if value.count("{}") != 1:
        raise ValueError("must have {} once, where the name goes.")
    return value


def _within(low: int, high: int) -> AfterValidator:
    def check(value: int) -> int:
        if not low <= value <= high:
            raise ValueError(f"must be from {low} to {high}, not {value}.")
        return value

    return AfterValidator(check)


_any_case = BeforeValidator(lambda value: plain(value) if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(_name)]
Label = Annotated[str, AfterValidator(_label)]
Stat = Annotated[str, AfterValidator(_stat)]
Text = Annotated[str, AfterValidator(_text)]
Title = Annotated[str, AfterValidator(_title)]
Amount = Annotated[int, _within(-10, 10)]
Points = Annotated[int, _within(0, 10)]
Picks = Annotated[int, _within(0, MOST_OPTIONS)]
Marks = Annotated[list[Name], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Table(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _no_unknown_key(cls, value: Any) -> Any:
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                guess = get_close_matches(key.lower(), cls.model_fields, 1)
                raise _KeyFault(key, "is not known. " + (f"Did you mean `{guess[0]}`?" if guess else "See the manual."))
        return value


class _KeyFault(ValueError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


class EffectTable(Table):
    on: Annotated[EffectOn, _any_case]
    amount: int = 0
    to: Annotated[Recipient, _any_case] = "self"
    against: Annotated[Literal["anyone", "enemy", "pc", "npc"], _any_case] = "anyone"
    lasts: Annotated[Lasts, _any_case] = "once"
    moves: list[Name] = []
    orders: bool = False
    stats: list[Name] = []
    named: bool = False
    name: Name | None = None
    ap: bool = False
    most: Amount | None = None
    instead_of: Amount = 0
    on_hit: bool = False

    @model_validator(mode="after")
    def _has_what_its_kind_needs(self) -> Self:
        if self.on == "swap":
            self.amount = 0  # a swap needs no amount, but every stored effect has the field
        elif "amount" not in self.model_fields_set:
            raise _KeyFault("amount", "is missing.")
        most = 12 if self.on == "result" else 10
        if not -10 <= self.amount <= most:
            raise _KeyFault("amount", f"must be from -10 to {most}, not {self.amount}.")
        if self.on in ("swap", "stat", "shift", "counter", "spend") and self.name is None:
            raise _KeyFault("name", "is missing.")
        if self.on in ("harm", "heal", "spend", "worn armor", "size", "hold", "result") and self.amount < 1:
            raise _KeyFault("amount", f"must be at least 1, not {self.amount}.")
        if self.on == "size" and self.amount > 3:
            raise _KeyFault("amount", f"must be 1, 2 or 3, for a small, medium or large gang, not {self.amount}.")
        return self


class UnappliedTable(Table):
    text: str
    effect: EffectTable | None = None


class _Listed(Table):
    name: Label
    text: Text = ""
    aliases: list[Label] = []


class _Result(Table):
    """The keys that bands and options share."""

    inflict: Amount = 0
    suffer: Amount = 0
    harm: Amount | None = None
    effects: list[EffectTable] = []
    hurt: Points = 0
    ap: bool = False
    heal: Points = 0
    mark: Marks = []
    unapplied: list[UnappliedTable] = []


class OptionTable(_Listed, _Result):
    claims: bool = False
    wins: bool = True
    objective: bool = False
    otherwise: Text = ""
    otherwise_effects: list[EffectTable] = []


class AnswerTable(_Listed):
    harm: Amount | None = None
    mark: Marks = []
    suspend: bool = False
    needs: Label | None = None


class NpcBandTable(_Result):
    text: Text = ""
    picks: Picks = 0
    mc_picks: Picks = 0
    enemy_picks: Picks = 0
    takes: list[Label] = []
    choice: bool = True
    hold: Annotated[int, _within(0, MOST_HOLD)] = 0
    say: Annotated[Literal["self", "enemy", "mc"] | None, _any_case] = None
    watch: Annotated[Literal["fire", "warn"] | None, _any_case] = None
    asks: Picks = 0
    offer: list[Label] = []


class BandTable(NpcBandTable):
    npc: NpcBandTable | None = None


class MoveTable(Table):
    name: Name
    stat: Annotated[str, _any_case]
    stats: list[Name] = []
    counter: Name | None = None
    gist: Text = ""
    aliases: list[Name] = []
    playbook: Text = ""
    battle: bool = False
    ally: Annotated[Literal["none", "optional", "needed"], _any_case] = "none"
    hostile: bool = False
    exchange: bool = False
    flow: Annotated[Literal["conflict", "single combat"] | None, _any_case] = None
    on_spend: Text = ""
    great: BandTable | None = None
    strong: BandTable | None = None
    weak: BandTable | None = None
    miss: BandTable | None = None
    no_roll: BandTable | None = None
    options: list[OptionTable] = []
    questions: list[_Listed] = []
    answers: list[AnswerTable] = []
    standing: list[EffectTable] = []
    adds: Annotated[Literal["spent", "harm suffered"] | None, _any_case] = None
    most: Points | None = None
    unapplied: list[UnappliedTable] = []


class WayBackTable(_Listed):
    stat: Name | None = None
    shift: Annotated[int, _within(-3, 3)] = 0
    says: Text = ""


class GameTable(Table):
    """A key that is left out keeps its value from earlier files."""

    stats: Annotated[list[Stat], Field(min_length=1, max_length=MOST_STATS)] | None = None
    moves: Annotated[Literal["all", "own"], _any_case] = "all"
    harm: bool | None = None
    experience: Annotated[Experience | None, _any_case] = None
    improve_at: Annotated[int, Field(ge=1, le=99)] | None = None
    contest: Name | None = None
    hold: Name | None = None
    ways_back: list[WayBackTable] | None = None
    with_prize: dict[Name, Title] | None = None
    with_ally: dict[Name, Title] | None = None
    with_enemy: dict[Name, Title] | None = None
    wordings: dict[Name, list[Name]] | None = None
    hints: dict[Name, list[Name]] | None = None
    option_words: dict[Name, str] | None = None


_Table = TypeVar("_Table", bound=Table)


def checked(kind: type[_Table], value: Any) -> dict[str, Any]:
    """Validate a table. Returns only the keys that it has, with names in lower case. Raises Fault."""
    try:
        return kind.model_validate(value).model_dump(exclude_unset=True)
    except ValidationError as error:
        fault = error.errors()[0]
    path, context = list(fault["loc"]), fault.get("ctx", {})
    if isinstance(context.get("error"), _KeyFault):
        path.append(context["error"].key)
    where = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")
    match fault["type"]:
        case "missing":
            cause = "is missing."
        case "value_error":
            cause = str(context["error"])
        case "literal_error":
            cause = "must be " + context["expected"].replace("'", "") + f", not {fault['input']!r}."
        case other if other in _WANTED:
            cause = f"must be {_WANTED[other]}, not {fault['input']!r}."
        case _:
            cause = fault["msg"] + "."
    raise Fault(where, cause)
