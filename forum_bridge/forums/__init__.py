"""The protocols for talking to a forum, and a folder for each kind, which `registry` lists."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Imports `protocol`'s classes on first use, so that `parse`, which needs none of them, starts quickly."""
        if not name[0].isupper():  # a submodule, which Python imports when this fails
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.protocol"), name)
