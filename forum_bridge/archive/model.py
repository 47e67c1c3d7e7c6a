"""The records that make up an archive. They are also its JSON format, and every other format is written from them.

Old files must still load, so a field may be added but never removed or renamed. A JSON file may come from anyone, so
the writers sanitise each `html` again. The docstring under a field is its description in docs/archive.schema.json.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Final, Literal

from pydantic import AwareDatetime, NaiveDatetime, PlainSerializer, StrictInt, computed_field, with_config

from forum_bridge.archive.text import to_text

VERSION = 1
FORMAT: Final = "forum-bridge archive"

MediaType = Literal["image/png", "image/jpeg", "image/gif", "image/webp"]
_Time = Annotated[AwareDatetime, PlainSerializer(datetime.isoformat)]  # ends in "+00:00", where pydantic writes "Z"
# When pydantic writes a string, Python keeps a UTF-8 copy for as long as the string lives. To save that memory,
# pydantic is given a short-lived copy.
_Html = Annotated[str, PlainSerializer(str)]


@dataclass(slots=True, kw_only=True)
class UnplayedTag:
    """A move tag that did not run, or that ran with different words from those now in its post."""

    place: int
    """Which of the post's move tags it is, counting from 0. In the HTML, each is a span of the class "move"."""
    text: str
    cause: Literal["refused", "edited", "not run"]
    """Why it did not run. "edited" means that it ran, and was then changed."""


@dataclass(slots=True, kw_only=True)
class Post:
    id: str
    author: str
    posted_at: _Time | None
    """When it was posted, in UTC. Null if the source gives no time zone: see `local_time`."""
    html: _Html
    """The post's content. An embedded image has src="image:KEY", where KEY is a key of the archive's `images`."""
    url: str | None = None
    local_time: NaiveDatetime | None = None
    """The time that the page shows for the post, if the page gives no time zone."""
    edited: bool = False
    edited_at: _Time | None = None
    by_referee: bool = False
    threadmark: str | None = None
    """The title of the chapter that the forum starts at this post."""
    unplayed_tags: tuple[UnplayedTag, ...] = ()
    tag_changed: bool = False
    """Whether a tag of this post was edited or removed after it ran."""
    line_refused: bool = False
    """Whether the referee refused a command that this post gives as plain text, with no tag."""
    only_commands: bool = False
    """Whether all of the text outside its tags ran as commands, so that the post has no story."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return to_text(self.html)


@dataclass(slots=True, kw_only=True)
class Image:
    media_type: MediaType
    base64: str
    url: str


@dataclass(slots=True, kw_only=True)
class Character:
    name: str
    player: str | None
    """The player's name on the forum. Null for an NPC."""
    status: str
    harm_left: int | None = None
    harm_max: int | None = None
    harm_taken: int | None = None
    sheet: str = ""
    """The character's stats and gear. For an NPC, it has only the numbers that were shown in the thread."""


@dataclass(slots=True, kw_only=True)
class Outcome:
    """What the referee said in public, in one reply, about the moves made in one post."""

    post_id: str | None
    """The post that made the move. It may since have been deleted. Null if the move was not made in this thread."""
    later_post_id: str | None = None
    """The later post that led to this reply, such as by giving the picks. Null if there was none."""
    at: _Time
    entries: list[int]
    html: _Html

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return to_text(self.html)


@dataclass(slots=True, kw_only=True)
class HarmMark:
    character: str
    at: _Time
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
    """The position of its first die among all of the entry's dice, counting from 0."""
    sides: StrictInt
    dice: list[StrictInt]


@dataclass(slots=True, kw_only=True)
class Seed:
    hash: str
    """The seed's SHA-256 hash, which the referee posted when it made the seed."""
    seed: str | None
    """The seed, in hexadecimal. Null while it is still in use, and so secret."""
    digest: str | None
    """The digest of the seed's rolls, which the referee posted with the seed. Null while the seed is in use."""
    rolls: list[Roll]
    """The seed's rolls, in order. While the seed is in use, only those that were shown in the thread are listed."""


@dataclass(slots=True, kw_only=True)
class Session:
    number: int
    at: _Time
    """When the session began. That may be before this thread was started."""
    post_id: str | None
    """The post that began the session. Null if no post in this thread did."""


@dataclass(slots=True, kw_only=True)
class Game:
    name: str
    mcs: list[str]
    cast: list[Character]
    outcomes: list[Outcome]
    harm: list[HarmMark]
    """Each PC's Harm when the PC first appeared, and after each change to it."""
    seeds: list[Seed]
    sessions: list[Session] = field(default_factory=list)
    harm_up: bool = False
    """Whether the game shows Harm as the amount taken, which is `harm_max` minus `harm_left`."""


@with_config(use_attribute_docstrings=True)  # for the schema
@dataclass(slots=True, kw_only=True)
class Archive:
    format: Literal["forum-bridge archive"] = FORMAT
    version: int = VERSION
    title: str
    url: str | None = None
    language: str = "en"
    made_at: _Time
    posts: list[Post]
    images: dict[str, Image] = field(default_factory=dict)
    game: Game | None = None
    gaps: list[str] = field(default_factory=list)
    """Warnings about anything that is missing or uncertain, such as pages or dates."""
