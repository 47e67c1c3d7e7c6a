"""What an undo costs in an old game, against a young one."""

import sys
import time
from collections.abc import Callable

from benchmarks.games import Games, name, tmpfs
from benchmarks.ratios import at_most, best_times
from forum_bridge.store import outbox

ROUNDS = 15


def undoing(table: Games, command: Callable[[int], str]) -> Callable[[], None]:
    rounds = iter(range(1, ROUNDS + 1))

    def once() -> None:
        table.put([(0, "mc0", f"[move]undo {command(next(rounds))}[/move]")])
        table.referee()

    return once


def main() -> int:
    commands: dict[str, Callable[[int], str]] = {
        "the latest entry": lambda _: "last",
        "a character's latest": lambda _: name(0),
        "one of the first entries": lambda number: str(ROUNDS + number),
        "one of the first changes": lambda number: f"c{4 + number}",
    }
    met = []
    with tmpfs() as folder:
        young, old = Games(folder / "young.db", 1, 3), Games(folder / "old.db", 1, 3)
        for table, entries in ((young, 200), (old, 20_000)):
            table.put([(0, "player0-0", "[move]mark barter[/move] [move]sheet: highlight hard[/move]")] * ROUNDS)
            table.put([(0, "mc0", f"[move]harm {name(0)} 1 ap[/move] [move]heal {name(0)} 1[/move]")] * ROUNDS)
            table.put_moves(entries - 2 * ROUNDS)
            table.referee()
        for label, command in commands.items():
            times = best_times(undoing(old, command), undoing(young, command), rounds=ROUNDS, clock=time.process_time)
            detail = f"{times[0] * 1e3:.1f} ms against {times[1] * 1e3:.1f} ms"
            met.append(at_most(f"undo {label}, 20,000 / 200", times[0] / times[1], 1.5, detail))
        with old.store.read() as tx:
            undone = sum("Undone by the MC" in (reply.text or "") for reply in outbox.listed(tx, ("queued",)))
        assert undone == ROUNDS * len(commands), f"only {undone} undos ran"
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
