"""XenForo 2.2 and 2.3."""

from typing import TYPE_CHECKING, Any

from forum_bridge.forums.kind import Access, Kind, Website
from forum_bridge.forums.xenforo.dialect import XENFORO
from forum_bridge.forums.xenforo.plugin import PLUGIN

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import Forum


def _asks_for_a_key(data: dict[str, Any]) -> bool:
    errors = data.get("errors")
    return isinstance(errors, list) and any(
        isinstance(error, dict) and "api_" in str(error.get("code")) for error in errors
    )


def _connect(access: Access) -> "Forum":
    from forum_bridge.forums.xenforo.adapter import XenForo

    return XenForo(access.url, access.api_key, access.forums)


KIND = Kind(
    title="XenForo",
    dialect=XENFORO,
    connect=_connect,
    credentials={"api_key": "a user key for the referee's account"},
    website=Website(
        probes=("/api/index/", "/index.php?api/index/"),
        recognises=_asks_for_a_key,
        pages=(
            r"admin\.php|goto/post|whats-new",
            r"api/(?:index|me|users|threads|posts|forums|conversations)",
            r"(?:threads|forums|categories|posts|members|conversations|direct-messages)/(?:[^/]*\.)?\d+",
        ),
    ),
    plugin=PLUGIN,
    staff="only an administrator, if the referee's key may see who is one,",
    unlisted_forums='a sub-forum that is hidden from "New posts"',
)
