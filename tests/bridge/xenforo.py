"""A board whose referee goes through the real XenForo adapter, and is turned as the service would turn it."""

import re
from contextlib import contextmanager
from dataclasses import replace

from forum_bridge.bridge import Bridge
from forum_bridge.forums.xenforo.adapter import XenForo
from tests.forums.xenforo.standin import KEY, StandIn


def run_for(board, seconds, tick=5):
    """Unlike `drain`, this polls only when it is time. Returns what was heard meanwhile."""
    for _ in range(seconds // tick):
        board.clock.now += tick
        while board.bridge.work() | board.bridge.send():
            pass
    return board.heard()


def restart(board):
    board.bridge = Bridge(replace(board.deps, forum=XenForo(board.forum.url, KEY, board.deps.config.forums)))


@contextmanager
def on_xenforo(board):
    """Restart the referee on the real adapter, and give the stand-in that it talks to."""
    restart(board)
    with StandIn(board.forum, board.forum_clock) as site:
        yield site


def pages_read(site, thread):
    return sum(bool(re.fullmatch(rf"/threads/{thread.id}/posts", path)) for _, path, _ in site.requests)
