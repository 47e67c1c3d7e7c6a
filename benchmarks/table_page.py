"""What the table page costs in an old game, against a young one, and in a crowded game against a small one."""

import sys
from collections.abc import Callable

from benchmarks.games import POST, Games, tmpfs
from benchmarks.ratios import at_most, best_times
from forum_bridge.bridge import Dependencies, Service
from forum_bridge.bridge.table_page import PAGE_SIZE
from forum_bridge.rules.limits import OPEN_MOVES_EACH
from forum_bridge.rules.view import view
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


def viewing(games: Games) -> Callable[[], None]:
    """Every player has as many moves waiting for the MC as they may."""
    enemies = [f'"Raider {number}"' for number in range(OPEN_MOVES_EACH)]
    setup = ["set approval all", *(f"npc {enemy}: 2-harm" for enemy in enemies)]
    games.put([(0, "mc0", f"[move]{line}[/move]") for line in setup])
    attacks = [POST.replace("Dremmer", enemy) for enemy in enemies]
    posts = [(0, f"player0-{player}", attack) for player in range(games.characters) for attack in attacks]
    games.put(posts)
    games.referee()
    with games.store.read() as tx:
        game = log.load(tx, 1).game

    def look() -> None:
        assert len(view(game, None).waiting) == len(posts)

    return look


def main() -> int:
    with tmpfs() as folder:
        pages = [reading(Games(folder / f"{entries}.db", 1, 15), entries) for entries in (20_000, 200)]
        old, young = best_times(*pages, rounds=25)
        views = [viewing(Games(folder / f"{players}-players.db", 1, players)) for players in (15, 3)]
        crowded, small = best_times(*views, rounds=25)
    met = [
        at_most("table page, 20,000 entries / 200", old / young, 2, f"{old * 1e3:.1f} ms against {young * 1e3:.1f} ms"),
        at_most("its view, 225 open moves / 45", crowded / small, 6),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
