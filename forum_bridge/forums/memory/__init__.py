"""A forum held in memory, for scenes, the demo and simulations. No setting selects it, so the registry omits it."""

from forum_bridge.forums.memory.adapter import MemoryForum

__all__ = ["MemoryForum"]
