"""HTTP requests in a quiet hour, with 1,000 dormant games against 10: the XenForo adapter on its stand-in."""

import sys
from dataclasses import replace

from benchmarks.ratios import at_most
from forum_bridge.bridge import Bridge
from forum_bridge.forums.xenforo.adapter import XenForo
from tests.bridge.board import Board, tags
from tests.forums.xenforo.standin import DAY, KEY, StandIn

TICK = 5  # seconds between two turns of the loops


def requests_in_an_hour(games: int) -> int:
    board = Board(webhooks=False)
    for number in range(games):
        board.new_thread(f"mc{number}", tags(f"start game Game {number}"))
    board.bridge.drain()
    assert all(board.game(thread) for thread in board.forum.threads())
    board.clock.now += 3 * DAY  # past the window in which threads are reread for edits
    board.bridge.drain()
    bridge = Bridge(replace(board.deps, forum=XenForo(board.forum.url, KEY)))
    with StandIn(board.forum, board.clock) as site:
        bridge.drain()  # the adapter's first poll makes its cursor
        site.requests.clear()
        for _ in range(3600 // TICK):
            board.clock.now += TICK
            while bridge.work() | bridge.send():
                pass
        return len(site.requests)


def main() -> int:
    few, many = requests_in_an_hour(10), requests_in_an_hour(1000)
    return int(not at_most("quiet hour, 1,000 games against 10", many / few, 2, f"{many} and {few} HTTP requests"))


if __name__ == "__main__":
    sys.exit(main())
