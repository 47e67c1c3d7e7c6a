"""What the referee needs from a forum, and the ways in which a call can fail: TryLater, MaybeSent and Rejected.

Ids are strings. Times are the forum's own, in seconds since the epoch. An adapter must be thread-safe.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from forum_bridge.markup import Dialect

State = Literal["ok", "failed", "warning", "unknown"]  # the result of one of `doctor`'s checks


class ForumError(Exception):
    """Its text is safe to log: it holds no credential and nothing that anyone posted."""


class TryLater(ForumError):
    """Nothing happened, and the same call may work later: flood control, an outage, any failed read."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait  # the seconds to pause, if the forum asks for a pause


class KeyRefused(TryLater):
    """The forum does not accept the referee's credentials. Work waits until the admin mends them."""


class MaybeSent(ForumError):
    """A write may or may not have happened. The caller must look for it on the forum before sending it again."""


class Rejected(ForumError):
    """A refusal that a retry would not change: the place is gone, hidden or locked, or the person takes no messages."""


class WrongSecret(Exception):
    """A webhook delivery lacks the right secret or signature."""


class Malformed(Exception):
    """A webhook delivery has the right secret, but its body can't be read."""


@dataclass(frozen=True, slots=True)
class Account:
    id: str
    name: str
    staff: bool = False  # False too where the forum can't tell


@dataclass(frozen=True, slots=True)
class Place:
    kind: Literal["thread", "conversation"]
    id: str


@dataclass(frozen=True, slots=True)
class Thread:
    id: str
    title: str
    url: str
    starter_id: str | None
    forum_id: str  # the sub-forum
    locked: bool = False


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    title: str
    starter_id: str | None
    members: frozenset[str]  # everyone who can read it now, the referee included


@dataclass(frozen=True, slots=True)
class Post:
    """A post or a private message. Its id is unique among all of its kind, and is never used again."""

    id: str
    author: Account | None  # None for a guest or a deleted account
    text: str  # the source, as its author typed it
    posted_at: float
    url: str
    held: bool = False  # it awaits a moderator's approval. Only the referee's own held posts are read

    @property
    def number(self) -> int:
        """The number that the id starts with. It grows from post to post, even if the forum's clock goes back."""
        return int(self.id.partition("-")[0])

    def shown(
        self,
        html: str,
        guest_name: str = "",
        edited_at: float | None = None,
        files: Iterable["Attachment"] = (),
        by_date: bool = False,
    ) -> "ShownPost":
        """This post as readers see it. `by_date` is for a forum that sorts a thread by date, and not by id."""
        return ShownPost(
            id=self.id,
            author_id=self.author.id if self.author else None,
            author_name=(self.author and self.author.name) or guest_name or "Guest",
            html=html,
            posted_at=self.posted_at,
            url=self.url,
            order=(int(self.posted_at), self.number) if by_date else (self.number,),
            edited_at=edited_at or None,
            attachments=tuple(files),
        )


@dataclass(frozen=True, slots=True)
class Attachment:
    id: str
    name: str
    url: str  # where a person opens it
    size: int | None = None  # in bytes, as the forum claims


@dataclass(frozen=True, slots=True)
class ShownPost:
    """A post as the thread's readers see it."""

    id: str
    author_id: str | None  # None for a guest or a deleted account
    author_name: str
    html: str  # not sanitised. An attachment of any type that is shown in the post is an <img> with the file's url
    posted_at: float
    url: str
    order: tuple[int, ...]  # sorts a thread's posts into reading order
    edited_at: float | None = None
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, slots=True)
class ShownPage:
    posts: tuple[ShownPost, ...]
    earlier: int  # how many pages come before it
    mark: int = 0  # the adapter's own cursor, which it uses to find the page before this one


@dataclass(frozen=True, slots=True)
class Sent:
    place: Place
    posted_at: float
    held: bool = False  # nobody sees it until a moderator approves it


@dataclass(frozen=True, slots=True)
class Hint:
    """A webhook's claim that a place changed. It only says what to read: the post itself is fetched from the forum."""

    place: Place
    post_id: str | None = None
    text: str | None = None  # only used to skip threads that have no game and no tag; None if not delivered
    forum_id: str | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """The result of one of `doctor`'s checks. Safe to print: it holds no credential and nothing that anyone posted."""

    subject: str
    state: State
    seen: str
    fix: str = ""  # how to mend it or, if the state is "unknown", how to check it by hand


@dataclass(frozen=True, slots=True)
class Changes:
    places: tuple[Place, ...]
    cursor: str  # to pass to the next poll. Only the adapter knows its format
    now: float  # the forum's clock
    newest: float | None = None  # the time of the latest post in its lists
    failed: Mapping[str, str] = field(default_factory=dict)  # each unreadable list, like "sub-forum 12", and why


class Forum(Protocol):
    """A forum's adapter. Adapters inherit from this, so they can leave out the methods that have a default."""

    dialect: Dialect  # the forum's markup, and the longest post that it takes

    def me(self) -> Account:
        """The referee's own account. The forum is asked only the first time."""

    def account(self, account_id: str) -> Account | None: ...

    def find_account(self, name: str, asker_id: str = "") -> Account | None:
        """The account with exactly this name, ignoring case. A hosted game searches only the asker's own game."""

    def locate(self, url: str) -> str | None:
        """The id of the thread that a pasted link leads to, or None if it leads to no thread of this forum."""

    def thread(self, thread_id: str) -> Thread: ...

    def changes(self, cursor: str | None, since: float, games: Collection[str] = ()) -> Changes:
        """Every place with a new post since the cursor or, with no cursor yet, since that time.

        `games` are the ids of the threads that hold games. They count in any sub-forum, even one that is not in FORUMS.
        The result may include a place with nothing new, but must be empty if nothing at all was posted. The number of
        requests must not grow with the number of games. One list that fails must not hide the others. When it works
        again, the places that were missed must be reported.
        """

    def conversation(self, conversation_id: str) -> Conversation:
        """Must not be cached: it is called before each secret is sent, to check who can read it."""

    def conversations(self, since: float) -> list[Conversation]:
        """The conversations that the referee started at or after this time, and perhaps some older ones."""

    def hints(self, secret: str, headers: Mapping[str, str], body: bytes) -> list[Hint]:
        """Parses a webhook delivery, without calling the forum. Header names are lower case.

        Raises WrongSecret or, if the secret is right but the body is not, Malformed.
        """
        raise WrongSecret

    def read(self, place: Place, since: float, until: float = math.inf) -> list[Post]:
        """Every visible post from `since` to just before `until`, oldest first, and the referee's own held posts.

        Reading a long thread backward, one time range after another, costs about as much as reading it at once.
        """

    def send(self, place: Place, text: str) -> Sent:
        """Posts a reply. If the forum holds it for moderation, it still counts as sent."""

    def open_conversation(self, account: Account, title: str, text: str) -> Sent:
        """Starts a one-to-one conversation that nobody can be invited to. The adapter shortens the title if it must."""

    def shown_page(self, thread_id: str, tag: str, before: ShownPage | None = None) -> ShownPage:
        """The thread's last page, or the page that precedes `before`. The first page has `earlier` equal to 0.

        It has only the posts that every reader sees. If pages shift between calls, no post is lost, but one may be
        returned twice, so sort by `order`. A call that failed can be repeated. `tag` is the name of the move tag.
        """

    def attachment(self, attachment: Attachment, limit: int) -> bytes | None:
        """The file's bytes. None if it is over `limit` bytes, gone or forbidden, or is on another host."""
        return None

    def set_locked(self, thread_id: str, locked: bool) -> None:
        """Locks or unlocks. It is safe to repeat, so it never raises MaybeSent. Raises Rejected if not permitted."""

    def diagnose(self) -> list[Finding]:
        """Check the address, the credentials and the account's rights. It posts nothing and raises no ForumError."""
        return []
