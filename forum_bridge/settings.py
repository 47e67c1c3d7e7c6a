"""The admin's settings: a TOML file, overridden by FORUM_BRIDGE_ variables."""

import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

FILE = "forum-bridge.toml"
PREFIX = "FORUM_BRIDGE_"


class SettingsError(Exception):
    """Names the setting at fault, and never shows its value."""


def _items(value: Any) -> Any:
    if isinstance(value, str | int):
        value = re.split(r"[,;\n]", str(value).strip().strip("[]"))
    return (
        tuple(text for item in value if (text := str(item).strip().strip("\"'"))) if isinstance(value, list) else value
    )


def _address(value: str) -> str:
    url = value if "://" in value else f"https://{value}"
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", url) or parts.port == 0:
        raise ValueError("must be a web address, like https://forum.example/community")
    if parts.username:
        raise ValueError("must not hold a name or password")
    return url.rstrip("/")


Items = Annotated[tuple[str, ...], BeforeValidator(_items)]
Address = Annotated[str, AfterValidator(_address)]
Lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, hide_input_in_errors=True)

    forum: Annotated[Literal["xenforo", "misago"], Lower]
    url: Address
    api_key: SecretStr | None = None
    username: str | None = None
    password: SecretStr | None = None
    webhook_secret: SecretStr | None = None
    database: str = Field("forum-bridge.db", repr=False)
    poll_seconds: float = Field(60, gt=0, le=86400)
    public_url: Address | None = None
    forums: Items = ()
    moderators: Items = ()
    tag: Annotated[str, Lower] = "move"
    moves: Items = ()
    game_moves: dict[str, Items] = {}


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _known(typed: str, where: str) -> str:
    name = typed.lower().replace("-", "_").removeprefix(PREFIX.lower())
    if name not in Settings.model_fields:
        guess = get_close_matches(name, Settings.model_fields, 1)
        hint = f"Did you mean {guess[0].upper()}?" if guess else "docs/admin.md lists the settings."
        raise SettingsError(f"{where}: {typed} is not a setting. {hint}")
    return name


def _from_file(text: str, file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except tomllib.TOMLDecodeError as error:
        where = re.search(r"\(at .*\)", str(error))
        raise SettingsError(
            f'{file} is not TOML {where[0] if where else ""}. Each line is like name = "value", with straight quotes.'
        ) from None
    values = {_known(name, str(file)): value for name, value in table.items()}
    # Paths in the file are relative to it, so that the service finds them wherever it is started.
    values.setdefault("database", Settings.model_fields["database"].default)
    if isinstance(values["database"], str) and values["database"].strip() and "://" not in values["database"]:
        values["database"] = str(file.parent / Path(values["database"].strip()).expanduser())

    def beside(files: Any) -> Any:
        return [str(file.parent / name) for name in names] if isinstance(names := _items(files), tuple) else files

    values["moves"] = beside(values.get("moves", []))
    if isinstance(values.get("game_moves"), dict):
        values["game_moves"] = {game: beside(files) for game, files in values["game_moves"].items()}
    return values


def load(text: str | None, file: Path, environment: Mapping[str, str]) -> Settings:
    """`text` is the file's, or None if there is no file."""
    values = {} if text is None else _from_file(text, file)
    for name, value in environment.items():
        if name.startswith(PREFIX) and name != f"{PREFIX}CONFIG":
            values[_known(name, "In the environment")] = value
    values = {
        name: value.strip() if isinstance(value, str) and name != "password" else value
        for name, value in values.items()
    }
    try:
        return Settings(**{name: value for name, value in values.items() if value != ""})
    except ValidationError as error:
        raise SettingsError("\n".join(_explain(fault, file) for fault in error.errors())) from None


def _explain(fault: Mapping[str, Any], file: Path) -> str:
    name = str(fault["loc"][0])
    if fault["type"] == "missing":
        return f"The setting {name.upper()} is missing. Put `{name} = ...` in {file}, or set {PREFIX}{name.upper()}."
    return f"The setting {name.upper()} {re.sub(r'^(Value error,|Input) ', '', fault['msg'])}."
