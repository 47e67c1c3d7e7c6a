"""Reads the addresses that people paste from a XenForo forum."""

import re
from typing import NamedTuple

from forum_bridge.forums.addresses import page_under

_GOTO = re.compile(r"goto/post/?[?&](?:[^#]*&)?id=([0-9]{1,15})(?![0-9])")
_ITEM = re.compile(r"((?:[^/?&]+/)+?)(?:[^/?&]*\.)?([0-9]{1,15})(?:[/?&]|$)")


class Link(NamedTuple):
    route: str  # "threads", "posts", "members", or whatever the admin has renamed one to
    id: str


def read_link(home: str, url: str) -> Link | None:
    """The route and the id in a link like /threads/title.12/. None if it has no id, or is for another site."""
    rest = re.sub(r"^(index\.php[?/]|\?)/?", "", page_under(home, url) or "")
    if found := _GOTO.match(rest):
        return Link("posts", str(int(found[1])))
    if found := _ITEM.match(rest):
        return Link(found[1].rstrip("/"), str(int(found[2])))
    return None
