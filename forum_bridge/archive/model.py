"""An archive, which is also its JSON format. The other formats are made from this alone.

Keys are only ever added. HTML here is a fragment that may come from anyone's file, so writers clean it again.
"""

from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field, NaiveDatetime

VERSION = 1


class UnplayedTag(BaseModel):
    """A move tag that did not run as it stands in its post."""

    place: int = Field(description='Among the spans of the class "move" in the post\'s HTML, from 0.')
    text: str
    cause: Literal["refused", "edited", "not run"] = Field(description='If "edited", an earlier wording ran.')


class Post(BaseModel):
    id: str
    author: str
    posted_at: AwareDatetime | None = Field(description="In UTC. Null where the source gives no time zone.")
    html: str = Field(description='An embedded image has src="image:KEY", with a key of the archive\'s images.')
    text: str
    url: str | None = None
    local_time: NaiveDatetime | None = Field(default=None, description="The time as shown, where it has no zone.")
    edited: bool = False
    edited_at: AwareDatetime | None = None
    by_referee: bool = False
    threadmark: str | None = Field(
        default=None, description="The title of the chapter that the forum starts at this post."
    )
    unplayed_tags: list[UnplayedTag] = []
    tag_changed: bool = Field(default=False, description="A tag of this post was edited or removed after it ran.")
    line_refused: bool = Field(default=False, description="A command that shows as plain text was refused.")
    only_commands: bool = Field(default=False, description="Its words outside tags all ran as commands.")


class Image(BaseModel):
    media_type: Literal["image/png", "image/jpeg", "image/gif", "image/webp"]
    base64: str
    url: str


class Character(BaseModel):
    name: str
    player: str | None = Field(description="Null for an NPC.")
    status: str
    harm_left: int | None = None
    harm_max: int | None = None
    harm_taken: int | None = None
    sheet: str = Field("", description="Stats and gear. For an NPC, only the numbers that the thread was shown.")


class Outcome(BaseModel):
    """What the table was told at one time, of one post's moves."""

    post_id: str | None = Field(
        description="The post that made the move, which may be gone. Null if it was not made in this thread."
    )
    later_post_id: str | None = Field(default=None, description="The post that went on with the move, if one did.")
    at: AwareDatetime
    entries: list[int]
    html: str
    text: str


class HarmMark(BaseModel):
    character: str
    at: AwareDatetime
    entry: int | None
    post_id: str | None
    harm_left: int
    harm_max: int

    def shown(self, up: bool) -> int:
        return self.harm_max - self.harm_left if up else self.harm_left


class Roll(BaseModel):
    entry: int
    place: int = Field(description="Of its first die among the entry's dice, from 0.")
    sides: int
    dice: list[int]


class Seed(BaseModel):
    hash: str = Field(description="SHA-256 of the seed, as posted when it was made.")
    seed: str | None = Field(description="In hex. Null while it is live.")
    digest: str | None = Field(description="Of its rolls, as posted when it was revealed. Null while it is live.")
    rolls: list[Roll] = Field(description="In order. While the seed is live, only those that the thread was shown.")


class Session(BaseModel):
    number: int
    at: AwareDatetime = Field(description="When it began, which may be before this thread did.")
    post_id: str | None = Field(description="The post that began it, if that is in this thread.")


class Game(BaseModel):
    name: str
    mcs: list[str]
    cast: list[Character]
    outcomes: list[Outcome]
    harm: list[HarmMark] = Field(description="Each PC's Harm when first seen, and after each change.")
    seeds: list[Seed]
    sessions: list[Session] = []
    harm_up: bool = Field(default=False, description="The table shows Harm as taken: `harm_max` less `harm_left`.")


class Archive(BaseModel):
    format: Literal["forum-bridge archive"] = "forum-bridge archive"
    version: int = VERSION
    title: str
    url: str | None = None
    language: str = "en"
    made_at: AwareDatetime
    posts: list[Post]
    images: dict[str, Image] = {}
    game: Game | None = None
    gaps: list[str] = Field(default=[], description="Warnings of what is missing or uncertain, such as pages or dates.")
