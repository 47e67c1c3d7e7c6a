"""The interface to a forum (`protocol`), and a folder for each kind of forum (listed in `registry`)."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Imports `protocol`'s classes on first use, so that `parse`, which needs none of them, starts quickly."""
        if not name[0].isupper():  # it names a submodule. After the AttributeError, Python imports that itself
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.protocol"), name)
