"""What an admin installs on XenForo, and the steps."""

from pathlib import Path

from forum_bridge.forums.kind import Plugin

PLUGIN = Plugin(
    installed="bb_codes.xml",
    templates=Path(__file__).with_name("plugin_files"),
    files={"bb_codes.xml": "bb_codes.xml.in"},
    steps=(
        "In the admin panel, open Content > Custom BB codes > Import, and upload %PATH%.",
        "If the editor shows no dice button, drag it onto a toolbar in Content > BB code button manager.",
        "In Setup > API keys, add a key. Put it in the referee's settings as API_KEY.\n"
        "Key type: User key, for the referee's account\n"
        "Scopes:   thread:read, thread:write, conversation:read, conversation:write, "
        "user:read, node:read, attachment:read",
        "On XenForo 2.3, add a webhook in Setup > Webhooks. On 2.2, skip this: the referee polls.\n"
        "Target URL:   %WEBHOOK%\n"
        "Secret:       the WEBHOOK_SECRET in the referee's settings\n"
        "Events:       Post: insert, update and delete\n"
        "Content type: application/json\n"
        "Private messages are found by polling, so keep POLL_SECONDS at 60 or less.",
        "Post [%TAG%]help[/%TAG%] in a thread. It shows as a badge, and the running referee answers.",
    ),
    tags=r"[a-z][a-z0-9_]{0,24}",
    tag_rule="up to 25 letters, digits and _",
)
