"""How long `--help` and `parse` take, against a Python that does nothing."""

import shutil
import subprocess
import sys
import sysconfig
from functools import partial

from .ratios import at_most, best_times


def run(*command: str) -> None:
    subprocess.run(command, input=b"[move]act under fire[/move]", stdout=subprocess.DEVNULL, check=True)


def main() -> int:
    program = shutil.which("forum-bridge", path=sysconfig.get_path("scripts"))
    if not program:
        sys.exit("forum-bridge is not installed for this Python.")
    empty, *times = best_times(
        partial(run, sys.executable, "-c", "pass"),
        partial(run, program, "--help"),
        partial(run, program, "parse", "-", "--json"),
        rounds=20,
    )
    met = [
        at_most(f"{label}: time against an empty start", seconds / empty, 10, f"{seconds * 1000:.0f} ms")
        for label, seconds in zip(("--help", "parse"), times, strict=True)
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
