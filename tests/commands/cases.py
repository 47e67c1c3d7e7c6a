"""The case files in fixtures/commands. Each says at its top how it is laid out."""

from pathlib import Path

FOLDER = Path(__file__).parents[2] / "fixtures" / "commands"


def _blocks(name):
    for block in (FOLDER / name).read_text(encoding="utf-8").split("\n\n"):
        if lines := [line for line in block.splitlines() if not line.startswith("# ")]:
            yield lines


def readings(name):
    """Each typed line, with the line that the referee would write for it."""
    return [(typed, meant.removeprefix("means: ")) for *lines, meant in _blocks(name) for typed in lines]


def refusals():
    """Each typed line, with its cause and "offer: LINE", "example: LINE" or "no offer"."""
    return [(typed, cause.removeprefix("cause: "), offer) for typed, cause, offer in _blocks("refusals.txt")]
