"""The protocols for talking to a forum, and a folder for each kind, which `registry` lists."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import (
        Account,
        ArchivableForum,
        Attachment,
        Changes,
        Conversation,
        DiagnosableForum,
        Forum,
        ForumError,
        Hint,
        KeyRefused,
        Malformed,
        MaybeSent,
        Place,
        PlayableForum,
        Post,
        Rejected,
        Sent,
        ShownPage,
        ShownPost,
        Thread,
        TryLater,
        WrongSecret,
    )
else:

    def __getattr__(name: str) -> object:
        """Loads the protocol on first use. `parse` needs only the registry, and must start quickly."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.protocol"), name)


__all__ = [
    "Account",
    "ArchivableForum",
    "Attachment",
    "Changes",
    "Conversation",
    "DiagnosableForum",
    "Forum",
    "ForumError",
    "Hint",
    "KeyRefused",
    "Malformed",
    "MaybeSent",
    "Place",
    "PlayableForum",
    "Post",
    "Rejected",
    "Sent",
    "ShownPage",
    "ShownPost",
    "Thread",
    "TryLater",
    "WrongSecret",
]
