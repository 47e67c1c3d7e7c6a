"""The admin's settings: a TOML file, overridden by FORUM_BRIDGE_ variables."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import PydanticKnownError

from forum_bridge import lenient_toml
from forum_bridge.forums import registry
from forum_bridge.forums.addresses import forum_home, web_address

FILE = "forum-bridge.toml"
PREFIX = "FORUM_BRIDGE_"
# These variables have the prefix but are not settings. Kubernetes sets all but CONFIG, for a service of this name.
_OTHER_VARIABLES = re.compile(r"CONFIG|SERVICE_(HOST|PORT\w*)|PORT_\d+_\w+")
# Placeholders for the required settings, so that any other setting can be validated by itself.
_PLACEHOLDERS = {f"{PREFIX}FORUM": registry.DEFAULT, f"{PREFIX}URL": "forum.example"}


class SettingsError(Exception):
    """Names the setting at fault, and never shows its value."""


def _items(value: Any) -> Any:
    """Parses a list setting, which may be a TOML array, or text like "a, b" or "[a; b]"."""
    if isinstance(value, str | int):
        value = [_unwrapped(item) for item in re.split(r"[,;\n]", _unwrapped(str(value)))]
    return tuple(text for item in value if (text := str(item).strip())) if isinstance(value, list) else value


def _unwrapped(text: str) -> str:
    """Removes brackets or quotes only if a pair encloses the whole text, so that a name like "[GM] Bob" is kept."""
    is_wrapped = re.fullmatch(r"""\[(?:[^][]|\[[^][]*\])*\]|"[^"]*"|'[^']*'""", text := text.strip())
    return _unwrapped(text[1:-1]) if is_wrapped else text


def _ids(items: tuple[str, ...]) -> tuple[str, ...]:
    ids = " ".join(items).split()
    if not all(re.fullmatch(r"\d{1,18}", each) for each in ids):
        raise ValueError("must list ids, like [12, 14], and not names")
    return tuple(str(int(each)) for each in ids)


def _accounts(items: tuple[str, ...]) -> tuple[str, ...]:
    """Names and ids. "3 7" is two ids, but "Tum Tum" is one name."""
    return tuple(each for item in items for each in (_ids((item,)) if re.fullmatch(r"[\d\s]+", item) else (item,)))


def _key(key: SecretStr) -> SecretStr:
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise ValueError("holds a space or a character that no key has. Copy it from the forum again")
    return key


def _path(value: str, setting: ValidationInfo) -> str:
    """Makes a path relative to the folder that `load` passes in the validation context. A URL is left unchanged."""
    if re.search(r"[\x00-\x1f]", value):  # TOML reads the \t of "C:\temp" as a tab
        raise ValueError("holds a control character. Put a path with backslashes in 'single quotes'")
    if "://" in value or setting.context is None:
        return value
    return str(setting.context[setting.field_name] / os.path.expanduser(value))  # noqa: PTH111 (Path's can raise)


def _lower_case(value: Any) -> Any:
    return unicodedata.normalize("NFKC", value).lower() if isinstance(value, str) else value


def _without_separators(value: Any) -> Any:
    """A whole number as people write it: "10,000", "10.000" and "10 000" are all 10000."""
    grouped = isinstance(value, str) and re.fullmatch(r"\d{1,3}([,.'\s]\d{3})+", value)
    return re.sub(r"\D", "", value) if grouped else value


def _forum(value: Any) -> Any:
    if (name := _lower_case(value)) not in registry.NAMES:
        *others, last = map(repr, registry.NAMES)
        raise ValueError(f"should be {', '.join(others)} or {last}")
    return name


def _home(url: str, others: ValidationInfo) -> str:
    if url:
        return forum_home(url)
    if "forum" in others.data and registry.kind(others.data["forum"]).website is None:
        return ""
    raise PydanticKnownError("missing")


Items = Annotated[tuple[str, ...], BeforeValidator(_items)]
File = Annotated[str, AfterValidator(_path)]
Files = Annotated[tuple[File, ...], BeforeValidator(_items)]
Secrets = Annotated[tuple[SecretStr, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Alerts(BaseModel):
    """One game's Apprise addresses."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    table: Secrets = ()
    mc: Secrets = ()


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)

    forum: Annotated[str, BeforeValidator(_forum)]
    url: Annotated[str, AfterValidator(_home)] = Field("", validate_default=True)
    api_key: Annotated[SecretStr, AfterValidator(_key)] | None = None
    username: str | None = None
    password: SecretStr | None = None
    webhook_secret: SecretStr | None = None
    metrics_token: SecretStr | None = None
    database: File = Field("forum-bridge.db", repr=False, validate_default=True)
    archives: File | None = None
    poll_seconds: float = Field(60, gt=0, le=86400)
    longest_reply: Annotated[int, BeforeValidator(_without_separators), Field(ge=1000, le=1_000_000)] | None = None
    calls_at_once: int = Field(4, ge=1, le=16)
    public_url: Annotated[str, AfterValidator(web_address)] | None = None
    forums: Annotated[Items, AfterValidator(_ids)] = ()
    moderators: Annotated[Items, AfterValidator(_accounts)] = ()
    tag: Annotated[str, BeforeValidator(_lower_case)] = "move"
    moves: Files = ()
    game_moves: dict[str, Files] = {}
    alerts: dict[str, Alerts] = {}


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _name(typed: str) -> str:
    return typed.lower().replace("-", "_").removeprefix(PREFIX.lower())


def _not_a_setting(typed: str) -> str:
    guess = get_close_matches(_name(typed), Settings.model_fields, 1)
    hint = f"Did you mean {guess[0].upper()}?" if guess else "docs/service/admin.md lists the settings."
    return f"{typed} is not a setting. {hint}"


def as_typed(text: str, file: Path) -> tuple[dict[str, Any], list[str]]:
    """Returns a file's settings, not yet validated, and an error message for each line or key that was skipped."""
    values: dict[str, Any] = {}
    faults = []
    try:
        pairs = list(lenient_toml.loads(text).items())
    except tomllib.TOMLDecodeError as error:
        where = re.search(r" \(at [^()]*\)$", str(error))  # the rest of the error may quote a secret
        faults.append(
            f'{file} is not TOML{where[0] if where else ""}. Write each setting once, like name = "value". '
            "A value with a backslash goes in 'single quotes'."
        )
        # Salvage the good lines, so that `init --force` does not lose the database's path or the webhook secret.
        pairs = []
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
            try:
                pairs += lenient_toml.loads(line).items()
            except tomllib.TOMLDecodeError:
                faults.append(f"{file}: line {number} is not TOML.")
    for typed, value in pairs:
        if (name := _name(typed)) not in Settings.model_fields:
            faults.append(f"{file}: {_not_a_setting(typed)}")
        elif name in values:
            faults.append(f"{file}: {name.upper()} is set twice.")
        else:
            values[name] = value
    return values, faults


def from_environment(environment: Mapping[str, str]) -> dict[str, str]:
    values = {}
    for name, value in environment.items():
        if not name.startswith(PREFIX) or _OTHER_VARIABLES.fullmatch(name, len(PREFIX)):
            continue
        if name == f"{PREFIX}PORT" and value.startswith("tcp://"):  # Kubernetes again
            continue
        if _name(name) not in Settings.model_fields:
            raise SettingsError(f"In the environment: {_not_a_setting(name)}")
        if value.strip():  # Compose passes a variable that is not set as an empty one
            values[_name(name)] = value
    return values


def load(text: str | None, file: Path, environment: Mapping[str, str]) -> Settings:
    """Validates the settings, or raises SettingsError. `text` is the content of `file`, or None if it is absent."""
    in_file, faults = as_typed(text or "", file)
    if faults:
        raise SettingsError(faults[0])
    variables = from_environment(environment)
    values = {
        name: value.strip() if isinstance(value, str) and name != "password" else value
        for name, value in (in_file | variables).items()
    }
    # Paths are relative to the file, so that the service finds them wherever it is started.
    folders = {name: Path() if name in variables else file.parent for name in Settings.model_fields}
    try:
        return Settings.model_validate({name: value for name, value in values.items() if value != ""}, context=folders)
    except ValidationError as error:
        raise SettingsError("\n".join(_explain(fault, file) for fault in error.errors())) from None


def checked(name: str, value: str) -> str:
    """Validates one setting by itself, and returns its tidied value as text. Raises SettingsError."""
    if re.search(r"[\ud800-\udfff]", value):
        raise SettingsError(f"The setting {name.upper()} is not UTF-8 text. Check the terminal's encoding.")
    found = getattr(load(None, Path(FILE), _PLACEHOLDERS | {PREFIX + name.upper(): value}), name)
    if found is None or not value.strip():
        raise SettingsError(f"The setting {name.upper()} is empty.")
    return found.get_secret_value() if isinstance(found, SecretStr) else str(found)


def _explain(fault: Mapping[str, Any], file: Path) -> str:
    name = str(fault["loc"][0])
    if name == "alerts":
        return 'The setting ALERTS needs a heading for each game, like [alerts."Rust Valley"], over `table` or `mc`.'
    if fault["type"] == "missing":
        return f"The setting {name.upper()} is missing. Put `{name} = ...` in {file}, or set {PREFIX}{name.upper()}."
    return f"The setting {name.upper()} {re.sub(r'^(Value error,|Input) ', '', fault['msg'])}."
