"""Takes a post from the forum to the inbox, through the rules, and its reply from the outbox back to the forum."""

from forum_bridge.bridge.dependencies import Config, Dependencies, Rulebooks
from forum_bridge.bridge.loops import Bridge
from forum_bridge.bridge.service import Service

__all__ = ["Bridge", "Config", "Dependencies", "Rulebooks", "Service"]
