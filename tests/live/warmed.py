"""Importing this plays a post, so that a process forked afterwards need not load the rulebook and grammar again."""

from forum_bridge.scenes.playing import play
from forum_bridge.scenes.script import Scene, Step

play(Scene("", (Step("", "mc", "[move]start game Dust[/move] [move]roll 2d6[/move]"),)))
