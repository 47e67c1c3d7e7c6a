"""Time two things side by side, and print their ratio against a target."""

import gc
import math
import time
from collections.abc import Callable


def best_times(
    *actions: Callable[[], object], rounds: int = 7, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Each action's quickest time in seconds. They take turns, so that a busy spell slows them alike."""
    best = [math.inf] * len(actions)
    for _ in range(rounds):
        for index, action in enumerate(actions):
            gc.collect()
            start = clock()
            action()
            best[index] = min(best[index], clock() - start)
    return best


def at_least(label: str, ratio: float, target: float, detail: str = "") -> bool:
    return _report(label, ratio, f"at least {target:g}x", detail, met=ratio >= target)


def at_most(label: str, ratio: float, target: float, detail: str = "") -> bool:
    return _report(label, ratio, f"at most {target:g}x", detail, met=ratio <= target)


def _report(label: str, ratio: float, target: str, detail: str, *, met: bool) -> bool:
    print(f"{'ok' if met else 'MISSED':6} {label:44} {ratio:6.1f}x  ({target})  {detail}".rstrip(), flush=True)
    return met
