"""What a move costs: against an empty Flask request, in an old game, and among many games."""

import math
import sys
import time
from collections.abc import Callable

from flask import Flask

from benchmarks.games import Games, tmpfs
from benchmarks.ratios import at_most

BATCH, ROUNDS = 50, 15


def timed(action: Callable[[], object]) -> float:
    """Processor time: nothing here waits, and a busy machine would interrupt the longer batch more often."""
    start = time.process_time()
    action()
    return (time.process_time() - start) / BATCH


def moves(table: Games, games: range = range(1)) -> Callable[[], float]:
    def batch() -> float:
        table.put_moves(BATCH, games)
        return timed(table.referee)

    return batch


def empty_requests() -> Callable[[], float]:
    app = Flask(__name__)
    app.add_url_rule("/", view_func=lambda: "")
    client = app.test_client()
    return lambda: timed(lambda: [client.get("/") for _ in range(BATCH)])


def compare(label: str, one: Callable[[], float], other: Callable[[], float], target: float) -> bool:
    """Each side's best batch. They take turns, so that a busy spell slows them alike."""
    best = [math.inf, math.inf]
    for _ in range(ROUNDS):
        best = [min(best[0], one()), min(best[1], other())]
    return at_most(label, best[0] / best[1], target, f"{best[0] * 1e6:.0f} µs against {best[1] * 1e6:.0f} µs")


def main() -> int:
    with tmpfs() as folder:
        table = Games(folder / "a.db", 1, 15)
        met = [compare("2 KB post, 15 characters / empty request", moves(table), empty_requests(), 12)]
        table.check(BATCH * ROUNDS)

        pasted = Games(folder / "pasted.db", 1, 15)
        pasted.paste_moves(200)
        met.append(compare("game of 200 pasted moves / none", moves(pasted), moves(table), 1.25))
        pasted.check(BATCH * ROUNDS)

        young, old = Games(folder / "young.db", 1, 15), Games(folder / "old.db", 1, 15)
        for each, entries in ((young, 200), (old, 20_000)):
            each.put_moves(entries)
            each.referee()
        met.append(compare("game of 20,000 entries / 200", moves(old), moves(young), 1.5))
        old.check(20_000 + BATCH * ROUNDS)

        few, many = Games(folder / "few.db", 20, 3), Games(folder / "many.db", 2000, 3)
        met.append(
            compare("2,000 games / 20, with 20 in play", moves(many, range(0, 2000, 100)), moves(few, range(20)), 1.5)
        )
        starts = iter(range(1, 2000, BATCH))

        def cold() -> float:
            start = next(starts)
            return moves(many, range(start, start + BATCH))()

        met.append(compare("2,000 games / 20, each move in another game", cold, moves(few, range(20)), 1.5))
        many.check(2 * BATCH * ROUNDS)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
