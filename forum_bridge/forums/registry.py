"""The kinds of forum. Each name is a value of the FORUM setting, and a folder here that is imported on demand."""

from importlib import import_module
from typing import TYPE_CHECKING

from forum_bridge.forums.kind import Access, Kind, Website
from forum_bridge.markup import Dialect

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import Forum

NAMES = [
    "xenforo",
    "misago",
    "mybb",
    "none",
]
DEFAULT = NAMES[0]


def kind(name: str) -> Kind:
    if name not in NAMES:
        raise ValueError(f"FORUM is {name!r}, but must be {', '.join(NAMES[:-1])} or {NAMES[-1]}.")
    found: Kind = import_module(f"forum_bridge.forums.{name}").KIND
    return found


def kinds() -> dict[str, Kind]:
    return {name: kind(name) for name in NAMES}


def websites() -> dict[str, Website]:
    return {name: each.website for name, each in kinds().items() if each.website}


def default_dialect() -> Dialect:
    """The markup of text that belongs to no real forum: scenes, the demo and an archive's record."""
    return kind(DEFAULT).dialect


def credential_help(setting: str) -> str:
    """What goes in this setting, on each forum that needs it."""
    needing = [each for each in kinds().values() if setting in each.credentials]
    return " ".join(f"{each.title}: {each.credentials[setting]}." for each in needing)


def connect(name: str, access: Access) -> "Forum":
    """The adapter for this kind of forum. It makes no request yet. Raises ValueError if a setting is missing."""
    found = kind(name)
    if not all(getattr(access, setting) for setting in found.credentials):
        first, *others = found.credentials.values()
        needed = " and ".join(setting.upper() for setting in found.credentials)
        what = "those of the referee's account" if others else first
        raise ValueError(f"{found.title} needs {needed}: {what}.")
    forum: Forum = import_module(f"forum_bridge.forums.{name}.adapter").connect(access)
    return forum
