"""What `play` costs: a long scene against a short one, and against refereeing its moves alone."""

import math
import sys
import time
from functools import partial

from benchmarks.games import POST, Games, opening, tmpfs
from benchmarks.ratios import at_most, best_times
from forum_bridge.scenes import playing, report
from forum_bridge.scenes.script import Scene, Step

CHARACTERS, SHORT, LONG, ROUNDS = 15, 300, 3000, 3


def play(moves: int) -> None:
    steps = [Step("", by, text) for by, text in opening(0, CHARACTERS)]
    steps += [Step("", f"player0-{number % CHARACTERS}", POST) for number in range(moves)]
    assert report.transcript(playing.play(Scene("A long fight", tuple(steps)))).count("Dremmer suffers") == moves


def refereeing(moves: int) -> float:
    best = math.inf
    with tmpfs() as folder:
        table = Games(folder / "a.db", 1, CHARACTERS)
        for _ in range(ROUNDS):
            table.put_moves(moves)
            start = time.process_time()
            table.referee()
            best = min(best, time.process_time() - start)
        table.check(moves * ROUNDS)
    return best


def main() -> int:
    short, long = best_times(partial(play, SHORT), partial(play, LONG), rounds=ROUNDS, clock=time.process_time)
    met = [
        at_most("3,000 moves / 300", long / short, 11, f"{long:.2f} s against {short:.2f} s"),
        at_most("3,000 moves / refereeing them", long / refereeing(LONG), 5),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
