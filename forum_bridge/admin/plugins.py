"""Writes a forum's plugin from its templates, and gives the steps to install it.

This imports no third-party library, because the live tests use it before the project's dependencies are installed.
"""

import re
from pathlib import Path

from forum_bridge.forums import registry
from forum_bridge.forums.kind import Plugin

NO_ADDRESS = "https://YOUR-REFEREE"
# The CSS of a move's badge. It is translucent and sets no text colour, so it suits both light and dark themes.
BADGE = (
    "padding:.1em .5em;border:1px solid rgba(200,110,30,.7);border-radius:.4em;background:rgba(230,140,50,.18);"
    "font-size:.92em;font-weight:600;-webkit-box-decoration-break:clone;box-decoration-break:clone"
)


def plugin_for(forum: str) -> Plugin:
    plugin = registry.kind(forum).plugin
    assert plugin is not None
    return plugin


def templates(forum: str) -> Path:
    """The folder of the plugin's files, laid out as they are written, each with ".in" added to its name."""
    return Path(registry.__file__).with_name(forum) / "plugin_files"


def _fill(template: str, **values: str) -> str:
    return re.sub(r"%([A-Z]+)%", lambda found: values[found[1]], template)


def write(forum: str, folder: Path, tag: str = "move") -> None:
    """Writes the plugin into `folder`, over any earlier copy. Raises ValueError if the forum can't have such a tag."""
    plugin = plugin_for(forum)
    if not re.fullmatch(plugin.tags, tag):
        raise ValueError(f"on this forum a tag's name is {plugin.tag_rule}")
    for template in templates(forum).rglob("*.in"):
        file = folder / template.relative_to(templates(forum)).with_suffix("")
        file.parent.mkdir(parents=True, exist_ok=True)
        text = _fill(template.read_text("utf-8"), TAG=tag, TITLE=tag.capitalize(), BADGE=BADGE)
        file.write_text(text, "utf-8", newline="\n")


def steps(forum: str, folder: Path, tag: str = "move", public_url: str | None = None) -> list[str]:
    top = next(templates(forum).glob("[!.]*"))  # each plugin is a single file or folder
    installed = folder / top.name.removesuffix(".in")
    values = {"PATH": str(installed), "TAG": tag, "WEBHOOK": f"{public_url or NO_ADDRESS}/webhook"}
    return [_fill(step, **values) for step in plugin_for(forum).steps]
