"""What an admin installs on each kind of forum, and the steps.

Standard library only: the live test forum gets its plugin before the project is installed.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

TEMPLATES = Path(__file__).with_name("plugin_files")
NO_ADDRESS = "https://YOUR-REFEREE"
# A tint under the page's own text colour suits light and dark styles alike.
BADGE = (
    "padding:.1em .5em;border:1px solid rgba(200,110,30,.7);border-radius:.4em;background:rgba(230,140,50,.18);"
    "font-size:.92em;font-weight:600;-webkit-box-decoration-break:clone;box-decoration-break:clone"
)


@dataclass(frozen=True)
class Plugin:
    """`installed` is the file or folder that the admin takes to the forum. `files` maps a path to its template."""

    installed: str
    files: Mapping[str, str]
    steps: tuple[str, ...]
    tags: str = r"[a-z][a-z0-9_-]*"
    tag_rule: str = "a letter, then letters, digits, _ and -"


PLUGINS = {
    "xenforo": Plugin(
        installed="bb_codes.xml",
        files={"bb_codes.xml": "xenforo/bb_codes.xml.in"},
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
    ),
    "misago": Plugin(
        installed="forum-bridge-misago",
        files={
            "forum-bridge-misago/README.md": "misago/README.md.in",
            **{
                f"forum-bridge-misago/forum_bridge_misago/{name}.py": f"misago/{name}.py.in"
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
    ),
    "mybb": Plugin(
        installed="inc",
        files={
            "inc/plugins/forum_bridge.php": "mybb/forum_bridge.php.in",
            **{
                f"inc/plugins/forum_bridge/{name}.php": f"mybb/{name}.php.in"
                for name in ("setup", "access", "changes", "webhooks", "api", "members", "threads", "messages")
            },
        },
        steps=(
            "Upload what is in %PATH% into MyBB's own inc folder, keeping the files that are there.",
            "In the admin panel, open Configuration > Plugins, and choose Install & Activate for forum-bridge.",
            "Give the referee's account a group of its own, with a message quota of 0 and no daily limit on posts.\n"
            "Make it a moderator of the games' forums that can open and close threads and post in closed ones.\n"
            "That also frees it from flood control.",
            "Fill in Configuration > Settings > forum-bridge.\n"
            "Referee's user ID: the uid in the address of its profile\n"
            "API secret:        a long random text. Put it in the referee's settings as API_KEY\n"
            "Webhook URL:       %WEBHOOK%\n"
            "Webhook secret:    the WEBHOOK_SECRET in the referee's settings",
            "Post [%TAG%]help[/%TAG%] in a thread. It shows as a badge, and the running referee answers at once.",
        ),
    ),
}


def _fill(template: str, **values: str) -> str:
    return re.sub(r"%([A-Z]+)%", lambda found: values[found[1]], template)


def write(forum: str, folder: Path, tag: str = "move") -> None:
    """Replaces an earlier copy. The files hold no secret. Raises ValueError if the forum can't have such a tag."""
    plugin = PLUGINS[forum]
    if not re.fullmatch(plugin.tags, tag):
        raise ValueError(f"on this forum a tag's name is {plugin.tag_rule}")
    for name, template in plugin.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = _fill((TEMPLATES / template).read_text("utf-8"), TAG=tag, TITLE=tag.capitalize(), BADGE=BADGE)
        (folder / name).write_text(text, "utf-8", newline="\n")


def steps(forum: str, folder: Path, tag: str = "move", public_url: str | None = None) -> list[str]:
    plugin = PLUGINS[forum]
    values = {"PATH": str(folder / plugin.installed), "TAG": tag, "WEBHOOK": f"{public_url or NO_ADDRESS}/webhook"}
    return [_fill(step, **values) for step in plugin.steps]
