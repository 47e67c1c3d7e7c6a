"""MyBB 1.8."""

from typing import Any

from forum_bridge.forums.kind import Kind, Plugin, Website
from forum_bridge.forums.mybb.dialect import MYBB

VERSION = "1.2"  # the plugin's version. It must match the one in forum_bridge.php
PROBE = "/xmlhttp.php?action=edit_post"  # MyBB answers this with a JSON error, with no login or plugin needed


def is_mybb(data: Any) -> bool:
    """Whether this is MyBB's answer to PROBE, in any language."""
    errors = data.get("errors") if isinstance(data, dict) and len(data) == 1 else None
    return isinstance(errors, list) and len(errors) == 1 and isinstance(errors[0], str)


KIND = Kind(
    title="MyBB",
    dialect=MYBB,
    credentials={"api_key": "the API secret in the plugin's settings"},
    website=Website(
        probes=(PROBE,),
        recognises=is_mybb,
        pages=(
            r"(?:showthread|printthread|forumdisplay|newreply|newthread|member|private|usercp|portal|search|misc)\.php",
            r"(?:thread|forum|post|user)-\d+[a-z0-9-]*\.html",
        ),
    ),
    plugin=Plugin(
        steps=(
            "Upload what is in %PATH% into MyBB's own inc folder, keeping the files that are there.\n"
            "It needs PHP 7.4 or later. To upgrade the plugin, only this step is needed.",
            "In the admin panel, open Configuration > Plugins, and choose Install & Activate for forum-bridge.",
            "Give the referee's account a group of its own, with a message quota of 0 and no daily limit on posts.\n"
            "Make it a moderator of the games' forums that can open and close threads and post in closed ones.\n"
            "That also frees it from flood control there. It can't enter a forum that has a password.",
            "Fill in Configuration > Settings > forum-bridge.\n"
            "Referee's user ID: the uid in the address of its profile\n"
            "API secret:        a long random text. Put it in the referee's settings as API_KEY\n"
            "Webhook URL:       %WEBHOOK%\n"
            "Webhook secret:    the WEBHOOK_SECRET in the referee's settings",
            "Post [%TAG%]help[/%TAG%] in a thread. It shows as a badge, and the running referee answers at once.",
        ),
    ),
    staff="every administrator and super moderator",  # who may archive any game, unless MODERATORS is set
)
