"""What the table page costs in an old game, against a young one."""

import sys
from collections.abc import Callable

from benchmarks.games import Games, tmpfs
from benchmarks.ratios import at_most, best_times
from forum_bridge.bridge import Dependencies, Service
from forum_bridge.bridge.table_page import PAGE_SIZE
from forum_bridge.store import log
from webhook import create_app


def reading(games: Games, entries: int) -> Callable[[], None]:
    games.put_moves(entries)
    games.referee()
    games.check(entries)
    with games.store.read() as tx:
        thread = log.thread(tx, games.threads[0])
        assert thread is not None
        token = log.load(tx, thread.game_id).game.page
    client = create_app(Service(Dependencies(games.store, games.forum, clock=games.clock))).test_client()

    def read() -> None:
        assert client.get(f"/table/{token}").text.count('id="entry-') == PAGE_SIZE

    return read


def main() -> int:
    with tmpfs() as folder:
        pages = [reading(Games(folder / f"{entries}.db", 1, 15), entries) for entries in (20_000, 200)]
        old, young = best_times(*pages, rounds=25)
    detail = f"{old * 1e3:.1f} ms against {young * 1e3:.1f} ms"
    return 0 if at_most("table page, 20,000 entries / 200", old / young, 2, detail) else 1


if __name__ == "__main__":
    sys.exit(main())
