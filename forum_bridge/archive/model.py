"""An archive, which is also its JSON format. The other formats are made from this alone.

Keys are only ever added. HTML here is a fragment that may come from anyone's file, so writers clean it again.
"""

from dataclasses import dataclass, field
from typing import Annotated, Final, Literal

from pydantic import AwareDatetime, Field, NaiveDatetime, StrictInt, with_config

from forum_bridge.archive.clean import to_text

VERSION = 1
FORMAT: Final = "forum-bridge archive"

MediaType = Literal["image/png", "image/jpeg", "image/gif", "image/webp"]
_Text = Annotated[str, Field(alias="text")]


class _HasText:
    __slots__ = ()
    html: str
    stated_text: str  # as read from a JSON file

    @property
    def text(self) -> str:
        """Worked out when it is asked for, since only JSON has a use for it."""
        return self.stated_text or to_text(self.html)


@dataclass(slots=True, kw_only=True)
class UnplayedTag:
    """A move tag that did not run as it stands in its post."""

    place: int
    """Among the spans of the class "move" in the post's HTML, from 0."""
    text: str
    cause: Literal["refused", "edited", "not run"]
    """If "edited", an earlier wording ran."""


@dataclass(slots=True, kw_only=True)
class Post(_HasText):
    id: str
    author: str
    posted_at: AwareDatetime | None
    """In UTC. Null where the source gives no time zone."""
    html: str
    """An embedded image has src="image:KEY", with a key of the archive's images."""
    stated_text: _Text = ""
    url: str | None = None
    local_time: NaiveDatetime | None = None
    """The time as shown, where it has no zone."""
    edited: bool = False
    edited_at: AwareDatetime | None = None
    by_referee: bool = False
    threadmark: str | None = None
    """The title of the chapter that the forum starts at this post."""
    unplayed_tags: tuple[UnplayedTag, ...] = ()
    tag_changed: bool = False
    """A tag of this post was edited or removed after it ran."""
    line_refused: bool = False
    """A command that shows as plain text was refused."""
    only_commands: bool = False
    """Its words outside tags all ran as commands."""


@dataclass(slots=True, kw_only=True)
class Image:
    media_type: MediaType
    base64: str
    url: str


@dataclass(slots=True, kw_only=True)
class Character:
    name: str
    player: str | None
    """Null for an NPC."""
    status: str
    harm_left: int | None = None
    harm_max: int | None = None
    harm_taken: int | None = None
    sheet: str = ""
    """Stats and gear. For an NPC, only the numbers that the thread was shown."""


@dataclass(slots=True, kw_only=True)
class Outcome(_HasText):
    """What the table was told at one time, of one post's moves."""

    post_id: str | None
    """The post that made the move, which may be gone. Null if it was not made in this thread."""
    later_post_id: str | None = None
    """The post that went on with the move, if one did."""
    at: AwareDatetime
    entries: list[int]
    html: str
    stated_text: _Text = ""


@dataclass(slots=True, kw_only=True)
class HarmMark:
    character: str
    at: AwareDatetime
    entry: int | None
    post_id: str | None
    harm_left: int
    harm_max: int

    def shown(self, up: bool) -> int:
        return self.harm_max - self.harm_left if up else self.harm_left


@dataclass(slots=True, kw_only=True)
class Roll:
    # Strict, so that "4" or true can't pass for a die.
    entry: StrictInt
    place: StrictInt
    """Of its first die among the entry's dice, from 0."""
    sides: StrictInt
    dice: list[StrictInt]


@dataclass(slots=True, kw_only=True)
class Seed:
    hash: str
    """SHA-256 of the seed, as posted when it was made."""
    seed: str | None
    """In hex. Null while it is live."""
    digest: str | None
    """Of its rolls, as posted when it was revealed. Null while it is live."""
    rolls: list[Roll]
    """In order. While the seed is live, only those that the thread was shown."""


@dataclass(slots=True, kw_only=True)
class Session:
    number: int
    at: AwareDatetime
    """When it began, which may be before this thread did."""
    post_id: str | None
    """The post that began it, if that is in this thread."""


@dataclass(slots=True, kw_only=True)
class Game:
    name: str
    mcs: list[str]
    cast: list[Character]
    outcomes: list[Outcome]
    harm: list[HarmMark]
    """Each PC's Harm when first seen, and after each change."""
    seeds: list[Seed]
    sessions: list[Session] = field(default_factory=list)
    harm_up: bool = False
    """The table shows Harm as taken: `harm_max` less `harm_left`."""


@with_config(use_attribute_docstrings=True)  # for the schema
@dataclass(slots=True, kw_only=True)
class Archive:
    format: Literal["forum-bridge archive"] = FORMAT
    version: int = VERSION
    title: str
    url: str | None = None
    language: str = "en"
    made_at: AwareDatetime
    posts: list[Post]
    images: dict[str, Image] = field(default_factory=dict)
    game: Game | None = None
    gaps: list[str] = field(default_factory=list)
    """Warnings of what is missing or uncertain, such as pages or dates."""
