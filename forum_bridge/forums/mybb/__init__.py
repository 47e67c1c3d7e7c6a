"""MyBB 1.8."""

from typing import TYPE_CHECKING, Any

from forum_bridge.forums.kind import Access, Kind, Website
from forum_bridge.forums.mybb.dialect import MYBB
from forum_bridge.forums.mybb.plugin import PLUGIN

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import Forum

PROBE = "/xmlhttp.php?action=edit_post"  # with no post named, MyBB itself answers anyone with an error in JSON


def is_mybb(data: dict[str, Any]) -> bool:
    """Whether this is MyBB's answer to PROBE, in any language."""
    errors = data.get("errors")
    return len(data) == 1 and isinstance(errors, list) and len(errors) == 1 and isinstance(errors[0], str)


def _connect(access: Access) -> "Forum":
    from forum_bridge.forums.mybb.adapter import MyBB

    return MyBB(access.url, access.api_key, access.forums)


KIND = Kind(
    title="MyBB",
    dialect=MYBB,
    connect=_connect,
    credentials={"api_key": "the API secret in the plugin's settings"},
    website=Website(
        probes=(PROBE,),
        recognises=is_mybb,
        pages=(
            r"(?:showthread|printthread|forumdisplay|newreply|newthread|member|private|usercp|portal|search|misc)\.php",
            r"(?:thread|forum|post|user)-\d+[a-z0-9-]*\.html",
        ),
    ),
    plugin=PLUGIN,
    staff="every administrator and super moderator",
)
