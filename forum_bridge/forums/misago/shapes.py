"""The parts of Misago's JSON that the adapter reads."""

from pydantic import AwareDatetime, BaseModel, RootModel


class Rights(BaseModel):
    can_start_private_threads: bool = False


class Visitor(BaseModel):
    id: int | None  # None when logged out
    username: str = ""
    acl: Rights


class User(BaseModel):
    id: int
    username: str


class Users(BaseModel):
    results: list[User]


class SearchSection(BaseModel):
    id: str
    results: Users | None


class Search(RootModel[list[SearchSection]]):
    pass


class Numbered(BaseModel):
    id: int


class Links(BaseModel):
    index: str


class ThreadRights(BaseModel):
    can_reply: bool


class Category(Numbered):
    is_closed: bool


class ThreadDetail(Numbered):
    title: str
    category: Category
    starter: Numbered | None
    started_on: AwareDatetime
    is_closed: bool
    is_hidden: bool
    acl: ThreadRights
    url: Links


class PrivateDetail(ThreadDetail):
    participants: list[Numbered]


class AttachmentRow(Numbered):
    filename: str
    size: int | None = None
    url: Links


class PostRow(Numbered):
    poster: User | None
    poster_name: str = ""
    attachments: list[AttachmentRow] | None = None
    updated_on: AwareDatetime | None = None
    content: str | None
    posted_on: AwareDatetime
    edits: int
    is_event: bool
    is_hidden: bool
    is_unapproved: bool
    url: Links


class PostSet(BaseModel):
    results: list[PostRow]
    pages: int


class PostsPage(ThreadDetail):
    post_set: PostSet


class Source(BaseModel):
    post: str


class Posted(BaseModel):
    posted_on: AwareDatetime
    is_unapproved: bool = False


class ThreadRow(Numbered):
    category: int
    started_on: AwareDatetime
    last_post: int | None
    last_post_on: AwareDatetime


class ThreadList(BaseModel):
    results: list[ThreadRow]
    next: int | None  # the `last_post` that the next page starts with
