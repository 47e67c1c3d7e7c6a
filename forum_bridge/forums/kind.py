"""The description of a kind of forum: all that the rest of the program knows of it.

Each forum's package defines its description as `KIND`, without loading its adapter or the protocol, so that `parse`
starts quickly.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from forum_bridge.markup import Dialect

if TYPE_CHECKING:
    from forum_bridge.store import Store


@dataclass(frozen=True, slots=True)
class Access:
    """The settings that an adapter is made from. A setting that is not set is empty."""

    url: str = ""
    api_key: str = field(default="", repr=False)
    username: str = ""
    password: str = field(default="", repr=False)
    forums: Sequence[str] = ()
    public_url: str = ""
    store: Callable[[], "Store"] | None = None  # opens the database, for a forum that is kept in it


@dataclass(frozen=True, slots=True)
class Website:
    """How to recognise this kind of forum from its address, without logging in."""

    probes: tuple[str, ...]  # paths under the forum's home that return JSON without a login
    recognises: Callable[[dict[str, Any]], bool]  # whether that JSON comes from this kind of forum
    # Regexes for the part of a page's address that follows the forum's home. A word like "forums" could also be the
    # folder that the forum is installed in, so its pattern must include the id that comes after it.
    pages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Plugin:
    """How an admin installs the file or folder whose templates are in the forum's `plugin_files`."""

    steps: tuple[str, ...]
    tags: str = r"[a-z][a-z0-9_-]*"  # the names that this forum allows for the move tag
    tag_rule: str = "a letter, then letters, digits, _ and -"  # the same rule, in words


@dataclass(frozen=True, slots=True)
class Kind:
    title: str
    dialect: Dialect
    credentials: Mapping[str, str] = field(default_factory=dict)  # each setting needed to log in, and its description
    website: Website | None = None  # None for hosted games, which have no URL to set and nothing to detect
    plugin: Plugin | None = None
    staff: str = "whoever the forum calls staff"  # who has the moderators' powers while MODERATORS is not set
    unlisted_forums: str = ""  # describes the sub-forums that polling misses unless FORUMS lists them
    in_database: bool = False  # its people and posts are kept in the service's own database
