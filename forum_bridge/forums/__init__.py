"""One protocol for talking to a forum, and an adapter for each kind."""

from collections.abc import Sequence

from forum_bridge.forums.protocol import (
    Account,
    Attachment,
    Changes,
    Conversation,
    Forum,
    ForumError,
    Hint,
    KeyRefused,
    Malformed,
    MaybeSent,
    Place,
    Post,
    Rejected,
    Sent,
    ShownPage,
    ShownPost,
    Thread,
    TryLater,
    WrongSecret,
)

__all__ = [
    "Account",
    "Attachment",
    "Changes",
    "Conversation",
    "Forum",
    "ForumError",
    "Hint",
    "KeyRefused",
    "Malformed",
    "MaybeSent",
    "Place",
    "Post",
    "Rejected",
    "Sent",
    "ShownPage",
    "ShownPost",
    "Thread",
    "TryLater",
    "WrongSecret",
    "connect",
]


def connect(
    kind: str,
    url: str,
    *,
    api_key: str | None = None,
    username: str | None = None,
    password: str | None = None,
    forums: Sequence[str] = (),
) -> Forum:
    """The adapter for this kind of forum. It makes no request yet. Raises ValueError if a setting is missing."""
    # Imported here so that scenes and the demo never load requests.
    if kind == "xenforo":
        from forum_bridge.forums.xenforo import XenForo

        if not api_key:
            raise ValueError("XenForo needs API_KEY: a user key for the referee's account.")
        return XenForo(url, api_key, forums)
    if kind == "misago":
        from forum_bridge.forums.misago import Misago

        if not username or not password:
            raise ValueError("Misago needs USERNAME and PASSWORD: those of the referee's account.")
        return Misago(url, username, password, forums)
    if kind == "mybb":
        from forum_bridge.forums.mybb import MyBB

        if not api_key:
            raise ValueError("MyBB needs API_KEY: the API secret in the plugin's settings.")
        return MyBB(url, api_key, forums)
    raise ValueError(f"FORUM is {kind!r}, but must be xenforo, misago or mybb.")
