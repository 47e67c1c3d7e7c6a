"""The parts of Misago's JSON that the adapter reads."""

from typing import Annotated

from pydantic import AliasPath, AwareDatetime, BaseModel, BeforeValidator, Field, RootModel, TypeAdapter

from forum_bridge.forums.protocol import Account

_DATE = TypeAdapter(AwareDatetime)
Time = Annotated[float, BeforeValidator(lambda text: _DATE.validate_python(text).timestamp())]
Path = Annotated[str, Field(validation_alias=AliasPath("url", "index"))]


class Visitor(BaseModel):
    id: int | None  # None when logged out
    username: str = ""
    can_start_private_threads: bool = Field(False, validation_alias=AliasPath("acl", "can_start_private_threads"))


class Numbered(BaseModel):
    id: int


class User(Numbered):
    username: str

    @property
    def account(self) -> Account:
        return Account(str(self.id), self.username)


class SearchSection(BaseModel):
    id: str
    found: list[User] | None = Field(None, validation_alias=AliasPath("results", "results"))


Search = RootModel[list[SearchSection]]


class Category(Numbered):
    is_closed: bool


class ThreadDetail(Numbered):
    title: str
    category: Category
    starter: Numbered | None
    started_on: Time
    is_closed: bool
    is_hidden: bool
    can_reply: bool = Field(validation_alias=AliasPath("acl", "can_reply"))
    path: Path

    @property
    def starter_id(self) -> str | None:
        return str(self.starter.id) if self.starter else None


class PrivateDetail(ThreadDetail):
    participants: list[Numbered]


class AttachmentRow(Numbered):
    filename: str
    size: int | None = None
    path: Path


class Posted(BaseModel):
    date: Time = Field(alias="posted_on")
    is_unapproved: bool = False


class PostRow(Numbered, Posted):
    poster: User | None
    poster_name: str = ""
    attachments: list[AttachmentRow] | None = None
    updated_on: Time | None = None
    content: str | None
    edits: int
    is_event: bool  # a notice in the thread, like "closed by Ana", and not a post
    is_hidden: bool
    is_unapproved: bool
    path: Path


class PostsPage(ThreadDetail):
    rows: list[PostRow] = Field(validation_alias=AliasPath("post_set", "results"))
    pages: int = Field(validation_alias=AliasPath("post_set", "pages"))


class ThreadRow(Numbered):
    category: int
    started_on: Time
    last_post: int | None
    last_post_on: Time


class ThreadList(BaseModel):
    results: list[ThreadRow]
    next: int | None  # the `last_post` that the next page starts with
