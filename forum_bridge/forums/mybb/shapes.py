"""The JSON of our MyBB plugin, and the ids made from it.

MyBB gives a deleted row's number to the next row, so every id pairs the number with the time when the row was created.
"""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from forum_bridge.forums.protocol import Account

# MyBB stores the CRLF that a browser sends for each typed line end.
Source = Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n"))]


def paired(number: int, dateline: int) -> str:
    return f"{number}-{dateline}"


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
        return paired(self.tid, self.dateline)


class File(BaseModel):
    aid: int
    name: str
    size: int


class PostRow(User):
    pid: int
    dateline: int
    edittime: int
    message: Source
    visible: int
    url: str
    attachments: list[File] = []

    @property
    def id(self) -> str:
        return paired(self.pid, self.dateline)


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
        return f"{paired(self.pmid, self.dateline)}-{self.sender.uid}"


class ForumRights(BaseModel):
    fid: int
    post: bool
    lock: bool
    held: bool  # whether replies wait for approval
    flood_exempt: bool


class Rights(BaseModel):
    pm: bool
    pm_quota: int
    flood_exempt: bool  # in private messages
    forums: list[ForumRights]


class OneUser(BaseModel):
    user: User


class Me(OneUser):
    version: str
    max_post_bytes: int


class MyRights(BaseModel):
    """The part of `Me` that only `doctor` reads."""

    rights: Rights


class OneThread(BaseModel):
    thread: ThreadRow


class OnePost(BaseModel):
    post: PostRow


class OneMessage(BaseModel):
    message: Message


class Posts(OneThread):
    posts: list[PostRow]
    more: bool
    total: int


class Messages(BaseModel):
    messages: list[Message]
    more: bool


class Activity(BaseModel):
    tid: int
    fid: int
    at: int


class Changed(BaseModel):
    now: int
    threads: list[Activity]
    last_message_at: int
