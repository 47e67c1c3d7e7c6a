"""The rulebook that comes with the package. It has its own module so that `parse --move` need not load the service."""

from functools import cache
from importlib.resources import files

from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.rulebook.loading import extended


@cache
def built_in() -> Rulebook:
    return extended(
        Rulebook(), files("forum_bridge.rules").joinpath("rulebook.toml").read_text("utf-8"), "rulebook.toml"
    )
