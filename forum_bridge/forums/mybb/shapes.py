"""The JSON of our MyBB plugin, and the ids made from it.

MyBB gives a deleted row's number to the next row, so every id pairs the number with the time when the row was created.
"""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from forum_bridge.forums import signed
from forum_bridge.forums.protocol import Account, Post

# MyBB stores the CRLF that a browser sends for each typed line end.
Source = Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n"))]


class User(BaseModel):
    uid: int  # 0 for a guest, or for the forum itself
    name: str
    staff: bool = False

    @property
    def account(self) -> Account | None:
        return Account(str(self.uid), self.name, self.staff) if self.uid > 0 else None


class ThreadRow(BaseModel):
    tid: int
    fid: int
    subject: str
    uid: int
    dateline: int
    closed: bool
    url: str

    @property
    def id(self) -> str:
        return f"{self.tid}-{self.dateline}"


class File(BaseModel):
    aid: int
    name: str
    size: int


class PostRow(User):
    pid: int
    dateline: int
    edittime: int
    message: Source
    visible: int  # 1 if everyone sees it, and 0 while it awaits approval
    url: str
    attachments: list[File] = []

    @property
    def post(self) -> Post:
        key, held = f"{self.pid}-{self.dateline}", self.visible == 0
        return Post(id=key, author=self.account, text=self.message, posted_at=self.dateline, url=self.url, held=held)


class Message(BaseModel):
    pmid: int
    sender: User = Field(alias="from")
    to: list[User]
    subject: str
    message: Source
    dateline: int
    url: str

    @property
    def id(self) -> str:
        return f"{self.pmid}-{self.dateline}-{self.sender.uid}"


class ForumRights(BaseModel):
    fid: int
    post: bool
    lock: bool
    held: bool  # whether replies wait for approval
    flood_exempt: bool


class Rights(BaseModel):
    pm: bool
    pm_quota: int
    flood_exempt: bool  # whether it is exempt from flood control in private messages
    forums: list[ForumRights]


class Me(BaseModel):
    user: User
    version: str
    max_post_bytes: int


class Posts(BaseModel):
    thread: ThreadRow
    posts: list[PostRow]
    more: bool
    total: int


class Messages(BaseModel):
    messages: list[Message]
    more: bool


class Activity(BaseModel):
    """A thread that has changed, and the time of its latest change."""

    tid: int
    fid: int
    at: int


class Changed(BaseModel):
    now: int
    threads: list[Activity]
    last_message_at: int


class Delivery(signed.Delivery):
    """A webhook from the plugin. Its `place` is a thread's number or, for a message, the sender's user id."""

    post: Annotated[str, Field(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")] | None = None
    started: signed.Id | None = None  # the thread's dateline
    subject: str | None = None
    to: tuple[int, ...] = ()
