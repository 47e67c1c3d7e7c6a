"""Misago 0.39."""

from typing import TYPE_CHECKING, Any

from forum_bridge.forums.kind import Access, Kind, Website
from forum_bridge.forums.misago.dialect import MISAGO
from forum_bridge.forums.misago.plugin import PLUGIN

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import Forum


def _is_misago(data: dict[str, Any]) -> bool:
    return {"id", "acl"} <= data.keys()


def _connect(access: Access) -> "Forum":
    from forum_bridge.forums.misago.adapter import Misago

    return Misago(access.url, access.username, access.password, access.forums)


KIND = Kind(
    title="Misago",
    dialect=MISAGO,
    connect=_connect,
    credentials={"username": "the referee's account", "password": "its password"},
    website=Website(
        probes=("/api/auth/",),
        recognises=_is_misago,
        pages=(r"[tpcu]/[^/]+/\d+", r"private-threads|admincp", r"api/(?:auth|users|threads|private-threads)"),
    ),
    plugin=PLUGIN,
    staff="nobody",
)
