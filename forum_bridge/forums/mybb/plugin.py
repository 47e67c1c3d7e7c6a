"""What an admin installs on MyBB, and the steps."""

from pathlib import Path

from forum_bridge.forums.kind import Plugin

VERSION = "1.2"  # as plugin_files/forum_bridge.php.in gives it
PLUGIN = Plugin(
    installed="inc",
    templates=Path(__file__).with_name("plugin_files"),
    files={
        "inc/plugins/forum_bridge.php": "forum_bridge.php.in",
        **{
            f"inc/plugins/forum_bridge/{name}.php": f"{name}.php.in"
            for name in ("hooks", "setup", "access", "changes", "webhooks", "api", "members", "threads", "messages")
        },
    },
    steps=(
        "Upload what is in %PATH% into MyBB's own inc folder, keeping the files that are there.\n"
        "It needs PHP 7.4 or later. To upgrade the plugin, this step is all.",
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
)
