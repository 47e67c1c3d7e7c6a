"""What an admin installs on Misago, and the steps."""

from pathlib import Path

from forum_bridge.forums.kind import Plugin

PLUGIN = Plugin(
    installed="forum-bridge-misago",
    templates=Path(__file__).with_name("plugin_files"),
    files={
        "forum-bridge-misago/README.md": "README.md.in",
        **{
            f"forum-bridge-misago/forum_bridge_misago/{name}.py": f"{name}.py.in"
            for name in ("__init__", "misago_plugin", "apps", "badges", "changes", "sender")
        },
    },
    steps=(
        "Copy the folder %PATH% into Misago's plugins folder, which MISAGO_PLUGINS names.",
        "Set these in Misago's environment, or in its Django settings:\n"
        "REFEREE_WEBHOOK_URL:    %WEBHOOK%\n"
        "REFEREE_WEBHOOK_SECRET: the WEBHOOK_SECRET in the referee's settings",
        "Restart Misago, and rebuild its image first if it runs in Docker. Under uWSGI, turn on enable-threads.",
        "Post [%TAG%]help[/%TAG%] in a thread. It shows as a badge, and the running referee answers at once.\n"
        "Older posts get their badges when they are next edited.",
    ),
)
